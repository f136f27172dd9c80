//! Several windows of the system, headless.

use serde_json::{Value, json};
use viewfinder::prelude::*;
use viewfinder::{AccessTree, DesktopPlace};

use super::color_at;

#[allow(dead_code)]
#[path = "../../../apps/runtime/examples/displays.rs"]
mod example;

pub fn start_example() -> Harness {
    Harness::with_app(App::new("Displays").size(640.0, 400.0), &[], example::scene)
}

fn dumped(app: &mut Harness) -> Value {
    serde_json::from_str::<Value>(&app.dump()).unwrap()["displays"].take()
}

fn names(app: &Harness) -> Vec<&str> {
    app.world().displays().map(|display| display.0).collect()
}

fn state(app: &Harness, name: &str) -> WindowState {
    app.world().window_state(app.find(name)).unwrap()
}

fn bounds(app: &Harness, name: &str) -> Rect {
    app.world().world_bounds(app.find(name)).unwrap()
}

fn count(app: &Harness, name: &str) -> usize {
    app.world().find_all(name).len()
}

fn focused(app: &Harness) -> Option<&str> {
    app.world().name(app.world().focused()?)
}

fn tear_off_tools(app: &mut Harness) {
    app.display("main").drag([40.0, 16.0], [800.0, 116.0]);
    assert_eq!(state(app, "tools"), WindowState::TornOff);
}

#[test]
fn a_card_is_dragged_into_another_window_and_back_and_that_replays() {
    let mut app = start_example().with_sync_check(SyncCheck::Checkpoints, 2);
    let (card, home) = (app.locate("Card 1"), app.position("Card 1"));
    let color = color_at(&mut app, card.x as u32, card.y as u32 - 30);
    app.move_to(card).press().wait(3).display("shelf").move_to([160.0, 240.0]).wait(3).release().wait(3);
    assert_eq!(app.position("Card 1"), vec2(2100.0, 200.0));
    assert_eq!(color_at(&mut app, 160, 210), color);
    app.press().display("main").move_to(card).release();
    assert_eq!(app.position("Card 1"), home);
    app.assert_replays();
}

#[test]
fn a_panel_is_torn_off_used_and_docked_back_by_its_button() {
    let mut app = start_example().with_sync_check(SyncCheck::Checkpoints, 2);
    let docked = bounds(&app, "tools");
    tear_off_tools(&mut app);
    let sizes = json!([
        { "name": "main", "size": [640, 400] },
        { "name": "shelf", "size": [300, 400] },
        { "name": "Tools", "size": [260, 200] },
    ]);
    assert_eq!(dumped(&mut app), sizes);
    app.wait(3).display("Tools").resize(300.0, 240.0).click("Add a card").wait(3);
    assert_eq!((count(&app, "Card 4"), bounds(&app, "tools").size()), (1, vec2(300.0, 240.0)));
    app.click("Dock back").wait(3);
    assert_eq!((names(&app), bounds(&app, "tools")), (vec!["main", "shelf"], docked));
    app.click("Add a card").assert_replays();
}

#[test]
fn a_torn_off_panel_is_dragged_to_another_dock_and_escape_leaves_it_where_it_was() {
    let mut app = start_example();
    let to_right_edge = |app: &mut Harness| {
        app.display("Tools").move_to([40.0, 16.0]).press().display("main");
        app.move_to([400.0, 100.0]).move_to([638.0, 200.0]);
    };
    tear_off_tools(&mut app);
    to_right_edge(&mut app);
    app.tap(Key::Escape).release();
    assert_eq!(state(&app, "tools"), WindowState::TornOff);
    to_right_edge(&mut app);
    app.release();
    assert_eq!((state(&app, "tools"), bounds(&app, "tools").max), (WindowState::Docked, vec2(640.0, 400.0)));
    assert_eq!(names(&app), ["main", "shelf"]);
}

#[test]
fn a_tab_is_torn_off_by_its_menu_and_a_panel_that_cannot_close_docks_back_instead() {
    let mut app = start_example();
    app.script("move 40 16\ndown right\nup right\nclick \"Move to new window\"\ndisplay \"Tools\"");
    assert_eq!(state(&app, "tools"), WindowState::TornOff);
    assert_eq!(state(app.script("close"), "tools"), WindowState::Docked);
    assert!(!app.world().has_quit());
}

