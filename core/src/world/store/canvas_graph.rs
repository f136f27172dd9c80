//! Which canvas shows which. The graph never has a cycle, and its depth and paths stay within their limits.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::error::{Error, Result};
use crate::limits;
use crate::world::ids::{CanvasId, NodeId, StageId};

/// Something that is shown, and shows other things.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Surface {
    /// A canvas.
    Canvas(CanvasId),
    /// A stage's 3D space, which 3D views show and whose meshes can wear canvases.
    Space(StageId),
}

/// One surface showing another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Link {
    /// Where it is seen.
    pub host: Surface,
    /// What is seen.
    pub shown: Surface,
}

/// The node that makes a link, and which of its components does.
pub(crate) type LinkOwner = (NodeId, std::any::TypeId);

#[derive(Default)]
pub(crate) struct CanvasGraph {
    links: BTreeMap<LinkOwner, Link>,
    /// How many owners make each link.
    counts: BTreeMap<Surface, BTreeMap<Surface, usize>>,
}

#[derive(Clone, Copy, Default)]
struct Reach {
    depth: usize,
    paths: usize,
}

impl CanvasGraph {
    pub fn len(&self) -> usize {
        self.links.len()
    }

    pub fn link(&self, owner: LinkOwner) -> Option<Link> {
        self.links.get(&owner).copied()
    }

    /// Sets all these links, or none.
    pub fn try_set(&mut self, changes: &[(LinkOwner, Link)]) -> Result {
        if changes.iter().all(|(owner, link)| self.links.get(owner) == Some(link)) {
            return Ok(());
        }
        let before: Vec<_> =
            changes.iter().map(|&(owner, link)| (owner, self.set(owner, Some(link)))).collect();
        self.check().inspect_err(|_| {
            for (owner, link) in before.into_iter().rev() {
                self.set(owner, link);
            }
        })
    }

    pub fn remove(&mut self, owner: LinkOwner) {
        self.set(owner, None);
    }

    fn set(&mut self, owner: LinkOwner, link: Option<Link>) -> Option<Link> {
        let old = match link {
            Some(link) => {
                *self.counts.entry(link.host).or_default().entry(link.shown).or_default() += 1;
                self.links.insert(owner, link)
            }
            None => self.links.remove(&owner),
        }?;
        let shown = self.counts.entry(old.host).or_default();
        match shown.get_mut(&old.shown) {
            Some(count) if *count > 1 => *count -= 1,
            _ => _ = shown.remove(&old.shown),
        }
        if shown.is_empty() {
            self.counts.remove(&old.host);
        }
        Some(old)
    }

    fn check(&self) -> Result {
        let mut known = FxHashMap::default();
        self.counts.keys().try_for_each(|&host| self.reach(host, 0, &mut known).map(drop))
    }

    /// `known` holds `None` for the surfaces on the path being walked. `level` bounds the recursion.
    fn reach(
        &self,
        host: Surface,
        level: usize,
        known: &mut FxHashMap<Surface, Option<Reach>>,
    ) -> Result<Reach> {
        const TOO_DEEP: Error = Error::Limit { what: "the nesting of cameras", limit: limits::CAMERA_DEPTH };
        let Some(shown) = self.counts.get(&host) else { return Ok(Reach::default()) };
        if let Some(reach) = known.get(&host) {
            return reach.ok_or(Error::CameraCycle);
        }
        if level > limits::CAMERA_DEPTH {
            return Err(TOO_DEEP);
        }
        known.insert(host, None);
        let mut reach = Reach::default();
        for (&surface, &count) in shown {
            let below = self.reach(surface, level + 1, known)?;
            reach.depth = reach.depth.max(below.depth + 1);
            reach.paths = reach.paths.saturating_add(count.saturating_mul(below.paths + 1));
        }
        if reach.depth > limits::CAMERA_DEPTH {
            return Err(TOO_DEEP);
        }
        if reach.paths > limits::CAMERA_PATHS {
            return Err(Error::Limit {
                what: "the number of paths through cameras",
                limit: limits::CAMERA_PATHS,
            });
        }
        known.insert(host, Some(reach));
        Ok(reach)
    }
}
