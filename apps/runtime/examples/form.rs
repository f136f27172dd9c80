//! Widgets that are bound to the fields of a service.

use viewfinder::prelude::*;

struct Profile {
    name: String,
    class: usize,
    volume: f32,
    is_muted: bool,
}

impl Service for Profile {}

const CLASSES: [&str; 3] = ["Knight", "Archer", "Healer"];

fn main() -> ExitCode {
    App::new("Form").size(640.0, 400.0).run(scene)
}

fn scene(cx: &mut Context) -> Result {
    cx.add_service(Profile { name: "Ada".into(), class: 1, volume: 70.0, is_muted: false })?;
    cx.spawn((Panel::new(), Layout::column().width(340.0).anchor(Anchor::Center))).children(|cx| {
        let greeting = |it: &Profile| format!("{} the {}", it.name, CLASSES[it.class]);
        cx.spawn(Label::title("").bind_text(greeting));
        cx.spawn(Layout::grid([Track::Auto, Track::Share(1.0)]).gap(10.0)).children(fields);
        cx.spawn(Switch::new("Mute").bind(|it: &mut Profile| &mut it.is_muted));
    });
    Ok(())
}

/// A control with no text of its own takes its name from the label before it.
fn fields(cx: &mut Context) {
    cx.spawn(Label::new("Name"));
    cx.spawn(TextField::default().bind(|it: &mut Profile| &mut it.name));
    cx.spawn(Label::new("Class"));
    cx.spawn(Dropdown::new(CLASSES).bind(|it: &mut Profile| &mut it.class));
    cx.spawn(Label::new("Volume"));
    cx.spawn(Slider::new(0.0..=100.0).step(1.0).bind(|it: &mut Profile| &mut it.volume))
        .enabled_if(|it: &Profile| !it.is_muted);
}
