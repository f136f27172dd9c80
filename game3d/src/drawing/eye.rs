//! The eye that a 3D view is seen from, and the one mapping between a canvas and the space.

use std::f32::consts::{FRAC_PI_4, PI};

use glam::{Mat4, Quat, Vec2, Vec3, Vec4};
use serde::{Deserialize, Serialize};
use viewfinder_core::{Mask, Portable, Quality, Rect, Result, ToneMap};

use super::geometry::{EyeRay, Triangle};
use crate::checks::{not_negative, positive, require};
use crate::simd::Vec3A;
use crate::space::world_transform::WorldTransform;

/// How an [`Eye`] flattens what it sees. The width follows from the shape of its canvas.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub enum EyeProjection {
    /// Far things are smaller.
    #[non_exhaustive]
    Perspective {
        /// The angle from the picture's bottom to its top, in radians.
        field_of_view: f32,
    },
    /// Things keep their size.
    #[non_exhaustive]
    Orthographic {
        /// The metres from the picture's bottom to its top.
        height: f32,
    },
}

impl EyeProjection {
    /// A perspective with this vertical field of view, in radians.
    pub const fn perspective(field_of_view: f32) -> Self {
        Self::Perspective { field_of_view }
    }

    /// No perspective, and a picture that is this many metres high.
    pub const fn orthographic(height: f32) -> Self {
        Self::Orthographic { height }
    }
}

/// Paints its node's canvas with a view of the stage's 3D space, beneath the 2D nodes. It looks along its −z.
///
/// That canvas is the screen unless the node is spawned [`on`](viewfinder_core::Spawn::on) another, which a camera can
/// show as a window or a minimap. Of the shown eyes on one canvas, the topmost paints it. Scale does not affect it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[must_use]
pub struct Eye {
    /// How it flattens what it sees.
    pub projection: EyeProjection,
    /// It sees nothing nearer than this.
    pub near: f32,
    /// It sees nothing farther than this.
    pub far: f32,
    /// It sees the nodes whose mask shares a channel with this. Lights, skies and fog that were given no mask reach
    /// every eye.
    pub mask: Mask,
    /// Whether edges are smoothed by multisampling, at any quality but the lowest.
    pub multisampled: bool,
    /// Multiplies the light of lit surfaces and of an [`Environment`](crate::Environment)'s backdrop. What is unlit
    /// keeps its colours.
    pub exposure: f32,
    /// How that light becomes colours.
    pub tone_map: ToneMap,
    /// How strongly what is brighter than white glows: 0, as at first, for not at all, and about 1 for a strong glow.
    /// A view that can be seen through has none.
    pub bloom: f32,
    /// The quality that it is drawn at, if that is not to follow the device and `--quality`.
    pub quality: Option<Quality>,
}

impl Default for Eye {
    /// A perspective of 45°.
    fn default() -> Self {
        Self::perspective(FRAC_PI_4)
    }
}

impl Eye {
    /// An eye with this vertical field of view, which sees from 5 cm to 1 km.
    pub const fn perspective(field_of_view: f32) -> Self {
        let projection = EyeProjection::perspective(field_of_view);
        Self {
            projection,
            near: 0.05,
            far: 1000.0,
            mask: Mask::ALL,
            multisampled: true,
            exposure: 1.0,
            tone_map: ToneMap::Neutral,
            bloom: 0.0,
            quality: None,
        }
    }

    /// An eye without perspective, whose picture is this many metres high.
    pub const fn orthographic(height: f32) -> Self {
        Self { projection: EyeProjection::orthographic(height), ..Self::perspective(FRAC_PI_4) }
    }

    /// Seeing between these distances.
    pub const fn range(self, near: f32, far: f32) -> Self {
        Self { near, far, ..self }
    }

    /// Seeing only these channels.
    pub const fn with_mask(self, mask: Mask) -> Self {
        Self { mask, ..self }
    }

    /// With edges smoothed, or not.
    pub const fn multisampled(self, multisampled: bool) -> Self {
        Self { multisampled, ..self }
    }

    /// With the light multiplied by this.
    pub const fn exposure(self, exposure: f32) -> Self {
        Self { exposure, ..self }
    }

    /// With the light turned into colours this way.
    pub const fn tone_map(self, tone_map: ToneMap) -> Self {
        Self { tone_map, ..self }
    }

    /// With a glow of this strength round what is brighter than white.
    pub const fn bloom(self, bloom: f32) -> Self {
        Self { bloom, ..self }
    }

    /// Drawn at this quality, whatever the device.
    pub const fn quality(self, quality: Quality) -> Self {
        Self { quality: Some(quality), ..self }
    }

    pub(crate) fn check(&self) -> Result {
        not_negative(self.exposure, "an eye's exposure")?;
        not_negative(self.bloom, "an eye's bloom")?;
        match self.projection {
            EyeProjection::Perspective { field_of_view } => {
                let is_open = (1e-4..PI).contains(&field_of_view);
                require(is_open, "a field of view", "must be between 0 and π radians")?;
                positive(self.near, "an eye's near distance")?;
            }
            EyeProjection::Orthographic { height } => {
                positive(height, "the height of an orthographic view")?;
                not_negative(self.near, "an eye's near distance")?;
            }
        }
        positive(self.far, "an eye's far distance")?;
        require(self.far > self.near, "an eye's far distance", "must be greater than its near one")
    }
}

