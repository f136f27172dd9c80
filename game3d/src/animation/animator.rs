//! The player's state, and what a tick does to it.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use viewfinder_core::{NodeId, Result};

use super::clip::Name;
use super::error::{at_most, require, require_seconds, require_speed};
use super::fader::{Fader, Turn};
use super::ik::{Ik, plan_ik};
use super::layer::AnimationLayer;
use super::plan::PosePlan;
use super::playback::Animation;
use super::rig::Rig;
use super::root_motion::{RootJoint, RootMotion, Travel};

/// The most layers of an animator.
const LAYERS: usize = 255;

/// A clip has passed one of the times that were given to [`Animator::event`]. It bubbles up from the animator's node.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClipEvent {
    /// The animator's node.
    pub node: NodeId,
    /// The event's name.
    pub name: String,
    /// The clip's name.
    pub clip: String,
}

/// An animation that plays [once](Animation::once) has come to its end. It bubbles up from the animator's node.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClipFinished {
    /// The animator's node.
    pub node: NodeId,
    /// The clip's name; of a blend, that of the clip that counted most.
    pub clip: String,
    /// The layer that it played on, or `None` for the base.
    pub layer: Option<String>,
}

pub(super) enum Notice {
    Event(ClipEvent),
    Finished(ClipFinished),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Marker {
    pub clip: Name,
    pub time: f32,
    pub name: Name,
}

impl Marker {
    pub fn check_names(&self, rig: &Rig) -> Result {
        rig.check(&self.clip)?;
        let duration = rig.find(&self.clip).map_or(0.0, |clip| rig.duration(clip));
        let what =
            format_args!("the event {:?} of the clip {:?}, which lasts {duration} s,", self.name, self.clip);
        require(self.time <= duration + 1e-3, what, "must not come after its end")
    }
}

/// Plays clips on its node's [`Skeleton`](crate::Skeleton), or on that of its node's [`Model`](crate::Model).
///
/// Spawn one to say how a character starts, and use [`animator`](crate::Animation3d::animator) to change it. While the
/// model is loading it waits, and a name that then turns out to be wrong is reported as a fault.
///
/// ```
/// # use viewfinder_core::*;
/// # use viewfinder_game3d::*;
/// let skeleton = Skeleton::new([Joint::new("lift")])?;
/// let rise = Clip::new("Rise").position("lift", Keyframes::linear([(0.0, Vec3::ZERO), (2.0, Vec3::Y * 6.0)]));
///
/// let mut world = World::default();
/// let node = world.spawn((skeleton, Clips::new([rise])?, Animator::playing("Rise"))).id();
/// world.run_ticks(60);
/// assert_eq!(world.joint_position(node, "lift")?, Vec3::Y * 3.0);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct Animator {
    pub(super) playing: Fader,
    pub(super) layers: Vec<AnimationLayer>,
    pub(super) speed: f32,
    pub(super) paused: bool,
    pub(super) events: Vec<Marker>,
    /// The weights that are set by hand.
    pub(super) morphs: Vec<(Name, f32)>,
    pub(super) root_motion: Option<RootMotion>,
    pub(super) ik: Vec<Ik>,
    /// Root motion gave its body a velocity in the last tick, which the next one must take back.
    pub(super) is_walking: bool,
    /// The serial number of the rig that its names were looked up in, or 0.
    #[serde(skip)]
    pub(super) bound_to: u64,
    #[serde(skip)]
    root: Option<RootJoint>,
}

impl Default for Animator {
    fn default() -> Self {
        Self {
            playing: Fader::default(),
            layers: Vec::new(),
            speed: 1.0,
            paused: false,
            events: Vec::new(),
            morphs: Vec::new(),
            root_motion: None,
            ik: Vec::new(),
            is_walking: false,
            bound_to: 0,
            root: None,
        }
    }
}

impl Animator {
    /// One that starts with this clip, or with any [`Animation`].
    pub fn playing(animation: impl Into<Animation>) -> Self {
        let mut animator = Self::default();
        animator.playing.start(animation.into(), true);
        animator
    }

    /// With a layer over those that it has. It takes the place of one with the same name.
    pub fn layer(mut self, layer: AnimationLayer) -> Self {
        self.put_layer(layer);
        self
    }

    /// Sending a [`ClipEvent`] with this name whenever a clip passes a time, in seconds. A clip that is fading out
    /// sends none, and of a blend only the clip that counts most does.
    pub fn event(mut self, clip: &str, time: f32, name: &str) -> Self {
        self.put_event(Marker { clip: clip.into(), time, name: name.into() });
        self
    }

    /// With the clips moving the character.
    pub fn root_motion(self, root_motion: RootMotion) -> Self {
        Self { root_motion: Some(root_motion), bound_to: 0, ..self }
    }

    /// With inverse kinematics for a joint, in place of any that the joint has.
    pub fn ik(mut self, ik: Ik) -> Self {
        self.put_ik(ik);
        self
    }

    /// What the base layer plays now, or is fading to.
    pub fn current(&self) -> Option<&Animation> {
        self.playing.0.last().filter(|current| !current.is_none())
    }

    /// What a layer plays now, or is fading to.
    pub fn current_on(&self, layer: &str) -> Option<&Animation> {
        let layer = self.layers.iter().find(|own| *own.name == *layer)?;
        layer.playing.0.last().filter(|current| !current.is_none())
    }

    /// How fast all of its clips play, where 1 is normal.
    pub fn speed(&self) -> f32 {
        self.speed
    }

