//! The shown meshes, kept in bins that can each be drawn with one call.

use std::borrow::Cow;
use std::cell::RefCell;
use std::sync::{Arc, Weak};

use glam::{Vec3, Vec4};
use rustc_hash::FxHashMap;
use slotmap::SlotMap;
use viewfinder_core::internal::frame::MeshInstance;
use viewfinder_core::internal::nodes::{SideTable, prefetch};
use viewfinder_core::{Context, Mask, NodeId, StageId};

pub(crate) use super::bin_key::{BinId, BinKey};
use super::deformation::{PosedGeometries, greatest_stretch};
use super::eye::Viewpoint;
use super::geometry::{Bounds, Geometry};
use super::mesh::{Mesh, Source};
use super::pick_index::{Indexed, Leaf, PickIndex};
use super::primitives::Primitive;
use super::resident::Resident;
use super::still_index::StillIndex;
use crate::collision::aabb::Aabb;
use crate::simd::{Affine3A, Float4, Vec3A};
use crate::space::transform_tree::{Place, place};

#[derive(Clone, Copy)]
pub(crate) struct Member {
    pub node: NodeId,
    pub mask: Mask,
    /// A built-in mesh's size.
    pub scale: Vec3,
    pub interpolated_tick: u64,
    /// For a deformed mesh, the centre and the radius of a sphere that holds all of its poses.
    pub pose_sphere: Option<[f32; 4]>,
    pub is_mirrored: bool,
}

impl Member {
    /// From the geometry's space to the world.
    #[inline]
    pub fn placed(&self, node_to_world: &Affine3A) -> Affine3A {
        node_to_world.scaled(self.scale)
    }
}

#[inline]
pub(crate) fn instance_at(world: &Affine3A, color: [f32; 4]) -> MeshInstance {
    MeshInstance { rows: world.rows().map(Float4::to_array), color }
}

/// The four lists run in step, so that culling reads only the bounding spheres and the slots. The spheres and the
/// instances are up to date only while a frame is made.
#[derive(Clone)]
pub(crate) struct Bin {
    pub key: BinKey,
    pub members: Vec<Member>,
    pub spheres: Vec<Vec4>,
    pub instances: Vec<MeshInstance>,
    /// Where the device has each instance.
    pub slots: Vec<u32>,
    pub material_slot: u32,
    /// How many members are mirrored.
    pub mirrored: usize,
    /// It must hear of every change to `spheres`. Culling keeps it.
    pub still: RefCell<StillIndex>,
    /// No member has been interpolated since this tick.
    pub interpolated_tick: u64,
    /// The mask of all members, unless they have differed.
    pub common_mask: Option<Mask>,
}

impl Bin {
    /// From the geometry's space to the world, for a member as of the last settle.
    #[inline]
    pub fn world(&self, cx: &Context, index: usize) -> Affine3A {
        let member = &self.members[index];
        member.placed(&place(cx, member.node).map_or(Affine3A::IDENTITY, Place::settled))
    }

    /// The bounding sphere of a member that is placed like this. If that is not finite, nothing sees it.
    #[inline]
    pub fn sphere(&self, index: usize, world: &Affine3A) -> Vec4 {
        let sphere = match self.members[index].pose_sphere {
            None => self.key.geometry.bounds.sphere(world),
            Some([x, y, z, radius]) => {
                world.transform_point3(Vec3::new(x, y, z)).extend(radius * greatest_stretch(world.matrix3))
            }
        };
        if sphere.is_finite() { sphere + Vec4::W * self.key.reach() } else { Vec4::NAN }
    }

    /// The same for a member that has a sphere, and has neither turned nor changed its scale since.
    #[inline]
    fn moved_sphere(&self, index: usize, world: &Affine3A) -> Vec4 {
        let center = match self.members[index].pose_sphere {
            None => self.key.geometry.bounds.center,
            Some([x, y, z, _]) => Vec3A::new(x, y, z),
        };
        let center = world.transform_point3a(center);
        if center.is_finite() { center.extend(self.spheres[index].w) } else { Vec4::NAN }
    }

