use glam::{Vec2, vec2};
use viewfinder_core::{Color, Context, NodeId, Random, Rect, Result, Shape};
use viewfinder_input::InputEvent::{MouseDown, MouseMoved, MouseUp, Resized};
use viewfinder_input::{Key, MouseButton};

use super::grid_background::GridBackground;
use super::paint::TitleBar;
use super::tests::window;
use super::workspace::Work;
use super::*;
use crate::testing::TestUi;
use crate::{Arrow, Icon, Role, Ui, Viewport};

/// A dock space of 1280×720, and a window of each name.
fn docked<const N: usize>(
    names: [&str; N],
    dock: impl FnOnce(&mut Context, [NodeId; N]) -> Result,
) -> (TestUi, [NodeId; N]) {
    let mut ui = TestUi::new(|_| Ok(()));
    ui.input([Resized(vec2(1280.0, 720.0), 1.0)]);
    ui.spawn(DockSpace::new());
    let windows = names.map(|name| ui.spawn(window(&name.to_uppercase()).icon(Icon::File)).name(name).id());
    dock(&mut ui, windows).unwrap();
    ui.settle();
    (ui, windows)
}

fn dock_three(cx: &mut Context, [left, middle, right]: [NodeId; 3]) -> Result {
    cx.dock_window(middle, Dock::Center)?;
    cx.dock_window(left, Dock::Edge(Arrow::Left, 0.25))?;
    cx.dock_window(right, Dock::Edge(Arrow::Right, 0.2))
}

fn three() -> (TestUi, [NodeId; 3]) {
    docked(["left", "middle", "right"], dock_three)
}

fn widths(ui: &mut TestUi) -> [f32; 3] {
    ["left", "middle", "right"].map(|name| ui.bounds(name).width())
}

fn saved(ui: &mut TestUi) -> Arrangement {
    ui.settle();
    serde_json::from_str(&serde_json::to_string(&ui.arrangement()).unwrap()).unwrap()
}

#[test]
fn panels_that_are_closed_or_minimised_come_back_to_their_docks_in_any_order() -> Result {
    let names = ["left", "middle", "right", "log", "tab"];
    let build = || {
        docked(names, |cx, [left, middle, right, log, tab]| {
            dock_three(cx, [left, middle, right])?;
            cx.dock_window(log, Dock::Beside(middle, Arrow::Down, 0.25))?;
            cx.dock_window(tab, Dock::With(left))
        })
    };
    let (mut random, (mut ui, all)) = (Random::new(2), build());
    let first = names.map(|name| ui.bounds(name));
    for _ in 0..20 {
        for _ in 0..12 {
            let act =
                [Context::close_window, Context::minimize_window, Context::open_window][random.range(0..3)];
            act(&mut ui, all[random.range(0..all.len())])?;
            ui.settle();
        }
        let (mut restarted, _) = build();
        all.into_iter().try_for_each(|window| restarted.float_window(window))?;
        restarted.restore_arrangement(&saved(&mut ui))?;
        for ui in [&mut ui, &mut restarted] {
            all.into_iter().try_for_each(|window| ui.open_window(window))?;
            assert_eq!(names.map(|name| ui.bounds(name)), first);
        }
    }
    Ok(())
}

#[test]
fn a_panel_comes_back_to_its_side_after_its_neighbours_changed() -> Result {
    let (mut ui, [left, middle, right]) = three();
    ui.click("Close LEFT");
    assert_eq!((ui.bounds("middle").width(), ui.bounds("right").width()), (1019.0, 255.0));
    ui.despawn(middle);
    ui.float_window(right)?;
    let other = ui.spawn(window("Other")).name("other").try_id()?;
    ui.dock_window(other, Dock::Edge(Arrow::Right, 0.5))?;
    ui.open_window(left)?;
    assert_eq!(ui.window_state(left)?, WindowState::Docked);
    assert!(ui.bounds("left").min == Vec2::ZERO && ui.bounds("left").max.x < ui.bounds("other").min.x);
    Ok(())
}

