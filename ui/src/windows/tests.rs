use glam::{Vec2, vec2};
use viewfinder_core::{Behave, Behaviour, Color, Context, NodeId, Random, Rect, Result, Shape};
use viewfinder_input::InputEvent::{KeyDown, KeyUp, MouseDown, MouseMoved, MouseUp, Resized};
use viewfinder_input::{Actions, Draggable, Input, Key, MouseButton};

use super::paint::DropHint;
use super::*;
use crate::testing::TestUi;
use crate::{Activated, Arrow, Button, List, Minimap, Panel, Popup, Tree, Viewport};

/// Keeps its world awake for as long as it runs.
struct Busy;

impl Behaviour for Busy {
    fn update(&mut self, _: &mut Context) -> Result {
        Ok(())
    }
}

pub(super) fn window(title: &str) -> FloatingWindow {
    let label = format!("in {title}");
    let build = move |cx: &mut Context| cx.spawn(Button::new(&label)).finish();
    FloatingWindow::new(build).title(title).reopenable()
}

/// Windows `a`, `b` and `c`, titled in capitals.
pub(super) fn desk(has_dock: bool) -> (TestUi, [NodeId; 3]) {
    let mut ui = TestUi::new(|cx| {
        cx.spawn(has_dock.then(DockSpace::new));
        cx.spawn(window("A")).name("a").at(100.0, 100.0).size(300.0, 200.0);
        cx.spawn(window("B")).name("b").at(350.0, 250.0).size(300.0, 200.0);
        cx.spawn(window("C").closed()).name("c").at(500.0, 30.0).size(200.0, 150.0).try_id()
    });
    let windows = ["a", "b", "c"].map(|name| ui.node(name));
    (ui, windows)
}

fn game(cx: &mut Context) -> Result {
    cx.bind("right", Key::KeyD);
    cx.spawn(())
        .name("player")
        .update(|cx| cx.translate(cx.node(), Vec2::X * f32::from(cx.action("right").is_held())));
    cx.spawn(Button::new("Quit").pointer_only().on_click(|cx| {
        cx.quit();
        Ok(())
    }));
    Ok(())
}

#[test]
fn a_form_that_is_longer_than_its_window_scrolls_and_a_growing_list_still_fits() -> Result {
    let form =
        |cx: &mut Context| (0..20).try_for_each(|row| cx.spawn(Button::new(format!("row {row}"))).finish());
    let list = |cx: &mut Context| {
        let list = crate::List::from_fn(100, |_, row| row.to_string());
        cx.spawn((list, crate::Layout::new().grow())).name("list").finish()
    };
    let mut ui = TestUi::new(|cx| {
        cx.spawn(FloatingWindow::new(form)).at(20.0, 20.0).size(200.0, 200.0);
        cx.spawn(FloatingWindow::new(list)).at(300.0, 20.0).size(200.0, 200.0).try_id()
    });
    ui.record::<Activated>();
    ui.input([MouseMoved(vec2(120.0, 120.0)), viewfinder_input::InputEvent::Wheel(vec2(0.0, -100.0))]);
    ui.click("row 19");
    assert_eq!(ui.heard::<Activated>().len(), 1);
    let list = ui.node("list");
    assert!((120.0..170.0).contains(&ui.size(list)?.y), "{:?}", ui.size(list));
    Ok(())
}

#[test]
fn a_list_or_a_tree_fills_what_its_window_leaves_unless_it_has_a_height() -> Result {
    let mut ui = TestUi::new(|cx| {
        let list = FloatingWindow::new(|cx| cx.spawn(List::new(["one"])).name("list").finish());
        cx.spawn(list.padding(0.0)).name("window").size(308.0, 436.0);
        let tree = FloatingWindow::new(|cx| {
            cx.spawn(List::new(["one"])).name("sized").size(0.0, 100.0);
            cx.spawn(Tree::new((0..50).map(|_| (0, "leaf")))).name("tree").finish()
        });
        cx.spawn(tree).name("other").size(308.0, 436.0).try_id()
    });
    assert_eq!(ui.bounds("list"), Rect::new(0.0, 0.0, 300.0, 400.0));
    assert_eq!((ui.bounds("sized").height(), ui.bounds("tree").max.y), (100.0, 392.0));
    let other = ui.node("other");
    ui.set_size(other, vec2(308.0, 120.0))?;
    assert_eq!(ui.bounds("tree").height(), 86.0, "three rows stay, and the window scrolls");
    assert!(ui.spawn(window("Bad").padding(-1.0)).try_id().is_err());
    Ok(())
}

