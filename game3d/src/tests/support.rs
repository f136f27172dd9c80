pub use viewfinder_core::internal::frame::{Draw3d, MeshBatch, Pass3d};
use viewfinder_core::internal::frame::{FrameContents, Pass};
pub use viewfinder_core::*;
pub use viewfinder_input::*;

pub use crate::*;

pub const CENTER: Vec2 = vec2(640.0, 360.0);

#[track_caller]
pub fn assert_near(found: Vec3, wanted: Vec3, tolerance: f32) {
    assert!(found.distance(wanted) <= tolerance, "found {found}, wanted {wanted}");
}

#[track_caller]
pub fn assert_no_faults(world: &mut World) {
    let faults = world.take_faults();
    assert!(faults.is_empty(), "{faults:?}");
}

/// A world with an eye ten metres up the z axis, and the frames that it makes.
pub struct Studio {
    pub world: World,
    pub eye: NodeId,
    pub compositor: Compositor,
}

impl Studio {
    pub fn new() -> Self {
        let mut world = World::default();
        let eye = world.spawn(Eye::default()).at_xyz(0.0, 0.0, 10.0).id();
        Self { world, eye, compositor: Compositor::new() }
    }

    pub fn frame_at(&mut self, fraction: f32) -> &Frame {
        let request = FrameRequest::of(&self.world).at_tick_fraction(fraction);
        self.compositor.frame(&mut self.world, request)
    }

    pub fn passes_at(&mut self, fraction: f32) -> Vec<Pass3d> {
        let passes = self.frame_at(fraction).data().passes.iter();
        passes
            .filter_map(|pass| if let Pass::Space(pass) = pass { Some((**pass).clone()) } else { None })
            .collect()
    }

    pub fn passes(&mut self) -> Vec<Pass3d> {
        self.passes_at(1.0)
    }

    #[track_caller]
    pub fn pass(&mut self) -> Pass3d {
        let [pass] = self.passes().try_into().expect("one view was drawn");
        pass
    }
}

pub fn batches(pass: &Pass3d) -> Vec<&MeshBatch> {
    pass.draws
        .iter()
        .filter_map(|draw| if let Draw3d::Meshes(batch) = draw { Some(batch) } else { None })
        .collect()
}

/// Where the meshes are drawn, in order.
pub fn drawn(pass: &Pass3d) -> Vec<Vec3> {
    let indices = batches(pass).into_iter().flat_map(|batch| batch.instances.clone());
    indices.map(|at| Vec3::from(pass.instances[at as usize].rows.map(|row| row[3]))).collect()
}
