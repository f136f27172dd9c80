//! Keeps each terrain's chunks, and gives them new meshes when the ground is edited or an eye moves.

use std::collections::BTreeMap;

use glam::{UVec2, Vec3};
use viewfinder_core::extend::{Step, add_step_after, settle_again};
use viewfinder_core::{Component, Context, NodeId, Result, StateHasher, Transient, Unsaved};

use super::component::Terrain;
use super::mesh::{CHUNK, Detail, LEVELS, build, errors, extent};
use crate::collision::aabb::Aabb;
use crate::collision::height_field::places;
use crate::drawing::material::Material;
use crate::drawing::mesh::Mesh;
use crate::drawing::views;
use crate::drawing::worn_canvas::PartOfParent;
use crate::simd::Affine3A;
use crate::space::transform::Transform3d;
use crate::space::transform_tree::{self, TransformTree, world_transform};

/// A cell is drawn at most this many times as wide as the error allowed. Even on level ground its colours need vertices.
const CELL_PER_ERROR: f32 = 24.0;

#[derive(Clone)]
struct Chunk {
    node: NodeId,
    bounds: Aabb,
    errors: [f32; LEVELS],
    /// What its mesh was made for; `None` if that is out of date.
    detail: Option<Detail>,
}

/// An eye, as far as it decides the detail. It does not matter which way it looks, so turning it makes no meshes.
#[derive(Clone, Copy, PartialEq)]
struct Onlooker {
    /// `None` without perspective.
    position: Option<Vec3>,
    /// The metres that a pixel covers, one metre away.
    pixel: f32,
}

#[derive(Clone)]
struct Chunks {
    /// What they show.
    terrain: Terrain,
    material: Option<Material>,
    counts: UVec2,
    /// Row by row.
    all: Vec<Chunk>,
    /// Where the terrain and the eyes were when the levels were chosen; `None` if they must be chosen again.
    chosen_for: Option<(Affine3A, Vec<Onlooker>)>,
}

#[derive(Clone, Default)]
struct Terrains(BTreeMap<NodeId, Chunks>);
viewfinder_core::resource!(Terrains, Cache);

impl Component for Terrain {
    fn validate(&self) -> Result {
        self.check()
    }

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        transform_tree::ensure(cx, node)?;
        add_step_after(cx, Step::SyncMeshes, choose_meshes);
        Self::changed(cx, node)
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        // A collider may be fitted to it.
        cx.resource_mut::<TransformTree>().touch(node);
        let terrain = cx.get::<Self>(node)?.clone();
        terrain.check()?;
        let counts = terrain.field.cells().map(|cells| cells.div_ceil(CHUNK));
        if let Some(chunks) = cx.resource_mut::<Terrains>().0.get_mut(&node).filter(|it| it.counts == counts)
        {
            chunks.take_up(terrain);
            return Ok(());
        }
        remove_chunks(cx, node);
        let mut chunks = Chunks { terrain, material: None, counts, all: Vec::new(), chosen_for: None };
        for place in places(UVec2::ZERO, counts - 1) {
            let node = cx
                .spawn((Transform3d::IDENTITY, PartOfParent, Transient, Unsaved))
                .child_of(node)
                .try_id()?;
            chunks.all.push(Chunk::measured(node, &chunks.terrain, place));
        }
        cx.resource_mut::<Terrains>().0.insert(node, chunks);
        Ok(())
    }

    fn detached(cx: &mut Context, node: NodeId) -> Result {
        cx.resource_mut::<TransformTree>().touch(node);
        remove_chunks(cx, node);
        Ok(())
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add(self.field.checksum());
        hasher.add_floats(self.field.size().to_array());
    }
}

fn remove_chunks(cx: &mut Context, node: NodeId) {
    let chunks = cx.resource_mut::<Terrains>().0.remove(&node);
    chunks.into_iter().flat_map(|chunks| chunks.all).for_each(|chunk| _ = cx.despawn(chunk.node));
}

impl Chunk {
    fn measured(node: NodeId, terrain: &Terrain, place: UVec2) -> Self {
        let (field, (first, size)) = (&terrain.field, extent(&terrain.field, place));
        let bounds = field.bounds_around([first, first + size]);
        Self { node, bounds, errors: errors(field, place), detail: None }
    }

