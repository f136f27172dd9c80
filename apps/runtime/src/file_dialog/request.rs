//! What a file dialog asks for.

use std::path::{Path, PathBuf};

/// Asks the user for a file to open or to save, with the system's own dialog. Where the system has none, and in headless
/// runs and tests, a built-in one is shown.
///
/// The answer is logged like input, so a replay shows no dialog of the system. A script gives it with `answer-dialog PATH`
/// or `cancel-dialog`.
///
/// ```
/// # use viewfinder::prelude::*;
/// let mut app = Harness::new(|cx: &mut Context| {
///     FileDialog::open().filter("Pictures", ["png", "jpg"]).show(cx, |cx, path| {
///         cx.spawn(Label::new(format!("{path:?}"))).finish()
///     })
/// });
/// app.script("answer-dialog harbour.png").find(r#"Some("harbour.png")"#);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct FileDialog {
    pub(super) is_saving: bool,
    pub(super) title: String,
    pub(super) filters: Vec<(String, Vec<String>)>,
    pub(super) folder: Option<PathBuf>,
    pub(super) file_name: String,
}

/// The system's dialogs take C strings.
fn plain(text: impl Into<String>) -> String {
    text.into().replace(char::is_control, " ")
}

impl FileDialog {
    /// A dialog that asks for a file which exists.
    pub fn open() -> Self {
        Self {
            is_saving: false,
            title: "Open".into(),
            filters: Vec::new(),
            folder: None,
            file_name: String::new(),
        }
    }

    /// A dialog that asks where to save. It asks the user before it names a file which exists.
    pub fn save() -> Self {
        Self { is_saving: true, title: "Save As".into(), ..Self::open() }
    }

    /// With this title.
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: plain(title), ..self }
    }

    /// Offers to show only the files with these extensions. The first such filter is in force at first.
    pub fn filter(
        mut self,
        name: impl Into<String>,
        extensions: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let extensions = extensions.into_iter().map(|it| plain(it).trim_start_matches(['*', '.']).to_owned());
        self.filters.push((plain(name), extensions.collect()));
        self
    }

    /// Starts in this folder.
    pub fn folder(self, folder: impl AsRef<Path>) -> Self {
        Self { folder: Some(folder.as_ref().to_owned()), ..self }
    }

    /// Starts with this name for the file to save.
    pub fn file_name(self, name: impl Into<String>) -> Self {
        Self { file_name: plain(name), ..self }
    }
}
