//! Work that needs the world at rest: with no hook running, and no event or despawn pending.

use crate::error::Result;
use crate::schedule::callback::Callback;
use crate::world::context::Context;
use crate::world::scene::{Request, Scenes};

impl Context {
    /// Runs `work` once the running tick or event is over and the world has settled, which is when
    /// [`SavedGame::of`](crate::SavedGame::of) can be called. Scene changes that are asked for after this call wait
    /// for it. It runs on behalf of the current node, or of its stage if the node is gone by then.
    pub fn when_settled(&mut self, work: impl FnOnce(&mut Self) -> Result + 'static) {
        let request = Request::WhenSettled(self.stage(), self.node(), Callback::once(self, work));
        self.request(request);
    }

    /// Runs such work if its turn has come, and returns whether it has.
    pub(crate) fn run_waiting_work(&mut self) -> bool {
        if self.resource::<Scenes>().is_none_or(|scenes| scenes.requests.is_empty()) {
            return false;
        }
        // The rest is set aside, since loading a game settles the world in its course.
        let mut rest = std::mem::take(&mut self.resource_mut::<Scenes>().requests);
        if let Some(Request::WhenSettled(stage, node, mut work)) = rest.pop_front()
            && self.stages.contains_key(stage)
        {
            let scope = self.entry(node).map_or(self.stage_scope(stage), |node| self.scope_of(node));
            self.run_hook(scope, "Context", "when_settled", |cx| work.run(cx));
            self.scope = self.stage_scope(self.stage_order[0]);
        }
        self.resource_mut::<Scenes>().requests.append(&mut rest);
        true
    }
}
