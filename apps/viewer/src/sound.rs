//! Playing a sound or a MIDI file: its waveform, which is also its timeline, and the controls under that.

use viewfinder::prelude::*;

const BARS: usize = 120;
const SKIP_SECONDS: f32 = 5.0;

/// The sound that is shown, and how far it has played.
#[derive(Default)]
struct SoundPlayer {
    sound: Option<Sound>,
    playing: Option<PlaybackId>,
    time: f32,
    is_looping: bool,
    /// The loudness of each part of it, from 0 to 1, once the job that measures them is done.
    bars: Vec<f32>,
    measuring: Option<JobId>,
}

impl Service for SoundPlayer {}

impl SoundPlayer {
    fn seconds(&self) -> f32 {
        self.sound.as_ref().map_or(0.0, Sound::seconds)
    }
}

pub fn add_flags(app: App) -> App {
    app.option::<String>("sound-font", "FILE.sf2", "Play a MIDI file with these instruments")
}

pub fn clock(seconds: f32) -> String {
    let (minutes, tenths) = ((seconds * 10.0) as u32 / 600, (seconds * 10.0) as u32 % 600);
    format!("{minutes}:{:02}.{}", tenths / 10, tenths % 10)
}

pub fn install(cx: &mut Context) -> Result {
    cx.add_service(SoundPlayer::default())?;
    cx.listen(cx.node(), |cx, down: &KeyDown| match down.logical {
        Key::Space => toggle(cx),
        Key::ArrowLeft => seek(cx, |it| it.time - SKIP_SECONDS),
        Key::ArrowRight => seek(cx, |it| it.time + SKIP_SECONDS),
        _ => Ok(()),
    })
    .map(drop)
}

/// Ends whatever plays.
pub fn stop(cx: &mut Context) -> Result {
    let player = cx.service_mut::<SoundPlayer>()?;
    let old =
        std::mem::replace(player, SoundPlayer { is_looping: player.is_looping, ..SoundPlayer::default() });
    old.playing.into_iter().for_each(|playing| cx.stop_sound(playing, 0.0));
    old.measuring.into_iter().for_each(|job| cx.cancel_job(job));
    Ok(())
}

pub fn spawn(cx: &mut Context, sound: &Sound) -> Result {
    let sound = match cx.path_argument("sound-font") {
        Some(path) => sound.with_sound_font(&*cx.load_now::<SoundFont>(std::path::absolute(path)?).loaded()?),
        None => sound.clone(),
    };
    stop(cx)?;
    let measured = sound.clone();
    let job = cx.start_job(
        move |job| measure(&measured, job),
        |cx, bars| bars.map_or(Ok(()), |bars| cx.service_mut::<SoundPlayer>().map(|it| it.bars = bars)),
    )?;
    let player = cx.service_mut::<SoundPlayer>()?;
    (player.sound, player.measuring) = (Some(sound), Some(job));
    let layout = Layout::column().anchor(Anchor::Center).margin(16.0).padding(16.0).gap(12.0);
    cx.spawn((Panel::floating(), layout.width(Length::FULL).max_width(752.0)))
        .name("player")
        .children(spawn_controls)?;
    play(cx, true)
}

fn measure(sound: &Sound, job: &Job) -> Result<Vec<f32>> {
    let count = f64::from(sound.seconds()) * f64::from(sound.sample_rate());
    let (mut energy, mut index) = (vec![0.0; BARS], 0.0);
    sound.read_samples(|samples| {
        for sample in samples {
            if let Some(bar) = energy.get_mut((index / count * BARS as f64) as usize) {
                *bar += f64::from(sample.length_squared());
            }
            index += 1.0;
        }
        job.report((index / count).min(1.0) as f32)
    })?;
    let most = energy.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    Ok(energy.iter().map(|energy| (energy / most).sqrt() as f32).collect())
}

