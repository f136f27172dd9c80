//! Notices when files change on disk.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, unbounded};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use super::workers::Waker;

/// An editor saves in several steps, so changes are passed on after this much quiet.
const QUIET: Duration = Duration::from_millis(60);
/// A folder that is never quiet still has its changes passed on this often.
const LONGEST_WAIT: Duration = Duration::from_millis(500);

pub(super) struct FileWatch {
    watcher: RecommendedWatcher,
    changes: Receiver<BTreeSet<PathBuf>>,
    /// The paths that events name, each with the files as their assets know them.
    files: HashMap<PathBuf, BTreeSet<PathBuf>>,
}

impl FileWatch {
    pub fn new(waker: Waker) -> notify::Result<Self> {
        let (raw_sender, raw) = unbounded();
        let (sender, changes) = unbounded();
        let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            // Loading a file is an access too.
            if let Some(event) = event.ok().filter(|event| !matches!(event.kind, EventKind::Access(_))) {
                _ = raw_sender.send(event.paths);
            }
        })?;
        std::thread::Builder::new().name("viewfinder-watch".into()).spawn(move || {
            while let Ok(first) = raw.recv() {
                let (mut paths, deadline) = (BTreeSet::from_iter(first), Instant::now() + LONGEST_WAIT);
                while let Ok(more) = raw.recv_timeout(QUIET) {
                    paths.extend(more);
                    if Instant::now() >= deadline {
                        break;
                    }
                }
                if sender.send(paths).is_ok() {
                    waker();
                }
            }
        })?;
        Ok(Self { watcher, changes, files: HashMap::new() })
    }

    /// Watches a file through its folder, since editors replace files. Neither needs to exist yet.
    pub fn add(&mut self, file: &Path) {
        // A link can be pointed elsewhere, and so can what it points to be changed.
        let target = file.canonicalize().ok().filter(|_| file.is_symlink());
        for path in [file].into_iter().chain(target.as_deref()) {
            let existing = path.ancestors().zip(path.ancestors().skip(1)).find(|(_, folder)| folder.is_dir());
            let Some((name, folder)) =
                existing.and_then(|(entry, folder)| Some((entry.file_name()?, folder.canonicalize().ok()?)))
            else {
                continue;
            };
            match self.watcher.watch(&folder, RecursiveMode::NonRecursive) {
                Ok(()) => _ = self.files.entry(folder.join(name)).or_default().insert(file.to_owned()),
                Err(error) => tracing::warn!("changes to {} will not be noticed: {error}", file.display()),
            }
        }
    }

    /// The watched files that changed since the last call.
    pub fn take_changed(&mut self) -> BTreeSet<PathBuf> {
        let paths = self.changes.try_iter().flatten();
        paths.filter_map(|path| self.files.get(&path)).flatten().cloned().collect()
    }
}
