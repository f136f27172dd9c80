//! Actions in a saved game.

use serde::{Deserialize, Serialize};
use viewfinder_core::extend::StagePart;
use viewfinder_core::{Context, Result, StageId};

use super::api::Actions;
use super::binding::Bindings;
use super::state::StageActions;

/// The scene that bound the actions is not built when its game is loaded, so the game has them. What is held is the
/// player's, and so are the bindings that are in force already.
#[derive(Serialize, Deserialize)]
pub(crate) struct SavedActions(Bindings);

impl StagePart for SavedActions {
    fn of(cx: &Context, stage: StageId) -> Option<Self> {
        let mut all = Bindings::default();
        for (name, (bindings, _)) in &cx.resource_of_stage::<StageActions>(stage)?.named {
            all.set(name, bindings.clone());
        }
        Some(Self(all))
    }

    fn restore(self, cx: &mut Context) -> Result {
        self.0.iter().for_each(|(name, bindings)| cx.bind(name, bindings.to_vec()));
        Ok(())
    }
}
