//! Adding, removing, moving and copying a document's nodes.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::text::{FILE, NodeKey, SceneDocument, children_field};
use crate::error::{Error, Result};
use crate::files::scene_file::file::{NESTING, NODES};
use crate::files::scene_file::tokens::{Item, List, quote, reindent, replace_strings, strings};
use crate::world::context::Context;

/// Where nodes go in a [`SceneDocument`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InsertAt {
    /// After all nodes, at the top.
    End,
    /// After the children of this node.
    Into(NodeKey),
    /// Just before this node, as its siblings.
    Before(NodeKey),
    /// Just after this node, as its siblings.
    After(NodeKey),
}

impl SceneDocument {
    /// Those of these nodes that are not under another of them, in tree order.
    pub fn outermost(&self, keys: &[NodeKey]) -> Vec<NodeKey> {
        let given: HashSet<_> = keys.iter().copied().collect();
        let is_outermost =
            |key: &NodeKey| given.contains(key) && !self.ancestors(*key).any(|it| given.contains(&it));
        self.keys().into_iter().filter(is_outermost).collect()
    }

    fn parent_at(&self, at: InsertAt) -> Result<NodeKey> {
        match at {
            InsertAt::End => Ok(FILE),
            InsertAt::Into(key) => self.node(key).map(|_| key),
            InsertAt::Before(key) | InsertAt::After(key) => self.node(key).map(|node| node.parent),
        }
    }

    /// Takes nodes out of their parents' lists.
    fn unlink(&mut self, keys: &[NodeKey]) -> Result {
        let gone: HashSet<_> = keys.iter().copied().collect();
        let parents: HashSet<_> = keys.iter().filter_map(|&key| Some(self.node(key).ok()?.parent)).collect();
        for key in parents {
            let parent = self.node_mut(key)?;
            parent.children.retain(|child| !gone.contains(child));
            if parent.children.is_empty() && key != FILE {
                parent.set_field("children", None);
            }
        }
        Ok(())
    }

    /// Puts nodes that have no parent into a list, and lays them out like the others there.
    fn link(&mut self, keys: &[NodeKey], at: InsertAt) -> Result {
        let parent = self.parent_at(at)?;
        let siblings = self.children(parent);
        let index_of = |key| siblings.iter().position(|&other| other == key).unwrap_or(siblings.len());
        let index = match at {
            InsertAt::Before(key) => index_of(key),
            InsertAt::After(key) => (index_of(key) + 1).min(siblings.len()),
            _ => siblings.len(),
        };
        let lead =
            siblings.last().map(|&last| self.node(last).map(|last| last.frame.next_lead())).transpose()?;
        let node = self.node_mut(parent)?;
        if node.fields.find(children_field(parent)).is_none() {
            node.set_field(children_field(parent), Some(String::new()));
            node.brackets = List::empty(node.indent().or(node.frame.indent()));
        }
        let lead = lead.unwrap_or_else(|| node.brackets.first_lead());
        node.children.splice(index..index, keys.iter().copied());
        let indent = lead.strip_prefix('\n');
        for &key in keys {
            let node = self.node_mut(key)?;
            let (old, is_commented) =
                (node.frame.indent().map(str::to_owned), !node.frame.lead.trim().is_empty());
            node.parent = parent;
            if let Some((old, new)) = old.zip(indent).filter(|(old, new)| old != new) {
                self.reindent(key, &old, new)?;
            }
            if !is_commented {
                self.node_mut(key)?.frame.lead.clone_from(&lead);
            }
        }
        let depth = if parent == FILE { 0 } else { self.ancestors(parent).count() + 1 };
        if keys.iter().any(|&key| depth + self.height(key) > NESTING) {
            return Err(Error::Limit { what: "the depth of the nodes in a scene file", limit: NESTING });
        }
        Ok(())
    }

    fn height(&self, key: NodeKey) -> usize {
        1 + self.children(key).iter().map(|&child| self.height(child)).max().unwrap_or(0)
    }

