//! The shown meshes, kept in bins that can each be drawn with one call.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, Weak};

use glam::{Affine3A, Mat3A, Vec2, Vec3, Vec3A, Vec4};
use rustc_hash::FxHashMap;
use slotmap::{SlotMap, new_key_type};
use viewfinder_core::internal::frame::{MaterialData, MeshInstance, SurfaceBlend, TextureAlpha};
use viewfinder_core::internal::nodes::SideTable;
use viewfinder_core::{CanvasId, Image, Mask, NodeId, StageId};

use super::geometry::Geometry;
use super::mesh::Source;
use super::primitives::Primitive;
use crate::space::transform_tree::Place;

new_key_type! {
    pub(crate) struct BinId;
}

/// All that the members of a bin share.
#[derive(Clone)]
pub(crate) struct BinKey {
    pub stage: StageId,
    pub geometry: Arc<Geometry>,
    pub surface: MaterialData,
    pub texture: Option<Image>,
    pub texture_alpha: TextureAlpha,
    pub normal_map: Option<Image>,
    pub worn: Option<CanvasId>,
    /// The size of that canvas, from which follows how finely it is painted.
    pub worn_size: Option<Vec2>,
    pub casts_shadows: bool,
    pub receives_shadows: bool,
}

impl BinKey {
    fn identity(&self) -> impl Hash + PartialEq {
        let shadows = (self.casts_shadows, self.receives_shadows);
        let textures = (&self.texture, self.texture_alpha, &self.normal_map, self.worn);
        (self.stage, Arc::as_ptr(&self.geometry), textures, shadows)
    }

    pub fn is_solid(&self) -> bool {
        matches!(self.surface.blend, SurfaceBlend::Opaque | SurfaceBlend::Mask(_))
    }
}

impl PartialEq for BinKey {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
            && (self.surface, self.worn_size) == (other.surface, other.worn_size)
    }
}

// Materials are checked, so no number in a surface is NaN.
impl Eq for BinKey {}

impl Hash for BinKey {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let MaterialData { emissive, uv_scale, uv_offset, roughness, metallic, .. } = self.surface;
        let numbers = [
            emissive.extend(roughness),
            uv_scale.extend(metallic).extend(0.0),
            uv_offset.extend(0.0).extend(0.0),
        ];
        // Adding zero turns −0 into 0, which it equals.
        (self.identity(), numbers.map(|four| (four + 0.0).to_array().map(f32::to_bits))).hash(state);
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Member {
    pub node: NodeId,
    pub mask: Mask,
    /// A built-in mesh's size.
    pub scale: Vec3,
    pub interpolated_tick: u64,
}

impl Member {
    /// From the geometry's space to the world.
    #[inline]
    pub fn placed(&self, node_to_world: &Affine3A) -> Affine3A {
        let (m, scale) = (&node_to_world.matrix3, self.scale);
        let matrix3 = Mat3A::from_cols(m.x_axis * scale.x, m.y_axis * scale.y, m.z_axis * scale.z);
        Affine3A { matrix3, translation: node_to_world.translation }
    }
}

/// The three lists run in step, so that culling reads only the bounding spheres and copies the instances as they are.
#[derive(Clone)]
pub(crate) struct Bin {
    pub key: BinKey,
    pub members: Vec<Member>,
    pub spheres: Vec<Vec4>,
    pub instances: Vec<MeshInstance>,
    /// No member has been interpolated since this tick.
    pub interpolated_tick: u64,
    /// The mask of all members, unless they have differed.
    pub common_mask: Option<Mask>,
}

impl Bin {
    /// From the geometry's space to the world, for a member.
    pub fn world(&self, index: usize) -> Affine3A {
        let column = |at: usize| Vec3A::from_array(self.instances[index].rows.map(|row| row[at]));
        Affine3A::from_cols(column(0), column(1), column(2), column(3))
    }

    fn drawn_bounds(&self, index: usize) -> DrawnBounds {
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

#[derive(Clone, Default)]
pub(crate) struct MeshBins {
    pub bins: SlotMap<BinId, Bin>,
    by_key: FxHashMap<BinKey, BinId>,
    locations: SideTable<NodeId, (BinId, u32)>,
    primitives: FxHashMap<Primitive, Weak<Geometry>>,
    emptied: Vec<BinId>,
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

    pub fn find(&self, node: NodeId) -> Option<(&Bin, usize)> {
        self.locations.get(node).map(|&(bin, index)| (&self.bins[bin], index as usize))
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
                interpolated_tick: 0,
                common_mask: Some(member.mask),
            })
        });
        let bin = &mut self.bins[id];
        self.locations.insert(member.node, (id, bin.members.len() as u32));
        bin.common_mask = bin.common_mask.filter(|&mask| mask == member.mask);
        bin.members.push(member);
        bin.spheres.push(Vec4::ZERO);
        bin.instances.push(MeshInstance::new(Affine3A::IDENTITY, color.into()));
        self.update_transform(place).map(|[_, now]| now)
    }

    /// Whether a node is in this bin already, with this mask, size and colour.
    pub fn contains(&self, key: &BinKey, member: &Member, color: Vec4) -> bool {
        self.find(member.node).is_some_and(|(bin, index)| {
            let own = &bin.members[index];
            (own.mask, own.scale, bin.instances[index].color) == (member.mask, member.scale, color.into())
                && bin.key == *key
        })
    }

    /// Takes up the transform of a node that is in a bin. Returns where it was and where it is, if they differ.
    #[inline]
    pub fn update_transform(&mut self, place: &Place) -> Option<[DrawnBounds; 2]> {
        let &(bin, index) = self.locations.get(place.node)?;
        let (bin, index) = (&mut self.bins[bin], index as usize);
        let world = bin.members[index].placed(&place.world.affine);
        let instance = MeshInstance::new(world, bin.instances[index].color);
        let (before, sphere) = (bin.drawn_bounds(index), bin.key.geometry.bounds.sphere(&world));
        let old_tick = std::mem::replace(&mut bin.members[index].interpolated_tick, place.interpolated_tick);
        if (instance, sphere, old_tick) == (bin.instances[index], before.sphere, place.interpolated_tick) {
            return None;
        }
        bin.instances[index] = instance;
        bin.spheres[index] = if sphere.is_finite() { sphere } else { Vec4::NAN };
        bin.interpolated_tick = bin.interpolated_tick.max(place.interpolated_tick);
        Some([before, bin.drawn_bounds(index)])
    }

    pub fn remove(&mut self, node: NodeId) -> Option<DrawnBounds> {
        let (id, index) = self.locations.remove(node)?;
        let (bin, at) = (&mut self.bins[id], index as usize);
        let drawn_bounds = bin.drawn_bounds(at);
        bin.members.swap_remove(at);
        bin.spheres.swap_remove(at);
        bin.instances.swap_remove(at);
        if let Some(moved) = bin.members.get(at) {
            self.locations[moved.node].1 = index;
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
                self.bins.remove(id);
            }
        }
        self.primitives.retain(|_, geometry| geometry.strong_count() > 0);
    }
}