    /// The coarsest level that no eye can tell from the true ground.
    fn level(&self, terrain: &Terrain, world: &Affine3A, eyes: &[Onlooker]) -> u8 {
        let (axes, bounds) = (&world.matrix3, self.bounds.turned(&world.matrix3).moved(world.translation));
        let distance =
            |eye: &Onlooker| eye.position.map_or(1.0, |at| bounds.distance(&Aabb::point(at.into())));
        let pixel = eyes.iter().map(|eye| eye.pixel * distance(eye)).fold(f32::MAX, f32::min);
        let cell = terrain.field.spacing().max_element() * axes.x_axis.length().max(axes.z_axis.length());
        let error = |level: usize| {
            (self.errors[level] * axes.y_axis.length()).max(cell * (1 << level) as f32 / CELL_PER_ERROR)
        };
        (1..LEVELS).take_while(|&level| error(level) <= pixel * terrain.max_error).count() as u8
    }
}

impl Chunks {
    /// Marks the chunks in which another terrain, with as many of them, differs.
    fn take_up(&mut self, terrain: Terrain) {
        let mut is_edited = vec![false; self.all.len()];
        match terrain.field.changes_from(&self.terrain.field) {
            None => is_edited.fill(true),
            Some(changes) => changes.for_each(|[first, last]| {
                // A sample tilts the normals beside it, and one on a border is in the chunk before as well.
                let (first, last) = (first.saturating_sub(UVec2::splat(2)) / CHUNK, (last + 1) / CHUNK);
                let all = places(first, last.min(self.counts - 1));
                all.for_each(|place| is_edited[(place.y * self.counts.x + place.x) as usize] = true);
            }),
        }
        for ((place, chunk), is_edited) in
            places(UVec2::ZERO, self.counts - 1).zip(&mut self.all).zip(is_edited)
        {
            if is_edited {
                *chunk = Chunk::measured(chunk.node, &terrain, place);
            } else if terrain.layers != self.terrain.layers {
                chunk.detail = None;
            }
        }
        (self.terrain, self.chosen_for) = (terrain, None);
    }

    fn follow_material(&mut self, cx: &mut Context, node: NodeId) -> Result {
        if cx.get::<Material>(node).ok() == self.material.as_ref() {
            return Ok(());
        }
        self.material = cx.get::<Material>(node).ok().cloned();
        settle_again(cx);
        // One that was made invalid has been reported on the terrain's own node.
        let material = self.material.clone().filter(|it| it.validate().is_ok()).unwrap_or_default();
        self.all.iter().try_for_each(|chunk| {
            if cx.is_alive(chunk.node) { cx.insert(chunk.node, material.clone()) } else { Ok(()) }
        })
    }

    fn follow_eyes(&mut self, cx: &mut Context, node: NodeId) -> Result {
        let (stage, world) = (cx.stage_of(node)?, world_transform(cx, node).affine);
        let eyes = views::all(cx).iter().filter(|view| view.stage == stage).map(|view| {
            let viewpoint = &view.viewpoint;
            let pixel = 2.0 * viewpoint.half_size(1.0).y / viewpoint.extent.height();
            Onlooker { position: viewpoint.is_perspective().then_some(viewpoint.position), pixel }
        });
        if self
            .chosen_for
            .as_ref()
            .is_some_and(|known| known.0 == world && eyes.clone().eq(known.1.iter().copied()))
        {
            return Ok(());
        }
        let (_, eyes) = self.chosen_for.insert((world, eyes.collect()));
        let levels: Vec<u8> = self.all.iter().map(|chunk| chunk.level(&self.terrain, &world, eyes)).collect();
        let level_at = |place: UVec2| levels[(place.y * self.counts.x + place.x) as usize];
        for (place, chunk) in places(UVec2::ZERO, self.counts - 1).zip(&mut self.all) {
            let beside = |step| [place.saturating_sub(step), (place + step).min(self.counts - 1)];
            let sides =
                UVec2::AXES.map(|step| beside(step).map(|other| level_at(other).max(level_at(place))));
            let detail = Detail { level: level_at(place), sides };
            if chunk.detail.replace(detail) != Some(detail) && cx.is_alive(chunk.node) {
                cx.insert(chunk.node, Mesh::new(build(&self.terrain, place, detail))?)?;
                settle_again(cx);
            }
        }
        Ok(())
    }
}

fn choose_meshes(cx: &mut Context) -> Result {
    cx.with_resource(|cx, terrains: &mut Terrains| {
        terrains.0.iter_mut().try_for_each(|(&node, chunks)| {
            chunks.follow_material(cx, node)?;
            chunks.follow_eyes(cx, node)
        })
    })
}