#[test]
fn a_floating_window_has_its_title_on_the_screen() -> Result {
    let (mut ui, [left, ..]) = three();
    ui.float_window(left)?;
    assert_eq!(ui.bounds("left"), Rect::new(388.0, 178.0, 560.0, 420.0));
    ui.set_position(left, vec2(-70.0, -50.0))?;
    assert_eq!(ui.bounds("left").min, Vec2::ZERO);
    ui.drag(vec2(400.0, 15.0), vec2(100.0, 115.0));
    let bar = ui.node("LEFT");
    assert_eq!((ui.bounds("left").min.x, ui.get::<TitleBar>(bar)?.cut_off), (-300.0, 300.0));
    ui.close_window(left)?;
    ui.open_window(left)?;
    assert_eq!(ui.bounds("left").min, vec2(0.0, 100.0));
    Ok(())
}

#[test]
fn panels_that_an_arrangement_does_not_know_stay_where_the_code_docked_them() -> Result {
    let names = ["left", "middle", "right", "log", "tab"];
    let dock = |cx: &mut Context, [left, middle, right, log, tab]: [NodeId; 5]| {
        dock_three(cx, [left, middle, right])?;
        cx.dock_window(log, Dock::Beside(middle, Arrow::Down, 0.25))?;
        cx.dock_window(tab, Dock::With(right))
    };
    // Every set of them may be new in this version of the app.
    for new in 0..1 << names.len() {
        let (mut old, all) = docked(names, dock);
        let wanted = names.map(|name| old.bounds(name));
        (0..all.len()).filter(|bit| new >> bit & 1 == 1).for_each(|bit| _ = old.despawn(all[bit]));
        let (mut ui, _) = docked(names, dock);
        ui.restore_arrangement(&saved(&mut old))?;
        assert_eq!(names.map(|name| ui.bounds(name)), wanted, "{new:b}");
    }
    Ok(())
}

