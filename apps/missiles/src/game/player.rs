//! Aiming and firing.

use viewfinder::prelude::*;
use viewfinder::serde::{Deserialize, Serialize};

use super::base::{self, Base};
use super::missile::{self, ENEMY};
use crate::controls::{AIM, CALL_MISSILE, CALL_SMART_BOMB, FIRE, PAUSE};
use crate::field::{self, Depth, Field, GROUND};
use crate::palette::FRIEND;
use crate::screen::{SIZE, Screen};

/// In pixels a second, for keys and sticks.
const AIM_SPEED: f32 = 620.0;
/// Practice calls in no more than this many at a time.
const MOST_ENEMIES: usize = 60;

pub fn add(cx: &mut Context) -> Result {
    let player = Player { pointer: None, had_focus: cx.is_app_focused() };
    field::place(cx, SIZE / 2.0, Depth::Words, Sight)?.name("sight").behaviour(player);
    let sky = field::place(cx, Vec2::ZERO, Depth::Scenery, (Collider::rect(), Cursor::Crosshair))?;
    sky.name("sky").size(SIZE.x, SIZE.y).listen(fire_at_press);
    Ok(())
}

pub fn pause(cx: &mut Context) -> Result {
    cx.send(Screen::Pause);
    Ok(())
}

fn fire_at_press(cx: &mut Context, press: &Press) -> Result {
    fire_nearest(cx, in_range(press.point))
}

fn in_range(point: Vec2) -> Vec2 {
    point.clamp(Vec2::ZERO, vec2(SIZE.x, GROUND - 70.0))
}

/// For playing by the mouse alone: fires from the nearest base that can.
fn fire_nearest(cx: &mut Context, target: Vec2) -> Result {
    let rank = |&node: &NodeId| {
        let is_empty = cx.get::<Base>(node).is_ok_and(|base| base.ammunition == 0);
        (is_empty, cx.position(node).map_or(0, |at| at.distance(target) as u32))
    };
    base::all(cx).into_iter().min_by_key(rank).map_or(Ok(()), |node| base::fire(cx, node, target))
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(crate = "viewfinder::serde")]
struct Player {
    /// Where the mouse was. While it rests, keys and sticks may move the sight.
    pointer: Option<Vec2>,
    had_focus: bool,
}

impl Behaviour for Player {
    fn update(&mut self, cx: &mut Context) -> Result {
        let pointer = cx.pointer_position();
        let moved_to = cx.pointer_on(cx.service::<Field>()?.canvas).filter(|_| pointer != self.pointer);
        let nudge = cx.action(AIM).vector() * vec2(1.0, -1.0) * AIM_SPEED * cx.dt();
        let target = in_range(moved_to.unwrap_or(cx.position(cx.node())?) + nudge);
        self.pointer = pointer;
        cx.set_position(cx.node(), target)?;

        for (node, action) in base::all(cx).into_iter().zip(FIRE) {
            base::aim(cx, node, target)?;
            if cx.action(action).was_pressed() {
                base::fire(cx, node, target)?;
            }
        }
        practise(cx)?;

        let had_focus = std::mem::replace(&mut self.had_focus, cx.is_app_focused());
        if cx.action(PAUSE).was_pressed() || had_focus && !self.had_focus { pause(cx) } else { Ok(()) }
    }

    // The mouse is elsewhere when a game is loaded, which changes nothing in it.
    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add(self.had_focus);
    }
}

fn practise(cx: &mut Context) -> Result {
    let has_room = |cx: &Context| cx.find_tagged(ENEMY).len() < MOST_ENEMIES;
    if cx.action(CALL_MISSILE).was_pressed() && has_room(cx) {
        let from = missile::entry(cx);
        missile::ballistic(cx, from, None)?;
    }
    if cx.action(CALL_SMART_BOMB).was_pressed() && has_room(cx) {
        let from = missile::entry(cx);
        missile::smart_bomb(cx, from)?;
    }
    Ok(())
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(crate = "viewfinder::serde")]
struct Sight;

impl Component for Sight {
    fn paint(&self, painter: &mut Painter) {
        painter.ring(Vec2::ZERO, 13.0, (1.5, FRIEND.with_alpha(0.8)));
        for arm in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
            painter.line(arm * 8.0, arm * 18.0, (2.0, FRIEND.lighter(0.6)));
        }
    }
}

pub fn register(cx: &mut Context) {
    cx.register_saved::<Player, _>("Player");
    cx.register_saved::<Sight, _>("Sight");
    cx.register_listener("fire_at_press", fire_at_press);
}
