//! Showing the frames of a sheet in turn.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::draw::sheet::SpriteSheet;
use crate::draw::sprite::Sprite;
use crate::error::{Error, Result, require_finite};
use crate::limits;
use crate::schedule::behaviour::Behaviour;
use crate::schedule::delay::Delay;
use crate::world::component::Component;
use crate::world::context::Context;
use crate::world::ids::{BehaviourId, NodeId};
use crate::world::state_hash::StateHasher;

/// A frame that is due this close after a tick is shown on it, whatever the rounding of the frame rate.
const FRAME_TOLERANCE: f64 = 1e-4;

/// Shows frames of a sheet in turn on its node's [`Sprite`], which it adds if there is none. It loops by default, and
/// the ticks between frames cost nothing. Clones are cheap.
///
/// Inserting one equal to the one that is playing changes nothing, so a behaviour can choose its clip every tick.
///
/// ```
/// # use viewfinder_core::*;
/// # let image = Image::new(64, 32, Color::WHITE)?;
/// let sheet = SpriteSheet::new(&image, 16, 16)?;
/// let walk = SpriteAnimation::new(&sheet, sheet.row(1), 10.0);
///
/// let mut world = World::default();
/// let hero = world.spawn(walk).id();
/// world.run_ticks(12);
/// assert_eq!(world.get::<Sprite>(hero)?.source(), Some(sheet.frame(6)?));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SpriteAnimation {
    sheet: SpriteSheet,
    #[serde(with = "shared_list")]
    frames: Arc<[u32]>,
    frames_per_second: f32,
    #[serde(rename = "looping", default = "is_so")]
    is_looping: bool,
    #[serde(rename = "ping_pong", default)]
    is_ping_pong: bool,
}

fn is_so() -> bool {
    true
}

mod shared_list {
    use std::sync::Arc;

    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(list: &[u32], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(list)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Arc<[u32]>, D::Error> {
        Vec::deserialize(deserializer).map(Arc::from)
    }
}

/// Bubbles up from a node when a [`SpriteAnimation`] that plays [once](SpriteAnimation::once) has shown its last frame
/// for a frame's time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SpriteAnimationFinished {
    /// The animated node.
    pub node: NodeId,
}

impl SpriteAnimation {
    /// Shows these frames in this order; listing one twice holds it twice as long.
    pub fn new(sheet: &SpriteSheet, frames: impl IntoIterator<Item = u32>, frames_per_second: f32) -> Self {
        let frames = frames.into_iter().take(limits::SHEET_FRAMES + 1).collect();
        Self { sheet: sheet.clone(), frames, frames_per_second, is_looping: true, is_ping_pong: false }
    }

    /// Stays on the last frame instead of looping.
    #[must_use]
    pub fn once(self) -> Self {
        Self { is_looping: false, ..self }
    }

    /// Goes back through the frames after going through them, showing those at the ends once.
    #[must_use]
    pub fn ping_pong(self) -> Self {
        Self { is_ping_pong: true, ..self }
    }

    /// The frame at this step, unless it is over.
    fn frame_at(&self, step: u64) -> Option<u32> {
        let last = self.frames.len() as u64 - 1;
        let end = if self.is_ping_pong { 2 * last } else { last };
        let round = if self.is_ping_pong { end.max(1) } else { end + 1 };
        let step = if self.is_looping { step % round } else { step };
        (step <= end).then(|| self.frames[if step > last { end - step } else { step } as usize])
    }

    fn show(&self, cx: &mut Context, node: NodeId, frame: u32) -> Result {
        let (image, source) = (self.sheet.image(), Some(self.sheet.frame(frame)?));
        match cx.get::<Sprite>(node) {
            Ok(sprite) if sprite.image() == image && sprite.source() == source => Ok(()),
            Ok(_) => cx.get_mut::<Sprite>(node).map(|sprite| {
                sprite.set_image(image);
                sprite.set_source(source);
            }),
            Err(_) => cx.insert(node, self.sheet.sprite(frame)?),
        }
    }
}