#[test]
fn an_arrangement_remembers_the_size_the_place_and_the_dock_of_a_torn_off_panel() -> Result {
    let place =
        |frame: Vec2| InputEvent::Moved(DesktopPlace { frame, content: frame + Vec2::Y * 20.0, unit: 1.0 });
    let position =
        |app: &Harness| app.world().iter::<Display>().find(|it| it.1.name() == "Tools")?.1.position();
    let mut app = start_example();
    let docked = bounds(app.send(place(vec2(100.0, 50.0))), "tools");
    tear_off_tools(&mut app);
    // The tab was held 36 from its left end.
    assert_eq!(position(&app), Some(vec2(100.0 + 800.0 - 36.0, 150.0)));
    app.display("Tools").resize(333.0, 222.0).send(place(vec2(-900.0, 40.0)));
    let saved = serde_json::to_string(&app.world().arrangement()).unwrap();

    let mut app = start_example();
    let tools = app.find("tools");
    app.world_mut().float_window(tools)?;
    app.world_mut().restore_arrangement(&serde_json::from_str(&saved).unwrap())?;
    assert_eq!(position(app.frame()), Some(vec2(-900.0, 40.0)));
    assert_eq!(dumped(&mut app)[2], json!({ "name": "Tools", "size": [333, 222] }));
    assert_eq!(bounds(app.display("Tools").click("Dock back"), "tools"), docked);
    Ok(())
}

/// A source of drags in the window `from`, and a target in the window `to`. Each end of a drag leaves a named node.
fn carrying(cx: &mut Context) -> Result {
    let [from, to] = ["from", "to"].map(|name| cx.spawn(Display::new(name)).size(200.0, 200.0).id());
    let board = cx.add_canvas(200.0, 200.0)?;
    cx.spawn(Camera::new(board)).child_of(from);
    cx.spawn((Shape::rect(50.0, 50.0, Color::GOLD), Collider::rect()))
        .on(board)
        .listen(|cx, drag: &DragStart| {
            cx.spawn((DragPreview::following(drag), Shape::rect(20.0, 20.0, Color::RED))).name("preview");
            cx.carry(7_u32)
        })
        .listen(|cx, end: &DragEnd| {
            cx.spawn(()).name(if end.is_cancelled { "cancelled" } else { "ended" }).finish()
        });
    cx.spawn((Shape::rect(100.0, 100.0, Color::BLUE), Collider::rect()))
        .child_of(to)
        .listen(|cx, dropped: &Dropped<u32>| cx.spawn(()).name(format!("got {}", dropped.payload)).finish())
        .finish()
}

fn carry_over() -> Harness {
    let mut app = Harness::new(carrying);
    app.script("display from\nmove 10 10\ndown left\nmove 40 40\ndisplay to\nmove 60 60");
    app
}

#[test]
fn a_payload_and_its_preview_go_into_another_window() {
    let mut app = carry_over();
    assert_eq!(app.world().canvas_of(app.find("preview")).ok(), app.world().display("to"));
    assert_eq!(app.position("preview"), vec2(50.0, 50.0));
    app.release();
    assert_eq!(["got 7", "ended", "cancelled", "preview"].map(|name| count(&app, name)), [1, 1, 0, 0]);
}

#[test]
fn closing_either_window_in_mid_drag_cancels_the_drag_once() {
    for closed in ["from", "to"] {
        let mut app = carry_over();
        app.display(closed).request_close();
        assert_eq!((count(&app, "cancelled"), app.world().is_dragging()), (1, false), "{closed}");
        app.move_to([70.0, 70.0]).release().wait(2);
        let counts = ["got 7", "ended", "cancelled", "preview"].map(|name| count(&app, name));
        assert_eq!(counts, [0, 0, 1, 0], "{closed}");
        app.assert_replays();
    }
}

#[test]
fn a_window_can_refuse_to_close_and_keeps_what_is_in_it_while_it_is_inactive() -> Result {
    let mut app = Harness::new(|cx: &mut Context| {
        let window = cx.spawn(Display::new("notes")).name("window").id();
        cx.listen(window, move |cx, request: &DisplayCloseRequested| {
            request.refuse();
            cx.set_active(window, false)
        })?;
        cx.spawn(TextField::new("")).name("note").child_of(window).size(200.0, 30.0).finish()
    });
    app.display("notes").click("note").type_text("milk").request_close();
    assert_eq!(names(&app), ["main"]);
    let window = app.find("window");
    app.world_mut().set_active(window, true)?;
    assert_eq!(names(app.frame()), ["main", "notes"]);
    assert_eq!(app.value::<TextField>("note"), "milk");
    Ok(())
}

