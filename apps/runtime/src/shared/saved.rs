//! A match within a saved game of the local stage.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use viewfinder_core::extend::StagePart;
use viewfinder_core::internal::files::DeferredBytes;
use viewfinder_core::{Context, Error, NodeId, Result, StageId};

use super::codec::printable;
use super::command::{Input, Player};
use super::record::MatchRecord;
use super::running::{Match, Matches, current};
use super::stage::{Connection, SharedStage};

/// The code of the app's shared stages, by the names of their scenes.
#[derive(Clone, Default)]
struct KnownStages(BTreeMap<String, SharedStage>);
viewfinder_core::resource!(KnownStages, Cache);

pub(crate) fn remember(cx: &mut Context, stage: &SharedStage) {
    let mut stage = stage.clone();
    stage.resumed = None;
    cx.resource_mut::<KnownStages>().0.insert(stage.scene.name().to_owned(), stage);
}

#[derive(Serialize, Deserialize)]
struct SavedMatch {
    record: DeferredBytes,
    root: NodeId,
    player: Option<Player>,
    /// The commands that were to reach the next tick.
    next_inputs: Vec<Input>,
}

impl StagePart for SavedMatch {
    fn of(cx: &Context, stage: StageId) -> Option<Self> {
        let it = current(cx).filter(|it| cx.stage_of(it.proxies.root).is_ok_and(|own| own == stage))?;
        let (played, simulation) = it.played.as_ref()?;
        let record = match simulation.snapshot() {
            Ok(snapshot) => {
                let origin = played.origin.clone();
                DeferredBytes::new(snapshot.game.size(), || {
                    MatchRecord::new(origin.resumed(snapshot)).to_bytes()
                })
            }
            // Its commands say as much as a saved game does, and only take longer to load.
            Err(_) => it
                .played_record()
                .map(|record| record.to_bytes())
                .map(|it| DeferredBytes::new(it.len(), || it))?,
        };
        Some(Self { record, root: it.proxies.root, player: it.player, next_inputs: it.next_inputs.clone() })
    }

    fn restore(self, cx: &mut Context) -> Result {
        let record = MatchRecord::from_bytes(self.record.get())?;
        let (name, players) = (&record.origin.scene, record.origin.players);
        let stage =
            cx.resource::<KnownStages>().and_then(|known| known.0.get(name)).cloned().ok_or_else(|| {
                let name = printable(name);
                Error::other(format!(
                    "the saved game has a match of {name:?}; call `register_shared_stage` before loading it"
                ))
            })?;
        Match::start(cx, stage.resuming(record), Connection::Alone, self.root)?;
        if let Some(it) = &mut cx.resource_mut::<Matches>().current {
            it.player = self.player.filter(|player| player.0 < players).or(it.player);
            it.next_inputs.extend(self.next_inputs.into_iter().filter(|input| input.player().0 < players));
        }
        Ok(())
    }
}

pub(crate) fn register(cx: &mut Context) {
    cx.register_saved::<SavedMatch, _>("Match");
}