/// An eye where it stands, with the canvas extent that its picture fills.
#[derive(Clone, Copy)]
pub(crate) struct Viewpoint {
    pub eye: Eye,
    pub position: Vec3,
    pub rotation: Quat,
    pub extent: Rect,
    /// Half the height of what it sees at a depth of one metre.
    half_height: f32,
}

impl Viewpoint {
    pub fn new(eye: Eye, world_transform: &WorldTransform, extent: Rect) -> Self {
        let half_height = match eye.projection {
            EyeProjection::Perspective { field_of_view } => (field_of_view * 0.5).portable_tan(),
            EyeProjection::Orthographic { height } => height * 0.5,
        };
        Self {
            eye,
            position: world_transform.position(),
            rotation: world_transform.rotation,
            extent,
            half_height,
        }
    }

    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    pub fn is_perspective(&self) -> bool {
        matches!(self.eye.projection, EyeProjection::Perspective { .. })
    }

    /// Half the width and height of what it sees at a depth.
    #[inline]
    pub fn half_size(&self, depth: f32) -> Vec2 {
        let height = if self.is_perspective() { self.half_height * depth } else { self.half_height };
        Vec2::new(self.extent.width() / self.extent.height(), 1.0) * height
    }

    pub fn view(&self) -> Mat4 {
        let inverse = self.rotation.inverse();
        Mat4::from_rotation_translation(inverse, inverse * -self.position)
    }

    pub fn projection(&self) -> Mat4 {
        let (zoom, Eye { near, far, .. }) = (self.half_size(1.0).recip(), self.eye);
        let (slope, z, w) = if self.is_perspective() {
            (far / (near - far), Vec4::NEG_W, Vec4::ZERO)
        } else {
            (1.0 / (near - far), Vec4::ZERO, Vec4::W)
        };
        Mat4::from_cols(Vec4::X * zoom.x, Vec4::Y * zoom.y, z.with_z(slope), w.with_z(slope * near))
    }

    /// What it sees at a point of its canvas, which may lie beyond the extent.
    #[inline]
    pub fn ray_through(&self, point: Vec2) -> EyeRay {
        let across = (point - self.extent.center()) * 2.0 / self.extent.size() * Vec2::new(1.0, -1.0);
        let at = |depth: f32| (across * self.half_size(depth)).extend(-depth);
        let (origin, step) = (at(0.0), at(1.0) - at(0.0));
        let (direction, stretch) = step.normalize_and_length();
        EyeRay {
            origin: Vec3A::from(self.position + self.rotation * origin),
            direction: Vec3A::from(self.rotation * direction),
            near: self.eye.near * stretch,
            far: self.eye.far * stretch,
        }
    }

    /// Whether a triangle's front is turned toward it.
    pub fn sees_front_of(&self, triangle: &Triangle) -> bool {
        let line = match self.is_perspective() {
            true => triangle.corners[0] - Vec3A::from(self.position),
            false => self.forward().into(),
        };
        triangle.normal.dot(line) < 0.0
    }

    /// The near and the far plane, in the world. Like all planes here, they are positive on the inside and give metres.
    pub fn depth_planes(&self) -> [Vec4; 2] {
        let depth = self.forward().extend(-self.forward().dot(self.position));
        [depth - Vec4::W * self.eye.near, Vec4::W * self.eye.far - depth]
    }

    /// The plane of the world that it sees as a line through a point of its canvas. `inward` is square to that line.
    pub fn plane_through(&self, point: Vec2, inward: Vec2) -> Vec4 {
        let (ray, along) = (self.ray_through(point), self.rotation * Vec3::new(inward.y, inward.x, 0.0));
        let normal = along.cross(ray.direction.into()).normalize_or_zero();
        let normal = if normal.dot(self.rotation * Vec3::new(inward.x, -inward.y, 0.0)) < 0.0 {
            -normal
        } else {
            normal
        };
        normal.extend(-normal.dot(ray.origin.into()))
    }

    /// The four planes round what it sees in a rectangle of its canvas.
    pub fn side_planes(&self, rect: Rect) -> [Vec4; 4] {
        [(rect.min, Vec2::X), (rect.min, Vec2::Y), (rect.max, Vec2::NEG_X), (rect.max, Vec2::NEG_Y)]
            .map(|(point, inward)| self.plane_through(point, inward))
    }

    /// Where a point is seen on its canvas, which may be beyond the extent. `None` if it is behind the eye.
    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        let local = self.rotation.inverse() * (point - self.position);
        let across = local.truncate() / self.half_size(-local.z) * Vec2::new(1.0, -1.0);
        Some(self.extent.center() + across * self.extent.size() * 0.5)
            .filter(|seen| local.z < 0.0 && seen.is_finite())
    }
}
