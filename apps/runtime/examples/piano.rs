//! A MIDI controller as input: its notes and its modulation wheel are bound to actions, beside the keyboard's keys.
//!
//! A real controller needs the feature `midi-input`. A script can stand in for one: `note-on 60 100`.

use std::f32::consts::TAU;

use viewfinder::prelude::*;

const NOTES: [(&str, u8, Key); 8] = [
    ("C", 60, Key::KeyA),
    ("D", 62, Key::KeyS),
    ("E", 64, Key::KeyD),
    ("F", 65, Key::KeyF),
    ("G", 67, Key::KeyG),
    ("A", 69, Key::KeyH),
    ("B", 71, Key::KeyJ),
    ("C′", 72, Key::KeyK),
];

fn main() -> ExitCode {
    App::new("Piano").size(640.0, 400.0).run(scene)
}

fn scene(cx: &mut Context) -> Result {
    let a = Sound::from_fn(1.0, |t| 0.3 * (t * 440.0 * TAU).portable_sin() * (-t * 6.0).portable_exp())?;
    cx.bind("pan", Control::Knob(1));
    let hint = "Play a MIDI controller, or the keys A to K. The modulation wheel pans.";
    cx.spawn((Label::new(hint), Layout::new().anchor(Anchor::Top).margin(40.0)));
    for (index, (name, note, key)) in NOTES.into_iter().enumerate() {
        cx.bind(name, (Control::Note(note), key));
        let (a, pitch) = (a.clone(), ((f32::from(note) - 69.0) / 12.0).portable_exp2());
        let node = cx
            .spawn(Shape::rect(60.0, 240.0, Color::WHITE).rounded(8.0))
            .at(66.0 + index as f32 * 64.0, 100.0)
            .id();
        cx.spawn(Text::new(name).size(24.0).color(Color::BLACK)).child_of(node).at(22.0, 196.0);
        cx.every_on(node, Delay::Ticks(1), move |cx| {
            let action = cx.action(name);
            if action.was_pressed() {
                cx.play_sound(Playback::new(&a).pitch(pitch).pan(cx.action("pan").value()));
            }
            if action.was_pressed() || action.was_released() {
                let color = if action.was_released() { Color::WHITE } else { Color::ORANGE };
                cx.get_mut::<Shape>(node)?.set_fill(color);
            }
            Ok(())
        })?;
    }
    Ok(())
}
