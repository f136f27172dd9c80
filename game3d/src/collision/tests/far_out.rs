//! The promise holds as far from the origin as the manual says, on solids of any size.

use super::reference::{distance, hulls};
use super::support::*;

#[test]
fn fast_bodies_stay_out_of_a_large_solid_950_m_from_the_origin() {
    let (mut contacts, mut worst) = (0, Vec::new());
    for seed in seeds(72) {
        let (mut world, random) = (CollisionWorld::new(), &mut seeded(seed));
        let half = [100.0, 400.0, 990.0][seed as usize / 6 % 3];
        let solid = if seed % 2 == 0 {
            terrain(1, 2.0 * half, |_, _| 0.0)
        } else {
            block(2.0 * half, 0.0, 2.0 * half)
        };
        // A floor, a slope or a wall.
        let tilt =
            [0.0, random.random_range(0.0..1.5), std::f32::consts::FRAC_PI_2][random.random_range(0..3)];
        let rotation = Quat::from_rotation_y(random.random_range(-3.0..3.0)) * Quat::from_rotation_x(tilt);
        let (middle, normal) = (random_vector(random, 1.0).normalize() * 950.0, rotation * Vec3::Y);
        let corner = if seed % 2 == 0 { rotation * vec3(-half, 0.0, -half) } else { Vec3::ZERO };
        let pose = Pose::new(middle + corner, rotation);
        let reference = hulls(&solid, pose);
        world.fix(solid, pose);
        let shape = three_shapes(random.random_range(0.1..0.5))[seed as usize / 2 % 3].0.clone();
        let settings = if seed % 5 == 0 { BodySettings::moving() } else { walker() };
        let body = world.add(shape.clone(), middle + normal * 2.0, settings);
        let mut deepest = 0.0_f32;
        for _ in 0..30 {
            let aim = middle + random_vector(random, 20.0) - normal * 5.0;
            let velocity = (aim - world.at(body)).normalize() * 1000.0;
            world.set_velocity(body, velocity.with_y(velocity.y.min(0.0))).unwrap();
            world.run(1);
            let gap = distance(&hulls(&shape, world.the(body).pose()), Vec3::ZERO, &reference);
            if (world.at(body) - middle).length() > 80.0 {
                break;
            }
            assert!((world.at(body) - middle).dot(normal) > 0.0, "seed {seed} went through");
            contacts += usize::from(gap < 2.0 * MM);
            deepest = deepest.max(-gap);
        }
        worst.extend((deepest > MM).then_some((seed, deepest)));
    }
    assert!(worst.is_empty() && contacts > 500, "{worst:?}, {contacts} contacts");
}

#[test]
fn fast_characters_stay_out_of_two_large_triangles_at_their_seam_and_edges() {
    let mut worst = Vec::new();
    for seed in seeds(400) {
        let (mut world, random) = (CollisionWorld::new(), &mut seeded(seed));
        let (half, bend) =
            ([20.0, 200.0, 900.0][random.random_range(0..3)], [0.0, 0.2, -0.2][random.random_range(0..3)]);
        let corners = [(-1.0, 0.0, -1.0), (1.0, 0.0, 1.0), (1.0, bend, -1.0), (-1.0, bend, 1.0)]
            .map(|it| Vec3::from(it) * half);
        let solid = Shape3d::mesh(corners.to_vec(), vec![[0, 1, 2], [0, 1, 3]]).unwrap();
        let tilt =
            [0.0, random.random_range(0.0..1.5), std::f32::consts::FRAC_PI_2][random.random_range(0..3)];
        let rotation = Quat::from_rotation_y(random.random_range(-3.0..3.0)) * Quat::from_rotation_x(tilt);
        let [from, to] = [corners[0], corners[random.random_range(1..3)]].map(|corner| rotation * corner);
        let (spot, normal) = (random_vector(random, 1.0).normalize() * 950.0, rotation * Vec3::Y);
        let pose = Pose::new(spot - from.lerp(to, random.random_range(0.2..0.8)), rotation);
        let reference = hulls(&solid, pose);
        world.fix(solid, pose);
        let shape = three_shapes(random.random_range(0.03..0.5))[seed as usize % 3].0.clone();
        let turn = if seed % 2 == 0 { Quat::IDENTITY } else { random_rotation(random) };
        let body = world.add(
            shape.clone(),
            Pose::new(spot + normal * 1.5 + random_vector(random, 0.05), turn),
            walker(),
        );
        let mut deepest = 0.0_f32;
        for tick in 0..8 {
            let way = match if tick == 0 { 0 } else { random.random_range(0..4) } {
                0 => -normal,
                1 => random_vector(random, 1.0),
                _ => {
                    (to - from).normalize() * [-1.0, 1.0][tick % 2]
                        - normal * random.random_range(0.0_f32..1.0).powi(6)
                }
            };
            let velocity = way.normalize() * 1000.0;
            if tick % 3 == 1 { world.walk(body, velocity) } else { world.set_velocity(body, velocity) }
                .unwrap();
            world.run(1);
            deepest = deepest.max(-distance(&hulls(&shape, world.the(body).pose()), Vec3::ZERO, &reference));
        }
        worst.extend((deepest > MM).then_some((seed, deepest)));
    }
    assert_eq!(worst, []);
}
