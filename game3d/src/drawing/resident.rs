//! The instances and materials of all bins, as the device holds them.

use glam::Vec4;
use viewfinder_core::NodeId;
use viewfinder_core::internal::cameras::UnderlayFrame;
use viewfinder_core::internal::frame::{MaterialUniforms, MeshBuffers, MeshInstance, ResidentList};

/// An instance here is where it is drawn, which for a moving one lies between two ticks. The bins have it where it is.
#[derive(Clone, Default)]
pub(crate) struct Resident {
    pub instances: ResidentList<MeshInstance>,
    pub materials: ResidentList<MaterialUniforms>,
    /// The members that may be drawn between ticks, or were when they were last drawn.
    pub moving: MovingSet,
    /// By slot, the bounding spheres of those as they are drawn.
    pub moving_spheres: Vec<Vec4>,
}

impl Resident {
    /// Sends what the renderer lacks. `None` if there is no mesh.
    pub fn send(&mut self, frame: &mut UnderlayFrame<'_>) -> Option<MeshBuffers> {
        (!self.instances.items().is_empty()).then(|| MeshBuffers {
            instances: frame.list(&mut self.instances),
            materials: frame.list(&mut self.materials),
        })
    }
}

/// Nodes with the slots of their instances. They stay in about the order in which they moved, which is that of their memory.
#[derive(Clone, Default)]
pub(crate) struct MovingSet {
    all: Vec<(NodeId, u32)>,
    /// By slot.
    rows: Vec<Option<u32>>,
}

impl MovingSet {
    #[inline]
    pub fn contains(&self, slot: u32) -> bool {
        self.rows.get(slot as usize).is_some_and(Option::is_some)
    }

    #[inline]
    pub fn insert(&mut self, node: NodeId, slot: u32) {
        if !self.contains(slot) {
            self.rows.resize(self.rows.len().max(slot as usize + 1), None);
            self.rows[slot as usize] = Some(self.all.len() as u32);
            self.all.push((node, slot));
        }
    }

    pub fn remove(&mut self, slot: u32) {
        let Some(row) = self.rows.get_mut(slot as usize).and_then(Option::take) else { return };
        self.all.swap_remove(row as usize);
        self.all.get(row as usize).into_iter().for_each(|&(_, moved)| self.rows[moved as usize] = Some(row));
    }

    #[inline]
    pub fn retain(&mut self, mut keeps: impl FnMut(NodeId) -> bool) {
        let mut kept = 0;
        self.all.retain(|&(node, slot)| {
            let stays = keeps(node);
            self.rows[slot as usize] = stays.then_some(kept);
            kept += u32::from(stays);
            stays
        });
    }
}
