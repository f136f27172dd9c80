//! Every app under seeded random input, drawn by Vulkan under the validation layer.

use viewfinder::prelude::*;

#[path = "../../app/catalog.rs"]
mod catalog;
#[path = "../../app/monkey.rs"]
mod monkey;

/// The harness fails on any panic, failed hook or validation message.
fn survives(name: &str) {
    // Drawing is most of the cost, so the longer runs only describe their frames.
    for (seed, inputs, has_gpu) in [(0, 60, true), (1, 400, false), (2, 400, false)] {
        let (app, scene) = catalog::find(name).unwrap();
        let app = Harness::with_app(app, &["--size", "800x500"], scene);
        let app = if seed == 2 { app.with_sync_check(SyncCheck::Checkpoints, 250) } else { app };
        let (mut app, mut monkey) = (if has_gpu { app.with_gpu() } else { app }, monkey::Monkey::new(seed));
        for input in 0..inputs {
            monkey.act(&mut app);
            app.wait(input % 4);
        }
        app.assert_replays();
    }
}

#[test]
fn desktop_survives_and_replays() {
    survives("desktop");
}

#[test]
fn chase_survives_and_replays() {
    survives("chase");
}

#[test]
fn followers_survives_and_replays() {
    survives("followers");
}

#[test]
fn missiles_survives_and_replays() {
    survives("missiles");
}

#[test]
fn viewer_survives_and_replays() {
    survives("viewer");
}

#[test]
fn workbench_survives_and_replays() {
    survives("workbench");
}
