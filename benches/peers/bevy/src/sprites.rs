//! Sprites that bounce about the screen.

use bevy::asset::RenderAssetUsages;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy::sprite::SpriteAlphaMode;
use serde::Deserialize;

use crate::frames::{Frames, Moving};

#[derive(Deserialize)]
pub struct Job {
    frames: Frames,
    side: u32,
    /// RGBA, not premultiplied.
    texels: Vec<[u8; 4]>,
    /// Top left corners from back to front, with y down.
    places: Vec<[f32; 2]>,
    velocities: Vec<[f32; 2]>,
    /// Cut-outs have hard edges, and so need no sorting.
    is_cut_out: bool,
}

#[derive(Component)]
struct Motion {
    place: Vec2,
    velocity: Vec2,
}

pub fn run(job: Job) -> Result {
    let (mut app, target) = job.frames.app();
    let size = Extent3d { width: job.side, height: job.side, depth_or_array_layers: 1 };
    let (format, usage) = (TextureFormat::Rgba8UnormSrgb, RenderAssetUsages::default());
    let image = Image::new(size, TextureDimension::D2, job.texels.into_flattened(), format, usage);
    let image = app.world_mut().resource_mut::<Assets<Image>>().add(image);
    let alpha_mode = if job.is_cut_out { SpriteAlphaMode::Mask(0.5) } else { SpriteAlphaMode::Blend };
    let sprite = Sprite { image, alpha_mode, ..default() };
    let count = job.places.len() as f32;
    for (index, (&place, &velocity)) in job.places.iter().zip(&job.velocities).enumerate() {
        let motion = Motion { place: place.into(), velocity: velocity.into() };
        let depth = Transform::from_xyz(0.0, 0.0, 900.0 * index as f32 / count);
        // All are in sight, so culling would only cost time.
        app.world_mut().spawn((sprite.clone(), depth, motion, NoFrustumCulling));
    }

    let room = (UVec2::from(job.frames.screen) - job.side).as_vec2();
    let step = move |mut sprites: Query<(&mut Motion, &mut Transform)>| {
        sprites.par_iter_mut().for_each(|(mut motion, mut transform)| {
            let (next, velocity) = (motion.place + motion.velocity, motion.velocity);
            let velocity = Vec2::select(next.cmplt(Vec2::ZERO) | next.cmpgt(room), -velocity, velocity);
            *motion = Motion { place: motion.place + velocity, velocity };
            let center = (motion.place - room / 2.0) * Vec2::new(1.0, -1.0);
            transform.translation = center.extend(transform.translation.z);
        });
    };
    app.add_systems(Update, step.run_if(resource_equals(Moving(true))));
    // Looking for what stands still would only cost time too.
    app.insert_resource(StaticTransformOptimizations::Disabled);
    job.frames.serve(app, Camera2d, target)
}
