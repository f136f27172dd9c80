//! Commands with their palette and undo, a file dialog, and a background job.

use viewfinder::prelude::*;

use super::group;
use super::icons::{BOAT, WAVES};
use super::state::{Gallery, report};

const LAUNCH: Command = Command::new("Launch a boat").shortcut(Shortcut::command(Key::KeyL)).icon(BOAT);
const CHOOSE: Command = Command::new("Choose a file…").icon(Icon::Folder);

#[derive(Clone, PartialEq)]
struct Fleet(u32);

pub fn toolbar(cx: &mut Context) -> Result {
    cx.remove_service::<UndoHistory<Fleet>>();
    cx.add_service(UndoHistory::new(Fleet(3)))?;
    let launch =
        LAUNCH.runs(|cx| cx.service_mut::<UndoHistory<Fleet>>().map(|it| it.edit("Launch", |it| it.0 += 1)));
    let choose = CHOOSE.runs(|cx| {
        FileDialog::open().show(cx, |cx, path| {
            report(cx, path.map_or("Chose no file".to_owned(), |path| format!("Chose {}", path.display())))
        })
    });
    group(
        cx,
        (Layout::row().gap(2.0), launch, choose, UndoHistory::<Fleet>::commands(), CommandPalette),
        |cx| {
            for command in [LAUNCH, Command::UNDO, Command::REDO, CHOOSE, Command::PALETTE] {
                cx.spawn(command.button());
            }
            let count = Label::default().muted().align(TextAlign::Right);
            cx.spawn((
                count.bind_text(|it: &UndoHistory<Fleet>| format!("{} at sea", it.0)),
                Layout::new().grow(),
            ))
            .finish()
        },
    )?;
    cx.spawn(Label::caption("Ctrl+Shift+P opens the palette.")).finish()
}

pub fn job(cx: &mut Context) -> Result {
    cx.listen(cx.node(), |cx, progress: &JobProgress| {
        cx.service_mut::<Gallery>().map(|it| it.sounded = progress.done)
    })?;
    cx.spawn(ProgressBar::showing(|it: &Gallery| it.sounded)).labelled("Soundings");
    group(cx, Layout::row().gap(8.0), |cx| {
        cx.spawn(Button::new("Sound the bay").icon(WAVES).on_click(start))
            .enabled_if(|it: &Gallery| it.job.is_none());
        let stop = |cx: &mut Context| {
            cx.service::<Gallery>()?.job.into_iter().for_each(|job| cx.cancel_job(job));
            Ok(())
        };
        cx.spawn(Button::new("Stop").on_click(stop)).enabled_if(|it: &Gallery| it.job.is_some()).finish()
    })
}

fn start(cx: &mut Context) -> Result {
    let sound = |job: &Job| {
        (1..=50_u8).try_for_each(|step| {
            std::thread::sleep(std::time::Duration::from_millis(20));
            job.report(f32::from(step) / 50.0)
        })
    };
    let job = cx.start_job(sound, |cx, outcome| {
        let gallery = cx.service_mut::<Gallery>()?;
        (gallery.job, gallery.sounded) = (None, f32::from(outcome.is_ok()));
        report(cx, if outcome.is_ok() { "The job is done" } else { "The job was stopped" })
    })?;
    cx.service_mut::<Gallery>().map(|it| (it.job, it.sounded) = (Some(job), 0.0))
}