/// Two fields in the main window. The window `side` has two more, a dropdown and a button that opens a dialog.
fn forms(cx: &mut Context) -> Result {
    let side = cx.spawn(Display::new("side")).size(400.0, 300.0).id();
    let columns = [cx.spawn(Layout::column()).id(), cx.spawn(Layout::column().fill()).child_of(side).id()];
    for (column, names) in columns.into_iter().zip([["a", "b"], ["c", "d"]]) {
        names.into_iter().for_each(|name| _ = cx.spawn(TextField::new("")).name(name).child_of(column).id());
    }
    cx.spawn(Dropdown::new(["Oak", "Elm"])).name("tree").child_of(columns[1]);
    let ask = Button::new("Ask").on_click(|cx| cx.spawn(Dialog::new("Sure?")).name("dialog").finish());
    cx.spawn(ask).child_of(columns[1]).finish()
}

#[test]
fn each_window_keeps_its_own_focus_and_tab_stays_in_it() {
    let mut app = Harness::new(forms);
    app.click("b").display("side").click("c").type_text("one");
    assert_eq!(focused(app.display("main").type_text("two").tap(Key::Tab)), Some("a"));
    assert_eq!(focused(app.display("side").type_text("!").tap(Key::Tab)), Some("d"));
    assert_eq!(["b", "c"].map(|name| app.value::<TextField>(name)), ["two", "one!"]);
    assert_eq!(focused(app.request_close()), Some("a"));
}

#[test]
fn popups_and_dialogs_open_where_the_user_is_and_a_dialog_blocks_every_window() {
    let mut app = Harness::new(forms);
    let field = app.locate("a");
    assert_eq!(app.display("side").click("tree").click("Elm").value::<Dropdown>("tree"), 1);
    let dialog = app.click("Ask").find("dialog");
    assert_eq!(app.world().canvas_of(dialog).ok(), app.world().display("side"));
    assert_eq!(app.display("main").click_at(field).type_text("x").value::<TextField>("a"), "");
    app.display("side").request_close();
    assert_eq!(app.world().canvas_of(dialog).ok(), app.world().display("main"));
    assert_eq!(count(app.tap(Key::Escape), "dialog"), 0);
}

#[test]
fn each_window_is_laid_out_drawn_and_described_at_its_own_scale() {
    let mut app = Harness::new(forms);
    let before = bounds(&app, "b");
    app.display("side").send(InputEvent::Resized(vec2(400.0, 300.0), 1.35));
    let pixels = app.pixels();
    assert_eq!((pixels.width(), pixels.height(), app.world().scale_factor()), (540, 405, 1.0));
    let top = bounds(&app, "d").min.y;
    assert!(top.fract() != 0.0 && (top * 1.35 - (top * 1.35).round()).abs() < 1e-3, "{top}");
    assert_eq!(bounds(&app, "b"), before);

    let mut describe = |mut tree: AccessTree| {
        let nodes = tree.update(app.world_mut()).nodes;
        let has_button = nodes.iter().any(|node| node.1.label() == Some("Ask"));
        (has_button, nodes.iter().find_map(|node| Some(node.1.transform()?.as_coeffs()[0] as f32)))
    };
    assert_eq!(describe(AccessTree::new("Main")), (false, Some(1.0)));
    assert_eq!(describe(AccessTree::new("Side").of_display("side")), (true, Some(1.35)));
}

#[test]
fn a_minimised_main_window_holds_up_no_other() {
    let mut app = start_example();
    let card = app.locate("Card 1");
    app.move_to(card).press().display("shelf").move_to([160.0, 240.0]).release();
    let color = color_at(&mut app, 160, 210);
    let frames = app.display("main").resize(0.0, 0.0).frames_drawn();
    app.display("shelf").drag([160.0, 240.0], [160.0, 140.0]);
    assert!(app.frames_drawn() > frames);
    assert_eq!(color_at(&mut app, 160, 110), color);
}

#[test]
fn control_f12_gives_the_watch_and_the_log_windows_of_their_own_and_changes_no_state() {
    let scene = |cx: &mut Context| {
        let watcher = |cx: &mut Context| {
            watch!("ticks", cx.ticks());
            Ok(())
        };
        cx.spawn(()).update(watcher).finish()
    };
    let shown = |app: &mut Harness| -> Vec<Value> {
        dumped(app).as_array().unwrap().iter().map(|display| display["name"].clone()).collect()
    };
    let (mut app, mut plain) = (Harness::new(scene), Harness::new(scene));
    app.chord(&[Key::ControlLeft, Key::F12]).wait(2);
    assert_eq!(shown(&mut app), ["main", "watch", "log"]);
    let before = app.display("watch").pixels();
    assert_eq!((before.width(), before.height()), (320, 360));
    assert!(app.wait(1).pixels().bytes() != before.bytes());
    assert_eq!(app.click_at([50.0, 50.0]).world().state_hash(), plain.wait(3).world().state_hash());
    assert_eq!(shown(app.request_close()), ["main", "log"]);
    assert_eq!(shown(app.chord(&[Key::ControlLeft, Key::F12])), ["main"]);
}

