//! Putting a scene file on the disk.

use std::io::{self, Write};
use std::path::Path;

use super::write::SceneExport;
use crate::error::{Error, Result};
use crate::files::disk::replace_file;
use crate::world::context::Context;
use crate::world::ids::NodeId;

impl Context {
    /// [Exports](Self::export_scene) nodes to the file that [`load`](Self::load) reads for this path, so a relative one
    /// is in the asset folder. What is left out is also logged.
    ///
    /// The old file is replaced only once the new one is whole: a full or read-only disk is an error, and changes
    /// nothing. Nothing is written while the app [is replaying](Self::is_replaying).
    pub fn save_scene(
        &self,
        nodes: impl IntoIterator<Item = NodeId>,
        path: impl AsRef<Path>,
    ) -> Result<SceneExport> {
        let path = path.as_ref();
        let refusal = |why| Error::Invalid { what: "a scene file's path", why };
        path.file_name().ok_or(refusal("must end in a file's name"))?;
        let file = self.asset_on_disk(path).ok_or(refusal("must not be that of an embedded asset"))?;
        let export = self.export_scene(nodes, path)?;
        if !self.is_replaying() {
            replace_file(&file, |file| file.write_all(export.text.as_bytes())).map_err(|why| {
                io::Error::new(why.kind(), format!("cannot write {}: {why}", file.display()))
            })?;
            match &export.left_out[..] {
                [] => {}
                [one] => tracing::warn!("{} leaves out {one}", file.display()),
                [first, rest @ ..] => {
                    tracing::warn!("{} leaves out {first}, and {} more", file.display(), rest.len());
                }
            }
        }
        self.reload(path);
        Ok(export)
    }
}
