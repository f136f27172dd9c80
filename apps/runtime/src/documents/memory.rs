//! What is remembered of documents between runs: the recent files, and work that was not saved.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use viewfinder_core::Context;

use super::disk::Digest;
use crate::saves::{Save, SaveError, Saves, load_own, set_own};

const MOST_RECENT: usize = 10;

/// The newest first.
#[derive(Default, Serialize, Deserialize)]
struct Recent(Vec<PathBuf>);

impl Save for Recent {
    const NAME: &str = "recent";
}

/// A document as it was shortly before its app ended.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Unfinished {
    pub text: String,
    /// What its file held then, so that later changes to that are still noticed.
    pub known: Vec<Digest>,
}

impl Save for Unfinished {
    const NAME: &str = "unsaved";
}

/// A save's name for files with this extension, and for one of them.
fn slot<T: Save>(extension: &str, path: Option<&Path>) -> String {
    let kind: String = extension.chars().filter(char::is_ascii_alphanumeric).take(16).collect();
    let file = path.map(|path| format!("-{:016x}", Digest::of(path.as_os_str().as_encoded_bytes()).0));
    format!("{}-{kind}{}", T::NAME, file.unwrap_or_default())
}

/// None of this may get in the way of the user's work.
fn or_warn<T: Default>(result: Result<T, SaveError>) -> T {
    result.inspect_err(|why| tracing::warn!("{why}")).unwrap_or_default()
}

pub(super) fn recent(cx: &mut Context, extension: &str) -> Vec<PathBuf> {
    or_warn(cx.load_slot::<Recent>(&slot::<Recent>(extension, None))).unwrap_or_default().0
}

/// Makes a file the newest of the recent ones, and returns them all.
pub(super) fn add_recent(cx: &mut Context, extension: &str, path: &Path) -> Vec<PathBuf> {
    let old = recent(cx, extension);
    let others = old.iter().filter(|other| *other != path).cloned();
    let new = Recent(std::iter::once(path.to_owned()).chain(others).take(MOST_RECENT).collect());
    // A save cannot hold a path that is not Unicode.
    if new.0 != old && path.to_str().is_some() {
        or_warn(cx.save_slot(&slot::<Recent>(extension, None), &new));
    }
    new.0
}

pub(super) fn unfinished(cx: &mut Context, extension: &str, path: Option<&Path>) -> Option<Unfinished> {
    or_warn(load_own(cx, &slot::<Unfinished>(extension, path)))
}

/// With `None`, there is nothing to recover.
pub(super) fn set_unfinished(
    cx: &mut Context,
    extension: &str,
    path: Option<&Path>,
    work: Option<Unfinished>,
) {
    or_warn(set_own(cx, &slot::<Unfinished>(extension, path), work.as_ref()));
}
