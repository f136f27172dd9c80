//! A bomber, which crosses the sky and drops missiles.

use viewfinder::prelude::*;
use viewfinder::serde::{Deserialize, Serialize};

use super::blast::Target;
use super::missile::{self, ENEMY};
use crate::effects;
use crate::field::{self, Depth};
use crate::palette::{FLAME, FOE};
use crate::screen::SIZE;

const SPEED: f32 = 115.0;
const SECONDS_BETWEEN_DROPS: f32 = 2.4;
/// How far beyond the screen it appears and vanishes.
const MARGIN: f32 = 60.0;

#[derive(Clone, Serialize, Deserialize)]
#[serde(crate = "viewfinder::serde")]
struct Bomber {
    /// 1 to the right, or −1.
    heading: f32,
}

pub fn launch(cx: &mut Context) -> Result {
    let heading = if cx.random().chance(0.5) { 1.0 } else { -1.0 };
    let from = vec2(SIZE.x / 2.0 - heading * (SIZE.x / 2.0 + MARGIN), cx.random().range(130.0..230.0));
    let target = Target { radius: 20.0, points: 200, payload: 84.0 };
    // Its missiles are its children. `HandsUpChildren` lets them fly on when it is shot down or leaves.
    let bundle = (Bomber { heading }, target, HandsUpChildren);
    let flight = Flight { heading, from: from.x, fuse: 1.6 };
    field::place(cx, from, Depth::Fliers, bundle)?.name("bomber").tag(ENEMY).behaviour(flight).finish()
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(crate = "viewfinder::serde")]
struct Flight {
    heading: f32,
    from: f32,
    /// The seconds until it drops its next missile.
    fuse: f32,
}

impl Behaviour for Flight {
    fn update(&mut self, cx: &mut Context) -> Result {
        let me = cx.node();
        cx.translate(me, vec2(self.heading * SPEED * cx.dt(), 0.0))?;
        let at = cx.position(me)?;
        self.fuse -= cx.dt();
        if (at.x - self.from).abs() > SIZE.x + 2.0 * MARGIN {
            cx.despawn(me);
        } else if self.fuse <= 0.0 && (0.0..SIZE.x).contains(&at.x) {
            self.fuse = SECONDS_BETWEEN_DROPS;
            missile::ballistic(cx, at + vec2(0.0, 10.0), Some(me))?;
        }
        Ok(())
    }
}

impl Component for Bomber {
    fn paint(&self, painter: &mut Painter) {
        let hull = [
            [38.0, 2.0],
            [22.0, -6.0],
            [-18.0, -5.0],
            [-29.0, -18.0],
            [-36.0, -18.0],
            [-32.0, 4.0],
            [18.0, 7.0],
        ];
        painter.transform(Affine2::from_scale(vec2(self.heading, 1.0)), |painter| {
            painter.additive(|painter| effects::glow(painter, vec2(-37.0, 0.0), 16.0, FLAME));
            painter.fill_path(
                &Path::polygon([[8.0, -4.0], [-10.0, -15.0], [-16.0, -15.0], [-9.0, -4.0]]),
                FOE.darker(0.5),
            );
            painter.fill_path(&Path::polygon(hull), Color::hex(0xC9BFD9));
            painter.fill_path(&Path::polygon([[12.0, 1.0], [-14.0, 19.0], [-23.0, 19.0], [-10.0, 1.0]]), FOE);
            painter.line([20.0, -3.0], [28.0, 0.0], Stroke::new(3.0, Color::hex(0x2A1838)).round());
        });
    }
}

pub fn register(cx: &mut Context) {
    cx.register_saved::<Bomber, _>("Bomber");
    cx.register_saved::<Flight, _>("Flight");
}
