//! The end of a run.

use viewfinder_core::extend::run_hook;

use super::Session;

impl Session {
    /// Runs the exit hooks, then every removal hook. A second call does nothing.
    pub fn finish(&mut self) {
        let Some(exit_hooks) = self.exit_hooks.take() else { return };
        self.end_recording();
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
        self.world.unload();
        self.host_io.flush();
        self.handle_requests();
    }
}
