//! Meshes that the GPU deforms look like their posed copies, and are picked where they are drawn.

use viewfinder::deformation::{MorphTarget, posed_mesh};
use viewfinder::prelude::*;

use super::{color_at, is_like, start};

const SIZE: Vec2 = vec2(192.0, 144.0);
const COLORS: [Color; 3] = [Color::rgb(220, 40, 40), Color::rgb(40, 200, 60), Color::rgb(50, 60, 230)];

/// Three capsules in different poses, of which one is mirrored. Each vertex follows six joints and five morph targets.
fn spawn_bodies(cx: &mut Context, seed: u64, material: impl Fn(Color) -> Material) -> Result<Vec<NodeId>> {
    const NAMES: [&str; 6] = ["a", "b", "c", "d", "e", "f"];
    let mut random = Random::new(seed);
    let mut vector = |size: f32| Vec3::from([(); 3].map(|()| random.range(-size..size)));
    let data = Mesh::capsule(0.4, 2.5).to_data();
    let nearness = |y: f32, joint: u8| 1.0 / (0.05 + (y + 1.25 - 0.5 * f32::from(joint)).powi(4));
    let weights = data
        .positions
        .iter()
        .map(|at| NAMES.into_iter().zip(0..).map(move |(name, joint)| (name, nearness(at.y, joint))));
    let targets = NAMES[..5].iter().map(|name| {
        let (way, tilt) = (vector(0.3), vector(0.3));
        let offsets: Vec<_> = data.positions.iter().map(|at| way * at.y.max(0.0)).collect();
        MorphTarget::new(name, offsets).normals(vec![tilt; data.positions.len()])
    });
    let skin = Skin::new(weights)?.with_morphs(&targets.collect::<Vec<_>>())?;

    let bones = NAMES.windows(2).map(|pair| Joint::new(pair[1]).under(pair[0]).at(0.0, 0.5, 0.0));
    let skeleton =
        Skeleton::new([Joint::new("a").at(0.0, -1.25, 0.0)].into_iter().chain(bones))?.with_morphs(NAMES)?;
    let clip = NAMES.iter().fold(Clip::new("Bend"), |clip, name| {
        clip.rotation(
            name,
            Keyframes::linear([0.0, 1.0].map(|time| (time, Quat::from_scaled_axis(vector(0.5))))),
        )
        .scale(name, Keyframes::linear([0.0, 1.0].map(|time| (time, vector(0.15) + 1.0))))
        .morph(name, Keyframes::linear([0.0, 1.0].map(|time| (time, vector(1.0).x))))
    });
    let shared = (skeleton, Clips::new([clip])?, Mesh::new(data)?, skin);
    let spawn = |(color, x): (Color, f32)| {
        let animator = Animator::playing(Animation::clip("Bend").starting_at(0.2 * x + 0.3));
        let place = Transform3d::at(1.5 * x, 0.0, 0.0).scaled(if x > 0.0 { -1.0 } else { 1.0 }, 1.0, 1.0);
        cx.spawn((shared.clone(), animator, place, material(color))).try_id()
    };
    COLORS.into_iter().zip([-1.0, 0.0, 1.0]).map(spawn).collect()
}