#[test]
fn the_first_program_shows_a_map_in_a_window_that_its_minimap_moves() -> Result {
    let mut ui = TestUi::new(|cx| {
        let map = cx.add_canvas(2000.0, 2000.0)?;
        cx.spawn((Shape::rect(80.0, 80.0, Color::ORANGE), Draggable::new()))
            .name("box")
            .on(map)
            .at(100.0, 100.0);
        let window = cx.spawn(FloatingWindow::showing(map).title("Map")).name("window").id();
        cx.spawn(Minimap::of(map).following(window)).at(-90.0, 400.0).try_id()
    });
    let grab = ui.point("box");
    ui.drag(grab, grab + 50.0);
    assert_eq!(ui.bounds("box").min, vec2(150.0, 150.0));
    ui.click_at(vec2(10.0, 500.0));
    let window = ui.node("window");
    let view = ui.get::<FloatingWindow>(window)?.view();
    assert!(ui.get::<Viewport>(view)?.center().distance(Vec2::splat(1000.0)) < 0.01);
    Ok(())
}

#[test]
fn it_is_moved_by_its_bar_raised_by_a_press_and_resized_by_its_edges() {
    let (mut ui, _) = desk(false);
    ui.record::<Activated>();
    ui.drag(vec2(150.0, 115.0), vec2(380.0, 245.0));
    assert_eq!(ui.bounds("a"), Rect::new(330.0, 230.0, 300.0, 200.0));
    ui.click("in A");
    assert_eq!(ui.heard::<Activated>().len(), 1);
    ui.drag(vec2(330.0, 230.0), vec2(300.0, 200.0));
    assert_eq!(ui.bounds("a"), Rect::new(300.0, 200.0, 330.0, 230.0));
    assert_eq!(ui.bounds("in A").width(), 330.0 - 8.0 - 16.0);
    ui.drag(vec2(630.0, 300.0), vec2(0.0, 0.0));
    assert_eq!(ui.bounds("a"), Rect::new(300.0, 200.0, 180.0, 230.0));
}

#[test]
fn its_buttons_maximise_minimise_and_close_it_and_then_it_costs_nothing() -> Result {
    let (mut ui, _) = desk(false);
    let before = ui.counts();
    let busy = FloatingWindow::new(|cx| cx.spawn(Behave(Busy)).finish()).title("Busy");
    let node = ui.spawn(busy).name("busy").try_id()?;
    let floating = ui.bounds("busy");
    ui.click("Maximise Busy");
    assert_eq!(ui.bounds("busy"), Rect::new(0.0, 0.0, 800.0, 600.0));
    ui.click("Restore Busy");
    ui.click("Minimise Busy");
    ui.run_ticks(30);
    assert!(ui.is_idle() && ui.window_state(node)? == WindowState::Minimized);
    ui.click("Busy");
    ui.run_ticks(30);
    assert!(!ui.is_idle() && ui.bounds("busy") == floating);
    ui.record::<WindowClosed>();
    ui.click("Close Busy");
    assert_eq!(ui.heard::<WindowClosed>(), [WindowClosed { node }]);
    assert_eq!((ui.counts().nodes, ui.counts().canvases), (before.nodes, before.canvases));
    Ok(())
}

#[test]
fn it_snaps_to_a_neighbour_and_to_half_of_the_screen_and_comes_off_again() -> Result {
    let (mut ui, [a, ..]) = desk(false);
    ui.drag(vec2(150.0, 115.0), vec2(95.0, 215.0));
    assert_eq!(ui.bounds("a").max.x, 350.0);
    ui.drag(vec2(100.0, 215.0), vec2(799.0, 300.0));
    assert_eq!(
        (ui.window_state(a)?, ui.bounds("a").max),
        (WindowState::Snapped(Arrow::Right), vec2(800.0, 600.0))
    );
    ui.drag(vec2(500.0, 15.0), vec2(200.0, 40.0));
    assert_eq!(ui.bounds("a").size(), vec2(300.0, 200.0));
    Ok(())
}

#[test]
fn it_stays_on_a_screen_that_shrinks_and_goes_back_when_that_grows() {
    let (mut ui, _) = desk(false);
    ui.input([Resized(vec2(260.0, 220.0), 1.0)]);
    assert_eq!(ui.bounds("b"), Rect::new(0.0, 20.0, 260.0, 200.0));
    ui.input([Resized(vec2(1.0, 1.0), 1.5), Resized(vec2(800.0, 600.0), 1.0)]);
    assert_eq!(ui.bounds("b"), Rect::new(350.0, 250.0, 300.0, 200.0));
}

