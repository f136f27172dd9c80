//! Widgets that show things.

use std::f32::consts::TAU;

use viewfinder::prelude::*;

use super::group;
use super::icons::{ANCHOR, BOAT, RING, WAVES};
use super::state::Gallery;

pub fn labels(cx: &mut Context) -> Result {
    let spans = Label::new("Text wraps, and its spans can be ")
        .span(Span::new("bold").bold())
        .span(", ")
        .span(Span::new("italic").italic())
        .span(", ")
        .span(Span::new("coloured").color(Color::hex(0xE8692F)))
        .span(" or ")
        .span(Span::new("fixed-width").monospace().size(12.0))
        .span(".");
    cx.spawn(spans);
    cx.spawn(Label::new("Ελληνικά · Русский · עברית · العربية"));
    cx.spawn(
        Label::caption("A caption that is too long for its card ends in an ellipsis instead").ellipsis(),
    );
    Ok(())
}

pub fn sections(cx: &mut Context) -> Result {
    group(cx, Layout::column().gap(2.0).margin((-4.0, 0.0)), |cx| {
        group(cx, Section::new("Physics"), |cx| {
            cx.spawn(Checkbox::new("Gravity").with_value(true));
            cx.spawn(Checkbox::new("Sleep when still"));
            Ok(())
        })?;
        group(cx, Section::new("Advanced").closed(), |cx| {
            cx.spawn(RadioGroup::new(["Discrete", "Swept"])).labelled("Collision");
            Ok(())
        })
    })
}

pub fn plot(cx: &mut Context) -> Result {
    let redraw = |cx: &mut Context, &(volume, frequency): &(f32, f32)| {
        let times = (0..=200_u8).map(|step| f32::from(step) / 100.0);
        let envelope = |time: f32| volume * (-time).portable_exp();
        let signal =
            times.clone().map(|time| (time, envelope(time) * (time * frequency * TAU).portable_sin().abs()));
        let plot = LinePlot::new()
            .y_range(0.0..=100.0)
            .with_series(Series::new("Signal").filled().with_points(signal))
            .with_series(Series::new("Envelope").with_points(times.map(|time| (time, envelope(time)))));
        cx.insert(cx.node(), plot)
    };
    cx.spawn(LinePlot::new()).labelled("Waveform").watch(|it: &Gallery| (it.volume, it.frequency), redraw);
    Ok(())
}

pub fn image(cx: &mut Context) -> Result {
    let dusk = Image::from_encoded(include_bytes!("dusk.svg"))?;
    let picture = Picture::new(&dusk).fit(PictureFit::Cover).rounded(6.0);
    cx.spawn((picture, Layout::new().height(88.0))).labelled("Hills at dusk");
    Ok(())
}

pub fn icons(cx: &mut Context) -> Result {
    group(cx, Layout::row().wrap().gap(10.0), |cx| {
        for &icon in Icon::ALL {
            cx.spawn(icon).labelled(format!("{icon:?} icon")).tooltip(format!("Icon::{icon:?}"));
        }
        for (icon, name) in [(ANCHOR, "Anchor"), (BOAT, "Boat"), (WAVES, "Waves"), (RING, "Ring")] {
            cx.spawn(icon).labelled(format!("{name} icon")).tooltip("An icon of your own, from SVG");
        }
        Ok(())
    })
}
