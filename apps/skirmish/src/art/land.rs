//! The landscape as it is seen: sky, ground, river, bridge, woods and rocks.

use std::f32::consts::TAU;

use viewfinder::prelude::*;

use super::buildings::bridge;
use super::kit::Kit;
use super::palette::*;
use crate::map::{self, noise, smooth};
use crate::rules::CELLS;

const SUN: Vec3 = vec3(0.62, -0.72, -0.32);
const PLAIN: &str = "fn surface(given: Surface) -> Surface { return fogged(given); }";
const GROUND: &str = "
    fn surface(given: Surface) -> Surface {
        var surface = given;
        surface.color *= 0.8 + 0.36 * sample_tiled(grain, given.position.xz * 0.045).r;
        return fogged(surface);
    }";

#[derive(Clone)]
pub struct Land {
    /// The ground from above.
    pub picture: Image,
    /// The fog of war, with a pixel for each cell.
    pub sight: Image,
    /// For whatever else stands in that fog.
    pub fogged: MeshShader,
    ground: MeshShader,
    water: MeshShader,
}

fn map_image(side: u32, color: impl Fn(Vec2) -> Color) -> Result<Image> {
    Image::from_fn(side, side, |x, y| {
        color(((vec2(x as f32, y as f32) + 0.5) / side as f32 - 0.5) * map::SIDE)
    })
}

fn slope(point: Vec2) -> f32 {
    map::FIELD.normal_at(point).map_or(0.0, |normal| normal.xz().length())
}

fn from_road(point: Vec2) -> f32 {
    let point = if point.x < 0.0 { point } else { -point };
    let gaps = map::ROAD.windows(2).map(|ends| {
        let (along, offset) = (ends[1] - ends[0], point - ends[0]);
        offset.distance(along * (offset.dot(along) / along.length_squared()).clamp(0.0, 1.0))
    });
    gaps.fold(f32::MAX, f32::min)
}

fn ground_color(point: Vec2) -> Color {
    let (height, patches) = (map::ground(point).y, noise(point, 3.0));
    // From above, the light alone hardly shows gentle hills.
    let turned_from_sun = map::FIELD.normal_at(point).map_or(0.0, |it| it.xz().dot(SUN.xz()).clamp(0.0, 0.3));
    let lushness = 0.5 + 0.7 * noise(point, 19.0) + 0.25 * patches - 0.04 * height;
    let in_wood = map::groves().map(|(center, radius)| point.distance(center) - radius).fold(9.0, f32::min);
    Color::hex(0x9DBA55)
        .mix(Color::hex(0x5A9643), lushness.clamp(0.0, 1.0))
        .mix(Color::hex(0x41703A), smooth(3.0, -2.0, in_wood))
        .mix(Color::hex(0xC4A672), 0.9 * smooth(3.6, 2.0, from_road(point) + 1.6 * patches))
        .mix(Color::hex(0xDCCB98), smooth(-0.45, -0.9, height + 0.2 * patches))
        .mix(Color::hex(0x3C7F9E), smooth(-1.3, -2.4, height))
        .darker(0.8 * turned_from_sun)
        .mix(STONE.darker(0.22 + 0.2 * patches), smooth(0.5, 0.68, slope(point)))
}

/// Coarse mountains, which lie round the terrain so that the view never ends in a void.
fn far_mountains(kit: &mut Kit) {
    let corner = |point: Vec2| {
        let beyond = point.abs().max_element() - map::SIDE / 2.0;
        let height = (21.0 + 0.2 * beyond + 16.0 * noise(point, 17.0)) * smooth(-8.0, 10.0, beyond) - 6.0;
        vec3(point.x, height, point.y)
    };
    for cell in 0..50 * 50_u16 {
        let center = (vec2(f32::from(cell % 50), f32::from(cell / 50)) - 24.5) * 8.0;
        if center.abs().max_element() > 120.0 {
            let corners = [(-4.0, 4.0), (4.0, 4.0), (4.0, -4.0), (-4.0, -4.0)];
            let color = Color::hex(0x4C7A44).mix(ROCK, smooth(12.0, 24.0, corner(center).y));
            kit.face(&corners.map(|(x, z)| corner(center + vec2(x, z))), color);
        }
    }
}

impl Land {
    pub fn new() -> Result<Self> {
        let mut random = Random::new(1);
        let grain = Image::from_fn(32, 32, |_, _| Color::gray(random.range(130..255)))?;
        let depths =
            map_image(256, |it| Color::gray(((map::WATER_LEVEL - map::ground(it).y) * 102.0) as u8))?;
        let sight = Image::new(CELLS as u32, CELLS as u32, Color::WHITE)?;
        let shader = |surface: &str| {
            Shader::new(&[include_str!("land.wgsl"), surface].concat())?
                .with("sight", &sight)?
                .with("grain", &grain)
        };
        Ok(Self {
            picture: map_image(384, ground_color)?,
            fogged: MeshShader::new(shader(PLAIN)?),
            ground: MeshShader::new(shader(GROUND)?),
            water: MeshShader::new(shader(include_str!("water.wgsl"))?.with("depths", &depths)?),
            sight,
        })
    }

