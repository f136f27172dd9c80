use glam::{Mat3, Quat, Vec3};
use viewfinder_core::Random;

use super::*;

fn bits(vector: impl Into<Vec3>) -> [u32; 3] {
    vector.into().to_array().map(f32::to_bits)
}

#[test]
fn every_result_has_the_bits_of_glams_plain_code() {
    let mut random = Random::new(1);
    for _ in 0..300 {
        let [a, b, c] = [(); 3].map(|()| Vec3::from([(); 3].map(|()| random.range(-9.0..9.0))));
        let turn = Quat::from_scaled_axis(c);
        let [ours_a, ours_b] = [a, b].map(Vec3A::from);
        macro_rules! same {
            ($(|$x:ident, $y:ident| $result:expr),* $(,)?) => {$({
                let (ours, plain) = ({ let ($x, $y) = (ours_a, ours_b); $result }, { let ($x, $y) = (a, b); $result });
                assert_eq!(bits(ours), bits(plain), "{}", stringify!($result));
            })*};
        }
        same!(
            |a, b| a.cross(b),
            |a, b| a * a.dot(b) * a.distance(b),
            |a, b| (a - b).normalize(),
            |a, b| a.lerp(b, 0.3).with_y(b.min_element()),
            |a, b| a.reject_from_normalized(b).copysign(b).recip(),
            |a, b| turn * a.min(b).max(-b),
        );
        let plain = glam::Affine3A::from_scale_rotation_translation(a, turn, b);
        let ours = Affine3A::from_scale_rotation_translation(a, turn, b);
        assert_eq!(
            glam::Affine3A::from(ours * Affine3A::from_rows(ours.rows()).inverse()),
            plain * plain.inverse()
        );
        assert_eq!(bits(ours.transform_point3(c)), bits(plain.transform_point3(c)));
        assert_eq!(Mat3::from(ours.matrix3.transpose()), Mat3::from(plain.matrix3).transpose());
    }
}

#[test]
fn the_fourth_lane_of_a_vector_counts_for_nothing() {
    let odd = Vec3A::from_lanes(Float4::new([1.0, 2.0, 2.0, f32::NAN]));
    assert!(odd.is_finite() && odd == Vec3A::new(1.0, 2.0, 2.0));
    assert_eq!([odd.length(), odd.min_element(), odd.max_element()], [3.0, 1.0, 2.0]);
}
