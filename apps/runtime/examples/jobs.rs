//! A background job with a progress bar and a button that cancels it.

use viewfinder::prelude::*;

const LIMIT: u32 = 3_000_000;

#[derive(Default)]
struct Search {
    job: Option<JobId>,
    done: f32,
    outcome: String,
}
impl Service for Search {}

fn main() -> ExitCode {
    App::new("Primes").size(640.0, 400.0).run(scene)
}

fn count_primes(job: &Job) -> Result<u32> {
    (2..LIMIT).try_fold(0, |count, number| {
        job.report(number as f32 / LIMIT as f32)?; // This is also where a cancelled job ends.
        Ok(count + u32::from((2..=number.isqrt()).all(|factor| number % factor != 0)))
    })
}

fn start(cx: &mut Context) -> Result {
    let job = cx.start_job(count_primes, |cx, count| {
        let outcome = count.map_or_else(|why| format!("Stopped: {why}."), |it| format!("There are {it}."));
        *cx.service_mut()? = Search { outcome, ..Search::default() };
        Ok(())
    })?;
    *cx.service_mut()? = Search { job: Some(job), done: 0.0, outcome: "Counting…".into() };
    Ok(())
}

fn cancel(cx: &mut Context) -> Result {
    cx.service::<Search>()?.job.into_iter().for_each(|job| cx.cancel_job(job));
    Ok(())
}

fn scene(cx: &mut Context) -> Result {
    cx.add_service(Search::default())?;
    cx.listen(cx.node(), |cx, progress: &JobProgress| {
        cx.service_mut::<Search>().map(|it| it.done = progress.done)
    })?;
    cx.spawn((Panel::new(), Layout::column().width(340.0).anchor(Anchor::Center))).children(|cx| {
        cx.spawn(Label::heading("Primes under three million"));
        cx.spawn(ProgressBar::showing(|it: &Search| it.done));
        cx.spawn(Layout::row().gap(8.0)).children(|cx| {
            cx.spawn((Label::caption("").bind_text(|it: &Search| it.outcome.clone()), Layout::new().grow()));
            cx.spawn(Button::new("Cancel").on_click(cancel)).enabled_if(|it: &Search| it.job.is_some());
            cx.spawn(Button::new("Count").primary().on_click(start))
                .enabled_if(|it: &Search| it.job.is_none());
        });
    });
    Ok(())
}
