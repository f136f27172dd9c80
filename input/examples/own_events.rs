//! Picking and gestures for a host that has its own window and its own events. No runtime and no GPU.

use viewfinder_core::{Camera, Result, World, vec2};
use viewfinder_input::{Click, Collider, Cursor, HostRequests, InputEvent, MouseButton, dispatch};

/// What some other windowing library might report.
enum HostEvent {
    Motion { x: f32, y: f32 },
    Button { is_down: bool },
}

fn translate(event: &HostEvent) -> InputEvent {
    match *event {
        HostEvent::Motion { x, y } => InputEvent::MouseMoved(vec2(x, y)),
        HostEvent::Button { is_down: true } => InputEvent::MouseDown(MouseButton::Left),
        HostEvent::Button { is_down: false } => InputEvent::MouseUp(MouseButton::Left),
    }
}

fn main() -> Result {
    let mut world = World::default();
    let map = world.add_canvas(4000.0, 4000.0)?;
    world.spawn(Camera::new(map)).size(200.0, 200.0);
    world.spawn((Collider::circle(), Cursor::Hand)).on(map).at(1000.0, 1000.0).size(400.0, 400.0).listen(
        |_, click: &Click| {
            println!(
                "the lake was clicked at {} of its own space, from {} on the screen",
                click.local, click.screen
            );
            Ok(())
        },
    );

    for event in [
        HostEvent::Motion { x: 60.0, y: 55.0 },
        HostEvent::Button { is_down: true },
        HostEvent::Button { is_down: false },
    ] {
        dispatch(&mut world, &translate(&event));
    }
    println!("the cursor should now be {:?}", HostRequests::take(&mut world).cursor);
    Ok(())
}
