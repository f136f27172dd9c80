//! A robot that its clip walks over a ramp, with its feet on the slope and its head turned to a lamp.

use std::f32::consts::TAU;

use viewfinder::prelude::*;

fn main() -> ExitCode {
    App::new("Walking").size(640.0, 400.0).run(scene)
}

/// Two steps, which take the hips 1.3 m forward.
fn walk() -> Clip {
    let swing = |lag: f32, angle: fn(Vec2) -> f32| {
        let key =
            |share: f32| (1.2 * share, Quat::from_rotation_x(angle(Vec2::from_angle((share + lag) * TAU))));
        Keyframes::linear((0..=24_u8).map(|at| key(f32::from(at) / 24.0)))
    };
    let clip = Clip::new("Walk")
        .position("hips", Keyframes::linear([(0.0, vec3(0.0, 0.88, 0.0)), (1.2, vec3(0.0, 0.88, 1.3))]));
    [("left", 0.0), ("right", 0.5)].into_iter().fold(clip, |clip, (side, lag)| {
        clip.rotation(
            &format!("{side} thigh"),
            swing(lag, |turn| -0.15 - 0.4 * turn.x - 0.3 * (-turn.y).max(0.0)),
        )
        .rotation(&format!("{side} knee"), swing(lag, |turn| 0.3 + 0.9 * (-turn.y).max(0.0)))
        .rotation(&format!("{side} foot"), swing(lag, |turn| -0.15 + 0.4 * turn.x - 0.6 * (-turn.y).max(0.0)))
        .rotation(&format!("{side} arm"), swing(lag, |turn| 0.5 * turn.x))
    })
}

fn scene(cx: &mut Context) -> Result {
    cx.spawn((Sky::default(), AmbientLight::default(), DirectionalLight::default().shadows(14.0)));
    cx.spawn((Mesh::plane(200.0, 200.0), Material::new(Color::hex(0x5C8A4E)), Collider3d::fitted()));
    let ramp = (Mesh::cuboid(3.0, 2.0, 5.0), Material::new(Color::hex(0xC9BFAE)), Collider3d::fitted());
    cx.spawn(ramp).at_xyz(0.0, -0.35, 2.6).rotated_3d(Quat::from_rotation_x(-0.3));
    let lamp = cx
        .spawn((Mesh::sphere(0.12), Material::new(Color::hex(0xFFE27A)).unlit()))
        .at_xyz(1.6, 2.3, 3.2)
        .id();

    // Each joint, with the middle and the size of the box that hangs from it.
    let mut parts = vec![
        (Joint::new("hips").at(0.0, 0.9, 0.0), vec3(0.0, 0.28, 0.0), vec3(0.42, 0.56, 0.26)),
        (Joint::new("head").under("hips").at(0.0, 0.6, 0.0), vec3(0.0, 0.13, 0.04), vec3(0.24, 0.24, 0.32)),
    ];
    for (side, x) in [("left", 1.0), ("right", -1.0)] {
        let [arm, thigh, knee, foot] = ["arm", "thigh", "knee", "foot"].map(|part| format!("{side} {part}"));
        parts.extend([
            (Joint::new(&arm).under("hips").at(0.28 * x, 0.5, 0.0), Vec3::Y * -0.25, vec3(0.11, 0.58, 0.11)),
            (Joint::new(&thigh).under("hips").at(0.12 * x, 0.0, 0.0), Vec3::Y * -0.2, vec3(0.15, 0.42, 0.15)),
            (Joint::new(&knee).under(&thigh).at(0.0, -0.42, 0.0), Vec3::Y * -0.2, vec3(0.12, 0.42, 0.12)),
            (
                Joint::new(&foot).under(&knee).at(0.0, -0.42, 0.0),
                vec3(0.0, -0.02, 0.06),
                vec3(0.15, 0.08, 0.28),
            ),
        ]);
    }
    let animator = Animator::playing("Walk").root_motion(RootMotion::of("hips"));
    let animator = animator
        .ik(Ik::foot("left foot"))
        .ik(Ik::foot("right foot"))
        .ik(Ik::look_at("head", lamp).max_angle(1.2));
    let body = (Collider3d::capsule(0.25, 1.7), BodySettings::character(Character::new()));
    let body = cx.spawn(body).at_xyz(0.0, 0.85, -1.0).id();
    let robot = (Skeleton::new(parts.iter().map(|part| part.0.clone()))?, Clips::new([walk()])?, animator);
    let robot = cx.spawn(robot).child_of(body).at_xyz(0.0, -0.85, 0.0).id();
    for (joint, middle, size) in parts {
        let look = (Mesh::cuboid(size.x, size.y, size.z), Material::new(Color::ORANGE));
        cx.spawn((look, Socket::new(joint.name()).offset(middle.into()))).child_of(robot);
    }
    cx.every(6.0, move |cx| cx.teleport_3d(body, vec3(0.0, 0.85, -1.0)))?;
    cx.spawn(Eye::default()).at_xyz(4.4, 2.2, 3.4).looking_at(vec3(0.0, 1.2, 1.8)).finish()
}