    /// The triangles that an eye draws of a member that is placed like this, if any: its level of detail, or its pose.
    /// A pose is made only if `is_near` takes the box that holds it in the world.
    #[inline]
    pub fn geometry_seen(
        &self,
        cx: &Context,
        (index, world): (usize, &Affine3A),
        viewpoint: &Viewpoint,
        is_near: impl FnOnce(Bounds) -> bool,
    ) -> Option<Cow<'_, Arc<Geometry>>> {
        let level = self.key.geometry_at(self.key.level_seen(self.sphere(index, world), viewpoint))?;
        if self.key.weights.is_none() {
            return Some(Cow::Borrowed(level));
        }
        let is_near = |bounds: Bounds| is_near(bounds.transformed(world));
        cx.resource::<MeshBins>()?.posed.geometry(cx, self.members[index].node, is_near).map(Cow::Owned)
    }

    /// A member's own triangles, in its pose.
    pub fn geometry_of(&self, cx: &Context, index: usize) -> Arc<Geometry> {
        let all = cx.resource::<MeshBins>().filter(|_| self.key.weights.is_some());
        let posed = all.and_then(|all| all.posed.geometry(cx, self.members[index].node, |_| true));
        posed.unwrap_or_else(|| Arc::clone(&self.key.geometry))
    }

    /// A member, for the pick index. Its bounds hold all its levels of detail and poses.
    #[inline(always)]
    fn indexed<'a>(&self, id: BinId, (index, slot): (usize, u32), place: &'a Place) -> Indexed<'a> {
        let world = &self.members[index].placed(&place.settled());
        let bounds = if self.members[index].pose_sphere.is_some() {
            let sphere = self.sphere(index, world);
            Aabb::point(sphere.truncate().into()).grown(1.001 * sphere.w)
        } else {
            let of = |geometry: &Geometry| geometry.bounds.transformed(world).padded();
            let mut all = of(&self.key.geometry);
            for level in self.key.levels.iter().filter_map(|it| it.geometry.as_ref()) {
                all = all.union(&of(level));
            }
            all
        };
        Indexed {
            slot,
            place,
            leaf: Leaf::new(place.node, id, world),
            bounds: if (bounds.max - bounds.min).is_finite() { bounds } else { Aabb::EMPTY },
        }
    }

    #[inline]
    pub fn drawn_bounds(&self, index: usize) -> DrawnBounds {
        let BinKey { stage, casts_shadows, .. } = self.key;
        DrawnBounds { stage, sphere: self.spheres[index], mask: self.members[index].mask, casts_shadows }
    }
}

/// Where something is, or was, seen.
#[derive(Clone, Copy)]
pub(crate) struct DrawnBounds {
    pub stage: StageId,
    pub sphere: Vec4,
    pub mask: Mask,
    pub casts_shadows: bool,
}

#[derive(Clone, Copy)]
struct Location {
    bin: BinId,
    index: u32,
    /// As in its bin's `slots`, which a move then need not wait for.
    slot: u32,
}

/// A level of detail's own triangles, and their scaled copy.
type StandIn = (Arc<Geometry>, Weak<Geometry>);

#[derive(Clone, Default)]
pub(crate) struct MeshBins {
    pub bins: SlotMap<BinId, Bin>,
    by_key: FxHashMap<BinKey, BinId>,
    locations: SideTable<NodeId, Location>,
    primitives: FxHashMap<Primitive, Weak<Geometry>>,
    /// Levels of detail, by the address of their own triangles and the scale that they were given.
    stand_ins: FxHashMap<(usize, [u32; 3]), StandIn>,
    emptied: Vec<BinId>,
    pub posed: PosedGeometries,
    /// Drawing moves instances between ticks, and notes what it has sent.
    pub resident: RefCell<Resident>,
    pub index: PickIndex,
}
viewfinder_core::resource!(MeshBins, Cache);

impl MeshBins {
    pub fn geometry(&mut self, source: Source<'_>) -> Arc<Geometry> {
        match source {
            Source::Custom(geometry) => Arc::clone(geometry),
            Source::Primitive(primitive) => {
                let known = self.primitives.entry(primitive).or_default();
                known.upgrade().unwrap_or_else(|| {
                    let geometry = Arc::new(primitive.build());
                    *known = Arc::downgrade(&geometry);
                    geometry
                })
            }
        }
    }

