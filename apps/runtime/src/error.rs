//! Why an app stopped, and the exit status that says so.

use std::path::PathBuf;
use std::process::ExitCode;

use viewfinder_render::RenderError;

#[derive(Debug, thiserror::Error)]
pub(crate) enum RunError {
    /// A wrong call, or a script that cannot be read.
    #[error("{0}")]
    Usage(String),
    #[error("{0}")]
    Failed(String),
    #[error(transparent)]
    Render(#[from] RenderError),
    #[error(transparent)]
    World(#[from] viewfinder_core::Error),
    #[error("cannot write {}: {cause}; check that its folder exists, can be written to and has room", path.display())]
    Write { path: PathBuf, cause: String },
}

impl RunError {
    pub fn write(path: &std::path::Path, cause: impl ToString) -> Self {
        Self::Write { path: path.to_owned(), cause: cause.to_string() }
    }

    pub fn exit_code(&self) -> ExitCode {
        ExitCode::from(if matches!(self, Self::Usage(_)) { 2 } else { 1 })
    }
}
