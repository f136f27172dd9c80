use viewfinder::prelude::*;

fn start() -> Harness {
    Harness::with_app(workbench::app(), &[], workbench::scene())
}

fn bounds(app: &mut Harness, name: &str) -> Rect {
    let node = app.find(name);
    app.world().world_bounds(node).unwrap()
}

fn state(app: &mut Harness, name: &str) -> WindowState {
    let node = app.find(name);
    app.world().window_state(node).unwrap()
}

/// A point of a floating window's title bar, or of the first tab of a pane.
fn bar(app: &mut Harness, window: &str) -> Vec2 {
    bounds(app, window).min + vec2(40.0, 16.0)
}

fn close_all(app: &mut Harness) {
    app.click("Layout").click("Close all");
}

/// Where a share of a node's box is on the screen, through the magnifier or not.
fn seen_at(app: &mut Harness, name: &str, share: Vec2, is_magnified: bool) -> Vec2 {
    let (node, lens) = (app.find(name), app.find("lens"));
    let (world, bounds) = (app.world(), app.world().world_bounds(node).unwrap());
    let paths = world.paths_to(world.canvas_of(node).unwrap());
    let path = paths.iter().find(|path| path.nodes().any(|step| step == lens) == is_magnified).unwrap();
    path.to_root(world, bounds.min + bounds.size() * share).unwrap()
}

/// Drags the magnifier over a node, and returns where a share of its box is seen through it.
fn magnify(app: &mut Harness, name: &str, share: Vec2) -> Vec2 {
    let (lens, target) = (app.find("lens"), seen_at(app, name, Vec2::splat(0.5), false));
    let (from, center) = (bar(app, "magnifier-window"), app.world().get::<Viewport>(lens).unwrap().center());
    app.drag(from, from + target - center);
    let point = seen_at(app, name, share, true);
    let hit = app.world().pick(point).unwrap();
    // The magnifier's window, its lens, the room's window and the wall.
    assert_eq!((hit.path.nodes().len(), hit.path.nodes().nth(1)), (4, Some(lens)));
    point
}

#[test]
fn the_wall_panel_is_worked_in_a_floating_window_through_the_turned_magnifier() -> Result {
    let mut app = start();
    let tab = bar(&mut app, "room-window");
    app.drag(tab, [420.0, 130.0]).wait(2);
    assert_eq!(state(&mut app, "room-window"), WindowState::Floating);
    let lens = app.find("lens");
    assert!(app.world().get::<Viewport>(lens)?.rotation() > 0.2);

    let field = magnify(&mut app, "lamp-color", vec2(0.7, 0.5));
    app.click_at(field).chord(&[Key::COMMAND, Key::KeyA]).type_text("#40c0ff");
    let caret = app.host_requests().text_area.unwrap();
    assert!(bounds(&mut app, "magnifier-window").contains_rect(caret), "{caret:?}");
    let lamp = app.find("lamp");
    assert_eq!(app.world().get::<PointLight>(lamp)?.color, Color::hex(0x40C0FF));

    let from = magnify(&mut app, "brightness", vec2(0.45, 0.5));
    let (slider, to) = (app.find("brightness"), seen_at(&mut app, "brightness", vec2(0.25, 0.5), true));
    app.move_to(from).press().move_to(to);
    assert!((20.0..40.0).contains(&app.world().get::<Slider>(slider)?.value()));
    // Far beyond the lens, the window and the wall's panel.
    let beyond = seen_at(&mut app, "brightness", vec2(1.6, 0.5), true);
    app.move_to(beyond).release();
    assert_eq!(app.world().get::<PointLight>(lamp)?.intensity, 4.0);
    app.wait(5).assert_replays();
    Ok(())
}

/// The card, if any, at a point of the screen: of what is on the board, only cards are that small.
fn card_at(app: &Harness, point: Vec2) -> Option<NodeId> {
    let node = app.world().pick(point)?.node;
    (app.world().size(node).ok()? == vec2(160.0, 88.0)).then_some(node)
}

