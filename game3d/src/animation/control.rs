//! Changing what an animator plays.

use std::ops::Deref;
use std::sync::Arc;

use glam::Vec2;
use viewfinder_core::{Context, NodeId, Result};

use super::animator::{Animator, Marker};
use super::character::character;
use super::error::{AnimationError, no_such, require, require_seconds, require_share, require_speed};
use super::fader::Fader;
use super::hooks::is_loading;
use super::ik::Ik;
use super::layer::AnimationLayer;
use super::playback::Animation;
use super::rig::Rig;
use super::root_motion::RootMotion;
use super::steps::take_up;
use crate::Space3d;

/// A node's [`Animator`], to change. [`Animation3d::animator`](crate::Animation3d::animator) gives it.
///
/// A call that is refused changes nothing. A wrong name is refused with the nearest names.
pub struct AnimatorMut<'a> {
    cx: &'a mut Context,
    node: NodeId,
    /// `None` while its model or its clips are loading.
    rig: Option<Arc<Rig>>,
    /// The layer that it plays on, or `None` for the base.
    layer: Option<usize>,
}

impl std::fmt::Debug for AnimatorMut<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        (**self).fmt(f)
    }
}

impl Deref for AnimatorMut<'_> {
    type Target = Animator;

    fn deref(&self) -> &Animator {
        self.cx.get(self.node).expect("it was there when the context was borrowed")
    }
}

impl<'a> AnimatorMut<'a> {
    pub(super) fn new(cx: &'a mut Context, node: NodeId) -> Result<Self> {
        cx.stage_of(node)?;
        let rig = character(cx, node).map(|character| Arc::clone(&character.rig));
        if rig.is_none() && !is_loading(cx, node) {
            return Err(AnimationError::NoSkeleton(node).into());
        }
        if !cx.has::<Animator>(node) {
            cx.insert(node, Animator::default())?;
        }
        let animator = cx.get_mut_quietly::<Animator>(node)?;
        rig.iter().try_for_each(|rig| animator.bind(rig))?;
        Ok(Self { cx, node, rig, layer: None })
    }

    /// The same, for playing on one of its layers.
    pub fn on_layer(self, name: &str) -> Result<Self> {
        Ok(Self { layer: Some(self.layer_index(name)?), ..self })
    }

    /// Fades to a clip, or to any [`Animation`].
    ///
    /// If that is playing already it goes on from where it is, with the new settings, so this can be called in every
    /// tick. One that has finished starts again. The first thing that an animator plays shows at once.
    pub fn play(&mut self, animation: impl Into<Animation>) -> Result {
        self.begin(animation.into(), false)
    }

    /// Like [`play`](Self::play), but it always starts again.
    pub fn restart(&mut self, animation: impl Into<Animation>) -> Result {
        self.begin(animation.into(), true)
    }

    /// Fades to the rest pose, or on a layer to what lies below.
    pub fn stop(&mut self) -> Result {
        self.play(Animation::none())
    }

    /// Moves the blend that is playing to a place along its line.
    pub fn set_blend(&mut self, place: f32) -> Result {
        self.set_blend_2d(Vec2::X * place)
    }

    /// Moves the blend that is playing to a place in its plane.
    pub fn set_blend_2d(&mut self, position: Vec2) -> Result {
        require(position.is_finite(), "a blend's place", "must be finite")?;
        self.edit_fader(false, |fader, _| fader.0.last_mut().into_iter().for_each(|it| it.move_to(position)))
    }

    /// Jumps to a time in what is playing, with no events and no root motion on the way.
    pub fn seek(&mut self, seconds: f32) -> Result {
        require_seconds(seconds, "a time in a clip")?;
        self.edit_fader(true, |fader, _| fader.0.last_mut().into_iter().for_each(|it| it.seek(seconds)))
    }

    /// Sets how fast the clips of all layers play. It multiplies their own speeds, and may be negative.
    pub fn set_speed(&mut self, speed: f32) -> Result {
        require_speed(speed)?;
        self.edit(false, |animator| animator.speed = speed)
    }

    /// Holds the pose, or lets it go on. A paused animator costs nothing, and what it is told to play shows at once.
    pub fn set_paused(&mut self, paused: bool) -> Result {
        self.edit(false, |animator| animator.paused = paused)
    }

    /// Adds a layer over the others. It takes the place of one with the same name.
    pub fn add_layer(&mut self, layer: AnimationLayer) -> Result {
        layer.check()?;
        self.check_names(|rig| layer.check_names(rig))?;
        Animator::check_layer_count(self.layers.iter().filter(|own| own.name != layer.name).count() + 1)?;
        self.edit(false, |animator| animator.put_layer(layer))
    }

    /// Takes a layer away at once. Further calls play on the base.
    pub fn remove_layer(&mut self, name: &str) -> Result {
        let index = self.layer_index(name)?;
        self.layer = None;
        self.edit(false, |animator| _ = animator.layers.remove(index))
    }