#[test]
fn version_1_gives_its_picture_and_leaves_new_and_closed_panels_in_their_docks() -> Result {
    let place = |presence| {
        let rect = r#"{"min":[0.0,0.0],"max":[0.0,0.0]}"#;
        format!(r#"{{"rect":{rect},"overhang":[0.0,0.0],"form":"Normal","presence":"{presence}"}}"#)
    };
    let (open, closed) = (place("Open"), place("Closed"));
    let tree = r#"[{"Split":{"is_column":false,"share":0.7}},
        {"Pane":{"tabs":[0],"selected":0}},{"Pane":{"tabs":[1],"selected":0}}]"#;
    let stored = |more: &str| {
        let text = format!(
            r#"{{"version":1,"windows":[["MIDDLE",{open}],["RIGHT",{open}]{more}],"docks":[{tree}]}}"#
        );
        serde_json::from_str::<Arrangement>(&text).unwrap()
    };
    let (mut ui, _) = three();
    ui.restore_arrangement(&stored(""))?;
    assert_eq!(widths(&mut ui), [253.0, 633.0, 382.0]);

    let (mut ui, [left, ..]) = three();
    ui.restore_arrangement(&stored(&format!(r#",["LEFT",{closed}]"#)))?;
    assert_eq!(ui.bounds("middle"), Rect::new(0.0, 0.0, 892.0, 720.0));
    ui.open_window(left)?;
    ui.input([Resized(vec2(1380.0, 720.0), 1.0)]);
    assert_eq!(widths(&mut ui), [253.0, 733.0, 382.0]);
    ui.float_window(left)?;
    assert_eq!(ui.bounds("left").size(), vec2(560.0, 420.0));
    Ok(())
}

#[test]
fn a_divider_changes_only_its_two_neighbours_and_a_wider_window_widens_the_middle() {
    let from_the_left = |cx: &mut Context, [left, middle, right]: [NodeId; 3]| {
        cx.dock_window(left, Dock::Center)?;
        cx.dock_window(middle, Dock::Beside(left, Arrow::Right, 1021.0 / 1274.0))?;
        cx.dock_window(right, Dock::Beside(middle, Arrow::Right, 255.0 / 1015.0))
    };
    for (mut ui, _) in [three(), docked(["left", "middle", "right"], from_the_left)] {
        assert_eq!(widths(&mut ui), [253.0, 760.0, 255.0]);
        ui.drag(vec2(1022.0, 300.0), vec2(722.0, 300.0));
        assert_eq!(widths(&mut ui), [253.0, 460.0, 555.0]);
        ui.input([
            MouseMoved(vec2(722.0, 300.0)),
            MouseDown(MouseButton::Left),
            MouseMoved(vec2(900.0, 300.0)),
        ]);
        ui.keys(&[Key::Escape]);
        ui.input([MouseUp(MouseButton::Left)]);
        assert_eq!(widths(&mut ui), [253.0, 460.0, 555.0], "Escape puts a divider back");
        ui.drag(vec2(256.0, 300.0), vec2(1200.0, 300.0));
        assert_eq!(widths(&mut ui), [593.0, 120.0, 555.0]);
        ui.drag(vec2(596.0, 300.0), vec2(203.0, 300.0));
        ui.input([Resized(vec2(1600.0, 720.0), 1.0)]);
        assert_eq!(widths(&mut ui), [200.0, 833.0, 555.0]);
        ui.input([Resized(vec2(500.0, 720.0), 1.0)]);
        assert!(widths(&mut ui).iter().all(|&width| width > 90.0), "{:?}", widths(&mut ui));
        ui.input([Resized(vec2(1280.0, 720.0), 1.0)]);
        assert_eq!(widths(&mut ui), [200.0, 513.0, 555.0]);

        let (mut wider, _) = three();
        wider.input([Resized(vec2(1480.0, 720.0), 1.0)]);
        wider.restore_arrangement(&saved(&mut ui)).unwrap();
        assert_eq!(widths(&mut wider), [200.0, 713.0, 555.0]);
    }
}

#[test]
fn a_narrow_pane_shows_whole_tabs_and_lists_the_others_in_a_menu() -> Result {
    let names = ["outline", "assets", "history", "layers", "search"];
    let (mut ui, all) = docked(names, |cx, all| {
        cx.dock_window(all[0], Dock::Edge(Arrow::Left, 0.9))?;
        all[1..].iter().try_for_each(|&tab| cx.dock_window(tab, Dock::With(all[0])))
    });
    let has_tab = |ui: &mut TestUi, title| ui.shows(title) && ui.find_widget(Role::Tab, title).is_ok();
    let titles = names.map(str::to_uppercase);
    let roomy = titles.clone().map(|title| ui.bounds(&title).width());
    assert!(!ui.shows("All tabs"));
    ui.drag(vec2(1150.0, 300.0), vec2(303.0, 300.0));
    let button = ui.bounds("All tabs");
    assert!(
        !has_tab(&mut ui, "OUTLINE")
            && has_tab(&mut ui, "LAYERS")
            && ui.bounds("SEARCH").max.x <= button.min.x
    );
    assert_eq!((ui.bounds("SEARCH").width(), ui.bounds("LAYERS").width()), (roomy[4], roomy[3] - 22.0));
    ui.click("All tabs");
    ui.click("OUTLINE");
    assert!(ui.shows("in OUTLINE") && !has_tab(&mut ui, "SEARCH"));
    ui.click("OUTLINE");
    for title in titles.iter().rev() {
        ui.keys(&[Key::ArrowLeft]);
        assert!(ui.shows(&format!("in {title}")) && ui.bounds(title).max.x <= button.min.x);
    }
    all[1..].iter().try_for_each(|&tab| ui.close_window(tab))?;
    assert!(!ui.shows("All tabs"));
    Ok(())
}

/// Docks this many windows, in one pane or each in its own, and floats one more.
fn many(count: usize, as_tabs: bool) -> TestUi {
    TestUi::new(|cx| {
        cx.spawn(DockSpace::new());
        let mut all = Vec::new();
        for index in 0..count {
            all.push(cx.spawn(FloatingWindow::new(|_| Ok(())).title(index.to_string())).try_id()?);
            let side = [Arrow::Right, Arrow::Down][index % 2];
            let dock = match index {
                0 => Dock::Center,
                _ if as_tabs => Dock::With(all[0]),
                _ => Dock::Beside(all[index / 2], side, 0.5),
            };
            cx.dock_window(all[index], dock)?;
        }
        cx.spawn(window("Free")).name("free").at(100.0, 100.0).size(200.0, 150.0).try_id()
    })
}

fn work(ui: &mut TestUi, act: impl FnOnce(&mut TestUi)) -> Work {
    *ui.resource_mut() = Work::default();
    act(ui);
    ui.settle();
    *ui.resource_mut()
}

#[test]
fn a_drag_step_updates_only_the_dragged_window() {
    for (count, as_tabs) in [(20, true), (200, true), (200, false)] {
        let mut ui = many(count, as_tabs);
        ui.input([
            MouseMoved(vec2(150.0, 115.0)),
            MouseDown(MouseButton::Left),
            MouseMoved(vec2(200.0, 200.0)),
        ]);
        let step = work(&mut ui, |ui| ui.input([MouseMoved(vec2(240.0, 230.0))]));
        assert!(step.updated == 1 && step.visited <= count + 2, "{count}: {step:?}");
    }
}

#[test]
fn idle_windows_are_not_looked_at_while_something_else_moves() {
    let mut ui = many(50, true);
    ui.spawn(Shape::rect(9.0, 9.0, Color::RED)).update(|cx| cx.translate(cx.node(), Vec2::X));
    ui.tick();
    assert_eq!(work(&mut ui, |ui| ui.run_ticks(10)), Work::default());
}

#[test]
fn a_grid_follows_its_viewport_and_its_canvas() -> Result {
    let mut ui = TestUi::new(|cx| {
        let map = cx.add_canvas(2000.0, 2000.0)?;
        cx.spawn(FloatingWindow::showing(map)).name("map").try_id()
    });
    let window = ui.node("map");
    let parts = ui.get::<FloatingWindow>(window)?.parts;
    let map = ui.get::<Viewport>(parts.view)?.canvas();
    let changes: [&dyn Fn(&mut Context) -> Result; 3] = [
        &|cx| cx.get_mut::<Viewport>(parts.view).map(|view| view.set_zoom(2.0)),
        &|cx| cx.set_canvas_rect(map, Rect::new(0.0, 0.0, 3000.0, 3000.0)),
        &|cx| cx.set_background(map, Color::RED),
    ];
    for change in changes {
        let before = GridBackground::under(&ui, parts.view);
        change(&mut ui)?;
        ui.settle();
        let now = ui.get::<GridBackground>(parts.grid.unwrap())?;
        assert!(*now != before && *now == GridBackground::under(&ui, parts.view));
    }
    Ok(())
}

#[test]
fn a_task_that_a_panel_starts_goes_on_behind_a_tab_and_ends_when_the_panel_closes() {
    let (mut ui, [a, ..]) = super::tests::desk(true);
    let steps = std::rc::Rc::new(std::cell::Cell::new(0));
    let counted = steps.clone();
    let panel = FloatingWindow::new(move |cx| {
        let steps = counted.clone();
        let count = |task: viewfinder_core::Task| async move {
            loop {
                steps.update(|steps| steps + 1);
                task.ticks(1).await;
            }
        };
        cx.start_task(count).map(drop)
    });
    let panel = ui.spawn(panel.title("Export").reopenable()).id();
    ui.settle();
    ui.dock_window(panel, Dock::Center).unwrap();
    ui.dock_window(a, Dock::With(panel)).unwrap();
    ui.run_ticks(10);
    assert!(ui.shows("in A") && steps.get() == 10, "{steps:?}");
    ui.close_window(panel).unwrap();
    ui.run_ticks(10);
    assert!(ui.is_idle() && steps.get() == 10);
}

#[test]
fn shift_and_the_arrows_make_a_docked_window_a_tab_of_the_next_pane_and_then_split_that() -> Result {
    let (mut ui, [left, ..]) = three();
    let bar = ui.get::<FloatingWindow>(left)?.parts.bar;
    viewfinder_input::Input::set_focus(&mut **ui, bar)?;
    ui.chord(&[Key::ShiftLeft, Key::ArrowRight]);
    let shared = ui.bounds("left");
    assert_eq!(shared, ui.bounds("middle"));
    ui.chord(&[Key::ShiftLeft, Key::ArrowDown]);
    let (upper, lower) = (ui.bounds("middle"), ui.bounds("left"));
    assert!(upper.max.y < lower.min.y && upper.union(lower) == shared);
    Ok(())
}