    /// The triangles of a mesh that is drawn with the transform of another, whose built-in size is `scale`.
    pub fn stand_in(&mut self, mesh: &Mesh, scale: Vec3) -> Arc<Geometry> {
        let (source, own_scale) = mesh.source();
        let (geometry, ratio) = (self.geometry(source), own_scale / scale);
        if ratio == Vec3::ONE || !ratio.is_finite() {
            return geometry;
        }
        let key = (Arc::as_ptr(&geometry).addr(), ratio.to_array().map(f32::to_bits));
        let known = self.stand_ins.entry(key).or_insert_with(|| (Arc::clone(&geometry), Weak::new()));
        known.1.upgrade().unwrap_or_else(|| {
            let scaled = Arc::new(geometry.scaled(ratio));
            known.1 = Arc::downgrade(&scaled);
            scaled
        })
    }

    #[inline]
    pub fn find(&self, node: NodeId) -> Option<(&Bin, usize)> {
        self.locations.get(node).map(|at| (&self.bins[at.bin], at.index as usize))
    }

    pub fn bin_of(&self, node: NodeId) -> Option<BinId> {
        self.locations.get(node).map(|at| at.bin)
    }

    pub fn bins_of(&self, stage: StageId) -> impl Iterator<Item = (BinId, &Bin)> + Clone {
        self.bins.iter().filter(move |(_, bin)| bin.key.stage == stage)
    }

    /// Adds a node that is in no bin.
    pub fn insert(&mut self, key: BinKey, member: Member, color: Vec4, place: &Place) -> Option<DrawnBounds> {
        let id = *self.by_key.entry(key).or_insert_with_key(|key| {
            self.bins.insert(Bin {
                key: key.clone(),
                members: Vec::new(),
                spheres: Vec::new(),
                instances: Vec::new(),
                slots: Vec::new(),
                material_slot: self.resident.get_mut().materials.insert(key.uniforms()),
                mirrored: 0,
                still: RefCell::default(),
                interpolated_tick: 0,
                common_mask: Some(member.mask),
            })
        });
        let bin = &mut self.bins[id];
        let instance = instance_at(&Affine3A::IDENTITY, color.into());
        let slot = self.resident.get_mut().instances.insert(instance);
        self.locations.insert(member.node, Location { bin: id, index: bin.members.len() as u32, slot });
        bin.common_mask = bin.common_mask.filter(|&mask| mask == member.mask);
        bin.still.get_mut().touch(bin.members.len());
        bin.members.push(member);
        // So that its first transform counts as a change.
        bin.spheres.push(Vec4::NAN);
        bin.instances.push(instance);
        bin.slots.push(slot);
        self.index.insert(|| bin.indexed(id, (bin.members.len() - 1, slot), place));
        let mut drawn_bounds = None;
        self.update_transform(place, |[_, now]| drawn_bounds = Some(now));
        drawn_bounds
    }

    /// Whether a node is in this bin already, with this mask, size and colour.
    pub fn contains(&self, key: &BinKey, member: &Member, color: Vec4) -> bool {
        self.find(member.node).is_some_and(|(bin, index)| {
            let own = &bin.members[index];
            (own.mask, own.scale, bin.instances[index].color) == (member.mask, member.scale, color.into())
                && own.pose_sphere == member.pose_sphere
                && bin.key == *key
        })
    }

    /// Asks for the memory that [`update_transform`](Self::update_transform) will soon need.
    #[inline]
    pub fn prefetch(&mut self, node: NodeId) {
        let Some(&Location { bin, index, slot }) = self.locations.get(node) else { return };
        let (bin, index) = (&self.bins[bin], index as usize);
        prefetch(&bin.members, index);
        prefetch(&bin.instances, index);
        prefetch(&bin.spheres, index);
        prefetch(self.resident.get_mut().instances.items(), slot as usize);
    }

    /// The slot of a node's instance, and a request for the memory that [`indexed`](Self::indexed) will soon need.
    #[inline]
    pub fn prefetch_member(&self, node: NodeId) -> Option<u32> {
        let &Location { bin, index, slot } = self.locations.get(node)?;
        prefetch(&self.bins[bin].members, index as usize);
        Some(slot)
    }

