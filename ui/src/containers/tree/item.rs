//! One line of an outline.

use std::hash::Hash;

use serde::{Deserialize, Serialize};

use crate::Icon;
use crate::containers::rows::keys::RowKey;

/// A line of a [`Tree`](super::Tree). `(depth, label)` converts to one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct TreeItem {
    pub(super) depth: usize,
    pub(super) label: String,
    pub(super) icon: Option<Icon>,
    #[serde(rename = "open")]
    pub(super) is_open: bool,
    #[serde(skip)]
    pub(super) key: Option<RowKey>,
}

impl TreeItem {
    /// A closed item. At depth 0 it is a root; otherwise it is a child of the last item before it that is less deep.
    pub fn new(depth: usize, label: impl Into<String>) -> Self {
        Self { depth, label: label.into(), ..Self::default() }
    }

    /// With a key that no other item of its tree has, such as an id or a path. The tree then knows it under any label
    /// and any parent. A scene file does not keep the key.
    pub fn key(self, key: impl Hash) -> Self {
        Self { key: Some(RowKey::of(key)), ..self }
    }

    /// With an icon before its label.
    pub fn icon(self, icon: Icon) -> Self {
        Self { icon: Some(icon), ..self }
    }

    /// With its children showing.
    pub fn open(self) -> Self {
        Self { is_open: true, ..self }
    }

    /// How many ancestors it has.
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// Its label.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// Whether its children show, if it does.
    pub fn is_open(&self) -> bool {
        self.is_open
    }
}

impl<S: Into<String>> From<(usize, S)> for TreeItem {
    fn from((depth, label): (usize, S)) -> Self {
        Self::new(depth, label)
    }
}
