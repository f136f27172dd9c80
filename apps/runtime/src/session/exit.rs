//! The end of a run.

use viewfinder_core::extend::run_hook;

use super::Session;

/// How long a chain of side effects, each started by the result of the one before, is followed at the exit.
const LONGEST_CHAIN: usize = 8;

impl Session {
    /// Runs the exit hooks, then every removal hook, and waits for their saves and side effects. A second call does nothing.
    pub fn finish(&mut self) {
        let Some(exit_hooks) = self.exit_hooks.take() else { return };
        self.end_recording();
        viewfinder_ui::Ui::commit_edits(&mut *self.world);
        self.await_side_effects();
        for hook in exit_hooks {
            let node = self.world.node();
            let mut verdict = Ok(());
            run_hook(&mut self.world, node, "App", "on_exit", |cx| {
                verdict = hook(cx);
                Ok(())
            });
            if let Err(error) = verdict {
                eprintln!("error: {error}");
                self.has_failed = true;
            }
        }
        (0..LONGEST_CHAIN).for_each(|_| self.await_side_effects());
        self.world.unload();
        self.await_side_effects();
        self.host_io.flush();
        self.host_io.network.close();
        self.handle_requests();
    }

    /// Ends the run for a rebuilt program to take over. It is not the app's end, so no hook runs.
    pub fn stop_for_reload(&mut self) {
        self.leave_replay();
        (0..LONGEST_CHAIN).for_each(|_| self.await_side_effects());
        self.world.settle();
        self.end_recording();
        self.exit_hooks = None;
        self.host_io.flush();
    }

    fn await_side_effects(&mut self) {
        // A replay has done none, so there is nothing to report.
        if self.replay.is_none() && !self.host_io.is_read_only {
            self.host_io.side_effect_results(true).into_iter().for_each(|event| self.dispatch_only(event));
        }
    }
}
