//! Something to watch behind the menus.

use viewfinder::prelude::*;

use crate::effects::{self, Spark, Trail};
use crate::field::{self, BASES, Depth, GROUND};
use crate::palette::{CUNNING, FLAME, FRIEND, GOLD, SUPPLY};

/// Fires from the outer bases in turn, clear of the menu in the middle.
pub fn start(cx: &mut Context) -> Result {
    let mut shots = 0;
    let timer = cx.every(Delay::Seconds(0.9), move |cx| {
        shots += 1;
        let (x, inward) = [(BASES[0], 1.0), (BASES[2], -1.0)][shots % 2];
        let color = [FRIEND, FLAME, CUNNING, GOLD, SUPPLY][shots % 5];
        let from = vec2(x, GROUND - 62.0);
        let to = vec2(x + inward * cx.random().range(10.0..190.0), cx.random().range(170.0..420.0));
        let burst = Tween::call(move |cx| effects::sparks(cx, to, 70, color));
        let flight = Tween::position(to, 1.0).eased(Ease::OutQuad).then(burst).then_despawn();
        field::place(cx, from, Depth::Fliers, (Spark(color), flight))?.behaviour(Trail::new(from, color));
        Ok(())
    });
    timer.map(drop)
}
