//! Widgets inside another engine: the host makes the events, keeps the time, and takes the frames.

use std::time::Duration;

use viewfinder_core::{Compositor, Context, FrameRequest, Result, Service, World};
use viewfinder_input::{HostRequests, InputEvent, Key, MouseButton, Picking, dispatch};
use viewfinder_ui::{
    AccessTree, Anchor, Button, Label, Layout, Panel, Role, Slider, Ui, UiSpawn, ValueWidget,
};

#[derive(Default)]
struct Mixer {
    volume: f32,
}

impl Service for Mixer {}

fn mixer(cx: &mut Context) -> Result {
    cx.add_service(Mixer::default())?;
    cx.spawn((Panel::new(), Layout::column().anchor(Anchor::Center))).children(|cx| {
        cx.spawn(Label::showing(|mixer: &Mixer| format!("Volume {}", mixer.volume)));
        cx.spawn(Slider::new(0.0..=10.0).step(1.0).bind(|mixer: &mut Mixer| &mut mixer.volume))
            .labelled("Volume");
        cx.spawn(
            Button::new("Mute").on_click(|cx| cx.service_mut().map(|mixer: &mut Mixer| mixer.volume = 0.0)),
        );
        Ok(())
    })?;
    Ok(())
}

fn main() -> Result {
    let mut world = World::builder().size(640.0, 360.0).scene(mixer).build()?;
    world.settle();
    let (mut compositor, mut access) = (Compositor::new(), AccessTree::new("Mixer"));

    // A real host translates these from its window's events.
    let slider = world.find_widget(Role::Slider, "Volume")?;
    let middle = world.locate(slider).expect("the slider is in sight");
    let click = [InputEvent::MouseDown(MouseButton::Left), InputEvent::MouseUp(MouseButton::Left)];
    let keys = [Key::ArrowRight, Key::Tab, Key::Enter]
        .map(|key| [InputEvent::KeyDown(key, None), InputEvent::KeyUp(key)]);
    let events = [InputEvent::MouseMoved(middle)].into_iter().chain(click).chain(keys.into_iter().flatten());

    for event in events {
        dispatch(&mut world, &event);
        world.advance(Duration::from_millis(200));
        let drew = compositor.needs_frame(&world);
        if drew {
            // `viewfinder-render` draws a frame offscreen, or into an image of the host's.
            let request = FrameRequest::of(&world);
            compositor.frame(&mut world, request);
        }
        let (cursor, described) =
            (HostRequests::take(&mut world).cursor, access.update(&mut world).nodes.len());
        let volume = world.service::<Mixer>()?.volume;
        println!(
            "{event:?}: volume {volume}, drew {drew}, cursor {cursor:?}, {described} AccessKit nodes changed"
        );
    }
    Ok(())
}
