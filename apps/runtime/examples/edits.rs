//! Edits that can be undone, and a handler that fails without being switched off.

use viewfinder::prelude::*;

#[derive(Default)]
struct Parcel {
    weight: f32,
    /// The weights before each edit, the latest last.
    history: Vec<f32>,
}

impl Service for Parcel {}

/// A whole drag, or all that was typed, comes here once.
fn remember(cx: &mut Context, edit: &EditCommitted<f32>) -> Result {
    cx.service_mut::<Parcel>()?.history.push(edit.old);
    Ok(())
}

fn undo(cx: &mut Context) -> Result {
    let parcel = cx.service_mut::<Parcel>()?;
    parcel.weight = parcel.history.pop().unwrap_or(parcel.weight);
    Ok(())
}

/// It always fails, to show the notice that the user then gets.
fn save(_: &mut Context) -> Result {
    Err(Error::other("Cannot write parcel.ron: there is no space left on the device."))
}

fn form(cx: &mut Context) -> Result {
    cx.add_service(Parcel { weight: 12.0, ..Parcel::default() })?;
    let place = Layout::column().width(320.0).anchor(Anchor::Center);
    cx.spawn((Panel::new(), place)).listen(remember).children(|cx| {
        cx.spawn(Label::heading("Weight"));
        cx.spawn(Slider::new(0.0..=50.0).step(0.5).bind(|it: &mut Parcel| &mut it.weight)).name("slider");
        cx.spawn(NumberField::default().range(0.0..=50.0).unit("kg").bind(|it: &mut Parcel| &mut it.weight));
        cx.spawn(Layout::row().gap(8.0).justify(Justify::End)).children(|cx| {
            cx.spawn((Button::new("Undo").icon(Icon::Undo).on_click(undo), Shortcut::command(Key::KeyZ)))
                .enabled_if(|it: &Parcel| !it.history.is_empty());
            cx.spawn((Button::new("Save").primary().on_click(save), Shortcut::command(Key::KeyS))).finish()
        })?;
        Ok(())
    })?;
    Ok(())
}

fn main() -> ExitCode {
    App::new("Edits").size(640.0, 400.0).run(form)
}
