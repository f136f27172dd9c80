//! The widget gallery, as its user sees it.

use std::collections::BTreeSet;

use accesskit_consumer::{NodeRef, Tree, TreeChangeHandler};
use viewfinder::AccessTree;
use viewfinder::prelude::*;
use workbench::gallery;

use super::color_at;

fn open(arguments: &[&str]) -> Harness {
    Harness::with_app(App::new("Gallery"), arguments, gallery::scene)
}

#[test]
fn an_idle_gallery_draws_no_frames() {
    let mut app = open(&[]);
    app.wait(600);
    assert_eq!(app.frames_drawn(), 1);
    app.click("Shadows").click("Blend").click("Screen").click("Light").hover("Step back").wait(60);
    let frames = app.frames_drawn();
    app.wait(600);
    assert!(app.world().is_idle() && app.frames_drawn() == frames);
}

#[test]
fn a_script_finds_widgets_by_label_and_its_run_replays() {
    let mut app = open(&[]);
    app.script(
        "click \"Volume\"\nclick \"Edit\"\nclick \"Snapping\"\nclick \"Delete…\"\nwait 5\nclick \"Keep\"",
    );
    assert!(!app.value::<Checkbox>("Snap to grid"));
    assert_eq!(app.semantics("status").label(), Some("Kept the layers"));
    assert_ne!(app.find_by_role(Role::Label, "Volume"), app.find("Volume"));
    app.click_by_role(Role::Switch, "Shadows");
    assert!(!app.value::<Switch>("Shadows"));
    app.assert_replays();
}

#[test]
fn commands_the_palette_a_file_dialog_and_a_job_do_what_they_say() {
    let mut app = open(&["--size", "1280x1000"]);
    app.click("Launch a boat")
        .chord(&[Key::ControlLeft, Key::KeyL])
        .click("Commands…")
        .type_text("undo")
        .tap(Key::Enter);
    app.find("4 at sea");
    app.click("Choose a file…").script("answer-dialog chart.svg").wait(1);
    assert!(app.semantics("status").label().is_some_and(|it| it.ends_with("chart.svg")));
    app.click("Sound the bay").wait(60);
    assert_eq!(app.semantics("status").label(), Some("The job is done"));
}

#[test]
fn in_a_small_window_tab_reaches_every_control_and_brings_it_into_sight() {
    let mut app = open(&["--size", "420x400"]);
    let mut reached = BTreeSet::new();
    while let Some(node) = app.tap(Key::Tab).wait(30).world().focused().filter(|&node| reached.insert(node)) {
        let described = app.world().semantics(node);
        assert!(app.world().locate(node).is_some(), "{described:?} is out of sight");
    }
    let world = app.world();
    let is_usable =
        |&node: &NodeId| world.is_shown(node) && !world.is_disabled(node) && !world.has::<SkipsTab>(node);
    assert_eq!(reached, world.iter::<Focusable>().map(|(node, _)| node).filter(is_usable).collect());
    assert!(reached.len() > 30);
}

/// AccessKit's own reader panics on a tree or an update that is malformed.
#[test]
fn accesskit_accepts_every_update_while_keys_are_pressed_at_random() {
    struct Deaf;

    impl TreeChangeHandler for Deaf {
        fn node_added(&mut self, _: &NodeRef) {}
        fn node_updated(&mut self, _: &NodeRef, _: &NodeRef) {}
        fn focus_moved(&mut self, _: Option<&NodeRef>, _: Option<&NodeRef>) {}
        fn node_removed(&mut self, _: &NodeRef) {}
    }

    use rand::{RngExt, SeedableRng};
    let (mut app, mut access) = (open(&[]), AccessTree::new("Gallery"));
    let mut tree = Tree::new(access.update(app.world_mut()), true);
    let (mut random, mut roles) = (rand_pcg::Pcg64Mcg::seed_from_u64(5), BTreeSet::new());
    let keys =
        [Key::Tab, Key::Tab, Key::Enter, Key::Space, Key::Escape, Key::ArrowDown, Key::ArrowRight, Key::End];
    for _ in 0..400 {
        match random.random_range(0..5) {
            0 => app.click_at([random.random_range(0.0..1280.0), random.random_range(0.0..720.0)]),
            _ => app.tap(keys[random.random_range(0..keys.len())]),
        };
        tree.update_and_process_changes(access.update(app.wait(3).world_mut()), &mut Deaf);
        roles.extend(tree.state().focus().map(|node| format!("{:?}", node.role())));
    }
    assert!(roles.len() > 8, "{roles:?}");
    app.assert_replays();
}

#[test]
fn a_card_has_its_themes_colour_and_a_sharp_edge_at_every_scale() {
    for scale in [1.0_f32, 1.5, 2.0] {
        let mut app = open(&["--size", "400x200", "--scale", &scale.to_string()]);
        for (name, theme) in [("Light", Theme::light()), ("Dark", Theme::dark())] {
            let heading = app.click(name).find_by_role(Role::Heading, "Buttons");
            let card = app.world().world_bounds(app.world().parent(heading).unwrap()).unwrap();
            let (left, y) = ((card.min.x * scale).round() as u32, (card.center().y * scale) as u32);
            let [outside, edge, inside] =
                [left - 1, left, left + scale as u32].map(|x| color_at(&mut app, x, y));
            assert_eq!(
                (&outside[..], &inside[..]),
                (&theme.background.to_array()[..3], &theme.surface.to_array()[..3])
            );
            assert!(edge != outside && edge != inside);
        }
    }
}
