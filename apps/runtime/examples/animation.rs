//! A bed of tentacles whose skeleton, skin and clips are made by code. They are one draw call, and a click curls one.

use std::f32::consts::TAU;

use viewfinder::prelude::*;

const JOINTS: [&str; 6] = ["base", "a", "b", "c", "d", "tip"];
const BONE: f32 = 0.4;

fn main() -> ExitCode {
    App::new("Animation").size(640.0, 400.0).run(scene)
}

/// A clip in which each joint bends about z by `angle(joint, share of the clip)`.
fn bending(name: &str, seconds: f32, angle: fn(f32, f32) -> f32) -> Clip {
    JOINTS.iter().zip(0_u8..).fold(Clip::new(name), |clip, (joint, index)| {
        let key = |share: f32| (share * seconds, Quat::from_rotation_z(angle(index.into(), share)));
        clip.rotation(joint, Keyframes::linear((0..=24_u8).map(|at| key(f32::from(at) / 24.0))))
    })
}

/// A tube that narrows, in which each ring of vertices follows the two joints that it lies between.
fn tentacle() -> Result<(Mesh, Skin)> {
    let (mut data, mut weights) = (MeshData::default(), Vec::new());
    for (ring, side) in (0..=20_u32).flat_map(|ring| (0..12_u32).map(move |side| (ring, side))) {
        let along = ring as f32 / 4.0;
        let around = Vec2::from_angle(side as f32 / 12.0 * TAU) * (0.2 - 0.034 * along);
        data.positions.push(vec3(around.y, along * BONE, around.x));
        data.colors.push(Color::hex(0x7A3FA8).mix(Color::hex(0xF08BB0), along / 5.0));
        weights.push([
            (JOINTS[along as usize], 1.0 - along.fract()),
            (JOINTS[along.ceil() as usize], along.fract()),
        ]);
        let [here, next] = [side, (side + 1) % 12].map(|side| 12 * ring + side);
        data.indices.extend(
            (ring < 20).then_some([here, next, next + 12, here, next + 12, here + 12]).iter().flatten(),
        );
    }
    Ok((Mesh::new(data)?, Skin::new(weights)?))
}

fn scene(cx: &mut Context) -> Result {
    cx.spawn((Sky::default(), AmbientLight::default(), DirectionalLight::default().shadows(14.0)));
    cx.spawn((Mesh::plane(200.0, 200.0), Material::new(Color::hex(0xD9C79E))));
    cx.spawn(Eye::default()).at_xyz(0.0, 3.0, 5.5).looking_at(vec3(0.0, 0.9, 0.0));

    let bones = JOINTS.windows(2).map(|pair| Joint::new(pair[1]).under(pair[0]).at(0.0, BONE, 0.0));
    let skeleton = Skeleton::new([Joint::new("base")].into_iter().chain(bones))?;
    let sway = bending("Sway", 3.0, |joint, share| 0.07 * joint * Vec2::from_angle(share * TAU - joint).y);
    let curl = bending("Curl", 1.2, |joint, share| 0.3 * joint * Vec2::from_angle(share * TAU / 2.0).y);
    let shared = (skeleton, Clips::new([sway, curl])?, tentacle()?, Material::new(Color::WHITE));
    for index in 0..19_u8 {
        let place = Vec2::from_angle(f32::from(index) * 2.4) * 0.55 * f32::from(index).sqrt();
        let animator = Animator::playing(Animation::clip("Sway").starting_at(cx.random().range(0.0..3.0)));
        let glow = (Socket::new("tip"), Mesh::sphere(0.07), Material::new(Color::hex(0xFFE27A)).unlit());
        let node = cx.spawn((shared.clone(), animator, Child(glow))).at_xyz(place.x, 0.0, place.y).id();
        cx.listen(node, move |cx, _: &Press| cx.animator(node)?.play(Animation::clip("Curl").then("Sway")))?;
    }
    cx.spawn((ControlHints::new([("Curl", "Click")]), Layout::new().anchor(Anchor::Bottom).margin(16.0)))
        .finish()
}
