//! One clip, or one blend of clips, with its clock.

use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use viewfinder_core::Result;

use super::clip::Name;
use super::error::{at_most, require, require_seconds, require_share, require_speed};
use super::rig::Rig;

/// The most clips in a blend, and the most animations that follow one another.
const CLIPS: usize = 64;
/// A clock that is this share of a clip's length from its end is at the end, so that rounding never costs a tick.
const ROUNDING: f64 = 1e-6;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Progress {
    #[default]
    Fresh,
    Playing,
    Finished,
}

/// A clip of an animation, as the rig knows it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Part {
    pub clip: u32,
    pub weight: f32,
    pub duration: f32,
}

/// How far an animation went in a tick. Places are shares of its length.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stride {
    pub from: f64,
    pub to: f64,
    /// How often it passed its end on the way; negative when it plays backward.
    pub laps: i64,
    pub is_first: bool,
    /// If it has finished, the part of the tick's time that was left.
    pub left: Option<f64>,
}

/// What an [`Animator`](crate::Animator) plays, and how: a clip or a blend of clips. A clip's name converts into one.
///
/// Unless it is told otherwise, it loops at normal speed, and fades in over 0.2 seconds.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct Animation {
    clip: Name,
    blend: Arc<[(Vec2, Name)]>,
    position: Vec2,
    speed: f32,
    pub(super) fade: f32,
    repeats: bool,
    pub(super) then: Option<Box<Animation>>,
    /// In seconds of its longest clip.
    time: f64,
    /// Its share of its layer.
    pub(super) weight: f32,
    progress: Progress,
    #[serde(skip)]
    pub(super) parts: SmallVec<[Part; 2]>,
    /// That of its longest clip.
    #[serde(skip)]
    length: f64,
    /// How much faster than its longest clip it goes round.
    #[serde(skip)]
    pace: f64,
}

impl Default for Animation {
    fn default() -> Self {
        Self::none()
    }
}

impl From<&str> for Animation {
    fn from(clip: &str) -> Self {
        Self::clip(clip)
    }
}

impl From<&String> for Animation {
    fn from(clip: &String) -> Self {
        Self::clip(clip)
    }
}

impl Animation {
    /// No clip at all: the rest pose, or on a layer whatever lies below it.
    pub fn none() -> Self {
        Self {
            clip: Name::default(),
            blend: Arc::default(),
            position: Vec2::ZERO,
            speed: 1.0,
            fade: 0.2,
            repeats: true,
            then: None,
            time: 0.0,
            weight: 1.0,
            progress: Progress::Fresh,
            parts: SmallVec::new(),
            length: 0.0,
            pace: 1.0,
        }
    }

    /// The clip with this name.
    pub fn clip(name: &str) -> Self {
        Self { clip: name.into(), ..Self::none() }
    }

