//! Playing a model's clips: the flags, the list with its timeline, and the joints in a dump.

use std::collections::BTreeMap;

use viewfinder::extend::{Step, add_step_after};
use viewfinder::prelude::*;

/// How many rows the list shows before it scrolls.
const ROWS: usize = 8;

/// What plays. It outlasts a reload of the file.
#[derive(Default)]
struct Player {
    /// The root of the model that is shown.
    model: NodeId,
    /// The name and the length of each of its clips.
    clips: Vec<(String, f32)>,
    chosen: Option<usize>,
    is_playing: bool,
    time: f32,
    is_hidden: bool,
    /// The flags are for the first file only.
    has_read_flags: bool,
}

impl Service for Player {}

impl Player {
    fn duration(&self) -> f32 {
        self.chosen.map_or(0.0, |chosen| self.clips[chosen].1)
    }
}

/// A time for `--time`.
struct Seconds(f32);

impl std::str::FromStr for Seconds {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let seconds = text.parse().ok().filter(|seconds: &f32| seconds.is_finite() && *seconds >= 0.0);
        seconds.map(Self).ok_or("it must be a number of seconds, 0 or more")
    }
}

pub fn add_flags(app: App) -> App {
    app.option::<String>("animation", "NAME-OR-INDEX", "Play this clip of the model").option::<Seconds>(
        "time",
        "SECONDS",
        "Hold the clip at this time",
    )
}

pub fn spawn(cx: &mut Context) -> Result {
    cx.add_service(Player::default())?;
    add_step_after(cx, Step::Orbits, follow_clip);
    cx.add_to_dump("joints", joints);
    cx.listen(cx.node(), |cx, _: &FileDropped| {
        cx.service_mut::<Player>()
            .map(|it| *it = Player { is_hidden: it.is_hidden, has_read_flags: true, ..Player::default() })
    })?;
    spawn_panel(cx)
}

pub fn toggle(cx: &mut Context) -> Result {
    cx.service_mut::<Player>().map(|player| player.is_hidden ^= true)
}

/// Where each named node of the model is, in the file's own space.
fn joints(cx: &Context) -> Option<BTreeMap<String, Vec3>> {
    let model = cx.service::<Player>().ok()?.model;
    let to_model = cx.world_transform_3d(model).ok()?.inverse();
    let nodes =
        cx.descendants(model).filter_map(|node| Some((cx.name(node)?, cx.world_position_3d(node).ok()?)));
    let joints = cx.skeleton(model).map_or(&[][..], Skeleton::joints).iter().map(Joint::name);
    // A joint with no name in the file is called by its number.
    let is_named = |name: &&str| name.strip_prefix('#').is_none_or(|number| number.parse::<usize>().is_err());
    let joints =
        joints.filter(is_named).filter_map(|name| Some((name, cx.joint_position(model, name).ok()?)));
    let mut all = BTreeMap::new();
    for (name, place) in joints.chain(nodes) {
        all.entry(name.to_owned()).or_insert(to_model.transform_point3(place));
    }
    Some(all)
}

/// The clip and the time that the flags ask for, unless they have been read.
fn asked_for(cx: &Context, clips: &Clips) -> Result<Option<(Option<usize>, Option<f32>)>> {
    if cx.service::<Player>()?.has_read_flags {
        return Ok(None);
    }
    let time = cx.argument("time").map(|Seconds(seconds)| seconds);
    let Some(wanted) = cx.argument::<String>("animation") else {
        return Ok(Some((time.filter(|_| !clips.is_empty()).map(|_| 0), time)));
    };
    let (named, count) = (clips.iter().position(|clip| clip.name() == wanted), clips.iter().len());
    match named.or(wanted.parse().ok()) {
        Some(index) if index < count => Ok(Some((Some(index), time))),
        Some(index) => {
            Err(Error::other(format!("there is no clip {index}; the model has {count}, counted from 0")))
        }
        None => clips.get(&wanted).map(|_| None),
    }
}

/// The root of the model in what is shown, if that is a model, and its clips.
fn model_in(cx: &Context, content: NodeId) -> (Option<NodeId>, Clips) {
    let model =
        cx.children(content).find(|&node| cx.name(node) == Some("model") && cx.has::<ModelTint>(node));
    (model, model.and_then(|model| cx.clips(model).ok()).cloned().unwrap_or_default())
}

/// Refuses a file that lacks the clip that the flags ask for.
pub fn check(cx: &Context, content: NodeId) -> Result {
    asked_for(cx, &model_in(cx, content).1).map(drop)
}

