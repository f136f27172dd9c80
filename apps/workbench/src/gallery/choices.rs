//! Widgets that hold a value.

use viewfinder::prelude::*;

use super::state::Gallery;
use super::{form, group};

pub fn choices(cx: &mut Context) -> Result {
    group(cx, Layout::grid([Track::Share(1.0); 2]).gaps(8.0, 2.0), |cx| {
        cx.spawn(Checkbox::new("Snap to grid").bind(|it: &mut Gallery| &mut it.snaps));
        cx.spawn(Switch::new("Shadows").bind(|it: &mut Gallery| &mut it.has_shadows));
        cx.spawn(Checkbox::new("Show rulers"));
        cx.spawn(Switch::new("Soft edges")).enabled_if(|it: &Gallery| it.has_shadows);
        cx.spawn((Checkbox::new("Read only").with_value(true), Disabled));
        cx.spawn((Switch::new("Ray tracing"), Disabled));
        Ok(())
    })?;
    cx.spawn(Separator::new());
    cx.spawn(RadioGroup::new(["Low", "Medium", "High"]).horizontal().with_value(1)).labelled("Quality");
    form(cx, |cx| {
        cx.spawn(Label::new("Tool").muted());
        cx.spawn(RadioGroup::new(["Move", "Turn", "Scale"]).segmented());
        cx.spawn(Label::new("Blend").muted());
        cx.spawn(Dropdown::new(["Normal", "Multiply", "Screen", "Overlay"]));
        cx.spawn(Label::new("Frame").muted());
        cx.spawn(Dropdown::new((1..=500).map(|frame| format!("{frame} of 500"))).with_value(23));
        Ok(())
    })
}

pub fn ranges(cx: &mut Context) -> Result {
    form(cx, |cx| {
        cx.spawn(Label::new("Volume").muted());
        cx.spawn(Slider::new(0.0..=100.0).step(1.0).readout(0, "%").bind(|it: &mut Gallery| &mut it.volume));
        cx.spawn(Label::new("Frequency").muted());
        cx.spawn(
            Slider::new(0.5..=8.0).logarithmic().readout(1, " Hz").bind(|it: &mut Gallery| &mut it.frequency),
        );
        cx.spawn(Label::new("Softness").muted());
        cx.spawn((Slider::new(0.0..=1.0).with_value(0.3).readout(2, ""), Disabled));
        cx.spawn(Label::new("Progress").muted());
        cx.spawn(ProgressBar::new(0.0)).watch(
            |it: &Gallery| (!it.is_working).then_some(it.volume / 100.0),
            |cx, done| cx.insert(cx.node(), done.map_or(ProgressBar::busy(), ProgressBar::new)),
        );
        cx.spawn(());
        cx.spawn(Checkbox::new("Of unknown length").bind(|it: &mut Gallery| &mut it.is_working));
        Ok(())
    })
}

pub fn color(cx: &mut Context) -> Result {
    cx.spawn(ColorPicker::default().bind(|it: &mut Gallery| &mut it.tint)).labelled("Tint");
    form(cx, |cx| {
        cx.spawn(Label::new("Outline").muted());
        cx.spawn(ColorButton::new(Color::hex(0x1FAF8A).with_alpha(0.6)));
        Ok(())
    })
}
