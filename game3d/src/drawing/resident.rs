//! The instances and materials of all bins, as the device holds them.

use glam::Vec4;
use rustc_hash::FxHashSet;
use viewfinder_core::NodeId;
use viewfinder_core::internal::cameras::UnderlayFrame;
use viewfinder_core::internal::frame::{MaterialUniforms, MeshBuffers, MeshInstance, ResidentList};

/// An instance here is where it is drawn, which for a moving one lies between two ticks. The bins have it where it is.
#[derive(Clone, Default)]
pub(crate) struct Resident {
    pub instances: ResidentList<MeshInstance>,
    pub materials: ResidentList<MaterialUniforms>,
    /// The members that may be drawn between ticks, or were when they were last drawn.
    pub moving: FxHashSet<NodeId>,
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
