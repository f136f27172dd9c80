//! Scene files with the components of every crate.

use crate::prelude::*;

const MENU: &str = r#"(version: 1, nodes: [
        (name: "menu", components: [Panel, Layout(flow: Column, gap: (8, 8), anchor: Center)], children: [
            (components: [Button(label: "Play")]),
            (name: "sound", components: [Checkbox(label: "Sound")]),
        ]),
    ])"#;

const ROOM: &str = r##"(version: 1, canvases: [(id: "panel", size: (200, 100))], nodes: [
        (position: (0, 0, 5), components: [Eye]),
        (components: [DirectionalLight(direction: (0.5, -1, -0.5)), Sky]),
        (name: "wall", position: (1, 0, 0), degrees: (0, 90, 0), scale: 2, children: [
            (name: "screen", position: (0, 0, -1), components: [Mesh(Panel(size: (2, 1))), WornCanvas(canvas: "panel")]),
        ], components: [Mesh(Cuboid(size: (1, 1, 1))), Material(color: "#c84", texture: "missing.png")]),
    ])"##;

fn start(text: String) -> Harness {
    Harness::new(move |cx: &mut Context| cx.spawn_scene(&SceneFile::parse(&text)?).map(drop))
}

fn export(app: &Harness) -> viewfinder_core::SceneExport {
    app.world().export_scene(app.world().children(app.world().node()), "").unwrap()
}

fn written(app: &Harness) -> String {
    export(app).text
}

#[track_caller]
fn assert_round_trip(first: &Harness) {
    let second = start(written(first));
    assert_eq!([export(first).left_out, export(&second).left_out], [[], []]);
    assert_eq!(written(&second), written(first));
    assert_eq!(second.world().counts().nodes, first.world().counts().nodes);
    assert_eq!(second.world().state_hash(), first.world().state_hash());
}

#[test]
fn containers_are_written_without_the_parts_that_they_make() {
    let text = r#"(version: 1, nodes: [(components: [Splitter(value: 0.3), Layout(width: Units(600), height: Units(200))],
            children: [
                (components: [Tree(items: [(label: "src", open: true), (depth: 1, label: "main.rs")])]),
                (components: [Tabs(labels: ["One", "Two"], value: 1)], children: [
                    (components: [Label(text: "First")]),
                    (components: [ScrollArea], children: [(components: [Button(label: "Tall"), Layout(height: Units(900))])]),
                ]),
            ],
        )])"#;
    let mut app = start(text.to_owned());
    assert_eq!(written(&start(written(&app))), written(&app));
    assert_eq!(start(written(&app)).world().counts().nodes, app.world().counts().nodes);
    app.click("main.rs").click("Tall").click("One");
    assert_eq!(export(app.wait(120)).left_out, []);
}

#[test]
fn a_menu_written_by_hand_is_laid_out_and_can_be_clicked() {
    let mut app = start(MENU.to_owned());
    assert_round_trip(&app);
    let sound = app.click("Play").click("Sound").find("sound");
    assert!(app.world().get::<Checkbox>(sound).unwrap().value());
}

#[test]
fn widgets_made_in_code_come_back_the_same_and_without_doubled_parts() {
    let app = Harness::new(|cx: &mut Context| {
        let column = cx.spawn((Panel::new(), Layout::column().gap(4.0).width(300.0))).children(|cx| {
            cx.spawn(Label::heading("Größe").span(Span::new("!").bold()));
            cx.spawn((Button::new("Go").primary(), Disabled)).tooltip("Starts");
            cx.spawn(RadioGroup::new(["Low", "High"]));
            cx.spawn(Dropdown::new(["One", "Two"]));
            cx.spawn(Slider::new(0.0..=9.0).step(1.0));
            cx.spawn(Switch::new("Grid"));
            cx.spawn(TextField::default());
            cx.spawn(Picture::new(&Image::new(4, 4, Color::RED)?));
            cx.spawn(Text::new("Mono").font(Font::MONOSPACE));
            cx.spawn(Section::new("More")).children(|cx| cx.spawn(Separator::default()).finish())?;
            Ok(())
        });
        column.map(drop)
    });
    assert_round_trip(&app);
}