    fn reindent(&mut self, key: NodeKey, old: &str, new: &str) -> Result {
        for key in self.subtree(key) {
            let node = self.node_mut(key)?;
            let items = node.fields.items.iter_mut().flat_map(|item| [&mut item.lead, &mut item.value]);
            for text in items.chain([&mut node.frame.lead, &mut node.fields.end, &mut node.brackets.end]) {
                *text = reindent(text, old, new);
            }
        }
        Ok(())
    }

    /// Makes a change to a copy, so that one which fails leaves the document whole.
    fn all_or_nothing<R>(&mut self, change: impl FnOnce(&mut Self) -> Result<R>) -> Result<R> {
        let mut draft = self.clone();
        change(&mut draft).inspect(|_| *self = draft)
    }

    /// Moves nodes, with all that is under them. They keep their places in their parents' spaces, so they may jump;
    /// [`LiveScene::move_to`](super::LiveScene::move_to) leaves them where they are seen.
    pub fn move_to(&mut self, keys: &[NodeKey], at: InsertAt) -> Result {
        let keys = self.outermost(keys);
        if let InsertAt::Into(target) | InsertAt::Before(target) | InsertAt::After(target) = at
            && self.ancestors(target).chain([target]).any(|key| keys.contains(&key))
        {
            return Err(Error::ParentCycle);
        }
        self.all_or_nothing(|draft| draft.unlink(&keys).and_then(|()| draft.link(&keys, at)))
    }

    /// Removes nodes, with all that is under them. What referred to one of them then refers to none, in the components
    /// that this app knows.
    pub fn remove(&mut self, cx: &Context, keys: &[NodeKey]) -> Result {
        let (keys, before) = (self.outermost(keys), self.labels());
        self.unlink(&keys)?;
        for key in keys.into_iter().flat_map(|key| self.subtree(key)).collect::<Vec<_>>() {
            self.slot(key).map(Option::take);
        }
        self.mend_references(cx, &before)
    }

    /// The text of a scene file that has only these nodes, for the clipboard. Its paths start at the asset folder.
    pub fn copy(&self, cx: &Context, keys: &[NodeKey]) -> Result<String> {
        let (mut part, keys) = (self.clone(), self.outermost(keys));
        let mentioned = self.mentioned(&keys);
        let file = part.node_mut(FILE)?;
        (file.frame, file.children) = (Item::default(), Vec::new());
        if let Some(mut images) = file.fields.get("images").and_then(List::parse) {
            images
                .items
                .retain(|image| strings(&image.key).any(|name| mentioned.contains(&format!("#{name}"))));
            file.set_field("images", (!images.items.is_empty()).then(|| images.to_text()));
        }
        part.link(&keys, InsertAt::End)?;
        part.to_text_at(cx, "")
    }

    /// The strings in the components and the `canvas` fields of these nodes and of all under them.
    fn mentioned(&self, keys: &[NodeKey]) -> HashSet<String> {
        let nodes = keys.iter().flat_map(|&key| self.subtree(key)).filter_map(|key| self.node(key).ok());
        let texts = nodes.flat_map(|node| [node.fields.get("components"), node.fields.get("canvas")]);
        texts.flatten().flat_map(strings).collect()
    }

