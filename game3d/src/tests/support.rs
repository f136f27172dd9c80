use std::collections::HashMap;

use viewfinder_core::internal::frame::{BufferId, FrameContents, MeshInstance, Pass};
pub use viewfinder_core::internal::frame::{Draw3d, MeshBatch, Pass3d};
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

/// Picks towards a place, and compares that with a ray cast at each of `shapes`. Returns whether one is hit.
#[track_caller]
pub fn assert_picks_nearest(
    world: &World,
    eye: NodeId,
    towards: Vec3,
    shapes: &[(NodeId, collision::Placed)],
    round: usize,
) -> bool {
    let point = world.project(eye, towards).unwrap().unwrap().clamp(Vec2::ZERO, CENTER * 1.99);
    let ray = world.ray_through(eye, point).unwrap();
    let met = shapes.iter().filter_map(|(node, it)| Some((*node, collision::cast_ray(&ray, it)?.distance)));
    let nearest = met.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(node, _)| node);
    assert_eq!(world.pick(point).map(|hit| hit.node), nearest, "round {round}");
    let in_area = world.pick_area(world.screen(), Rect::from_center(point, Vec2::ONE));
    assert!(nearest.is_none_or(|node| in_area.contains(&node)), "round {round}");
    nearest.is_some()
}

/// A world with an eye ten metres up the z axis, and the frames that it makes.
pub struct Studio {
    pub world: World,
    pub eye: NodeId,
    pub compositor: Compositor,
    /// What a renderer would hold.
    buffers: HashMap<BufferId, Vec<u8>>,
}

/// A pass, with the instance that each entry of its `visible` names.
#[derive(Debug)]
pub struct DrawnPass {
    pass: Pass3d,
    pub instances: Vec<MeshInstance>,
}

impl std::ops::Deref for DrawnPass {
    type Target = Pass3d;

    fn deref(&self) -> &Pass3d {
        &self.pass
    }
}

impl Studio {
    pub fn new() -> Self {
        let mut world = World::default();
        let eye = world.spawn(Eye::default()).at_xyz(0.0, 0.0, 10.0).id();
        Self { world, eye, compositor: Compositor::new(), buffers: HashMap::new() }
    }

    pub fn frame_at(&mut self, fraction: f32) -> &Frame {
        let request = FrameRequest::of(&self.world).at_tick_fraction(fraction);
        let frame = self.compositor.frame(&mut self.world, request);
        let data = frame.data();
        self.buffers.extend(data.new_buffers.iter().map(|new| (new.id, vec![0; new.bytes])));
        for write in &data.buffer_writes {
            let bytes = &data.upload_bytes[write.bytes.clone()];
            self.buffers.get_mut(&write.buffer).unwrap()[write.offset..][..bytes.len()]
                .copy_from_slice(bytes);
        }
        frame
    }

    pub fn passes_at(&mut self, fraction: f32) -> Vec<DrawnPass> {
        let passes = self.frame_at(fraction).data().passes.clone();
        let passes = passes
            .into_iter()
            .filter_map(|pass| if let Pass::Space(pass) = pass { Some(*pass) } else { None });
        let instance = |pass: &Pass3d, slot: u32| {
            let bytes =
                &self.buffers[&pass.buffers.unwrap().instances][slot as usize * size_of::<MeshInstance>()..];
            let four =
                |row: usize| std::array::from_fn(|at| f32::from_ne_bytes(bytes.as_chunks().0[4 * row + at]));
            MeshInstance { rows: [0, 1, 2].map(four), color: four(3) }
        };
        passes
            .map(|pass| DrawnPass {
                instances: pass.visible.iter().map(|it| instance(&pass, it.slot)).collect(),
                pass,
            })
            .collect()
    }

    pub fn passes(&mut self) -> Vec<DrawnPass> {
        self.passes_at(1.0)
    }

    #[track_caller]
    pub fn pass(&mut self) -> DrawnPass {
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
pub fn drawn(pass: &DrawnPass) -> Vec<Vec3> {
    let indices = batches(pass).into_iter().flat_map(|batch| batch.instances.clone());
    indices.map(|at| Vec3::from(pass.instances[at as usize].rows.map(|row| row[3]))).collect()
}

/// Fails on a system that computes other bits than the rest. After a change to the simulation, put in the new hash.
#[track_caller]
pub fn assert_hash_everywhere(mut world: World, ticks: u64, hash: &str) {
    world.run_ticks(ticks);
    assert_eq!(world.state_hash().to_string(), hash);
}