    /// Clips at places along a line, such as the speeds that they are made for. The two on either side of its
    /// [place](Self::at) are mixed, and kept in step, so that their feet touch the ground together.
    pub fn blend<'a>(clips: impl IntoIterator<Item = (f32, &'a str)>) -> Self {
        Self::blend_2d(clips.into_iter().map(|(place, clip)| (Vec2::X * place, clip)))
    }

    /// Like [`blend`](Self::blend), for clips at any places in a plane, such as the velocities that they are made for.
    pub fn blend_2d<'a>(clips: impl IntoIterator<Item = (Vec2, &'a str)>) -> Self {
        Self { blend: clips.into_iter().map(|(place, clip)| (place, clip.into())).collect(), ..Self::none() }
    }

    /// With a blend at this place along its line.
    pub fn at(self, place: f32) -> Self {
        self.at_2d(Vec2::X * place)
    }

    /// With a blend at this place in its plane.
    pub fn at_2d(self, position: Vec2) -> Self {
        Self { position, ..self }
    }

    /// At this speed, where 1 is normal. A negative speed plays it backward, from its end.
    pub fn speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// Taking over from what played before in this many seconds; with 0, at once.
    pub fn fade(self, seconds: f32) -> Self {
        Self { fade: seconds, ..self }
    }

    /// Starting this many seconds in.
    pub fn starting_at(self, seconds: f32) -> Self {
        Self { time: seconds.into(), ..self }
    }

    /// Playing once, and then holding its last pose.
    pub fn once(self) -> Self {
        Self { repeats: false, ..self }
    }

    /// Playing once, and then going on to another. With [`none`](Self::none), a layer lets go of its joints.
    pub fn then(mut self, next: impl Into<Self>) -> Self {
        let next = match self.then.take() {
            Some(between) => Self::then(*between, next.into()),
            None => next.into(),
        };
        Self { then: Some(Box::new(next)), ..self.once() }
    }

    /// The name of its clip, unless it is a blend.
    pub fn clip_name(&self) -> Option<&str> {
        Some(&*self.clip).filter(|name| !name.is_empty())
    }

    /// How many seconds it is into its clip, or into the longest clip of its blend.
    pub fn time(&self) -> f32 {
        self.time as f32
    }

    /// Whether it plays [once](Self::once), and has come to its end.
    pub fn is_finished(&self) -> bool {
        self.progress == Progress::Finished
    }

    pub(super) fn is_none(&self) -> bool {
        self.clip.is_empty() && self.blend.is_empty()
    }

    pub(super) fn has_same_clips(&self, other: &Self) -> bool {
        self.clip == other.clip && self.blend == other.blend
    }

    pub(super) fn repeats(&self) -> bool {
        self.repeats
    }

    fn clips(&self) -> impl Iterator<Item = (Vec2, &str)> {
        let single = self.clip_name().map(|name| (Vec2::ZERO, name));
        single.into_iter().chain(self.blend.iter().map(|(place, name)| (*place, &**name)))
    }

    fn sequence(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |it| it.then.as_deref())
    }

    pub(super) fn check(&self) -> Result {
        at_most(self.sequence().count(), CLIPS, "the number of animations that follow one another")?;
        self.sequence().try_for_each(|it| {
            at_most(it.blend.len(), CLIPS, "the number of clips in a blend")?;
            require(it.clip.is_empty() || it.blend.is_empty(), "an animation", "must be a clip or a blend")?;
            require_speed(it.speed)?;
            require_seconds(it.fade, "a fade")?;
            require_seconds(it.time(), "a time in a clip")?;
            require_share(it.weight, "an animation's weight")?;
            require(it.position.is_finite(), "a blend's place", "must be finite")?;
            it.blend.iter().enumerate().try_for_each(|(at, (place, name))| {
                let is_own = place.is_finite() && it.blend[..at].iter().all(|other| other.0 != *place);
                require(
                    is_own,
                    format_args!("the clip {name:?} of a blend"),
                    "must have a finite place of its own",
                )
            })
        })
    }

    pub(super) fn check_names(&self, rig: &Rig) -> Result {
        self.sequence().flat_map(Self::clips).try_for_each(|(_, name)| rig.check(name))
    }

    /// Finds its clips, and their weights at its place. One that the rig lacks is left out.
    pub(super) fn bind(&mut self, rig: &Rig) {
        let found: SmallVec<[_; 8]> =
            self.clips().filter_map(|(place, name)| Some((place, rig.find(name)?))).collect();
        // Gradient bands (Johansen, "Automated semi-procedural animation for character locomotion", 2009, 6.3). On a
        // line they come to a linear mix of two neighbours.
        let position = self.position.as_dvec2();
        let band = |own: Vec2| {
            let ways =
                found.iter().filter(|other| other.0 != own).map(|other| other.0.as_dvec2() - own.as_dvec2());
            let shares = ways.map(|way| 1.0 - (position - own.as_dvec2()).dot(way) / way.length_squared());
            shares.fold(1.0, f64::min).max(0.0)
        };
        let bands: SmallVec<[f64; 8]> = found.iter().map(|&(place, _)| band(place)).collect();
        let sum: f64 = bands.iter().sum();
        let parts = found.iter().zip(bands).filter(|(_, band)| *band > 0.0).map(|(&(_, clip), band)| Part {
            clip: clip as u32,
            weight: (band / sum) as f32,
            duration: rig.duration(clip),
        });
        self.parts = parts.collect();
        self.length = found.iter().map(|&(_, clip)| rig.duration(clip)).fold(0.0, f32::max).into();
        // A pose among the clips has no say in the pace.
        let timed = self.parts.iter().filter(|part| part.duration > 0.0);
        let (weight, period) = timed.fold((0.0, 0.0), |(weight, period), part| {
            (weight + f64::from(part.weight), period + f64::from(part.weight) * f64::from(part.duration))
        });
        self.pace = if period > 0.0 { self.length * weight / period } else { 1.0 };
        if !self.parts.is_empty() && self.time > self.length {
            self.time = if self.repeats && self.length > 0.0 { self.time % self.length } else { self.length };
        }
        if self.progress == Progress::Fresh && self.speed < 0.0 && self.time == 0.0 {
            self.time = self.length;
        }
    }

    pub(super) fn move_to(&mut self, position: Vec2) {
        self.position = position;
    }

    pub(super) fn seek(&mut self, seconds: f32) {
        (self.time, self.progress) = (seconds.into(), Progress::Playing);
    }

    /// Takes the settings of another with the same clips, and goes on from where it is.
    pub(super) fn continue_as(&mut self, other: Self) {
        *self = Self { time: self.time, weight: self.weight, progress: self.progress, ..other };
    }

    /// How far through it is, from 0 to 1.
    #[inline]
    pub(super) fn phase(&self) -> f64 {
        if self.length > 0.0 { self.time / self.length } else { 0.0 }
    }

    /// Whether a tick would change it, in an animator with this speed.
    #[inline]
    pub(super) fn is_moving(&self, speed: f32) -> bool {
        let speed = speed * self.speed;
        let has_room = if speed > 0.0 { self.time < self.length } else { self.time > 0.0 };
        let may_go_on = if self.repeats { self.length > 0.0 } else { has_room || !self.is_finished() };
        speed != 0.0 && (may_go_on || self.progress == Progress::Fresh)
    }

    /// Moves its clock by some seconds, which may be negative.
    #[inline]
    pub(super) fn advance(&mut self, seconds: f64) -> Option<Stride> {
        if !self.is_moving(seconds as f32) {
            return None;
        }
        let is_first = std::mem::replace(&mut self.progress, Progress::Playing) == Progress::Fresh;
        let (from, step) = (self.phase(), seconds * f64::from(self.speed) * self.pace);
        let (to, near, end) =
            (self.time + step, ROUNDING * self.length, if step > 0.0 { self.length } else { 0.0 });
        let (mut laps, mut left) = (0.0, None);
        if (to - end) * step.signum() < -near {
            self.time = to;
        } else if self.repeats && self.length > 0.0 {
            laps = ((to + near.copysign(step)) / self.length).floor();
            self.time = (to - laps * self.length).clamp(0.0, self.length);
        } else if !self.repeats {
            (self.time, self.progress) = (end, Progress::Finished);
            // Never nothing, so that what follows starts in this tick however the sums were rounded.
            left = Some(seconds * ((to - end) / step).clamp(1e-12, 1.0));
        }
        Some(Stride { from, to: self.phase(), laps: laps as i64, is_first, left })
    }

    /// The clip that counts most in it.
    pub(super) fn leader(&self) -> Option<Part> {
        self.parts.iter().copied().reduce(|best, part| if part.weight > best.weight { part } else { best })
    }
}

impl Stride {
    /// How far into the stride each passing of a place lies. A stride has its end, and only the first has its start.
    pub fn passings(&self, place: f64, repeats: bool) -> impl Iterator<Item = f64> + use<> {
        let way = self.to + self.laps as f64 - self.from;
        let (span, ahead) = (way.abs(), (place - self.from) * way.signum());
        let at_start = (self.is_first && ahead.abs() <= ROUNDING).then_some(0.0);
        let first = if repeats { ahead + (ROUNDING - ahead).floor() + 1.0 } else { ahead };
        // A clip that goes round many times in a tick is heard only a few times.
        let later = (0..if repeats { 8_u8 } else { 1 }).map(move |lap| first + f64::from(lap));
        at_start.into_iter().chain(later.filter(move |&at| at > ROUNDING && at <= span + ROUNDING))
    }
}