    /// Spawns it all, with the fog of war lifted.
    pub fn spawn(&self, cx: &mut Context) -> Result {
        self.sight.replace(&Image::new(CELLS as u32, CELLS as u32, Color::WHITE)?);
        let sun = DirectionalLight::new(SUN).color(Color::hex(0xFFF1D6)).intensity(1.05);
        let ambient = AmbientLight::new(Color::hex(0xD0DEFA), 0.52).below(Color::hex(0x8C9470));
        let sky = (Sky::new(Color::hex(0x4F8FDB), HAZE, NIGHT), Fog::new(HAZE, 130.0, 520.0));
        cx.spawn((sun.shadows(120.0), ambient, sky)).name("sun").mask(Mask::DEFAULT);

        let (matt, terrain) =
            (Material::default().roughness(1.0), Terrain::new(map::FIELD.clone()).color(Color::WHITE));
        let ground = cx.spawn(()).name("ground").id();
        cx.spawn((terrain, matt.clone().texture(&self.picture), self.ground.clone())).child_of(ground);
        let water = Material::default().roughness(0.45).see_through().casts_shadows(false);
        cx.spawn((Mesh::plane(64.0, map::SIDE), water, self.water.clone())).at_xyz(
            0.0,
            map::WATER_LEVEL,
            0.0,
        );
        let far = (matt.clone().casts_shadows(false), self.fogged.clone(), Unpickable);
        cx.spawn((Kit::mesh(far_mountains)?, far));
        cx.spawn((Kit::mesh(bridge)?, matt, self.fogged.clone())).name("bridge").child_of(ground);
        self.scatter(cx)
    }

    fn scatter(&self, cx: &mut Context) -> Result {
        let pine = Kit::mesh(|kit| {
            kit.turned([0.0; 3], 5, &[(-0.5, 0.3), (1.5, 0.22)], TIMBER);
            for (y, radius, color) in [(1.1, 1.9, 0x2F6B45), (2.5, 1.5, 0x397C4C), (3.8, 1.0, 0x478F55)] {
                kit.turned([0.0, y, 0.0], 6, &[(0.0, radius), (2.3, 0.0)], Color::hex(color));
            }
        })?;
        let oak = Kit::mesh(|kit| {
            kit.turned([0.0; 3], 5, &[(-0.5, 0.4), (2.2, 0.25)], TIMBER);
            kit.lump([0.0, 1.8, 0.0], 1.9, 3.0, Color::hex(0x6BA845));
            kit.lump([1.1, 1.5, 0.6], 1.2, 1.8, Color::hex(0x86B84C));
        })?;
        let rock = Kit::mesh(|kit| {
            kit.at([0.0, -0.7, 0.0], [0.0, 0.2, 0.1]).lump([0.0; 3], 1.0, 1.6, ROCK.lighter(0.1))
        })?;
        let flowers = Kit::mesh(|kit| {
            for [x, z] in [[0.0, 0.0], [0.6, 0.3], [-0.2, 0.7]] {
                kit.turned([x, 0.0, z], 3, &[(0.0, 0.2), (0.55, 0.0)], Color::hex(0x6FAE48));
                kit.turned([x + 0.2, 0.2, z], 4, &[(0.0, 0.0), (0.15, 0.13)], Color::hex(0xFFF2B8));
            }
        })?;
        let mut random = Random::new(2);
        for cell in 0..90 * 90_u16 {
            let point =
                (vec2(f32::from(cell % 90), f32::from(cell / 90)) - 44.5) * 2.8 + random.direction() * 0.9;
            let (at, steepness) = (map::ground(point), slope(point));
            let is_wild = !map::PLAYABLE.grown(1.0).contains(point);
            let is_wood = map::groves().any(|(center, radius)| point.distance(center) < radius - 0.8);
            let (mesh, size) = match () {
                _ if at.y < -0.5 => continue,
                _ if is_wood && noise(point, 14.0) > 0.05 => (&oak, random.range(0.8..1.25)),
                _ if is_wood || is_wild && random.chance(0.3) => (&pine, random.range(0.85..1.4)),
                _ if steepness > 0.7 && (!is_wild || random.chance(0.3)) => (&rock, random.range(1.3..2.3)),
                _ if from_road(point) > 4.0 && random.chance(0.012) => (&rock, random.range(0.3..0.6)),
                _ if from_road(point) > 4.0 && random.chance(0.09) => (&flowers, random.range(0.7..1.1)),
                _ => continue,
            };
            let tint = Color::WHITE.mix(Color::hex(0xD8C890), random.unit() * 0.7);
            let material = Material::new(tint).roughness(1.0).casts_shadows(mesh != &flowers);
            let place =
                Transform3d::new(at, Quat::from_rotation_y(random.range(0.0..TAU)), Vec3::splat(size));
            cx.spawn((mesh.clone(), material, self.fogged.clone(), Unpickable, place));
        }
        Ok(())
    }
}