#[test]
fn a_card_is_dropped_from_the_library_on_the_board_and_dragged_on_into_the_second_view() {
    let mut app = start();
    app.click("Close Magnifier");
    let (chip, spot) = (app.locate("New Warp"), vec2(300.0, 130.0));
    app.move_to(chip).press().move_to(spot);
    assert_eq!(app.world().iter::<DragPreview>().count(), 1);
    app.release().find("2113 cards, 1 selected");
    let card = card_at(&app, spot).unwrap();

    app.click("open-second-view");
    let there = bounds(&mut app, "second-view-window").center();
    let before = app.world().position(card).unwrap();
    app.drag(spot, there);
    assert_eq!((card_at(&app, there), card_at(&app, spot) == Some(card)), (Some(card), false));
    assert_ne!(app.world().position(card).unwrap(), before);
    app.wait(5).assert_replays();
}

#[test]
fn a_box_selects_cards_which_move_as_one_and_are_deleted_by_a_key() {
    let mut app = start();
    app.click("Close Magnifier");
    let area = bounds(&mut app, "board-window");
    let points = |app: &Harness| {
        let down = (130..480_u16).step_by(10).map(|y| vec2(area.min.x + 80.0, f32::from(y)));
        let mut cards: Vec<_> = down.filter_map(|point| Some((card_at(app, point)?, point))).collect();
        cards.dedup_by_key(|card| card.0);
        cards
    };
    let cards = points(&app);
    assert_eq!(cards.len(), 3);
    let places =
        |app: &Harness| cards.iter().map(|card| app.world().position(card.0).unwrap()).collect::<Vec<_>>();
    let before = places(&app);
    app.drag([area.min.x + 10.0, 100.0], cards[2].1).find("2112 cards, 3 selected");
    app.drag(cards[0].1, cards[0].1 + vec2(15.0, 7.5));
    assert_eq!(places(&app), before.iter().map(|&place| place + vec2(20.0, 10.0)).collect::<Vec<_>>());
    app.tap(Key::Delete).find("2109 cards, 0 selected");
}

#[test]
fn two_copies_of_one_game_run_side_by_side_and_only_the_focused_one_is_played() -> Result {
    let mut app = Harness::new(|cx: &mut Context| {
        for (title, x) in [("Left", 20.0), ("Right", 660.0)] {
            cx.spawn(FloatingWindow::running(chase::scene()).title(title)).at(x, 100.0).size(600.0, 400.0);
        }
        Ok(())
    });
    let players = |app: &mut Harness| -> Result<Vec<f32>> {
        let stages: Vec<_> = app.world().iter::<FloatingWindow>().filter_map(|(_, it)| it.stage()).collect();
        let x = |cx: &mut Context| cx.position_3d(cx.find("player")?).map(|place| place.x);
        stages.into_iter().map(|stage| app.world_mut().in_stage(stage, x)).collect()
    };
    app.click_at([300.0, 300.0]).key_down(Key::KeyD).wait(6).key_up(Key::KeyD);
    let first = players(&mut app)?;
    assert!(first[0] > 0.3 && first[1] == 0.0, "{first:?}");
    app.click("Right").key_down(Key::KeyA).wait(6);
    let second = players(&mut app)?;
    assert!(second[0] >= first[0] && second[1] < -0.3, "{second:?}");
    app.assert_replays();
    Ok(())
}

#[test]
fn moving_a_window_repaints_none_of_its_content() {
    let mut app = Harness::new(|cx: &mut Context| {
        let map = cx.add_canvas(2000.0, 2000.0)?;
        cx.spawn((Shape::rect(80.0, 80.0, Color::ORANGE), Draggable::new())).on(map).at(100.0, 100.0);
        let window = cx.spawn(FloatingWindow::showing(map).title("Map")).id();
        cx.spawn(Minimap::of(map).following(window)).at(20.0, 500.0);
        let tools = FloatingWindow::new(|cx| cx.spawn(Button::new("Save")).finish());
        cx.spawn(tools.title("Tools")).at(900.0, 30.0).size(200.0, 150.0).finish()
    });
    for title in ["Map", "Tools"] {
        let grab = app.locate(title);
        app.move_to(grab).press().wait(20);
        for step in 1..20_u8 {
            let frames = app.frames_drawn();
            app.move_to(grab + vec2(-17.3, 11.6) * f32::from(step));
            assert_eq!(
                (app.frames_drawn() - frames, app.last_frame().canvases_painted),
                (1, 0),
                "{title} {step}"
            );
        }
        app.release().wait(20);
    }
}

