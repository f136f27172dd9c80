//! The bar at the bottom that names the file and the controls.

use viewfinder::prelude::*;

/// The height that it needs at the screen's edge.
pub const ROOM: f32 = 84.0;

pub struct Facts {
    pub about: String,
    pub controls: &'static [(&'static str, &'static str)],
}

struct Caption {
    name: String,
    facts: Result<Facts, String>,
    is_hidden: bool,
    is_in_the_way: bool,
}

impl Service for Caption {}

pub fn spawn(cx: &mut Context) -> Result {
    let facts = Facts { about: "an image, a glTF model, a scene file or a sound".into(), controls: &[] };
    let name = "Drop a file here".to_owned();
    cx.add_service(Caption { name, facts: Ok(facts), is_hidden: false, is_in_the_way: false })?;
    let layout =
        Layout::column().anchor(Anchor::Bottom).margin(8.0).padding(8.0).gap(5.0).align(Align::Center);
    let bar = cx.spawn((Panel::floating(), layout.max_width(640.0))).name("caption").layer(1000);
    let is_shown = |it: &Caption| it.facts.is_err() || !it.is_hidden && !it.is_in_the_way;
    bar.visible_if(is_shown).children(|cx| {
        cx.spawn(Layout::row().gap(10.0).max_width(Length::FULL)).children(|cx| {
            cx.spawn(Label::default().bold().ellipsis().bind_text(|it: &Caption| it.name.clone()));
            let about = |it: &Caption| it.facts.as_ref().map_or(String::new(), |facts| facts.about.clone());
            let label = Label::default().muted().ellipsis().bind_text(about);
            cx.spawn(label).visible_if(move |it| !about(it).is_empty());
            Ok(())
        })?;
        let controls = |it: &Caption| it.facts.as_ref().map_or(&[][..], |facts| facts.controls);
        cx.spawn(ControlHints::default())
            .watch(controls, |cx, hints| cx.insert(cx.node(), ControlHints::new(hints.iter().copied())))
            .visible_if(move |it| !controls(it).is_empty());
        let error = |it: &Caption| it.facts.as_ref().err().cloned().unwrap_or_default();
        let label =
            Label::default().color(cx.theme().danger.lighter(0.3)).align(TextAlign::Center).bind_text(error);
        cx.spawn(label).name("error").visible_if(|it: &Caption| it.facts.is_err());
        Ok(())
    })?;
    Ok(())
}

/// Names the file, with what there is to say of it or what is wrong with it.
pub fn set(cx: &mut Context, name: &str, facts: Result<Facts, String>) -> Result {
    let caption = cx.service_mut::<Caption>()?;
    (caption.name, caption.facts) = (name.to_owned(), facts);
    Ok(())
}

pub fn toggle(cx: &mut Context) -> Result {
    let caption = cx.service_mut::<Caption>()?;
    caption.is_hidden = !(caption.is_hidden || caption.is_in_the_way);
    caption.is_in_the_way = false;
    Ok(())
}

/// Keeps the bar from covering an image, or lets it back.
pub fn make_way(cx: &mut Context, is_in_the_way: bool) -> Result {
    cx.service_mut::<Caption>().map(|caption| caption.is_in_the_way = is_in_the_way)
}
