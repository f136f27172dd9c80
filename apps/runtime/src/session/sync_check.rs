//! The sync check: running every stretch of ticks again from a restored state, to find state that is not restored.

use viewfinder_core::{SavedGame, TypeHashes};

use super::Session;

/// What [`Harness::with_sync_check`](crate::Harness::with_sync_check) restores.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SyncCheck {
    /// A checkpoint, as a rewind does.
    Checkpoints,
    /// A checkpoint, and then a saved game of the main stage too.
    SavedGames,
}

pub(crate) struct SyncChecker {
    kind: SyncCheck,
    period: u64,
    /// The tick at which the present stretch began, and the game that was saved then.
    start: Option<(u64, Option<SavedGame>)>,
    pub failure: Option<String>,
}

impl SyncChecker {
    pub fn new(kind: SyncCheck, period: u64) -> Self {
        Self { kind, period: period.max(1), start: None, failure: None }
    }

    /// The run has been rewound, so the stretch that had begun is gone.
    pub fn forget_stretch(&mut self) {
        self.start = None;
    }
}

impl Session {
    pub(super) fn run_checked_ticks(&mut self, mut checker: SyncChecker, count: u64) {
        checker.failure = checker.failure.take().or_else(|| self.check_stretches(&mut checker, count).err());
        self.sync_checker = Some(checker);
    }

    fn check_stretches(&mut self, checker: &mut SyncChecker, count: u64) -> Result<(), String> {
        self.run_ticks(0);
        let end = self.world.elapsed_ticks().saturating_add(count);
        while !self.world.has_quit() {
            let now = self.world.elapsed_ticks();
            if let Some((tick, game)) = checker.start.take_if(|start| now >= start.0 + checker.period) {
                self.check_stretch(tick, game.as_ref())?;
            }
            if now >= end {
                break;
            }
            // A stretch begins after all the events of its first tick.
            self.release_replayed_input();
            if checker.start.is_none()
                && !self.host_io.has_pending_work(&self.world)
                && self.take_checkpoint()
            {
                let game = (checker.kind == SyncCheck::SavedGames)
                    .then(|| SavedGame::of(&self.world, self.world.stage()));
                checker.start = Some((now, game.transpose().map_err(|why| format!("at tick {now}: {why}"))?));
            }
            let stop = checker.start.as_ref().map_or(now + 1, |start| start.0 + checker.period);
            self.run_ticks(stop.min(end) - now);
        }
        Ok(())
    }

    fn check_stretch(&mut self, start: u64, game: Option<&SavedGame>) -> Result<(), String> {
        let (end, straight) = (self.world.elapsed_ticks(), self.world.state_hashes());
        let compare = |again: TypeHashes, what: &str| match straight.first_difference(&again) {
            Some(name) => {
                Err(format!("{name} differs at tick {end}, after {what} of tick {start} was restored"))
            }
            None => Ok(()),
        };
        compare(self.run_again(start, end, None)?, "the checkpoint")?;
        if game.is_some() {
            // The loaded world has other ids, so the run must not go on from it, nor keep a checkpoint of it.
            let was_on = std::mem::replace(&mut self.history.is_on, false);
            let loaded = self.run_again(start, end, game);
            self.history.is_on = was_on;
            compare(loaded?, "the saved game")?;
            self.run_again(start, end, None)?;
        }
        Ok(())
    }

    fn run_again(&mut self, start: u64, end: u64, game: Option<&SavedGame>) -> Result<TypeHashes, String> {
        self.rewind_to(start).map_err(|why| why.to_string())?;
        self.run_ticks(start.saturating_sub(self.world.elapsed_ticks()));
        game.map_or(Ok(()), |game| self.world.load_game(game)).map_err(|why| why.to_string())?;
        self.run_ticks(end.saturating_sub(self.world.elapsed_ticks()));
        Ok(self.world.state_hashes())
    }
}
