//! Which component's hook made a node or a canvas. When a game is loaded the hook makes it again, and this tells
//! which saved one it stands for.

use smallvec::SmallVec;

use crate::world::arena::SideTable;
use crate::world::context::Context;
use crate::world::ids::NodeId;

/// One call of a component's hook, and a place among the things that this call makes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Origin {
    /// The default id while no such hook runs.
    pub node: NodeId,
    pub column: u16,
    pub index: u32,
}

#[derive(Clone, Default)]
pub(crate) struct Origins {
    pub of_nodes: SideTable<NodeId, Origin>,
    /// For each of a node's columns, how many things its hook made when it last made any.
    pub counts: SideTable<NodeId, SmallVec<[(u16, u32); 1]>>,
}

impl Context {
    /// Runs `work` as a hook of the node's component in this column.
    #[inline]
    pub(crate) fn as_component_hook<R>(
        &mut self,
        node: NodeId,
        column: u16,
        work: impl FnOnce(&mut Self) -> R,
    ) -> R {
        let outer = std::mem::replace(&mut self.hooked, Origin { node, column, index: 0 });
        let result = work(self);
        self.hooked = outer;
        result
    }

    /// The origin of something that is made now, if a component's hook is running.
    pub(crate) fn next_origin(&mut self) -> Option<Origin> {
        let origin = self.is_in_component_hook().then_some(self.hooked)?;
        self.hooked.index += 1;
        let mut counts = self.origins.counts.remove(origin.node).unwrap_or_default();
        counts.retain(|(column, _)| *column != origin.column);
        counts.push((origin.column, origin.index + 1));
        self.origins.counts.insert(origin.node, counts);
        Some(origin)
    }
}