#[test]
fn keys_alone_choose_move_resize_dock_and_close_it() -> Result {
    let (mut ui, [a, b, _]) = desk(true);
    ui.keys(&[Key::F6, Key::ArrowRight]);
    ui.chord(&[Key::ShiftLeft, Key::ArrowDown]);
    assert_eq!(ui.bounds("a"), Rect::new(116.0, 100.0, 300.0, 216.0));
    ui.chord(&[Key::ControlLeft, Key::ArrowLeft]);
    assert_eq!(ui.window_state(a)?, WindowState::Docked);
    ui.keys(&[Key::Tab, Key::Tab]);
    assert_eq!(Some(ui.node("in A")), ui.focused());
    ui.keys(&[Key::F6, Key::Enter]);
    assert_eq!(ui.window_state(b)?, WindowState::Maximized);
    ui.keys(&[Key::Tab, Key::Tab, Key::Tab, Key::Enter]);
    assert!(ui.window_state(b)? == WindowState::Closed && !ui.shows("in B"));
    ui.open_window(b)?;
    assert!(ui.shows("in B"));
    Ok(())
}

#[test]
fn a_window_docks_where_its_hint_showed_and_its_tab_pulls_it_out() -> Result {
    let (mut ui, [a, b, _]) = desk(true);
    ui.input([MouseMoved(vec2(150.0, 115.0)), MouseDown(MouseButton::Left), MouseMoved(vec2(362.0, 300.0))]);
    let hinted = ui.iter::<DropHint>().find_map(|(_, hint)| hint.target);
    ui.input([MouseUp(MouseButton::Left)]);
    assert_eq!(
        (hinted, ui.bounds("a")),
        (Some(Rect::new(0.0, 0.0, 397.0, 600.0)), Rect::new(0.0, 0.0, 397.0, 600.0))
    );
    ui.drag(vec2(450.0, 265.0), vec2(300.0, 20.0));
    assert!(ui.bounds("b") == ui.bounds("a") && ui.shows("in B") && !ui.shows("in A"));
    ui.click("A");
    assert!(ui.shows("in A") && !ui.shows("in B"));
    ui.drag(vec2(400.0, 300.0), vec2(300.0, 300.0));
    assert_eq!(ui.bounds("b").width(), 297.0);

    let (tab, docked) = (ui.point("A"), ui.arrangement());
    ui.input([MouseMoved(tab), MouseDown(MouseButton::Left), MouseMoved(vec2(450.0, 100.0))]);
    assert_eq!((ui.window_state(a)?, ui.window_state(b)?), (WindowState::Floating, WindowState::Docked));
    ui.keys(&[Key::Escape]);
    assert!(ui.arrangement() == docked && ui.iter::<DropHint>().count() == 0);
    Ok(())
}

#[test]
fn whatever_is_done_to_windows_their_panes_never_overlap_and_a_saved_arrangement_brings_them_back() -> Result
{
    let (mut random, (mut ui, all)) = (Random::new(5), desk(true));
    for _ in 0..150 {
        let (window, other) = (all[random.range(0..3)], all[random.range(0..3)]);
        let side = [Arrow::Left, Arrow::Right, Arrow::Up, Arrow::Down][random.range(0..4)];
        let docks = [Dock::Center, Dock::Edge(side, 0.3), Dock::With(other), Dock::Beside(other, side, 0.5)];
        match random.range(0..12) {
            0 => ui.close_window(window)?,
            1 => ui.minimize_window(window)?,
            2 => ui.float_window(window)?,
            3 => ui.maximize_window(window)?,
            dock => _ = ui.dock_window(window, docks[dock % 4]),
        }
        let look = |ui: &mut TestUi| {
            ["a", "b", "c"].map(|name| {
                let node = ui.node(name);
                (ui.window_state(node).unwrap(), ui.is_shown(node).then(|| ui.bounds(name)))
            })
        };
        let now = look(&mut ui);
        let panes = || now.iter().filter(|it| it.0 == WindowState::Docked).filter_map(|it| it.1);
        assert!(panes().all(|a| panes().all(|b| a == b || !a.intersects(b))));
        let saved = serde_json::to_string(&ui.arrangement()).unwrap();
        let (mut fresh, _) = desk(true);
        fresh.restore_arrangement(&serde_json::from_str(&saved).unwrap())?;
        assert_eq!((look(&mut fresh), fresh.arrangement()), (now, ui.arrangement()));
    }
    Ok(())
}