    /// Sets how much a layer counts, from 0 to 1.
    pub fn set_layer_weight(&mut self, name: &str, weight: f32) -> Result {
        require_share(weight, "a layer's weight")?;
        let index = self.layer_index(name)?;
        self.edit(false, |animator| animator.layers[index].weight = weight)
    }

    /// Adds an event, as [`Animator::event`] does.
    pub fn add_event(&mut self, clip: &str, time: f32, name: &str) -> Result {
        require_seconds(time, "the time of a clip's event")?;
        let marker = Marker { clip: clip.into(), time, name: name.into() };
        self.check_names(|rig| marker.check_names(rig))?;
        self.edit(false, |animator| animator.put_event(marker))
    }

    /// Takes away the events with this name.
    pub fn remove_event(&mut self, name: &str) -> Result {
        self.edit(false, |animator| animator.events.retain(|marker| *marker.name != *name))
    }

    /// Sets the weight of every morph target with this name. `None` gives it back to the clips.
    pub fn set_morph(&mut self, target: &str, weight: impl Into<Option<f32>>) -> Result {
        let weight = weight.into();
        require(weight.is_none_or(f32::is_finite), "a morph weight", "must be finite")?;
        self.check_names(|rig| rig.skeleton.morph("", target).map(drop))?;
        self.edit(false, |animator| {
            animator.morphs.retain(|(name, _)| **name != *target);
            animator.morphs.extend(weight.map(|weight| (target.into(), weight)));
        })
    }

    /// Lets the clips move the character, or with `None` stops that.
    pub fn set_root_motion(&mut self, root_motion: impl Into<Option<RootMotion>>) -> Result {
        let root_motion = root_motion.into();
        self.check_names(|rig| {
            root_motion.iter().try_for_each(|root| rig.skeleton.row(&root.joint).map(drop))
        })?;
        self.edit(true, |animator| (animator.root_motion, animator.bound_to) = (root_motion, 0))
    }

    /// Gives a joint inverse kinematics, in place of any that it has.
    pub fn set_ik(&mut self, mut ik: Ik) -> Result {
        ik.check()?;
        self.check_names(|rig| ik.check_names(&rig.skeleton))?;
        ik.aim(self.cx, &self.cx.world_transform_3d(self.node)?.inverse().into());
        self.edit(false, |animator| animator.put_ik(ik))
    }

    /// Gives a joint back to the clips.
    pub fn remove_ik(&mut self, joint: &str) -> Result {
        self.check_names(|rig| rig.skeleton.row(joint).map(drop))?;
        self.edit(false, |animator| animator.ik.retain(|ik| *ik.joint != *joint))
    }

    fn layer_index(&self, name: &str) -> Result<usize> {
        let names = self.layers.iter().map(|layer| &*layer.name);
        names.clone().position(|own| own == name).ok_or_else(|| no_such("layer", name, names))
    }

    fn check_names(&self, check: impl FnOnce(&Rig) -> Result) -> Result {
        self.rig.as_deref().map_or(Ok(()), check)
    }

    fn begin(&mut self, animation: Animation, restarts: bool) -> Result {
        animation.check()?;
        let own = &self.layer.map_or(&self.playing, |layer| &self.layers[layer].playing).0;
        let is_new =
            restarts || own.last().is_none_or(|it| it.is_finished() || !it.has_same_clips(&animation));
        // Nobody wants to see a character leave its rest pose.
        let is_first = own.is_empty() && self.layer.is_none();
        let cuts = is_first || animation.fade == 0.0 || self.paused || self.rig.is_none();
        if is_new || animation.then.is_some() {
            self.check_names(|rig| animation.check_names(rig))?;
        }
        let speed = self.speed;
        self.edit_fader(is_new && cuts, |fader, rig| {
            if restarts { fader.start(animation, cuts) } else { fader.play(animation, cuts, speed, rig) }
        })
    }

    fn edit_fader(&mut self, jumps: bool, edit: impl FnOnce(&mut Fader, Option<&Rig>)) -> Result {
        let animator = self.cx.get_mut_quietly::<Animator>(self.node)?;
        if self.rig.is_none() {
            animator.bound_to = 0;
        }
        let fader = match self.layer {
            Some(layer) => &mut animator.layers[layer].playing,
            None => &mut animator.playing,
        };
        edit(fader, self.rig.as_deref());
        self.rig.iter().for_each(|rig| fader.bind(rig));
        take_up(self.cx, self.node, jumps)
    }

    fn edit(&mut self, jumps: bool, edit: impl FnOnce(&mut Animator)) -> Result {
        edit(self.cx.get_mut_quietly(self.node)?);
        take_up(self.cx, self.node, jumps)
    }
}
