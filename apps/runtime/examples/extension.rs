//! An extension of the engine: one node holds a swarm, which a step moves, which is drawn, and which can be picked.

use viewfinder::extend::{Step, add_step_after, keep_awake};
use viewfinder::prelude::*;
use viewfinder::resource;

const RADIUS: f32 = 12.0;

/// The place of each fly, in the space of its node.
struct Swarm(Vec<Vec2>);

/// The extension's own state, one for each stage.
#[derive(Default)]
struct Wind(Vec2);
resource!(Wind, State, |wind, _, hasher| hasher.add_floats(wind.0.to_array()));

impl Component for Swarm {
    fn attached(cx: &mut Context, node: NodeId) -> Result {
        add_step_after(cx, Step::Behaviours, blow);
        keep_awake(cx, cx.stage());
        cx.insert(
            node,
            HitTest(|cx, node, point| cx.get(node).is_ok_and(|it: &Self| it.fly_at(point).is_some())),
        )
    }

    fn paint(&self, painter: &mut Painter) {
        for &fly in &self.0 {
            painter.circle(fly, RADIUS, Color::GOLD.with_alpha(0.2));
            painter.circle(fly, RADIUS / 3.0, Color::GOLD);
        }
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add_serialized(&self.0);
    }
}

impl Swarm {
    fn fly_at(&self, point: Vec2) -> Option<usize> {
        self.0.iter().rposition(|fly| fly.distance(point) <= RADIUS)
    }
}

/// Runs in every tick of a stage, after its behaviours.
fn blow(cx: &mut Context) -> Result {
    let gust = cx.random().direction();
    let wind = &mut cx.stage_resource_mut::<Wind>().0;
    *wind = (*wind + gust).clamp_length_max(30.0);
    let wind = *wind;
    cx.for_each(|cx, node, swarm: &mut Swarm| {
        let corner = cx.size(node)? - RADIUS;
        for fly in &mut swarm.0 {
            *fly =
                (*fly + (wind + cx.random().direction() * 40.0) * cx.dt()).clamp(Vec2::splat(RADIUS), corner);
        }
        // With no flies left, nothing asks for another tick and the app goes idle.
        if !swarm.0.is_empty() {
            keep_awake(cx, cx.stage());
        }
        Ok(())
    })
}

fn main() -> ExitCode {
    App::new("Fireflies").size(640.0, 400.0).run(|cx: &mut Context| {
        let flies = (0..60).map(|_| cx.random().point_in(Rect::new(0.0, 0.0, 640.0, 340.0))).collect();
        cx.spawn((Swarm(flies), Cursor::Hand)).name("swarm").size(640.0, 340.0).listen(
            |cx, press: &Press| {
                let swarm = cx.get_mut::<Swarm>(cx.node())?;
                swarm.fly_at(press.local).map(|fly| swarm.0.remove(fly));
                Ok(())
            },
        );
        let hints = ControlHints::new([("Catch a firefly", "Click")]);
        cx.spawn((hints, Layout::new().anchor(Anchor::Bottom).margin(16.0))).finish()
    })
}
