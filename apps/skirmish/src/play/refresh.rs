//! Keeps a part of the HUD up with the shared stage, which bindings cannot watch.

use viewfinder::prelude::*;

use super::control::Act;

/// Runs its function once in so many ticks, and at once when the match starts or is loaded.
#[derive(Clone, Copy)]
pub struct Refresh(pub u64, pub Act);

impl Component for Refresh {
    fn attached(cx: &mut Context, node: NodeId) -> Result {
        let this = *cx.get::<Self>(node)?;
        cx.when_settled(move |cx| if cx.is_alive(node) { cx.as_node(node, this.1) } else { Ok(()) });
        cx.listen(node, move |cx, _: &MatchChanged| this.1(cx))?;
        cx.add_behaviour(node, this).map(drop)
    }
}

impl Behaviour for Refresh {
    fn update(&mut self, cx: &mut Context) -> Result {
        cx.sleep_for(Delay::Ticks(self.0));
        self.1(cx)
    }
}