/// Plays on from the time that is shown, or holds it there.
fn play(cx: &mut Context, is_playing: bool) -> Result {
    let &SoundPlayer { ref sound, playing, time, is_looping, .. } = cx.service()?;
    let Some(playback) = sound.as_ref().map(|sound| Playback::new(sound).starting_at(time)) else {
        return Ok(());
    };
    playing.into_iter().for_each(|playing| cx.stop_sound(playing, 0.0));
    let playback = if is_looping { playback.looping() } else { playback };
    let playing = is_playing.then(|| cx.persistently(|cx| cx.play_sound(playback)));
    cx.service_mut::<SoundPlayer>()?.playing = playing;
    let Some(playing) = playing else { return Ok(()) };
    cx.start_task(|task| async move {
        while task.with(|cx| follow(cx, playing)).await? {
            task.seconds(0.1).await;
        }
        Ok(())
    })
    .map(drop)
}

/// Moves the timeline along, and says whether this still plays.
fn follow(cx: &mut Context, playing: PlaybackId) -> Result<bool> {
    let (time, player) = (cx.sound_position(playing), cx.service_mut::<SoundPlayer>()?);
    if player.playing == Some(playing) {
        (player.time, player.playing) = (time.unwrap_or(0.0), time.map(|_| playing));
    }
    Ok(player.playing == Some(playing))
}

/// Makes a change at the very moment that the sound has come to.
fn change(cx: &mut Context, change: impl FnOnce(&mut SoundPlayer, &mut bool)) -> Result {
    let playing = cx.service::<SoundPlayer>()?.playing;
    let mut is_playing = playing.map_or(Ok(false), |playing| follow(cx, playing))?;
    change(cx.service_mut()?, &mut is_playing);
    play(cx, is_playing)
}

fn toggle(cx: &mut Context) -> Result {
    change(cx, |_, is_playing| *is_playing = !*is_playing)
}

fn seek(cx: &mut Context, to: impl FnOnce(&SoundPlayer) -> f32) -> Result {
    change(cx, |it, _| it.time = to(it).clamp(0.0, it.seconds()))
}

fn spawn_controls(cx: &mut Context) -> Result {
    let jump = |cx: &mut Context, x: f32| {
        let share = x / cx.size(cx.node())?.x;
        seek(cx, |it| share * it.seconds())
    };
    let shown =
        |it: &SoundPlayer| Waveform { bars: it.bars.clone(), played: it.time / it.seconds().max(1e-6) };
    cx.spawn((Layout::new().height(140.0), Collider::default()))
        .name("waveform")
        .listen(move |cx, press: &Press| jump(cx, press.local.x))
        .listen(move |cx, drag: &Drag| jump(cx, drag.local.x))
        .watch(shown, |cx, waveform| cx.insert(cx.node(), waveform.clone()));
    cx.spawn(Layout::row().gap(12.0).align(Align::Center)).children(|cx| {
        cx.spawn(Button::icon_only(Icon::Play, "Play").primary().on_click(toggle)).watch(
            |it: &SoundPlayer| it.playing.is_some(),
            |cx, &is_playing| {
                let button = cx.get_mut::<Button>(cx.node())?;
                button.set_icon(if is_playing { Icon::Pause } else { Icon::Play });
                button.set_label(if is_playing { "Pause" } else { "Play" });
                Ok(())
            },
        );
        let times = |it: &SoundPlayer| format!("{} of {}", clock(it.time), clock(it.seconds()));
        cx.spawn((Label::default().bind_text(times), Layout::new().grow())).name("time");
        let set_looping = |cx: &mut Context, &is_on: &bool| change(cx, |it, _| it.is_looping = is_on);
        let mut switch = Switch::new("Loop");
        switch.set_value(cx.service::<SoundPlayer>()?.is_looping);
        cx.spawn(switch.on_change(set_looping)).finish()
    })?;
    Ok(())
}

#[derive(Clone, PartialEq)]
struct Waveform {
    bars: Vec<f32>,
    played: f32,
}

impl Component for Waveform {
    fn paint(&self, painter: &mut Painter) {
        let Vec2 { x: width, y: height } = painter.size();
        let (step, accent, rest) = (width / BARS as f32, painter.theme().accent, painter.theme().track);
        for index in 0..BARS {
            let tall = (self.bars.get(index).copied().unwrap_or(0.0) * height).max(3.0);
            let bar = Rect::new(index as f32 * step, (height - tall) / 2.0, step * 0.67, tall);
            let is_played = (index as f32 + 0.5) / (BARS as f32) < self.played;
            painter.rounded_rect(bar, step / 3.0, if is_played { accent } else { rest });
        }
    }
}
