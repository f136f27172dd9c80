//! Which canvas shows which. The graph never has a cycle, and its depth and paths stay within their limits.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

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

#[derive(Clone, Default)]
pub(crate) struct CanvasGraph {
    links: BTreeMap<LinkOwner, Link>,
    /// For each surface that is shown: the surfaces that show it, and through how many links each.
    hosts: FxHashMap<Surface, BTreeMap<Surface, i64>>,
    /// For each surface that shows any: how many chains of one link start on it, how many of two, and so on.
    chains: FxHashMap<Surface, SmallVec<[i64; 2]>>,
    /// Grows whenever a link is added or removed.
    pub revision: u64,
}

/// A way up from a surface to one that shows it, at any remove.
struct Ancestor {
    surface: Surface,
    /// In links.
    distance: usize,
    /// How many chains take this way, since several cameras can join the same two surfaces.
    chains: i64,
}

impl CanvasGraph {
    pub fn len(&self) -> usize {
        self.links.len()
    }

    pub fn link(&self, owner: LinkOwner) -> Option<Link> {
        self.links.get(&owner).copied()
    }

    /// A surface, and those that show it at any remove, the nearest first.
    pub fn showing(&self, surface: Surface) -> impl Iterator<Item = Surface> + use<> {
        self.ancestors(surface).into_iter().map(|ancestor| ancestor.surface)
    }

    /// Sets all these links, or none.
    pub fn try_set(&mut self, changes: &[(LinkOwner, Link)]) -> Result {
        if changes.iter().all(|(owner, link)| self.links.get(owner) == Some(link)) {
            return Ok(());
        }
        let before: Vec<_> =
            changes.iter().filter_map(|&(owner, _)| Some((owner, self.remove(owner)?))).collect();
        changes.iter().try_for_each(|&(owner, link)| self.add(owner, link)).inspect_err(|_| {
            changes.iter().for_each(|&(owner, _)| _ = self.remove(owner));
            // These were all there together, so none is refused.
            before.into_iter().for_each(|(owner, link)| _ = self.add(owner, link));
        })
    }

    pub fn remove(&mut self, owner: LinkOwner) -> Option<Link> {
        let link = self.links.remove(&owner)?;
        self.count(link, &self.ancestors(link.host), -1);
        Some(link)
    }

    /// A link that passes a limit is added all the same, for the caller to remove.
    fn add(&mut self, owner: LinkOwner, link: Link) -> Result {
        let ancestors = self.ancestors(link.host);
        if ancestors.iter().any(|ancestor| ancestor.surface == link.shown) {
            return Err(Error::CameraCycle);
        }
        self.links.insert(owner, link);
        self.count(link, &ancestors, 1);
        let mut chains = ancestors.iter().map(|ancestor| &self.chains[&ancestor.surface]);
        if chains.clone().any(|by_length| by_length.len() > limits::CAMERA_DEPTH) {
            return Err(Error::Limit { what: "the nesting of cameras", limit: limits::CAMERA_DEPTH });
        }
        if chains.any(|by_length| by_length.iter().sum::<i64>() > limits::CAMERA_PATHS as i64) {
            return Err(Error::Limit {
                what: "the number of paths through cameras",
                limit: limits::CAMERA_PATHS,
            });
        }
        Ok(())
    }

    /// `surface` itself, and every way up from it. The limit on paths bounds their number.
    fn ancestors(&self, surface: Surface) -> Vec<Ancestor> {
        let (mut found, mut next) = (vec![Ancestor { surface, distance: 0, chains: 1 }], 0);
        while let Some(&Ancestor { surface, distance, chains }) = found.get(next) {
            let hosts = self.hosts.get(&surface).into_iter().flatten();
            found.extend(hosts.map(|(&surface, links)| Ancestor {
                surface,
                distance: distance + 1,
                chains: chains * links,
            }));
            next += 1;
        }
        found
    }

    /// Adds the chains that run through a link to those of its host's ancestors, or with a `sign` of −1 takes them off.
    fn count(&mut self, Link { host, shown }: Link, ancestors: &[Ancestor], sign: i64) {
        self.revision += 1;
        let hosts = self.hosts.entry(shown).or_default();
        *hosts.entry(host).or_default() += sign;
        if hosts[&host] == 0 && hosts.remove(&host).is_some() && hosts.is_empty() {
            self.hosts.remove(&shown);
        }
        // A chain ends with the link, or goes on as one of those that start on the shown surface.
        let mut through = self.chains.get(&shown).cloned().unwrap_or_default();
        through.insert(0, 1);
        for &Ancestor { surface, distance, chains } in ancestors {
            let by_length = self.chains.entry(surface).or_default();
            by_length.resize(by_length.len().max(distance + through.len()), 0);
            by_length[distance..]
                .iter_mut()
                .zip(&through)
                .for_each(|(sum, more)| *sum += sign * chains * more);
            by_length.truncate(by_length.iter().rposition(|&count| count != 0).map_or(0, |last| last + 1));
            if by_length.is_empty() {
                self.chains.remove(&surface);
            }
        }
    }
}