/// The behaviour that plays a node's animation, and what it plays.
#[derive(Clone)]
struct Playing(BehaviourId, SpriteAnimation);

impl Component for Playing {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
}

impl Component for SpriteAnimation {
    fn validate(&self) -> Result {
        const RATE: &str = "an animation's frame rate";
        require_finite(self.frames_per_second.is_finite(), RATE)?;
        if self.frames_per_second <= 0.0 {
            return Err(Error::Invalid { what: RATE, why: "must be greater than zero" });
        }
        if self.frames.is_empty() {
            return Err(Error::Invalid { what: "an animation", why: "must have a frame" });
        }
        self.frames.iter().try_for_each(|&frame| self.sheet.frame(frame).map(drop))?;
        if self.frames.len() > limits::SHEET_FRAMES {
            return Err(Error::Limit {
                what: "the number of frames in an animation",
                limit: limits::SHEET_FRAMES,
            });
        }
        Ok(())
    }

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        let clip = cx.get::<Self>(node)?.clone();
        if cx.get(node).is_ok_and(|Playing(player, playing)| *playing == clip && cx.behaviour_exists(*player))
        {
            return Ok(());
        }
        Self::detached(cx, node)?;
        clip.show(cx, node, clip.frames[0])?;
        let player = cx.add_behaviour(node, Player { ticks: 0, slept: (cx.scene_ticks(node)?, 1) })?;
        cx.insert(node, Playing(player, clip))
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        let clip = cx.get::<Self>(node)?.clone();
        match cx.get::<Playing>(node)?.1.clone() {
            // A sprite that came later in the same bundle has taken the place of the first frame.
            playing if playing == clip && cx.get::<Sprite>(node).is_ok_and(|s| s.source().is_none()) => {
                clip.show(cx, node, clip.frames[0])
            }
            playing if playing == clip => Ok(()),
            playing => cx
                .insert(node, clip)
                .or_else(|error| cx.get_mut_quietly(node).map(|own| *own = playing).and(Err(error))),
        }
    }

    fn detached(cx: &mut Context, node: NodeId) -> Result {
        if let Ok(Playing(player, _)) = cx.remove(node) {
            cx.remove_behaviour(player);
        }
        Ok(())
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Player {
    ticks: u64,
    /// The scene's tick at the last update, and for how many it meant to sleep then.
    slept: (u64, u64),
}

impl Behaviour for Player {
    fn update(&mut self, cx: &mut Context) -> Result {
        let (node, now) = (cx.node(), cx.scene_ticks(cx.node())?);
        let Playing(player, clip) = cx.get(node)?;
        let (player, clip) = (*player, clip.clone());
        // It may have been woken early, or held up while its node was inactive.
        self.ticks += now.saturating_sub(self.slept.0).min(self.slept.1);
        let per_tick = f64::from(clip.frames_per_second) / f64::from(cx.tick_rate());
        let step = (self.ticks as f64 * per_tick + FRAME_TOLERANCE).floor();
        let frame = clip.frame_at(step as u64);
        let at_rest = clip.frames[if clip.is_ping_pong { 0 } else { clip.frames.len() - 1 }];
        clip.show(cx, node, frame.unwrap_or(at_rest))?;
        if frame.is_none() {
            cx.remove_behaviour(player);
            cx.bubble(node, SpriteAnimationFinished { node });
        } else if clip.is_looping && clip.frames.len() == 1 {
            cx.sleep();
        } else {
            let next = ((step + 1.0 - FRAME_TOLERANCE) / per_tick).ceil() as u64;
            self.slept = (now, next.saturating_sub(self.ticks).max(1));
            cx.sleep_for(Delay::Ticks(self.slept.1));
        }
        Ok(())
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add(self.ticks);
    }
}

#[cfg(test)]
mod tests {
    use crate::tests::{Log, assert_no_faults, only_fault, refused};
    use crate::*;

    fn strip() -> SpriteSheet {
        SpriteSheet::new(&Image::new(40, 10, Color::WHITE).unwrap(), 10, 10).unwrap()
    }

    fn shown(world: &World, node: NodeId) -> u32 {
        world.get::<Sprite>(node).unwrap().source().unwrap().min.x as u32 / 10
    }

    #[test]
    fn frames_follow_each_other_in_every_mode_at_any_tick_rate() -> Result {
        let clip = SpriteAnimation::new(&strip(), 1..4, 10.0);
        for (clip, expected) in [
            (clip.clone(), [1, 2, 3, 1, 2, 3, 1]),
            (clip.clone().once(), [1, 2, 3, 3, 3, 3, 3]),
            (clip.clone().ping_pong(), [1, 2, 3, 2, 1, 2, 3]),
            (clip.ping_pong().once(), [1, 2, 3, 2, 1, 1, 1]),
        ] {
            for rate in [10, 30, 120] {
                let mut world = World::builder().tick_rate(rate).build()?;
                let node = world.spawn(clip.clone()).id();
                assert_eq!(world.size(node)?, vec2(10.0, 10.0));
                for frame in expected.into_iter().flat_map(|frame| vec![frame; rate as usize / 10]) {
                    assert_eq!(shown(&world, node), frame);
                    world.tick();
                }
            }
        }
        Ok(())
    }

    #[test]
    fn the_ticks_between_frames_are_idle_and_the_end_is_announced_once() {
        let (mut world, log) = (World::default(), Log::default());
        let (clip, heard) = (SpriteAnimation::new(&strip(), 0..4, 4.0).once(), log.clone());
        world.spawn(clip).listen(move |cx, _: &SpriteAnimationFinished| heard.note(cx.ticks()));
        world.run_ticks(20);
        assert!(world.is_idle());
        world.run_ticks(200);
        assert_eq!((log.take().as_str(), world.time_until_due()), ("60", None));
    }

    #[test]
    fn choosing_the_playing_clip_again_does_not_restart_it_and_the_sprite_keeps_its_look() -> Result {
        let (mut world, sheet) = (World::default(), strip());
        let walk = SpriteAnimation::new(&sheet, 0..4, 30.0);
        let node = world.spawn((walk.clone(), Sprite::new(sheet.image()).tinted(Color::RED))).id();
        world.settle();
        assert_eq!(shown(&world, node), 0);
        for _ in 0..4 {
            world.insert(node, walk.clone())?;
            world.tick();
        }
        assert_eq!((shown(&world, node), world.color(node)?), (2, Color::RED));
        *world.get_mut(node)? = SpriteAnimation::new(&sheet, [3], 1.0);
        world.tick();
        assert_eq!((shown(&world, node), world.time_until_due()), (3, None));
        world.remove::<SpriteAnimation>(node)?;
        world.settle();
        assert_eq!(world.counts().behaviours, 0);
        assert_no_faults(&mut world);
        Ok(())
    }

    #[test]
    fn bad_sheets_and_clips_are_refused() -> Result {
        let (mut world, sheet) = (World::default(), strip());
        let good = SpriteAnimation::new(&sheet, 0..4, 8.0);
        let node = world.spawn(good.clone()).id();
        for (frames, rate) in [(0..0, 8.0), (0..5, 8.0), (0..u32::MAX, 8.0), (0..4, 0.0), (0..4, f32::NAN)] {
            refused(&mut world, |world| world.insert(node, SpriteAnimation::new(&sheet, frames, rate)));
        }
        *world.get_mut(node)? = SpriteAnimation::new(&sheet, [], 8.0);
        world.tick();
        assert_eq!((only_fault(&mut world).node, world.get(node)?), (Some(node), &good));
        assert!(
            SpriteSheet::new(sheet.image(), 0, 1).is_err() && SpriteSheet::new(sheet.image(), 1, 11).is_err()
        );
        let spaced = SpriteSheet::spaced(sheet.image(), 8, 8, 1, 2)?;
        assert_eq!((spaced.frame_count(), spaced.frame(3)?), (4, Rect::new(31.0, 1.0, 8.0, 8.0)));
        Ok(())
    }
}