#[test]
fn a_deformed_mesh_and_its_shadow_look_like_a_copy_that_was_posed_on_the_cpu() -> Result {
    let mut app = start("192x144", |_: &mut Context| Ok(()));
    for seed in 0..3 {
        let world = app.world_mut();
        world.reset(seed);
        world.spawn(Eye::default()).at_xyz(0.0, 3.0, 6.0).looking_at(Vec3::NEG_Y * 0.5);
        world.spawn((AmbientLight::default(), DirectionalLight::default().shadows(12.0)));
        world.spawn(Mesh::plane(20.0, 20.0)).at_xyz(0.0, -1.5, 0.0);
        let material = |color: Color| {
            if seed == 2 { Material::new(color.with_alpha(0.6)).see_through() } else { Material::new(color) }
        };
        let bodies = spawn_bodies(world, seed, material)?;
        let first = app.frame().pixels();
        let deformed = app.wait(15).frame().pixels();
        let world = app.world_mut();
        for (body, color) in bodies.into_iter().zip(COLORS) {
            let copy = (Mesh::new(posed_mesh(world, body)?)?, world.transform_3d(body)?, material(color));
            world.spawn(copy);
            world.despawn(body);
        }
        let copied = app.frame().pixels();
        let points = || (0..192_u8).flat_map(|x| (0..144_u8).map(move |y| vec2(x.into(), y.into())));
        let unlike =
            |other| points().filter(|&at| !is_like(color_at(&deformed, at), color_at(other, at))).count();
        assert!(
            unlike(&copied) < 20 && unlike(&first) > 500,
            "seed {seed}: {} and {}",
            unlike(&copied),
            unlike(&first)
        );
    }
    Ok(())
}

#[test]
fn the_posed_mesh_that_is_picked_at_a_pixel_is_the_one_drawn_there_through_a_turned_camera() -> Result {
    let (mut app, mut on_meshes) = (start("192x144", |_: &mut Context| Ok(())), 0);
    for seed in 0..4 {
        let world = app.world_mut();
        world.reset(seed);
        let view = world.add_canvas(SIZE.x, SIZE.y)?;
        world.spawn(Camera::new(view)).centered().at(SIZE.x / 2.0, SIZE.y / 2.0).rotated(seed as f32 * 0.4);
        world.spawn(Eye::default()).on(view).at_xyz(0.0, 0.0, 5.0);
        let bodies = spawn_bodies(world, seed, |color| Material::new(color).unlit())?;
        let (pixels, mut random) = (app.frame().wait(15).frame().pixels(), Random::new(seed));
        for _ in 0..300 {
            let point = random.point_in(Rect::from_size(SIZE).grown(-2.0)).floor() + 0.5;
            let drawn = color_at(&pixels, point);
            if Rect::from_center(point, Vec2::splat(2.0))
                .corners()
                .iter()
                .all(|&near| color_at(&pixels, near) == drawn)
            {
                let painted = COLORS.iter().position(|&color| is_like(color, drawn)).map(|at| bodies[at]);
                assert_eq!(app.world().pick(point).map(|hit| hit.node), painted, "seed {seed} at {point}");
                on_meshes += usize::from(painted.is_some());
            }
        }
    }
    assert!(on_meshes > 60, "only {on_meshes} pixels were compared");
    Ok(())
}

#[test]
fn a_shader_moves_a_deformed_mesh_with_its_shadow_and_its_outline() -> Result {
    let mut app = start("192x144", |_: &mut Context| Ok(()));
    let world = app.world_mut();
    world.spawn(Eye::default()).at_xyz(0.0, 3.0, 6.0).looking_at(Vec3::NEG_Y * 0.5);
    world.spawn((AmbientLight::default(), DirectionalLight::default().shadows(12.0)));
    world.spawn(Mesh::plane(20.0, 20.0)).at_xyz(0.0, -1.5, 0.0);
    let bodies = spawn_bodies(world, 1, Material::new)?;
    let lift =
        MeshShader::new(Shader::new("fn vertex(vertex: Vertex) -> vec3f { return vec3(0.0, 0.75, 0.0); }")?);
    bodies.iter().try_for_each(|&body| world.insert(body, (lift.clone(), Outline3d::default())))?;
    let by_shader = app.frame().pixels();
    for body in bodies {
        let mut place = app.world().transform_3d(body)?;
        place.position.y += 0.75;
        app.world_mut().remove::<MeshShader>(body)?;
        app.world_mut().insert(body, place)?;
    }
    let by_transform = app.pixels();
    let points = (0..192_u8).flat_map(|x| (0..144_u8).map(move |y| vec2(x.into(), y.into())));
    let unlike = points.filter(|&at| !is_like(color_at(&by_shader, at), color_at(&by_transform, at))).count();
    assert!(unlike < 20, "{unlike}");
    Ok(())
}