#[test]
fn a_damaged_arrangement_changes_nothing_and_a_stale_one_does_what_it_can() -> Result {
    let (mut ui, [a, b, _]) = desk(true);
    ui.dock_window(a, Dock::Center)?;
    ui.dock_window(b, Dock::Beside(a, Arrow::Right, 0.5))?;
    ui.settle();
    let (before, saved) = (ui.arrangement(), serde_json::to_string(&ui.arrangement()).unwrap());
    let altered = |from: &str, to: &str| {
        assert!(saved.contains(from), "{saved}");
        serde_json::from_str::<Arrangement>(&saved.replace(from, to)).unwrap()
    };
    for (from, to) in [
        ("\"version\":3", "\"version\":4"),
        ("\"span\":794.0", "\"span\":-1.0"),
        ("\"share\":0.5", "\"share\":7.0"),
        ("\"tabs\":[2]", "\"tabs\":[1]"),
        ("\"tabs\":[2]", "\"tabs\":[9]"),
        ("\"selected\":0", "\"selected\":3"),
        ("650.0", "1e30"),
        (r#",{"Pane":{"tabs":[2],"selected":0}}"#, ""),
    ] {
        assert!(ui.restore_arrangement(&altered(from, to)).is_err(), "{to}");
        assert_eq!(ui.arrangement(), before);
    }
    ui.restore_arrangement(&altered("\"B\"", "\"Gone\""))?;
    assert_eq!((ui.bounds("a").width(), ui.window_state(b)?), (397.0, WindowState::Docked));
    Ok(())
}

#[test]
fn of_two_games_only_the_focused_one_gets_keys_and_each_follows_its_window() -> Result {
    let mut ui = TestUi::new(|cx| {
        cx.spawn(FloatingWindow::running(game).title("One")).name("1").at(10.0, 10.0).size(308.0, 236.0);
        cx.spawn(FloatingWindow::running(game).title("Two"))
            .name("2")
            .at(400.0, 10.0)
            .size(308.0, 236.0)
            .try_id()
    });
    let windows = ["1", "2"].map(|name| ui.node(name));
    let stages = windows.map(|window| ui.get::<FloatingWindow>(window).unwrap().stage().unwrap());
    let walk = |ui: &mut TestUi| {
        ui.input([KeyDown(Key::KeyD, None)]);
        ui.run_ticks(5);
        ui.input([KeyUp(Key::KeyD)]);
        stages.map(|stage| ui.in_stage(stage, |cx| cx.position(cx.find("player")?)).unwrap().x)
    };
    assert_eq!(walk(&mut ui), [0.0, 0.0]);
    ui.click("Two");
    assert_eq!(walk(&mut ui), [0.0, 5.0]);
    ui.keys(&[Key::F6, Key::Enter]);
    assert_eq!(walk(&mut ui), [5.0, 5.0]);
    assert_eq!(ui.in_stage(stages[0], |cx| Ok(cx.screen_size()))?, vec2(300.0, 200.0));
    ui.drag(vec2(318.0, 246.0), vec2(338.0, 346.0));
    assert_eq!(ui.in_stage(stages[0], |cx| Ok(cx.screen_size()))?, vec2(320.0, 300.0));
    ui.click("Minimise One");
    assert!(ui.is_stage_paused(stages[0]) && ui.focused_stage() == ui.stage());
    ui.click_at(vec2(415.0, 55.0));
    assert!(!ui.is_alive(windows[1]) && ui.counts().stages == 2);
    Ok(())
}

#[test]
fn content_that_needs_more_room_is_scaled_down_and_still_clicked() {
    let mut ui =
        TestUi::new(|cx| cx.spawn(window("A").min_content_size(600.0, 300.0)).size(308.0, 236.0).try_id());
    ui.record::<Activated>();
    ui.click("in A");
    assert_eq!((ui.bounds("in A").width(), ui.heard::<Activated>().len()), (584.0, 1));
}

#[test]
fn a_game_rests_while_code_hides_its_window_and_code_cannot_move_that_out_of_reach() -> Result {
    let mut ui =
        TestUi::new(|cx| cx.spawn(FloatingWindow::running(game)).name("game").visible(false).try_id());
    let window = ui.node("game");
    for is_visible in [true, false, true] {
        ui.set_visible(window, is_visible)?;
        ui.run_ticks(2);
        assert_eq!((ui.counts().stages, ui.is_idle()), (2, !is_visible));
    }
    ui.set_position(window, vec2(1e30, -1e30))?;
    assert!(Rect::new(0.0, 0.0, 800.0, 600.0).contains_rect(ui.bounds("game")));
    ui.set_position(window, vec2(20.0, 30.0))?;
    assert_eq!(ui.bounds("game"), Rect::new(20.0, 30.0, 560.0, 420.0));
    Ok(())
}

#[test]
fn a_popup_reaches_beyond_its_window() -> Result {
    let (mut ui, _) = desk(false);
    ui.record::<Activated>();
    let anchor = ui.node("in A");
    ui.spawn((Panel::floating(), Popup::beside(anchor, Arrow::Right)))
        .children(|cx| cx.spawn(Button::new("Outside")).finish())?;
    assert!(ui.point("Outside").x > 400.0);
    ui.click("Outside");
    assert_eq!(ui.heard::<Activated>().len(), 1);
    Ok(())
}
