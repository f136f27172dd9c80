//! Lit meshes on the ground under a sun, some of which bob up and down.

use bevy::asset::RenderAssetUsages;
use bevy::camera::visibility::NoCpuCulling;
use bevy::light::CascadeShadowConfigBuilder;
use bevy::light::cluster::{ClusterConfig, GlobalClusterSettings};
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;
use bevy::render::view::{NoIndirectDrawing, Tonemapping};
use serde::Deserialize;

use crate::frames::{Frames, Moving};

#[derive(Deserialize)]
pub struct Job {
    frames: Frames,
    /// The corners of each kind's triangles, and its colour.
    kinds: Vec<(Vec<[f32; 3]>, [u8; 3])>,
    /// The meshes take the kinds in turn.
    homes: Vec<[f32; 3]>,
    moving: Vec<usize>,
    eye: [f32; 3],
    sun: [f32; 3],
    shadow_distance: f32,
    ground_side: f32,
    way: Way,
}

#[derive(Deserialize, PartialEq)]
enum Way {
    Usual,
    NoCpuCulling,
    NoIndirectDrawing,
}

#[derive(Component)]
struct Bobbing;

fn bob(mut steps: Local<f32>, mut meshes: Query<&mut Transform, With<Bobbing>>) {
    *steps += 1.0;
    for mut transform in &mut meshes {
        transform.translation.y = 1.0 + (transform.translation.x + 0.1 * *steps).sin();
    }
}

fn look(world: &mut World, mesh: Mesh, color: Color) -> (Mesh3d, MeshMaterial3d<StandardMaterial>) {
    let material = StandardMaterial { base_color: color, perceptual_roughness: 1.0, ..default() };
    (
        Mesh3d(world.resource_mut::<Assets<Mesh>>().add(mesh)),
        MeshMaterial3d(world.resource_mut::<Assets<StandardMaterial>>().add(material)),
    )
}

pub fn run(job: Job) -> Result {
    let (mut app, target) = job.frames.app();
    app.add_systems(Update, bob.run_if(resource_equals(Moving(true))));
    let world = app.world_mut();
    let mut kinds = Vec::new();
    for (corners, [red, green, blue]) in job.kinds {
        let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, corners)
            .with_computed_flat_normals();
        kinds.push(look(world, mesh, Color::srgb_u8(red, green, blue)));
    }
    let mut meshes = Vec::new();
    for (&home, kind) in job.homes.iter().zip(kinds.iter().cycle()) {
        let mut mesh = world.spawn((kind.clone(), Transform::from_translation(home.into())));
        if job.way == Way::NoCpuCulling {
            mesh.insert(NoCpuCulling);
        }
        meshes.push(mesh.id());
    }
    job.moving.iter().for_each(|&at| _ = world.entity_mut(meshes[at]).insert(Bobbing));
    let ground = Plane3d::default().mesh().size(job.ground_side, job.ground_side).build();
    let ground = look(world, ground, Color::WHITE);
    world.spawn(ground);

    let cascade =
        CascadeShadowConfigBuilder { num_cascades: 1, maximum_distance: job.shadow_distance, ..default() };
    world.spawn((
        DirectionalLight { illuminance: 3000.0, shadow_maps_enabled: true, ..default() },
        Transform::IDENTITY.looking_to(Vec3::from(job.sun), Vec3::Y),
        cascade.build(),
    ));
    let eye = Transform::from_translation(job.eye.into()).looking_at(Vec3::ZERO, Vec3::Y);
    // There are no lamps to sort into clusters.
    world.resource_mut::<GlobalClusterSettings>().gpu_clustering = None;
    let camera = (Camera3d::default(), Tonemapping::Linear, ClusterConfig::None, eye);
    match job.way {
        Way::NoIndirectDrawing => job.frames.serve(app, (camera, NoIndirectDrawing), target),
        _ => job.frames.serve(app, camera, target),
    }
}
