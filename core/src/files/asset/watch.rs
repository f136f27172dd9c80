//! Notices when files change on disk.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, unbounded};
use notify::event::ModifyKind;
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use crate::files::work_queue::Waker;

/// An editor saves in several steps, so changes are passed on after this much quiet.
const QUIET: Duration = Duration::from_millis(60);
/// A folder that is never quiet still has its changes passed on this often.
const LONGEST_WAIT: Duration = Duration::from_millis(500);

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    File(PathBuf),
    /// It was removed or renamed, so if it is a folder, all in it has changed.
    Moved(PathBuf),
    /// Events were lost, so any file may have changed.
    Unknown,
}

fn changes_of(event: notify::Result<Event>) -> Vec<Change> {
    match event {
        Err(error) => {
            tracing::warn!("changes to files may have been missed, so all assets are checked: {error}");
            vec![Change::Unknown]
        }
        Ok(event) if event.need_rescan() => vec![Change::Unknown],
        // Loading a file is an access too.
        Ok(Event { kind: EventKind::Access(_), .. }) => Vec::new(),
        Ok(Event { kind: EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)), paths, .. }) => {
            paths.into_iter().map(Change::Moved).collect()
        }
        Ok(event) => event.paths.into_iter().map(Change::File).collect(),
    }
}

pub(super) struct FileWatch {
    watcher: RecommendedWatcher,
    changes: Receiver<BTreeSet<Change>>,
    /// The paths that events name, each with the files as their assets know them.
    files: BTreeMap<PathBuf, BTreeSet<PathBuf>>,
}

impl FileWatch {
    pub fn new(waker: Waker) -> notify::Result<Self> {
        let (raw_sender, raw) = unbounded();
        let (sender, changes) = unbounded();
        let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            let changes = changes_of(event);
            if !changes.is_empty() {
                _ = raw_sender.send(changes);
            }
        })?;
        std::thread::Builder::new().name("viewfinder-watch".into()).spawn(move || {
            while let Ok(first) = raw.recv() {
                let (mut batch, deadline) = (BTreeSet::from_iter(first), Instant::now() + LONGEST_WAIT);
                while let Ok(more) = raw.recv_timeout(QUIET) {
                    batch.extend(more);
                    if Instant::now() >= deadline {
                        break;
                    }
                }
                if sender.send(batch).is_ok() {
                    waker();
                }
            }
        })?;
        Ok(Self { watcher, changes, files: BTreeMap::new() })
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
        let mut changed = BTreeSet::new();
        for change in self.changes.try_iter().flatten() {
            match change {
                Change::File(path) => changed.extend(self.files.get(&path).into_iter().flatten()),
                Change::Moved(path) => {
                    let within = self.files.range(path.clone()..).take_while(|it| it.0.starts_with(&path));
                    changed.extend(within.flat_map(|it| it.1));
                }
                Change::Unknown => changed.extend(self.files.values().flatten()),
            }
        }
        changed.into_iter().cloned().collect()
    }
}

#[cfg(test)]
mod tests {
    use notify::event::{AccessKind, Flag, RemoveKind};

    use super::*;

    #[test]
    fn an_error_a_request_to_scan_again_and_a_folder_that_went_count_as_changes() {
        let folder = tempfile::tempdir().unwrap();
        let (root, (sender, changes)) = (folder.path().canonicalize().unwrap(), unbounded());
        let mut watch = FileWatch { changes, ..FileWatch::new(std::sync::Arc::new(|| ())).unwrap() };
        std::fs::create_dir(root.join("art")).unwrap();
        ["art/a.png", "art/b.png", "art.ron"].iter().for_each(|name| watch.add(&root.join(name)));
        for (event, count) in [
            (Err(notify::Error::generic("the queue broke")), 3),
            (Ok(Event::new(EventKind::Other).set_flag(Flag::Rescan)), 3),
            (Ok(Event::new(EventKind::Remove(RemoveKind::Folder)).add_path(root.join("art"))), 2),
            (Ok(Event::new(EventKind::Access(AccessKind::Read)).add_path(root.join("art.ron"))), 0),
        ] {
            sender.send(changes_of(event).into_iter().collect()).unwrap();
            assert_eq!(watch.take_changed().len(), count);
        }
    }
}