#[test]
fn with_its_games_minimised_or_closed_it_is_idle_and_closing_frees_what_opening_made() {
    let mut app = start();
    app.click("Layout").click("Minimise all").wait(120);
    let frames = app.frames_drawn();
    assert!(app.wait(120).world().ticks_until_due().is_none() && app.frames_drawn() == frames);
    let mut counts = Vec::new();
    for _ in 0..2 {
        for window in ["gallery", "followers", "missiles", "second-view", "room", "magnifier"] {
            app.click(&format!("open-{window}")).wait(2);
        }
        close_all(&mut app);
        let now = app.wait(120).world().counts();
        counts.push((now.nodes, now.canvases, now.cameras, now.stages, now.behaviours, now.listeners));
    }
    assert_eq!((counts[0], counts[0].3), (counts[1], 1));
}

#[test]
fn the_layout_and_the_theme_are_remembered_and_a_damaged_file_gives_the_first_layout() {
    let folder = tempfile::tempdir().unwrap();
    let arguments = ["--saves", folder.path().to_str().unwrap()];
    let start = || Harness::with_app(workbench::app(), &arguments, workbench::scene());
    let mut app = start();
    let (first, tab) = (app.world().arrangement(), bar(&mut app, "library-window"));
    app.click("Switch theme").drag(tab, [1279.0, 400.0]).wait(70);
    let changed = app.world().arrangement();
    assert_ne!(changed, first);
    drop(app);
    let app = start();
    assert!(app.world().arrangement() == changed && !app.world().theme().is_dark());
    drop(app);
    std::fs::write(folder.path().join("layout.ron"), "(windows: [").unwrap();
    assert_eq!(start().world().arrangement(), first);
}

#[test]
fn random_drags_keys_and_resizes_break_nothing_and_replay() {
    let keys =
        [Key::F6, Key::Tab, Key::Enter, Key::Escape, Key::ArrowLeft, Key::ArrowDown, Key::Delete, Key::Home];
    let (mut app, mut random) = (start(), Random::new(3));
    for _ in 0..700 {
        let point = random.point_in(Rect::from_size(app.world().screen_size()).grown(10.0));
        let windows: Vec<_> =
            app.world().nodes().filter(|&node| app.world().has::<FloatingWindow>(node)).collect();
        let window = app.world().world_bounds(windows[random.range(0..windows.len())]).unwrap();
        let key = keys[random.range(0..keys.len())];
        match random.range(0..12) {
            0 | 1 => app.move_to(window.min + vec2(random.range(0.0..window.width()), 16.0)).press(),
            2 => app.move_to(window.max).press(),
            3 => app.move_to(point).release(),
            4 => app.move_to(window.center()).release(),
            5 => app.click_at([random.range(250.0..1100.0), 24.0]),
            6 => app.move_to(point).press(),
            7 => app.move_to(point).wheel([0.0, random.range(-3.0..3.0)]),
            8 => app.tap(key),
            9 => app.chord(&[[Key::ControlLeft, Key::ShiftLeft][random.range(0..2)], key]),
            10 if random.chance(0.2) => app.resize(random.range(1.0..1600.0), random.range(1.0..900.0)),
            10 if random.chance(0.4) => app.resize(1280.0, 720.0),
            _ => app.wait(2),
        };
    }
    assert_ne!(app.world().arrangement(), start().world().arrangement());
    app.assert_replays();
}

#[cfg(target_os = "linux")]
#[test]
fn in_a_real_window_the_mouse_floats_a_tab_and_the_keyboard_moves_it() {
    use crate::process::position;
    use crate::real_window::RealWindow;

    let color = |theme: Theme| <[u8; 3]>::try_from(&theme.background.to_array()[..3]).unwrap();
    let mut window = RealWindow::open("workbench", &["--size", "900x600"]);
    window.await_color(3, 300, color(Theme::dark()));
    window.drag((48, 64), (248, 114));
    window.xdotool("key Right Down Down");
    window.click_at(874, 24);
    window.await_color(3, 300, color(Theme::light()));
    assert_eq!(position(&window.close(), "library-window"), [228.0, 130.0]);
}