/// Takes up what is shown now. A clip goes on if the new model has it too.
pub fn show(cx: &mut Context, content: NodeId) -> Result {
    let (model, clips) = model_in(cx, content);
    let asked = asked_for(cx, &clips)?;
    let player = cx.service_mut::<Player>()?;
    let name = player.chosen.map(|chosen| player.clips[chosen].0.clone());
    player.model = model.unwrap_or_default();
    player.clips = clips.iter().map(|clip| (clip.name().to_owned(), clip.duration())).collect();
    player.chosen = player.clips.iter().position(|clip| Some(&clip.0) == name.as_ref());
    if let Some((chosen, time)) = asked {
        (player.chosen, player.is_playing, player.time) = (chosen, time.is_none(), time.unwrap_or(0.0));
        player.has_read_flags = true;
    }
    if clips.is_empty() { Ok(()) } else { apply(cx, |_| ()) }
}

/// Moves the timeline along with the clip. As a step, it runs only while the clip keeps the world awake.
fn follow_clip(cx: &mut Context) -> Result {
    let Ok(&Player { model, is_playing: true, time: shown, .. }) = cx.service() else { return Ok(()) };
    let time = cx.get::<Animator>(model).ok().and_then(Animator::current).map_or(0.0, Animation::time);
    if time == shown { Ok(()) } else { cx.service_mut::<Player>().map(|player| player.time = time) }
}

/// Changes what plays, and tells the model.
fn apply(cx: &mut Context, change: impl FnOnce(&mut Player)) -> Result {
    let player = cx.service_mut::<Player>()?;
    change(player);
    player.is_playing &= player.chosen.is_some();
    player.time = player.time.min(player.duration());
    let clip = player.chosen.map_or(Animation::none(), |chosen| Animation::clip(&player.clips[chosen].0));
    let (model, is_paused, clip) =
        (player.model, !player.is_playing, clip.fade(0.0).starting_at(player.time));
    let mut animator = cx.animator(model)?;
    animator.restart(clip)?;
    animator.set_paused(is_paused)
}

/// The clips of the model, with a timeline for the one that is chosen. It is hidden while there are none.
fn spawn_panel(cx: &mut Context) -> Result {
    let layout = Layout::column().anchor(Anchor::TopLeft).margin(8.0).padding(10.0).gap(8.0).width(216.0);
    let panel = cx.spawn((Panel::floating(), layout)).name("clips").layer(1000);
    panel.visible_if(|it: &Player| !it.is_hidden && !it.clips.is_empty()).children(|cx| {
        cx.spawn(Label::new("Clips").bold());
        let rows = |it: &Player| -> Vec<_> {
            ["Rest pose".to_owned()].into_iter().chain(it.clips.iter().map(|clip| clip.0.clone())).collect()
        };
        let choose = |cx: &mut Context, row: &Option<usize>| {
            let chosen = row.and_then(|row| row.checked_sub(1));
            apply(cx, |it| (it.chosen, it.is_playing, it.time) = (chosen, true, 0.0))
        };
        let list = List::new([""; 0]).row_height(24.0).on_change(choose);
        cx.spawn(list).labelled("Clip").watch(
            move |it: &Player| (rows(it), it.chosen),
            |cx, (rows, chosen)| {
                let list = cx.get_mut::<List>(cx.node())?;
                let row = chosen.map_or(0, |chosen| chosen + 1);
                list.set_items(rows);
                list.set_value(Some(row));
                list.reveal(row);
                cx.insert(cx.node(), Layout::new().height(rows.len().min(ROWS) as f32 * 24.0 + 8.0))
            },
        );
        cx.spawn(Layout::row().gap(6.0))
            .enabled_if(|it: &Player| it.chosen.is_some())
            .children(spawn_timeline)?;
        let times = |it: &Player| format!("{:.2} of {:.2} s", it.time, it.duration());
        cx.spawn(Label::default().muted().bind_text(times)).finish()
    })?;
    Ok(())
}

fn spawn_timeline(cx: &mut Context) -> Result {
    let toggle = |cx: &mut Context| apply(cx, |it| it.is_playing = !it.is_playing);
    cx.spawn(Button::icon_only(Icon::Play, "Play").on_click(toggle)).watch(
        |it: &Player| it.is_playing,
        |cx, &is_playing| {
            let button = cx.get_mut::<Button>(cx.node())?;
            button.set_icon(if is_playing { Icon::Pause } else { Icon::Play });
            button.set_label(if is_playing { "Pause" } else { "Play" });
            Ok(())
        },
    );
    let scrub = |cx: &mut Context, &share: &f32| {
        apply(cx, |it| (it.is_playing, it.time) = (false, share * it.duration()))
    };
    cx.spawn((Slider::new(0.0..=1.0).on_change(scrub), Layout::new().grow().min_width(40.0)))
        .labelled("Time")
        .watch(
            |it: &Player| if it.duration() > 0.0 { it.time / it.duration() } else { 0.0 },
            |cx, &share| cx.get_mut::<Slider>(cx.node()).map(|slider| slider.set_value(share)),
        )
        .finish()
}
