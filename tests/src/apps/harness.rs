use viewfinder::internal::renderer;
use viewfinder::prelude::*;
use viewfinder_render::internal::{Fault, inject};

fn slider(cx: &mut Context) -> Result {
    cx.spawn((Shape::rect(40.0, 40.0, Color::ORANGE), Clickable::new()))
        .name("box")
        .update(|cx| cx.translate(cx.node(), Vec2::X));
    Ok(())
}

#[test]
fn a_lost_device_or_a_lack_of_memory_leaves_world_and_picture_unchanged() {
    let run = |fault: Option<Fault>| {
        let mut app = Harness::new(slider).with_gpu();
        for frame in 0..20 {
            if let Some(fault) = fault.filter(|_| frame == 10) {
                inject(renderer(&mut app).unwrap(), fault);
            }
            app.resize(200.0 + frame as f32, 100.0).wait(1);
        }
        (app.world().state_hash(), app.pixels().into_bytes())
    };
    let undisturbed = run(None);
    assert!(run(Some(Fault::DeviceLost)) == undisturbed && run(Some(Fault::OutOfMemory)) == undisturbed);
}

#[test]
#[should_panic(expected = "\"lid\"")]
fn a_click_that_picking_cannot_reach_names_what_is_in_the_way() {
    let mut app = Harness::new(slider);
    app.world_mut().spawn(Collider::rect()).name("lid").size(500.0, 500.0);
    app.click("box");
}

#[test]
#[should_panic(expected = "2 nodes")]
fn a_click_on_one_of_two_namesakes_fails() {
    let mut app = Harness::new(slider);
    app.world_mut().add_scene(slider);
    app.click("box");
}

#[test]
#[should_panic(expected = "led to another state")]
fn state_from_outside_the_seed_and_the_input_fails_the_replay() {
    let builds = std::cell::Cell::new(0.0);
    let mut app = Harness::new(move |cx: &mut Context| {
        cx.spawn(()).at(builds.replace(1.0), 0.0);
        Ok(())
    });
    app.assert_replays();
}

#[test]
#[should_panic(expected = "did you mean \"Save as…\"?")]
fn a_click_that_finds_nothing_suggests_the_nearest_label() {
    let mut app = Harness::new(slider);
    app.world_mut().spawn(Button::new("Save as…"));
    app.click("Save As");
}

#[test]
#[should_panic(expected = "call `script`, `wait`")]
fn a_flag_that_a_harness_would_ignore_is_refused() {
    Harness::with_app(App::new("Test"), &["--ticks", "5"], slider);
}
