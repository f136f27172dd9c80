//! What a terrain is and how it looks.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};
use viewfinder_core::{Color, Result};

use crate::checks::{not_negative, require};
use crate::collision::HeightField;

/// The most layers that a terrain has. Every vertex looks at each.
const MAX_LAYERS: usize = 64;
/// A layer fades in over this much to each side of its slope, in radians.
const SLOPE_FADE: f32 = 0.12;

/// Draws a [`HeightField`], in chunks that are coarser the further they are from every eye.
///
/// A [`Material`](crate::Material) beside it says how it is lit, and the material's texture covers the whole field.
/// With [`Collider3d::fitted`](crate::Collider3d::fitted) it is solid. To edit the ground, change [`field`](Self::field):
/// the picture, the collider and what the pointer hits all follow when the world settles.
///
/// ```
/// # use viewfinder_core::*;
/// # use viewfinder_game3d::*;
/// let mut world = World::default();
/// let field = HeightField::from_fn(129, 129, 1.0, |point| 3.0 * (point.x * 0.1).portable_sin())?;
/// let terrain = Terrain::new(field).color(Color::GREEN).color_above(2.5, Color::WHITE);
/// let ground = world.spawn((terrain, Collider3d::fitted())).id();
///
/// world.get_mut::<Terrain>(ground)?.field.flatten(Vec2::ZERO, 5.0, 1.0)?;
/// world.settle();
/// let hit = world.cast_ray(&Ray::new(vec3(2.0, 9.0, 0.0), Vec3::NEG_Y)?, BodyFilter::new()).unwrap();
/// assert!((hit.point.y - 1.0).abs() < 0.001);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
#[must_use]
pub struct Terrain {
    /// The ground, in the node's own space.
    pub field: HeightField,
    /// Colours that are laid over white, one after another. The result multiplies the material's colour.
    #[serde(default)]
    pub layers: Vec<TerrainLayer>,
    /// By how many pixels the drawn ground may differ from the true one. The default is 1.5, and 0 draws every cell.
    #[serde(default = "usual_error")]
    pub max_error: f32,
}

fn usual_error() -> f32 {
    1.5
}

/// A colour that a [`Terrain`] has wherever it is both high and steep enough. It follows the ground as that is edited.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct TerrainLayer {
    /// The colour.
    pub color: Color,
    /// The height from which it shows; with none, at every height.
    #[serde(default)]
    pub above: Option<f32>,
    /// The slope from which it shows, in radians; with none, on every slope.
    #[serde(default)]
    pub steeper_than: Option<f32>,
}

impl Terrain {
    /// White ground.
    pub fn new(field: HeightField) -> Self {
        Self { field, layers: Vec::new(), max_error: usual_error() }
    }

    /// With a layer of this colour all over.
    pub fn color(self, color: Color) -> Self {
        self.with_layer(TerrainLayer { color, above: None, steeper_than: None })
    }

    /// With a layer of this colour above a height, such as snow.
    pub fn color_above(self, height: f32, color: Color) -> Self {
        self.with_layer(TerrainLayer { color, above: Some(height), steeper_than: None })
    }

    /// With a layer of this colour on slopes that are steeper than an angle in radians, such as rock.
    pub fn color_slopes(self, angle: f32, color: Color) -> Self {
        self.with_layer(TerrainLayer { color, above: None, steeper_than: Some(angle) })
    }

    /// Drawn to within this many pixels.
    pub fn with_max_error(self, max_error: f32) -> Self {
        Self { max_error, ..self }
    }

    fn with_layer(mut self, layer: TerrainLayer) -> Self {
        self.layers.push(layer);
        self
    }

    pub(super) fn check(&self) -> Result {
        require(self.layers.len() <= MAX_LAYERS, "a terrain", "must have at most 64 layers")?;
        let mut limits = self.layers.iter().flat_map(|layer| [layer.above, layer.steeper_than]).flatten();
        require(limits.all(f32::is_finite), "a terrain layer's height and slope", "must be finite")?;
        not_negative(self.max_error, "a terrain's greatest error")
    }

    /// The colour of the ground at a height, where it has this normal.
    pub(super) fn color_at(&self, height: f32, normal: Vec3) -> Color {
        let slope = Vec2::new(normal.y, normal.with_y(0.0).length()).to_angle();
        let share = |excess: f32, fade: f32| (0.5 + 0.5 * excess / fade).clamp(0.0, 1.0);
        Color::from_srgb(self.layers.iter().fold(Color::WHITE.to_srgb(), |under, layer| {
            let high = layer.above.map_or(1.0, |above| share(height - above, 0.5 * self.field.spacing().x));
            let steep = layer.steeper_than.map_or(1.0, |angle| share(slope - angle, SLOPE_FADE));
            under.lerp(layer.color.to_srgb().with_w(1.0), high * steep * layer.color.alpha())
        }))
    }
}
