//! All that the meshes of a bin share: their triangles, and their material but for its colour.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3, Vec4, Vec4Swizzles};
use viewfinder_core::internal::frame::{
    MapTransform, MaterialFactors, MaterialKind, MaterialMap, MaterialUniforms, MeshVertex, Sampler,
    SamplerWrap, SurfaceBlend, TextureAlpha,
};
use viewfinder_core::{CanvasId, Image, StageId};

use super::deformation::VertexWeights;
use super::eye::Viewpoint;
use super::geometry::Geometry;
use super::mesh_shader::BinShader;

slotmap::new_key_type! {
    pub(crate) struct BinId;
}

/// One map of a material, and how it is read.
#[derive(Clone, PartialEq)]
pub(crate) struct MapUse {
    pub map: MaterialMap,
    /// `None` is the worn canvas.
    pub image: Option<Image>,
    pub alpha: TextureAlpha,
    pub sampler: Sampler,
    pub transform: Affine2,
    pub reads_second_set: bool,
}

/// What is drawn while a mesh is smaller than `size`.
#[derive(Clone)]
pub(crate) struct Level {
    pub size: f32,
    pub geometry: Option<Arc<Geometry>>,
}

impl PartialEq for Level {
    fn eq(&self, other: &Self) -> bool {
        (self.size, self.geometry.as_ref().map(Arc::as_ptr))
            == (other.size, other.geometry.as_ref().map(Arc::as_ptr))
    }
}

#[derive(Clone)]
pub(crate) struct BinKey {
    pub stage: StageId,
    pub geometry: Arc<Geometry>,
    /// What its vertices follow, if it is deformed.
    pub weights: Option<VertexWeights>,
    /// From the greatest size to the least.
    pub levels: Vec<Level>,
    pub surface: MaterialKind,
    pub factors: MaterialFactors,
    pub maps: Vec<MapUse>,
    pub shader: Option<BinShader>,
    pub worn: Option<CanvasId>,
    /// The size of that canvas, from which follows how finely it is painted.
    pub worn_size: Option<Vec2>,
    pub casts_shadows: bool,
}

impl BinKey {
    fn identity(&self) -> impl Hash + PartialEq {
        let mesh = (Arc::as_ptr(&self.geometry), self.weights.as_ref().map(VertexWeights::address));
        (self.stage, mesh, self.surface, &self.shader, self.worn, self.casts_shadows)
    }

    /// How far its shader can move a vertex.
    #[inline]
    pub fn reach(&self) -> f32 {
        self.shader.as_ref().map_or(0.0, BinShader::reach)
    }

    fn color_map(&self) -> Option<&MapUse> {
        self.maps.first().filter(|first| first.map == MaterialMap::Color)
    }

    /// From the mesh's texture coordinates to those of its picture or its worn canvas.
    pub fn uv_transform(&self) -> Affine2 {
        self.color_map().map_or(Affine2::IDENTITY, |color| color.transform)
    }

    pub fn uniforms(&self) -> MaterialUniforms {
        let mut factors = self.factors;
        if let Some(MapUse { alpha: TextureAlpha::Times(factor), .. }) = self.color_map() {
            factors.cutoff *= f32::from(*factor);
        }
        let transforms =
            self.maps.iter().map(|it| (it.map, MapTransform::new(it.transform, it.reads_second_set)));
        MaterialUniforms::new(factors, transforms)
    }

    #[inline]
    pub fn has_cut_outs(&self) -> bool {
        self.surface.blend == SurfaceBlend::Mask
    }

    /// Whether a cut-out has a hole at the point with these weights of a triangle's corners. `alpha` is the instance's.
    pub fn is_cut_out(&self, corners: [&MeshVertex; 3], weights: Vec3, alpha: f32) -> bool {
        let blend = |of: &dyn Fn(&MeshVertex) -> f32| Vec3::from(corners.map(of)).dot(weights);
        let texel = self.color_map().and_then(|color| {
            let uv = [0, 1]
                .map(|axis| blend(&|it| if color.reads_second_set { it.uv2[axis] } else { it.uv[axis] }));
            let uv = color.transform.transform_point2(uv.into());
            let uv = Vec2::from([0, 1].map(|axis| match color.sampler.wrap[axis] {
                SamplerWrap::Clamp => uv[axis],
                SamplerWrap::Repeat => uv[axis].rem_euclid(1.0),
                SamplerWrap::Mirror => 1.0 - (uv[axis].rem_euclid(2.0) - 1.0).abs(),
            }));
            let image = color.image.as_ref()?;
            let at = (uv * image.size().as_vec2()).as_uvec2().min(image.size() - 1);
            image.pixel(at.x, at.y)
        });
        texel.map_or(1.0, |texel| texel.alpha()) * blend(&|it| it.color[3]) * alpha < self.factors.cutoff
    }

    /// The level of detail at which an eye sees a member with this bounding sphere. 0 is its own mesh.
    #[inline]
    pub fn level_seen(&self, sphere: Vec4, viewpoint: &Viewpoint) -> usize {
        if self.levels.is_empty() {
            return 0;
        }
        // By distance rather than depth, so that turning the eye changes nothing.
        let half_height = viewpoint.half_size(sphere.xyz().distance(viewpoint.position)).y;
        self.levels.partition_point(|level| sphere.w - self.reach() < level.size * half_height)
    }

    /// `None` if nothing is drawn at that level.
    pub fn geometry_at(&self, level: usize) -> Option<&Arc<Geometry>> {
        level.checked_sub(1).map_or(Some(&self.geometry), |index| self.levels[index].geometry.as_ref())
    }
}

impl PartialEq for BinKey {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
            && (self.factors, self.worn_size) == (other.factors, other.worn_size)
            && (&self.maps, &self.levels) == (&other.maps, &other.levels)
    }
}

// Materials are checked, so no number in a key is NaN.
impl Eq for BinKey {}

impl Hash for BinKey {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // Adding zero turns −0 into 0, which it equals.
        let bits = |number: f32| (number + 0.0).to_bits();
        let MaterialFactors { emissive, cutoff, roughness, metallic, normal_strength, clearcoat, .. } =
            self.factors;
        (
            self.identity(),
            emissive.map(bits),
            [cutoff, roughness, metallic, normal_strength, clearcoat].map(bits),
        )
            .hash(state);
        self.maps.iter().for_each(|it| (&it.image, it.transform.to_cols_array().map(bits)).hash(state));
    }
}