    /// Whether it is paused.
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    pub(super) fn put_layer(&mut self, layer: AnimationLayer) {
        match self.layers.iter_mut().find(|own| own.name == layer.name) {
            Some(own) => *own = layer,
            None => self.layers.push(layer),
        }
        self.bound_to = 0;
    }

    pub(super) fn put_event(&mut self, marker: Marker) {
        if !self.events.contains(&marker) {
            self.events.push(marker);
        }
    }

    pub(super) fn put_ik(&mut self, ik: Ik) {
        match self.ik.iter_mut().find(|own| own.joint == ik.joint) {
            Some(own) => own.replace(ik),
            None => self.ik.push(ik),
        }
    }

    pub(super) fn check_layer_count(count: usize) -> Result {
        at_most(count, LAYERS, "the number of an animator's layers")
    }

    pub(super) fn check(&self) -> Result {
        Self::check_layer_count(self.layers.len())?;
        require_speed(self.speed)?;
        self.playing.check()?;
        self.layers.iter().try_for_each(AnimationLayer::check)?;
        self.events
            .iter()
            .try_for_each(|marker| require_seconds(marker.time, "the time of a clip's event"))?;
        require(self.morphs.iter().all(|morph| morph.1.is_finite()), "a morph weight", "must be finite")?;
        self.ik.iter().try_for_each(Ik::check)
    }

    pub(super) fn check_names(&self, rig: &Rig) -> Result {
        self.playing.0.iter().try_for_each(|animation| animation.check_names(rig))?;
        self.layers.iter().try_for_each(|layer| layer.check_names(rig))?;
        self.events.iter().try_for_each(|marker| marker.check_names(rig))?;
        self.morphs.iter().try_for_each(|(name, _)| rig.skeleton.morph("", name).map(drop))?;
        self.root_motion.iter().try_for_each(|root| rig.skeleton.row(&root.joint).map(drop))?;
        self.ik.iter().try_for_each(|ik| ik.check_names(&rig.skeleton))
    }

    /// Looks its names up, unless it has. One that was given wrong values through `get_mut` is refused.
    #[inline]
    pub(super) fn bind(&mut self, rig: &Rig) -> Result {
        if self.bound_to != rig.serial {
            self.check()?;
            self.playing.bind(rig);
            self.layers.iter_mut().for_each(|layer| layer.bind(rig));
            self.root = self.root_motion.as_ref().and_then(|root| root.bind(&rig.skeleton));
            self.bound_to = rig.serial;
        }
        Ok(())
    }

    /// Whether a tick has anything to do for it.
    #[inline]
    pub(super) fn is_moving(&self) -> bool {
        let mut faders = std::iter::once(&self.playing).chain(self.layers.iter().map(|layer| &layer.playing));
        self.is_walking
            || (!self.paused && (faders.any(|fader| fader.is_moving(self.speed)) || !self.ik.is_empty()))
    }

    /// Runs a tick. Returns how far root motion takes the model.
    #[inline]
    pub(super) fn advance(&mut self, node: NodeId, dt: f64, rig: &Rig, notices: &mut Vec<Notice>) -> Travel {
        let mut travel = Travel::default();
        if self.paused {
            return travel;
        }
        let Self { playing, layers, events, root, speed, .. } = self;
        playing.advance(dt, *speed, rig, |turn| {
            if let Some(root) = root {
                for part in &turn.animation.parts {
                    let times =
                        [turn.stride.from, turn.stride.to].map(|at| (at * f64::from(part.duration)) as f32);
                    let own = root.travel(rig, part.clip as usize, times, turn.stride.laps);
                    travel.add(own, turn.share * part.weight);
                }
            }
            announce(node, None, &turn, events, rig, notices);
        });
        for AnimationLayer { name, playing, .. } in layers {
            playing
                .advance(dt, *speed, rig, |turn| announce(node, Some(&**name), &turn, events, rig, notices));
        }
        travel
    }

    #[inline]
    pub(super) fn plan(&self, rig: &Rig, plan: &mut PosePlan) {
        plan.root = self.root;
        self.playing.plan(None, plan);
        self.layers.iter().for_each(|layer| layer.plan(plan));
        for (name, weight) in &self.morphs {
            plan.morphs.extend(rig.skeleton.find_morphs("", name).map(|morph| (morph, *weight)));
        }
        if !self.ik.is_empty() {
            plan_ik(&self.ik, &rig.skeleton, plan);
        }
    }
}

#[inline]
fn announce(
    node: NodeId,
    layer: Option<&str>,
    turn: &Turn<'_>,
    all: &[Marker],
    rig: &Rig,
    out: &mut Vec<Notice>,
) {
    let Turn { animation, stride, is_current, .. } = turn;
    if !is_current || (all.is_empty() && stride.left.is_none()) {
        return;
    }
    let Some(leader) = animation.leader() else { return };
    let clip = rig.name(leader.clip as usize);
    let mut passed = SmallVec::<[(f64, &Marker); 4]>::new();
    for marker in all.iter().filter(|marker| marker.clip == *clip) {
        let place =
            if leader.duration > 0.0 { f64::from(marker.time) / f64::from(leader.duration) } else { 0.0 };
        passed.extend(stride.passings(place.min(1.0), animation.repeats()).map(|at| (at, marker)));
    }
    passed.sort_by(|a, b| a.0.total_cmp(&b.0));
    let event = |marker: &Marker| ClipEvent { node, name: marker.name.to_string(), clip: clip.to_string() };
    out.extend(passed.iter().map(|(_, marker)| Notice::Event(event(marker))));
    if stride.left.is_some() {
        out.push(Notice::Finished(ClipFinished {
            node,
            clip: clip.to_string(),
            layer: layer.map(str::to_owned),
        }));
    }
}
