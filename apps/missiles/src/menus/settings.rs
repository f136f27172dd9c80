//! Volumes and keys.

use viewfinder::prelude::*;

use super::parts::{group, heading, overlay};
use crate::audio::{self, Effect};
use crate::controls::{self, CALL_MISSILE, CALL_SMART_BOMB, FIRE, PAUSE};
use crate::preferences::Preferences;

const ACTIONS: [(&str, &str); 6] = [
    ("Fire left", FIRE[0]),
    ("Fire middle", FIRE[1]),
    ("Fire right", FIRE[2]),
    ("Call a missile", CALL_MISSILE),
    ("Call a smart bomb", CALL_SMART_BOMB),
    ("Pause game", PAUSE),
];

pub fn settings(cx: &mut Context) -> Result {
    let close = |cx: &mut Context| {
        cx.unload_scene(cx.scene());
        Ok(())
    };
    overlay(cx, 900.0, close, |cx| {
        cx.spawn(heading("Settings"));
        group(cx, Layout::row().gap(48.0).align(Align::Start).margin((0.0, 10.0)), |cx| {
            group(cx, form(90.0), sound)?;
            group(cx, form(190.0), keys)
        })?;
        group(cx, Layout::row().gap(12.0).justify(Justify::End), |cx| {
            cx.spawn(Button::new("Reset keys").on_click(controls::reset));
            cx.spawn((Button::new("Back").primary().on_click(close), Layout::new().width(140.0), AutoFocus));
            Ok(())
        })
    })
    .map(drop)
}

/// Labels on the left, and their controls on the right.
fn form(labels: f32) -> Layout {
    Layout::grid([Track::Units(labels), Track::Share(1.0)]).gaps(12.0, 10.0).grow()
}

fn sound(cx: &mut Context) -> Result {
    let percent = || Slider::new(0.0..=100.0).step(5.0).readout(0, "%");
    let sample = |cx: &mut Context, _: &f32| audio::play(cx, Effect::Chime);
    cx.spawn(Label::new("Volume"));
    cx.spawn(percent().bind(|it: &mut Preferences| &mut it.volume));
    cx.spawn(Label::new("Music"));
    cx.spawn(percent().bind(|it: &mut Preferences| &mut it.music));
    cx.spawn(Label::new("Effects"));
    cx.spawn(percent().bind(|it: &mut Preferences| &mut it.effects).on_change(sample));
    cx.spawn((
        Switch::new("Screen shake").bind(|it: &mut Preferences| &mut it.shakes),
        Layout::new().span(2, 1),
    ));
    let help = "The mouse, the arrows or the left stick aim. A click fires from the nearest base.";
    cx.spawn((Label::new(help).size(17.0).muted(), Layout::new().span(2, 1).margin((0.0, 12.0))));
    Ok(())
}

fn keys(cx: &mut Context) -> Result {
    for (label, action) in ACTIONS {
        cx.spawn(Label::new(label));
        cx.spawn(KeyButton::new(action)).name(action).labelled(label);
    }
    Ok(())
}
