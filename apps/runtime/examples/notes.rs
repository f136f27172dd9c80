//! Reads and writes a file through side effects, and asks before unsaved work is lost.
//!
//! Run it with `--dev --size 1000x600`, save twice and rewind: the file keeps its newer text.

use viewfinder::prelude::*;

const FILE: &str = "notes.txt";

#[derive(Default)]
struct Notes {
    text: String,
    on_disk: String,
}

impl Service for Notes {}

fn main() -> ExitCode {
    App::new("Notes").size(640.0, 400.0).run(scene)
}

fn scene(cx: &mut Context) -> Result {
    cx.add_service(Notes::default())?;
    cx.spawn(Layout::column().fill().padding(16.0).gap(10.0)).children(|cx| {
        cx.spawn((TextEditor::default().bind(|it: &mut Notes| &mut it.text), Layout::new().grow().spread()))
            .name("text");
        cx.spawn(Layout::row().justify(Justify::SpaceBetween)).children(|cx| {
            let status = |it: &Notes| if it.text == it.on_disk { FILE } else { "Not saved" };
            cx.spawn(Label::caption("").bind_text(status));
            cx.spawn(Button::new("Save").primary().on_click(|cx| save(cx, false)));
        });
    });
    cx.listen(cx.node(), ask_before_closing)?;
    let read = || Ok(if std::fs::exists(FILE)? { std::fs::read_to_string(FILE)? } else { String::new() });
    cx.side_effect(read, |cx, text| {
        let notes = cx.service_mut::<Notes>()?;
        notes.on_disk = text?;
        notes.text.insert_str(0, &notes.on_disk); // The user may have typed meanwhile.
        Ok(())
    })
}

fn save(cx: &mut Context, then_quit: bool) -> Result {
    let text = cx.service::<Notes>()?.text.clone();
    let copy = text.clone();
    cx.side_effect(
        move || Ok(std::fs::write(FILE, copy)?),
        move |cx, written| {
            written?;
            cx.service_mut::<Notes>()?.on_disk = text;
            if then_quit {
                cx.quit();
            }
            Ok(())
        },
    )
}

fn ask_before_closing(cx: &mut Context, request: &CloseRequested) -> Result {
    if cx.service::<Notes>().is_ok_and(|it| it.text == it.on_disk) {
        return Ok(());
    }
    request.refuse();
    if cx.find("question").is_err() {
        cx.spawn(Dialog::new("Save your notes?")).name("question").children(|cx| {
            cx.spawn(DialogButtons).children(|cx| {
                cx.spawn(Button::new("Discard").on_click(|cx| {
                    cx.quit();
                    Ok(())
                }));
                cx.spawn(Button::new("Cancel"));
                cx.spawn(Button::new("Save and quit").primary().on_click(|cx| save(cx, true)));
            });
        });
    }
    Ok(())
}
