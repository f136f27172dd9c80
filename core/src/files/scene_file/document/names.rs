//! Keeping what a document's components name, which is nodes and files, right through edits.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use super::text::{NodeKey, SceneDocument};
use crate::error::Result;
use crate::files::scene_file::references::{Named, Reading, while_reading};
use crate::files::scene_file::register::read_named;
use crate::files::scene_file::tokens::{quote, replace_strings, strings};
use crate::world::context::Context;

/// The nodes by id or name; `None` for a name that several have.
pub(super) type Labels = HashMap<String, Option<NodeKey>>;

impl SceneDocument {
    pub(super) fn labels(&self) -> Labels {
        let (keys, mut labels) = (self.keys(), Labels::new());
        let nodes = || keys.iter().filter_map(|&key| Some((key, self.node(key).ok()?)));
        for (key, name) in nodes().filter_map(|(key, node)| Some((key, node.name.clone()?))) {
            labels.entry(name).and_modify(|shared| *shared = None).or_insert(Some(key));
        }
        labels.extend(nodes().filter_map(|(key, node)| Some((node.id.clone()?, Some(key)))));
        labels
    }

    /// What a component names. Only its type knows which strings are names, so it is `None` if it cannot be read.
    pub(super) fn named_by(&self, cx: &Context, component: &str) -> Option<Vec<Named>> {
        let mut outline = self.header.without_nodes();
        outline.labels = strings(component).map(|label| (label, Some(0))).collect();
        let state = Reading::new(cx, Arc::new(outline), &[][..], &[]);
        let (state, read) = while_reading(state, || read_named(cx, component, 0..component.len()).map(drop));
        (read.is_ok() || state.is_incomplete).then_some(state.named)
    }

    /// Changes names in the components of these nodes that have a string for which `may_matter` holds. A component that
    /// cannot be read is left alone.
    pub(super) fn replace_names(
        &mut self,
        cx: &Context,
        keys: &[NodeKey],
        may_matter: impl Fn(&str) -> bool,
        replace: impl Fn(&Named) -> Option<String>,
    ) -> Result {
        for &key in keys {
            let mut list = self.node(key)?.components();
            let mut has_changed = false;
            for item in list.items.iter_mut().filter(|item| strings(&item.value).any(|it| may_matter(&it))) {
                let named = self.named_by(cx, &item.value).unwrap_or_default();
                let new =
                    replace_strings(&item.value, |old| replace(named.iter().find(|it| it.text() == old)?));
                has_changed |= std::mem::replace(&mut item.value, new) != item.value;
            }
            if has_changed {
                self.set_components(key, &list)?;
            }
        }
        Ok(())
    }

    /// Those of these labels that a component of these nodes may use.
    pub(super) fn used(&self, cx: &Context, keys: &[NodeKey], labels: &HashSet<&str>) -> HashSet<String> {
        let mut used = HashSet::new();
        for (_, text) in keys.iter().flat_map(|&key| self.components(key)) {
            for label in strings(&text).filter(|it| labels.contains(&**it)) {
                if self.named_by(cx, &text).is_none_or(|all| all.contains(&Named::Node(label.clone()))) {
                    used.insert(label);
                }
            }
        }
        used
    }

    /// After an edit, has each reference mean the node that it meant `before`, or none if that has gone.
    pub(super) fn mend_references(&mut self, cx: &Context, before: &Labels) -> Result {
        let (now, keys) = (self.labels(), self.keys());
        let lost = before.iter().filter(|&(label, key)| key.is_some() && now.get(label) != Some(key));
        let lost: HashSet<&str> = lost.map(|(label, _)| &**label).collect();
        if lost.is_empty() {
            return Ok(());
        }
        let mut replaced = HashMap::new();
        for label in self.used(cx, &keys, &lost) {
            match before[&label].and_then(|key| Some((key, self.node(key).ok()?.id.clone()))) {
                // This also serves the components that cannot be read.
                Some((key, None)) => self.node_mut(key)?.set_field("id", Some(quote(&label))),
                Some((_, Some(id))) => _ = replaced.insert(label, id),
                None => _ = replaced.insert(label, String::new()),
            }
        }
        self.replace_names(cx, &keys, |it| replaced.contains_key(it), |it| replaced.get(it.node()?).cloned())
    }

    /// Gives a node another name, or with `""` none. What referred to it still does.
    pub fn rename(&mut self, cx: &Context, key: NodeKey, name: &str) -> Result {
        if self.node(key)?.name.as_deref().unwrap_or("") == name {
            return Ok(());
        }
        let before = self.labels();
        self.node_mut(key)?.set_field("name", (!name.is_empty()).then(|| quote(name)));
        self.mend_references(cx, &before)
    }

    /// Has its components name their assets from the folder of another file.
    pub(super) fn rebase(&mut self, cx: &Context, path: &Path) -> Result {
        let (old, assets) = (Arc::clone(&self.header), cx.assets());
        let folder = path.parent().unwrap_or(Path::new(""));
        if old.path.parent().unwrap_or(Path::new("")) == folder {
            return Ok(());
        }
        let rebased = |named: &Named| {
            let Named::File(written) = named else { return None };
            let asset = assets.name_beside(&old.path, Path::new(written));
            let new = assets.path_from(folder, &asset);
            let text = new.to_str().filter(|_| !written.is_empty())?;
            let text = if new.is_relative() { text.replace('\\', "/") } else { text.to_owned() };
            Some(if text.starts_with('#') { format!("./{text}") } else { text })
        };
        self.replace_names(cx, &self.keys(), |it| !it.starts_with('#'), rebased)
    }

    /// Its text for a file at `path`. If that is in another folder, the paths of its assets are changed to match, in the
    /// components that this app knows.
    pub fn to_text_at(&self, cx: &Context, path: impl AsRef<Path>) -> Result<String> {
        let mut moved = self.clone();
        moved.rebase(cx, path.as_ref()).map(|()| moved.to_text())
    }
}