    /// Adds the nodes of a scene file's text, such as [`copy`](Self::copy) gives, and returns those at its top. Its paths
    /// start at the asset folder. References among its nodes stay among them.
    pub fn paste(&mut self, cx: &Context, text: &str, at: InsertAt) -> Result<Vec<NodeKey>> {
        let (mut part, before) = (Self::parse(text, "")?, self.labels());
        let (inner, all) = (part.labels(), part.keys());
        if self.keys().len() + all.len() > NODES {
            return Err(Error::Limit { what: "the number of nodes in a scene file", limit: NODES });
        }
        let taken: HashSet<&str> =
            inner.keys().map(|it| &**it).filter(|it| before.contains_key(*it)).collect();
        let mut wanted: Vec<_> = part.used(cx, &all, &taken).into_iter().collect();
        wanted.extend(
            all.iter().filter_map(|&key| part.node(key).ok()?.id.clone()).filter(|id| taken.contains(&**id)),
        );
        let (mut new_ids, mut given) = (HashMap::new(), HashMap::<NodeKey, String>::new());
        wanted.sort_unstable();
        for (label, key) in wanted.into_iter().filter_map(|label| inner[&label].map(|key| (label, key))) {
            let stem =
                label.trim_end_matches(|it: char| it.is_ascii_digit()).strip_suffix('-').unwrap_or(&label);
            let is_free = |id: &String| {
                !before.contains_key(id) && !inner.contains_key(id) && !given.values().any(|it| it == id)
            };
            let fresh = (2..).map(|number| format!("{stem}-{number}")).find(is_free).unwrap_or_default();
            let own = part.node(key)?.id.clone().filter(|id| !taken.contains(&**id));
            let id = given.entry(key).or_insert(own.unwrap_or(fresh)).clone();
            part.node_mut(key)?.set_field("id", Some(quote(&id)));
            new_ids.insert(label, id);
        }
        let is_known =
            |label: &str| inner.contains_key(label) || before.get(label).is_some_and(Option::is_some);
        part.replace_names(
            cx,
            &all,
            |it| !it.starts_with('#') || new_ids.contains_key(it),
            |named| {
                let label = named.node()?;
                new_ids.get(label).cloned().or((!is_known(label)).then(String::new))
            },
        )?;
        part.rebase(cx, self.path())?;
        self.all_or_nothing(|draft| {
            draft.adopt_header(&mut part)?;
            let mut keys = Vec::new();
            for &key in part.children(None) {
                keys.extend(draft.add(FILE, part.node(key)?.frame.clone(), &part.write(key, false), 1));
            }
            draft.link(&keys, at)?;
            draft.mend_references(cx, &before).map(|()| keys)
        })
    }

    /// Takes the canvases and images that another document's nodes need and that this one lacks.
    fn adopt_header(&mut self, part: &mut Self) -> Result {
        let (mentioned, old) = (part.mentioned(part.children(None)), Arc::clone(self.node(FILE)?));
        let list =
            |of: &Self, field| of.node(FILE).ok().and_then(|file| List::parse(file.fields.get(field)?));
        let mut canvases = list(self, "canvases").unwrap_or(List::empty(old.indent()));
        for (item, canvas) in
            list(part, "canvases").unwrap_or_default().items.into_iter().zip(&part.header.canvases)
        {
            if mentioned.contains(&canvas.id) && self.header.canvases.iter().all(|own| own.id != canvas.id) {
                canvases.insert(canvases.items.len(), String::new(), item.value);
                self.node_mut(FILE)?.set_field("canvases", Some(canvases.to_text()));
            }
        }
        let mut images = list(self, "images").or(List::parse("{}")).unwrap_or_default();
        let mut renamed = HashMap::new();
        for image in list(part, "images").unwrap_or_default().items {
            let name = strings(&image.key).next().unwrap_or_default();
            let mut names =
                std::iter::once(name.clone()).chain((2..).map(|number| format!("{name}-{number}")));
            let new = names
                .find(|it| images.get(&quote(it)).is_none_or(|own| own == image.value))
                .unwrap_or_default();
            if images.find(&quote(&new)).is_none() {
                images.insert(images.items.len(), format!("{}: ", quote(&new)), image.value);
                self.node_mut(FILE)?.set_field("images", Some(images.to_text()));
            }
            renamed.extend((new != name).then(|| (format!("#{name}"), format!("#{new}"))));
        }
        for key in part.keys().into_iter().filter(|_| !renamed.is_empty()) {
            let node = part.node_mut(key)?;
            let text =
                node.fields.get("components").map(|it| replace_strings(it, |old| renamed.get(old).cloned()));
            node.set_field("components", text);
        }
        if old.fields != self.node(FILE)?.fields {
            self.header = Self::parse(&self.to_text(), self.path())?.header;
        }
        Ok(())
    }
}
