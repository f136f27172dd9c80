//! Widgets to type into.

use viewfinder::prelude::*;

use super::state::{Gallery, report};
use super::{form, group};

pub fn fields(cx: &mut Context) -> Result {
    let search = TextField::default().placeholder("Search").icon(Icon::Search);
    cx.spawn(search.on_submit(|cx, words| report(cx, format!("Searched for {words}")))).labelled("Search");
    form(cx, |cx| {
        cx.spawn(Label::new("Name").muted());
        cx.spawn(TextField::new("Lighthouse"));
        cx.spawn(Label::new("Password").muted());
        cx.spawn(TextField::new("keeper").password());
        cx.spawn(Label::new("Level").muted());
        cx.spawn(NumberField::new(0.0).range(0.0..=100.0).unit("%").bind(|it: &mut Gallery| &mut it.volume));
        cx.spawn(Label::new("Position").muted());
        group(cx, Layout::row().gap(6.0), |cx| {
            for (axis, value) in [("X", 120), ("Y", -48)] {
                cx.spawn((NumberField::<i32>::new(value).prefix(axis), Layout::new().grow())).labelled(axis);
            }
            Ok(())
        })
    })?;
    cx.spawn(TextEditor::new("Notes wrap over several lines, with undo, redo and input methods.").lines(3))
        .labelled("Notes");
    Ok(())
}
