//! Changing scenes behind a fade.

use crate::draw::color::Color;
use crate::draw::shape::Shape;
use crate::error::Result;
use crate::schedule::behaviour::Behaviour;
use crate::schedule::delay::Delay;
use crate::world::context::Context;
use crate::world::ids::{NodeId, StageId};
use crate::world::scene::Scene;
use crate::world::transient::Transient;

/// How [`Context::fade_to_scene`] looks. A number of seconds converts into a fade through black.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SceneFade {
    seconds: f32,
    color: Color,
}

impl SceneFade {
    /// Through this colour, taking so many seconds there and back.
    pub const fn through(color: Color, seconds: f32) -> Self {
        Self { seconds, color }
    }
}

impl From<f32> for SceneFade {
    fn from(seconds: f32) -> Self {
        Self::through(Color::BLACK, seconds)
    }
}

#[derive(Clone, Default)]
struct CurrentFade {
    node: NodeId,
    is_closing: bool,
}
crate::resource!(CurrentFade, State; transient);

/// Whether a stage's scenes are on their way out behind a fade. They then get no input.
pub fn is_fading_out(cx: &Context, stage: StageId) -> bool {
    let curtain = cx.resource_of_stage::<CurrentFade>(stage);
    // A fade stands still in a paused stage, whose listeners must be able to resume it.
    curtain
        .is_some_and(|curtain| curtain.is_closing && cx.is_active(curtain.node) && !cx.is_stage_paused(stage))
}

struct FadeCover {
    /// `None` while it opens again.
    next: Option<Scene>,
    color: Color,
    /// It hides everything at `steps`.
    step: u64,
    steps: u64,
}

impl Behaviour for FadeCover {
    fn update(&mut self, cx: &mut Context) -> Result {
        self.step = if self.next.is_some() { self.step + 1 } else { self.step.saturating_sub(1) };
        if let Some(scene) = self.next.take_if(|_| self.step >= self.steps) {
            cx.change_scene(scene);
            cx.stage_resource_mut::<CurrentFade>().is_closing = false;
        } else if self.step == 0 {
            cx.despawn(cx.node());
            return Ok(());
        }
        let share = (self.step as f32 / self.steps as f32).min(1.0);
        let color = self.color.with_alpha(share * share * (3.0 - 2.0 * share));
        let size = cx.screen_size();
        cx.insert(cx.node(), Shape::rect(size.x, size.y, color))
    }
}

impl Context {
    /// Like [`change_scene`](Self::change_scene), in the middle of a fade of this stage's screen.
    ///
    /// The old scenes run until then but get no input, so a second click cannot start a game twice. The new one gets
    /// input from its first tick. Called again during a fade, it goes on from the present shade to the newer scene.
    pub fn fade_to_scene(&mut self, scene: impl Into<Scene>, fade: impl Into<SceneFade>) {
        let SceneFade { seconds, color } = fade.into();
        let steps = Delay::Seconds(seconds / 2.0).in_ticks(self.tick_rate()).max(1);
        let mut curtain = FadeCover { next: Some(scene.into()), color, step: 0, steps };
        let current = self.stage_resource_mut::<CurrentFade>();
        current.is_closing = true;
        let node = current.node;
        if let Ok(old) = self.behaviour_mut::<FadeCover>(node) {
            curtain.step = ((old.step as f64 / old.steps as f64 * steps as f64) as u64).min(steps - 1);
            *old = curtain;
            return;
        }
        let node = self.persistently(|cx| cx.spawn(Transient).layer(i32::MAX).behaviour(curtain).id());
        self.stage_resource_mut::<CurrentFade>().node = node;
    }

    /// Whether a fade to another scene is under way in this stage.
    pub fn is_fading(&self) -> bool {
        self.stage_resource::<CurrentFade>().is_some_and(|curtain| self.is_alive(curtain.node))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::host::World;

    fn empty(name: &str) -> Scene {
        Scene::new(name, |_| Ok(()))
    }

    fn shade(world: &World) -> Option<u8> {
        world.iter::<Shape>().next().map(|(_, shape)| shape.color().to_array()[3])
    }

    #[test]
    fn the_scene_changes_when_the_screen_is_covered_and_nothing_is_left() {
        let mut world = World::builder().scene(empty("title")).build().unwrap();
        let before = world.counts();
        world.fade_to_scene(empty("game"), 1.0);
        world.run_ticks(15);
        assert_eq!(shade(&world), Some(128));
        world.run_ticks(14);
        assert!(world.find_scene("title").is_some());
        world.tick();
        assert_eq!((shade(&world), world.find_scene("game").is_some()), (Some(255), true));
        world.run_ticks(30);
        assert!(world.is_idle() && !world.is_fading());
        assert_eq!(world.counts(), before);
    }

    #[test]
    fn a_second_fade_takes_over_from_the_first() {
        let mut world = World::builder().scene(empty("title")).build().unwrap();
        world.fade_to_scene(Scene::new("game", |_| panic!("never built")), 1.0);
        world.run_ticks(15);
        world.fade_to_scene(empty("scores"), 1.0);
        world.run_ticks(15);
        assert!(world.find_scene("scores").is_some() && world.take_faults().is_empty());
    }
}