#[test]
fn containers_and_views_come_back_without_doubled_parts() {
    let app = Harness::new(|cx: &mut Context| {
        let two = |cx: &mut Context| {
            (0..2).try_for_each(|_| cx.spawn((Panel::new(), Layout::new().height(200.0))).finish())
        };
        let size = || Layout::new().size(300.0, 100.0);
        cx.spawn((Tabs::new(["A", "B"]).with_value(1), size())).children(two)?;
        cx.spawn((Splitter::column(0.3), size())).children(two)?;
        cx.spawn((ScrollArea::both(), size())).children(two)?;
        let map = cx.add_canvas(900.0, 900.0)?;
        let view = cx.spawn((Viewport::new(map), size())).id();
        cx.spawn(Minimap::of(map).following(view));
        cx.spawn(Dialog::new("Sure?")).finish()
    });
    let second = start(written(&app));
    assert_eq!(export(&app).left_out, []);
    assert_eq!(written(&second), written(&app));
    assert_eq!(second.world().counts().nodes, app.world().counts().nodes);
}

#[test]
fn bodies_followers_and_cameras_from_a_file_play_on_as_those_made_in_code() {
    let mut first = Harness::new(|cx: &mut Context| {
        cx.spawn((Mesh::plane(40.0, 40.0), Collider3d::fitted()));
        let body = || (Collider3d::sphere(0.5), BodySettings::moving().mass(2.0));
        let leader = cx.spawn((body(), Steering::seek(Vec3::X * 9.0, 2.0))).at_xyz(0.0, 1.0, 0.0).id();
        cx.spawn((body(), Steering::arrive(leader, 1.0))).at_xyz(-4.0, 1.0, 3.0);
        cx.spawn(Follower::new(leader).offset(Vec3::Y).share(0.3)).name("follower");
        cx.spawn((Eye::default(), Orbit::around(leader).arm(9.0)));
        cx.spawn((Text::new("Leader"), Anchor3d::to(leader))).finish()
    });
    let mut second = start(written(&first));
    assert_eq!(written(second.wait(90)), written(first.wait(90)));
    let follower = second.find("follower");
    assert!(second.world().position_3d(follower).unwrap().x > 0.5);
}

#[test]
fn lists_windows_docks_handlers_and_velocities_are_listed_as_left_out() {
    let app = Harness::new(|cx: &mut Context| {
        cx.spawn(DockSpace::new()).name("dock");
        cx.spawn(List::new(["One"])).name("list");
        cx.spawn(FloatingWindow::new(|_| Ok(()))).name("window");
        cx.spawn(Button::new("Go").on_click(|_| Ok(()))).name("button");
        cx.spawn(ContextMenu::new([MenuItem::new("Cut").on_click(|_| Ok(()))])).name("menu");
        let ball = cx.spawn((Collider3d::sphere(0.5), BodySettings::moving())).at_xyz(0.0, 9.0, 0.0);
        let ball = ball.name("ball").id();
        cx.set_velocity(ball, Vec3::X)
    });
    let listed: Vec<_> = export(&app).left_out.iter().map(ToString::to_string).collect();
    let expected = [
        r#"the component DockSpace of the node "dock""#,
        r#"the component List of the node "list""#,
        r#"the component FloatingWindow of the node "window""#,
        r#"a listener for Activated of the node "button""#,
        r#"a closure in the menu of the node "menu""#,
        r#"the velocity of the node "ball""#,
    ];
    assert_eq!(listed, expected);
}

#[test]
fn a_section_that_was_written_closed_opens_on_its_content() {
    let closed = Harness::new(|cx: &mut Context| {
        cx.spawn(Section::new("More").closed()).children(|cx| cx.spawn(Button::new("In")).finish())?;
        Ok(())
    });
    start(written(&closed)).click_at([30.0, 14.0]).click("In");
}

#[test]
fn a_room_written_by_hand_has_its_places_in_3d_and_comes_back_the_same() {
    let app = start(ROOM.to_owned());
    let screen = app.find("screen");
    assert!(app.world().world_position_3d(screen).unwrap().abs_diff_eq(vec3(-1.0, 0.0, 0.0), 1e-5));
    assert!(written(&app).contains("texture: \"missing.png\""));
    assert_round_trip(&app);
}

#[test]
fn loads_arrive_a_tick_after_they_were_asked_for_and_a_replay_repeats_them() {
    let mut app = Harness::new(|cx: &mut Context| {
        cx.embed_asset("menu.ron", MENU.as_bytes());
        let load = |task: Task| async move {
            task.ticks(9).await;
            let menu = task.load::<SceneFile>("menu.ron").await?;
            task.with(|cx| {
                let name = format!("at {}", cx.ticks());
                cx.spawn(menu).name(name).size(400.0, 300.0).finish()
            })
            .await
        };
        cx.start_task(load).map(drop)
    });
    app.wait(1000).click("Sound").assert_replays().find("at 11");
}
