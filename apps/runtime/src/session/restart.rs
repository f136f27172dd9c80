//! Starting a run afresh, and finding what the last one left behind.

use std::collections::BTreeSet;
use std::path::PathBuf;

use viewfinder_core::internal::assets::list_assets;
use viewfinder_core::internal::tools::counts;
use viewfinder_core::{Context, Counts, EventLog, NodeId, Result, World};
use viewfinder_input::InputEvent;

use super::Session;
use super::history::History;
use crate::app::close;

const MOST_NAMED: usize = 5;

/// What there was before the first scene.
#[derive(Default)]
struct Baseline {
    counts: Counts,
    nodes: BTreeSet<NodeId>,
    assets: BTreeSet<PathBuf>,
}
viewfinder_core::resource!(Baseline, HostLink);

/// The last of a world's setups.
pub(super) fn note_baseline(cx: &mut Context) -> Result {
    let assets = list_assets(cx).into_iter().map(|asset| asset.path).collect();
    *cx.resource_mut() = Baseline { counts: counts(cx), nodes: cx.nodes().collect(), assets };
    Ok(())
}

/// What an unloaded world holds beyond its baseline.
fn leaks(world: &mut World) -> Vec<String> {
    let Baseline { counts: then, nodes, assets } = std::mem::take(world.resource_mut());
    let now = world.counts();
    let names = world.nodes().filter(|node| !nodes.contains(node)).filter_map(|node| world.name(node));
    let names: Vec<_> = names.take(MOST_NAMED).map(str::to_owned).collect();
    let paths = list_assets(world).into_iter().map(|asset| asset.path).filter(|path| !assets.contains(path));
    let paths: Vec<_> = paths.map(|path| path.display().to_string()).collect();
    [
        ("nodes", now.nodes.saturating_sub(then.nodes), &names[..]),
        ("behaviours and services", now.behaviours.saturating_sub(then.behaviours), &[]),
        ("listeners", now.listeners.saturating_sub(then.listeners), &[]),
        ("canvases", now.canvases.saturating_sub(then.canvases), &[]),
        ("stages", now.stages.saturating_sub(then.stages), &[]),
        ("assets", paths.len(), &paths[..paths.len().min(MOST_NAMED)]),
    ]
    .into_iter()
    .filter(|leak| leak.1 > 0)
    .map(|(kind, count, names)| match names {
        [] => format!("{kind} ×{count}"),
        _ => format!("{kind} ×{count} ({})", names.join(", ")),
    })
    .collect()
}

impl Session {
    /// Starts again with no past. Returns what outlived the scenes, or `None` if the app refused.
    pub fn restart(&mut self, seed: u64) -> Option<Vec<String>> {
        self.leave_replay();
        self.dispatch(close::reset_request());
        if close::was_refused(&self.world) {
            return None;
        }
        let screen = (self.world.screen_size(), self.world.scale_factor());
        crate::app::error_notice::clear(&mut self.world);
        self.history.drop_checkpoints();
        self.world.unload();
        let leaks = leaks(&mut self.world);
        // What the old run has yet to be told is no business of the new one's.
        self.host_io.exchange(&self.world);
        self.world.reset(seed);
        (self.log, self.events, self.needs_input_release) = (EventLog::default(), 0, false);
        (self.history, self.has_typed) = (History::new(self.history.is_on), false);
        self.rewind_guard.forget();
        self.recorder.iter_mut().for_each(|recorder| recorder.restart(&self.world));
        if screen != (self.world.screen_size(), self.world.scale_factor()) {
            self.dispatch_only(InputEvent::Resized(screen.0, screen.1));
        }
        self.handle_requests();
        Some(leaks)
    }
}