#[test]
fn the_pointer_is_confined_only_while_the_main_window_has_the_keyboard() {
    let mut app = Harness::new(|cx: &mut Context| {
        cx.set_pointer_confined(true);
        forms(cx)
    });
    assert!(app.click("a").host_requests().is_pointer_confined);
    assert!(!app.display("side").click("c").host_requests().is_pointer_confined);
    assert!(app.display("main").click("a").host_requests().is_pointer_confined);
    assert!(!app.script("focus-lost").host_requests().is_pointer_confined);
}

#[test]
fn a_display_comes_back_from_a_saved_game_and_from_a_scene_file() -> Result {
    let scene = |cx: &mut Context| {
        let window = cx.spawn(Display::new("map").title("Map")).name("window").size(300.0, 200.0).id();
        cx.spawn(Shape::rect(50.0, 50.0, Color::RED)).child_of(window).finish()
    };
    let mut first = Harness::new(scene).with_sync_check(SyncCheck::SavedGames, 2);
    first.wait(5);
    let game = SavedGame::of(first.world(), first.world().stage())?;
    let export = first.world().export_scene([first.find("window")], "map.ron")?;
    assert!(export.left_out.is_empty() && !export.text.contains("canvas"), "{}", export.text);

    let [mut loaded, mut spawned, mut stored] = [(); 3].map(|()| Harness::new(|_: &mut Context| Ok(())));
    loaded.world_mut().load_game(&game)?;
    spawned.world_mut().spawn_scene(&SceneFile::parse(&export.text)?)?;
    stored.world_mut().spawn_scene(&SceneFile::parse(include_str!("../../stored/0.2/display.ron"))?)?;
    for app in [&mut loaded, &mut spawned, &mut stored] {
        assert_eq!(dumped(app.frame())[1], json!({ "name": "map", "size": [300, 200] }));
        assert_eq!(Color::RED.to_array()[..3], color_at(app.display("map"), 20, 20));
    }
    Ok(())
}

#[test]
fn a_bad_name_or_one_window_too_many_is_refused_and_a_huge_size_is_held() {
    let mut app = Harness::new(forms);
    let mut open =
        |name: &str| app.world_mut().spawn(Display::new(name)).try_id().map_err(|it| it.to_string());
    for name in ["", "main", "side"] {
        assert!(open(name).unwrap_err().contains("a display's name"), "{name}");
    }
    let others: Vec<_> = (1..64).map(|number| open(&number.to_string()).unwrap()).collect();
    assert!(open("last").unwrap_err().contains("64"));
    others[1..].iter().for_each(|&other| _ = app.world_mut().despawn(other));
    app.world_mut().set_size(others[0], vec2(1e9, 10.0)).unwrap();
    assert_eq!(dumped(app.frame())[2]["size"], json!([16_384, 10]));
}

#[test]
#[should_panic(expected = "no display is named \"sied\"; the open ones are \"main\", \"side\"")]
fn a_script_that_names_no_open_display_is_told_those_that_are() {
    Harness::new(forms).script("display \"sied\"");
}

#[test]
fn random_input_in_windows_that_come_and_go_fails_no_hook_and_replays() {
    let mut most = 0;
    for seed in 0..4 {
        let (mut app, mut random) =
            (start_example().with_sync_check(SyncCheck::Checkpoints, 40), Random::new(seed));
        for step in 0..150 {
            let name = random.choose(&names(&app)).unwrap().to_string();
            let (far, tab) = (Rect::new(-150.0, -50.0, 950.0, 500.0), Rect::new(10.0, 8.0, 60.0, 16.0));
            let (point, tab) = (random.point_in(far), random.point_in(tab));
            app.display(&name);
            match random.range(0..13) {
                0 | 1 => app.move_to(tab).press(),
                2 => app.move_to(point).press(),
                3..=5 => app.move_to(point),
                6 | 7 => app.release(),
                8 => app.tap(*random.choose(&[Key::Escape, Key::Tab, Key::Enter, Key::ContextMenu]).unwrap()),
                9 if name != "main" => app.request_close(),
                10 => {
                    app.send(InputEvent::Resized(point.abs() + 200.0, *random.choose(&[1.0, 1.5]).unwrap()))
                }
                11 => app.release().drag(tab, [1100.0, point.y]),
                _ => app.wait(step % 5),
            };
            most = most.max(names(&app).len());
        }
        app.assert_replays();
    }
    assert!(most >= 3, "no panel was torn off");
}
