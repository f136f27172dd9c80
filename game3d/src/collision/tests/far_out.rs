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
