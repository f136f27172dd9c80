//! An app that says what the keyboard did to it.

use viewfinder::prelude::*;

const SHORTCUTS: [&str; 9] =
    ["Ctrl+-", "Ctrl+/", "Ctrl+1", "Ctrl+Shift+1", "Ctrl+Q", "Ctrl+S", "Ctrl+Enter", "Alt+A", "Ctrl+Alt+A"];

/// A field has the focus. F9 prints a line with its text and all that was noted since the last, and empties it.
pub fn scene(cx: &mut Context) -> Result {
    for text in SHORTCUTS {
        cx.spawn(text.parse::<Shortcut>().map_err(Error::other)?.runs(move |cx| note(cx, text)));
    }
    cx.spawn(Shortcut::new(Key::F9).runs(report));
    cx.spawn((TextField::default(), AutoFocus)).name("field").at(20.0, 20.0);
    cx.spawn((Shape::rect(100.0, 100.0, Color::BLUE), Collider::rect())).at(0.0, 100.0).listen(
        |cx, click: &Click| {
            note(cx, if click.modifiers == Modifiers::CONTROL { "Ctrl+click" } else { "click" })
        },
    );
    cx.bind("forward", Key::KeyW);
    let on_action = |cx: &mut Context, _: &ActionPressed| {
        let label = format!("forward on {}", cx.key_label(Key::KeyW));
        note(cx, &label)?;
        report(cx)
    };
    cx.spawn(()).listen(on_action).finish()
}

#[derive(Default)]
struct Notes(Vec<String>);
viewfinder::resource!(Notes, State);

fn note(cx: &mut Context, text: &str) -> Result {
    cx.resource_mut::<Notes>().0.push(text.to_owned());
    Ok(())
}

fn report(cx: &mut Context) -> Result {
    let (field, notes) = (cx.find("field")?, std::mem::take(&mut cx.resource_mut::<Notes>().0));
    println!("{}|{}", cx.get::<TextField>(field)?.text(), notes.join(" "));
    cx.get_mut::<TextField>(field)?.set_text("");
    cx.set_focus(field)
}
