//! The names under which saved games hold this crate's own running state. They are a stored format.

use super::register::add_behaviour;
use crate::files::asset::image::{NaturalSize, PendingTint};
use crate::motion::lifetime::despawn_own_node;
use crate::motion::sprite_animation;
use crate::motion::states::machine::{self, Driver, Machine};
use crate::motion::tween::{player, targets};
use crate::schedule::behaviour::TIMER;
use crate::schedule::time::Timer;
use crate::world::context::Context;
use crate::world::nodes::hierarchy::Unsaved;
use crate::world::stack_by_y::Stacked;

pub(crate) fn register_saved_built_ins(cx: &mut Context) {
    add_behaviour::<Timer>(cx, "viewfinder.Timer", TIMER, None);
    add_behaviour::<player::Player>(cx, "viewfinder.Tween", player::NAME, None);
    add_behaviour::<Driver>(cx, "viewfinder.StateDriver", machine::NAME, None);
    cx.register_saved::<sprite_animation::Player, _>("viewfinder.SpritePlayer");
    cx.register_saved::<targets::Vector, _>("viewfinder.TweenVector");
    cx.register_saved::<targets::Number, _>("viewfinder.TweenNumber");
    cx.register_saved::<targets::MainColor, _>("viewfinder.TweenColor");
    cx.register_saved::<Machine, _>("viewfinder.StateMachine");
    cx.register_saved::<NaturalSize, _>("viewfinder.NaturalSize");
    cx.register_saved::<PendingTint, _>("viewfinder.PendingTint");
    cx.register_saved::<Stacked, _>("viewfinder.Stacked");
    cx.register_saved::<Unsaved, _>("viewfinder.Unsaved");
    cx.register_function("viewfinder.despawn", despawn_own_node);
}