    /// A node's mesh as the pick index is given it, if it is in a bin.
    #[inline(always)]
    pub fn indexed<'a>(&self, place: &'a Place) -> Option<Indexed<'a>> {
        let &Location { bin, index, slot } = self.locations.get(place.node)?;
        Some(self.bins[bin].indexed(bin, (index as usize, slot), place))
    }

    /// Takes up the transform of a node that is in a bin. If it has changed, `damage` is told where the mesh was and
    /// where it is.
    #[inline]
    pub fn update_transform(&mut self, place: &Place, damage: impl FnOnce([DrawnBounds; 2])) {
        let Some(&Location { bin: id, index, slot }) = self.locations.get(place.node) else { return };
        let (bin, index) = (&mut self.bins[id], index as usize);
        let world = bin.members[index].placed(&place.settled());
        let (rows, old_rows) = (world.rows(), bin.instances[index].rows.map(Float4::new));
        // A bit for each column that is as it was. A new member's sphere is NaN.
        let kept = (0..3).fold(0b1111, |kept, at| kept & rows[at].cmpeq(old_rows[at]).bitmask());
        let (before, is_reshaped) =
            (bin.spheres[index], kept & 0b0111 != 0b0111 || bin.spheres[index].w.is_nan());
        let old_tick = std::mem::replace(&mut bin.members[index].interpolated_tick, place.interpolated_tick);
        if kept == 0b1111 && !is_reshaped && old_tick == place.interpolated_tick {
            return;
        }
        if is_reshaped {
            let is_mirrored = world.matrix3.determinant() < 0.0;
            let was_mirrored = std::mem::replace(&mut bin.members[index].is_mirrored, is_mirrored);
            bin.mirrored = bin.mirrored + usize::from(is_mirrored) - usize::from(was_mirrored);
        }
        let sphere = if is_reshaped { bin.sphere(index, &world) } else { bin.moved_sphere(index, &world) };
        let instance = instance_at(&world, bin.instances[index].color);
        (bin.instances[index], bin.spheres[index]) = (instance, sphere);
        bin.still.get_mut().touch(index);
        let resident = self.resident.get_mut();
        // The next frame puts those that are interpolated where they are drawn.
        match place.interpolated_tick {
            0 => resident.instances.set(slot, instance),
            _ => resident.moving.insert(place.node, slot),
        }
        bin.interpolated_tick = bin.interpolated_tick.max(place.interpolated_tick);
        let now = bin.drawn_bounds(index);
        damage([DrawnBounds { sphere: before, ..now }, now]);
    }

    pub fn remove(&mut self, node: NodeId) -> Option<DrawnBounds> {
        let Location { bin: id, index, .. } = self.locations.remove(node)?;
        self.posed.forget(node);
        let (bin, at) = (&mut self.bins[id], index as usize);
        self.index.remove(bin.slots[at]);
        let drawn_bounds = bin.drawn_bounds(at);
        bin.mirrored -= usize::from(bin.members.swap_remove(at).is_mirrored);
        let resident = self.resident.get_mut();
        resident.moving.remove(bin.slots[at]);
        resident.instances.remove(bin.slots.swap_remove(at));
        bin.spheres.swap_remove(at);
        bin.still.get_mut().touch(at);
        bin.instances.swap_remove(at);
        if let Some(moved) = bin.members.get(at) {
            self.locations[moved.node].index = index;
        } else if bin.members.is_empty() {
            self.emptied.push(id);
        }
        Some(drawn_bounds)
    }

    pub fn has_empty_bins(&self) -> bool {
        !self.emptied.is_empty()
    }

    /// Drops the bins that nobody came back to, and with them their hold on meshes and images.
    pub fn drop_empty_bins(&mut self) {
        if self.emptied.is_empty() {
            return;
        }
        for id in self.emptied.drain(..) {
            if self.bins.get(id).is_some_and(|bin| bin.members.is_empty()) {
                self.by_key.remove(&self.bins[id].key);
                self.resident.get_mut().materials.remove(self.bins[id].material_slot);
                self.bins.remove(id);
            }
        }
        self.stand_ins.retain(|_, (_, scaled)| scaled.strong_count() > 0);
        self.primitives.retain(|_, geometry| geometry.strong_count() > 0);
    }
}
