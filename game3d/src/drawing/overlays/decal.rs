//! Pictures that are projected onto the ground.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};
use viewfinder_core::{Color, Image, NodeId, Result};

use crate::checks::{not_negative, share};
use crate::drawing::mapping::TextureFilter;

/// A picture or a ring that is projected along its node's y axis, and follows whatever solid surface it falls on:
/// for selection rings, the footprint of a building and fog of war.
///
/// It is not lit. Decals lie over each other by their nodes' `order`, and those with the same picture are drawn in
/// one call.
///
/// ```
/// # use viewfinder_core::*;
/// # use viewfinder_game3d::*;
/// let mut world = World::default();
/// let ground = world.spawn(Mesh::plane(64.0, 64.0)).id();
/// world.spawn((Mesh::capsule(0.3, 1.8), Decal::ring(0.6, Color::GREEN).onto(ground)));
///
/// let unexplored = Image::new(64, 64, Color::BLACK)?;
/// world.spawn(Decal::new(&unexplored, 64.0, 64.0)).order(1);
/// unexplored.write_fn(28, 28, 8, 8, |_, _| Color::TRANSPARENT)?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[must_use]
pub struct Decal {
    /// Its picture, whose top is toward −z. With none it is a ring.
    pub image: Option<Image>,
    /// Multiplies the picture.
    pub color: Color,
    /// Its extent along x and z.
    pub size: Vec2,
    /// How far above and below its node it reaches. With `None` that is its longer side, and at least 2 m.
    pub reach: Option<f32>,
    /// The share of a ring's radius that is filled, from its rim inward. At 1 it is a disc.
    pub thickness: f32,
    /// How the picture is read.
    pub filter: TextureFilter,
    /// The node on whose meshes, and on those under it, it falls. With `None` it falls on all solid meshes.
    pub onto: Option<NodeId>,
}

impl Default for Decal {
    fn default() -> Self {
        Self::ring(0.5, Color::WHITE)
    }
}

impl Decal {
    /// A picture that covers this much of the ground.
    pub fn new(image: &Image, width: f32, depth: f32) -> Self {
        Self { image: Some(image.clone()), size: Vec2::new(width, depth), ..Self::default() }
    }

    /// A ring, which is sharp from any distance.
    pub const fn ring(radius: f32, color: Color) -> Self {
        let (size, filter) = (Vec2::splat(2.0 * radius), TextureFilter::Mipmapped);
        Self { image: None, color, size, reach: None, thickness: 0.15, filter, onto: None }
    }

    /// A filled circle.
    pub fn disc(radius: f32, color: Color) -> Self {
        Self::ring(radius, color).thickness(1.0)
    }

    /// With this colour.
    pub fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// With this share of the ring's radius filled.
    pub fn thickness(self, thickness: f32) -> Self {
        Self { thickness, ..self }
    }

    /// Reaching this far above and below its node.
    pub fn reach(self, metres: f32) -> Self {
        Self { reach: Some(metres), ..self }
    }

    /// With its picture read this way.
    pub fn filter(self, filter: TextureFilter) -> Self {
        Self { filter, ..self }
    }

    /// Falling only on the meshes of this node and of those under it. Other meshes stand in front of it.
    pub fn onto(self, ground: NodeId) -> Self {
        Self { onto: Some(ground), ..self }
    }

    /// The sides of the box within which it is seen.
    pub(super) fn box_size(&self) -> Vec3 {
        let reach = self.reach.unwrap_or(self.size.max_element().max(2.0));
        Vec3::new(self.size.x, 2.0 * reach, self.size.y)
    }

    pub(crate) fn check(&self) -> Result {
        let sides = [self.size.x, self.size.y, self.reach.unwrap_or(0.0)];
        sides.into_iter().try_for_each(|side| not_negative(side, "a decal's size"))?;
        share(self.thickness, "a ring's thickness")
    }
}
