//! Builds 3D passes by hand.

use std::f32::consts::{PI, TAU};

use glam::camera::rh::proj::directx::{orthographic, perspective};
use glam::camera::rh::view::look_at_mat4;
use glam::{Affine2, Affine3A, Quat, Vec3, Vec4};
use viewfinder_core::internal::frame::*;

use super::frame_builder::*;
use crate::{FrameStats, Pixels, Renderer};

pub struct Stage {
    pub sketch: Sketch,
    pub pass: Pass3d,
    /// A unit square that faces +z.
    pub square: MeshId,
    /// Of diameter 1.
    pub ball: MeshId,
    pub cube: MeshId,
    pub instances: Vec<MeshInstance>,
    materials: Vec<MaterialUniforms>,
}

/// All that a test says of a material.
#[derive(Clone, Copy)]
pub struct Look {
    pub color: Vec4,
    pub emissive: Vec3,
    pub texture: Option<TextureId>,
    pub normal_map: Option<TextureId>,
    pub sampler: Sampler,
    pub uv: Affine2,
    pub reads_second_set: bool,
    pub roughness: f32,
    pub metallic: f32,
    pub cutoff: f32,
    pub unlit: bool,
    pub double_sided: bool,
    pub blend: SurfaceBlend,
}

pub fn at_place(x: f32, y: f32, z: f32, scale: f32) -> Affine3A {
    Affine3A::from_scale_rotation_translation(Vec3::splat(scale), Quat::IDENTITY, Vec3::new(x, y, z))
}

pub fn floor(side: f32) -> Affine3A {
    Affine3A::from_rotation_x(-PI / 2.0) * Affine3A::from_scale(Vec3::splat(side))
}

pub fn matt(red: f32, green: f32, blue: f32) -> Look {
    Look {
        color: Vec4::new(red, green, blue, 1.0),
        emissive: Vec3::ZERO,
        texture: None,
        normal_map: None,
        sampler: LINEAR,
        uv: Affine2::IDENTITY,
        reads_second_set: false,
        roughness: 1.0,
        metallic: 0.0,
        cutoff: 0.5,
        unlit: false,
        double_sided: false,
        blend: SurfaceBlend::Opaque,
    }
}

pub fn unlit(red: f32, green: f32, blue: f32) -> Look {
    Look { unlit: true, ..matt(red, green, blue) }
}

pub fn lamp(position: Vec3, light: Vec3, range: f32) -> LampData {
    LampData { position, light, radius: 1.0, range, cone: None, shadow_maps: 0..0 }
}

/// A grid of `cells` by `cells`, whose `shape` gives the place and normal for a texture coordinate.
fn patch(cells: u32, shape: impl Fn(f32, f32) -> (Vec3, Vec3), mesh: &mut (Vec<MeshVertex>, Vec<u32>)) {
    let (first, row) = (mesh.0.len() as u32, cells + 1);
    mesh.0.extend((0..row * row).map(|n| {
        let uv = [n % row, n / row].map(|step| step as f32 / cells as f32);
        let (position, normal) = shape(uv[0], uv[1]);
        MeshVertex { position: position.into(), normal: normal.into(), uv, ..MeshVertex::default() }
    }));
    let corners = (0..cells * cells).map(|n| first + n / cells * row + n % cells);
    mesh.1.extend(corners.flat_map(|at| [at, at + row, at + 1, at + 1, at + row, at + row + 1]));
}

impl Stage {
    /// 100 pixels square, showing −1 to 1 metres from +z in parallel projection, over black.
    pub fn front() -> Self {
        Self::new(
            [100; 2],
            look_at_mat4(Vec3::Z * 5.0, Vec3::ZERO, Vec3::Y),
            orthographic(-1.0, 1.0, -1.0, 1.0, 0.0, 20.0),
        )
    }

    pub fn from_eye(size: [u32; 2], eye: Vec3, target: Vec3) -> Self {
        let projection = perspective(PI / 4.0, size[0] as f32 / size[1] as f32, 0.1, 200.0);
        Self::new(size, look_at_mat4(eye, target, Vec3::Y), projection)
    }

    fn new(size: [u32; 2], view: glam::Mat4, projection: glam::Mat4) -> Self {
        let mut sketch = Sketch::default();
        let pass = Pass3d {
            backdrop: Backdrop::Color(Vec4::W),
            ..Pass3d::new(sketch.target(size), view, projection)
        };
        let [mut square, mut ball, mut cube] = Default::default();
        patch(1, |u, v| (Vec3::new(u - 0.5, 0.5 - v, 0.0), Vec3::Z), &mut square);
        let on_ball =
            |u: f32, v: f32| Quat::from_rotation_y(u * TAU) * Quat::from_rotation_x(v * PI) * Vec3::Y;
        patch(32, |u, v| (on_ball(u, v) / 2.0, on_ball(u, v)), &mut ball);
        for normal in [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z] {
            let turn = Quat::from_rotation_arc(Vec3::Z, normal);
            patch(1, |u, v| (turn * Vec3::new(u - 0.5, 0.5 - v, 0.5), normal), &mut cube);
        }
        let [square, ball, cube] = [square, ball, cube].map(|(vertices, indices)| {
            let id = MeshId::fresh();
            sketch.data.mesh_writes.push(MeshWrite {
                id,
                vertices: vertices.into(),
                indices: indices.into(),
                topology: Topology::Triangles,
            });
            id
        });
        let buffers = MeshBuffers { instances: BufferId::fresh(), materials: BufferId::fresh() };
        let pass = Pass3d { buffers: Some(buffers), ..pass };
        Self { sketch, pass, square, ball, cube, instances: Vec::new(), materials: Vec::new() }
    }

