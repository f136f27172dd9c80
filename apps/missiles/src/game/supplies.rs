//! A crate on a parachute, which holds ammunition for whoever shoots it open.

use viewfinder::prelude::*;
use viewfinder::serde::{Deserialize, Serialize};

use super::base::{self, Base};
use super::blast::{Destroyed, Target};
use crate::audio::{self, Effect};
use crate::effects;
use crate::field::{self, Depth, GROUND};
use crate::palette::SUPPLY;

/// For each base that is not wrecked.
const ROUNDS: u32 = 3;

#[derive(Clone, Serialize, Deserialize)]
#[serde(crate = "viewfinder::serde")]
struct Supplies;

pub fn drop_from(cx: &mut Context, from: Vec2) -> Result {
    let fall =
        Tween::position(vec2(from.x, GROUND - 70.0), 11.0).then(Tween::opacity(0.0, 0.4)).then_despawn();
    let target = Target { radius: 16.0, points: 50, payload: 40.0 };
    let node =
        field::place(cx, from, Depth::Fliers, (Supplies, target, fall))?.name("supplies").rotated(-0.2).id();
    cx.tween(node, Tween::rotation(0.2, 1.2).eased(Ease::InOutSine).ping_pong().forever())?;
    // The crate is gone by the time that this is heard, so another node listens.
    cx.spawn((Lifetime::seconds(12.0), Reward(node))).finish()
}

/// Waits for this crate to be shot open.
#[derive(Clone, Serialize, Deserialize)]
#[serde(crate = "viewfinder::serde")]
struct Reward(NodeId);

impl Component for Reward {
    fn attached(cx: &mut Context, node: NodeId) -> Result {
        let listener = |cx: &mut Context, destroyed: &Destroyed| {
            if destroyed.0 == cx.get::<Self>(cx.node())?.0 { hand_out(cx) } else { Ok(()) }
        };
        cx.listen(node, listener).map(drop)
    }
}

fn hand_out(cx: &mut Context) -> Result {
    for node in base::all(cx) {
        let (at, base) = (cx.position(node)?, cx.get_mut::<Base>(node)?);
        if !base.is_wrecked {
            base.ammunition += ROUNDS;
            effects::shout(cx, at - vec2(0.0, 44.0), format!("+{ROUNDS} rockets"), 20.0, SUPPLY)?;
        }
    }
    audio::play(cx, Effect::Fanfare)
}

impl Component for Supplies {
    fn paint(&self, painter: &mut Painter) {
        for x in [-17.0, 0.0, 17.0] {
            painter.line([x, -12.0], [0.0, 8.0], (1.0, SUPPLY.with_alpha(0.6)));
        }
        let canopy =
            Path::new().move_to([-18.0, -12.0]).cubic_to([-16.0, -33.0], [16.0, -33.0], [18.0, -12.0]);
        painter.fill_path(&canopy.close(), SUPPLY);
        painter.bordered_rect(Rect::new(-8.0, 6.0, 16.0, 16.0), 3.0, SUPPLY.darker(0.7), (1.5, SUPPLY));
        painter.line([-4.0, 14.0], [4.0, 14.0], (2.0, SUPPLY));
        painter.line([0.0, 10.0], [0.0, 18.0], (2.0, SUPPLY));
    }
}

pub fn register(cx: &mut Context) {
    cx.register_saved::<Supplies, _>("Supplies");
    cx.register_saved::<Reward, _>("Reward");
}