    pub fn sun(&mut self, direction: Vec3, light: f32) -> &mut Self {
        self.pass.suns.push(SunData { direction, light: Vec3::splat(light) });
        self
    }

    /// The first sun casts shadows within `reach` of the origin, of all that is added from now on.
    pub fn shadows(&mut self, reach: f32, resolution: u32) {
        let view = look_at_mat4(Vec3::ZERO, self.pass.suns[0].direction, Vec3::Z);
        let world_to_map = orthographic(-reach, reach, -reach, reach, -reach, reach) * view;
        let partial_bounds = Some(viewfinder_core::Rect::new(-1.0, -1.0, 2.0, 2.0));
        let map = ShadowMapData { world_to_map, casters: Vec::new(), partial_bounds };
        self.pass.sun_shadows = ShadowData { resolution, maps: vec![map] };
    }

    /// The places must be all mirrored, or none.
    pub fn add(&mut self, mesh: MeshId, look: Look, places: &[Affine3A]) -> &mut Self {
        let Look { blend, unlit, double_sided, cutoff, roughness, metallic, .. } = look;
        let start = self.instances.len() as u32;
        self.instances.extend(places.iter().map(|place| MeshInstance::new(*place, look.color.into())));
        let instances = start..self.instances.len() as u32;
        self.pass
            .visible
            .extend(instances.clone().map(|slot| VisibleInstance { slot, ..Default::default() }));

        let kind = MaterialKind { blend, unlit, double_sided, is_coated: false, receives_shadows: true };
        let mut material =
            MaterialData { slot: self.materials.len() as u32, kind, textures: [None; MAP_COUNT] };
        let maps = [(MaterialMap::Color, look.texture), (MaterialMap::Normal, look.normal_map)];
        for (map, texture) in maps {
            material.textures[map as usize] = texture.map(|texture| (texture, look.sampler));
        }
        let (emissive, zeroed) = (look.emissive.into(), bytemuck::Zeroable::zeroed());
        let factors =
            MaterialFactors { emissive, cutoff, roughness, metallic, normal_strength: 1.0, ..zeroed };
        self.materials.push(MaterialUniforms::new(
            factors,
            maps.map(|(map, _)| (map, MapTransform::new(look.uv, look.reads_second_set))),
        ));

        let batch = MeshBatch {
            mesh,
            material,
            instances,
            is_mirrored: places[0].matrix3.determinant() < 0.0,
            shader: None,
            deformation: None,
        };
        self.pass.sun_shadows.maps.iter_mut().for_each(|map| map.casters.push(batch.clone()));
        self.pass.draws.push(Draw3d::Meshes(batch));
        self
    }

    /// Makes the pass's buffers anew.
    pub fn send(&mut self) {
        let MeshBuffers { instances, materials } = self.pass.buffers.unwrap();
        let lists: [&[u8]; 2] =
            [bytemuck::cast_slice(&self.instances), bytemuck::cast_slice(&self.materials)];
        for (id, bytes) in [instances, materials].into_iter().zip(lists) {
            self.sketch.data.new_buffers.push(NewBuffer { id, bytes: bytes.len().max(4) });
            if !bytes.is_empty() {
                self.sketch.data.write_buffer(id, 0, bytes);
            }
        }
    }

    pub fn emit(&mut self, additive: bool, texture: Option<TextureId>, particles: &[ParticleInstance]) {
        let start = self.pass.particles.len() as u32;
        self.pass.particles.extend_from_slice(particles);
        let particles = start..self.pass.particles.len() as u32;
        self.pass.draws.push(Draw3d::Particles(ParticleBatch {
            particles,
            texture,
            sampler: NEAREST,
            additive,
        }));
    }

    /// The next frame: what was made since the last one, and the pass as it stands.
    pub fn frame(&mut self) -> viewfinder_core::Frame {
        self.send();
        self.sketch.data.passes.push(Pass::Space(Box::new(self.pass.clone())));
        self.sketch.data.screen = Some(self.pass.target);
        self.sketch.frame()
    }

    pub fn show(&mut self, renderer: &mut Renderer) -> (Pixels, FrameStats) {
        let stats = renderer.draw(&self.frame()).unwrap();
        (crate::internal::read_premultiplied(renderer).unwrap(), stats)
    }

    pub fn finish(&mut self) -> Pixels {
        let mut renderer = renderer();
        let (pixels, _) = self.show(&mut renderer);
        renderer.close().unwrap();
        pixels
    }

    /// The pixel that shows `point`.
    pub fn seen(&self, pixels: &Pixels, point: Vec3) -> [u8; 4] {
        let clip = (self.pass.projection * self.pass.view).project_point3(point);
        at(
            pixels,
            ((clip.x + 1.0) / 2.0 * pixels.width() as f32) as u32,
            ((1.0 - clip.y) / 2.0 * pixels.height() as f32) as u32,
        )
    }
}

/// An opaque grey of this much linear light, by the sRGB standard's formula.
pub fn grey(light: f32) -> [u8; 4] {
    let encoded = if light < 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 };
    let byte = (encoded * 255.0).round() as u8;
    [byte, byte, byte, 255]
}
