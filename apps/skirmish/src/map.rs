//! The shape of the land. The rules walk on it and the picture shows it, so all of its maths is portable.
//!
//! Points are `vec2(x, z)`. The second player's half is the first player's, turned about the origin.

use std::sync::LazyLock;

use viewfinder::prelude::*;

pub const SIDE: f32 = 256.0;
/// What lies outside this is mountains.
pub const PLAYABLE: Rect = Rect::new(-117.0, -117.0, 234.0, 234.0);
pub const WATER_LEVEL: f32 = -1.2;
pub const BASE: Vec2 = vec2(-84.0, 80.0);
/// Where the first player's army gathers, and the road that leads from their base to the bridge.
pub const FRONT: Vec2 = vec2(-46.0, 14.0);
pub const ROAD: [Vec2; 5] = [BASE, vec2(-52.0, 49.5), vec2(-42.0, 20.0), vec2(-27.0, 2.0), vec2(-15.0, 0.0)];
/// Each mine, and a good place for a hall beside it.
pub const MINES: [(Vec2, Vec2); 3] = [
    (vec2(-101.0, 73.0), BASE),
    (vec2(-108.0, 24.0), vec2(-91.0, 22.0)),
    (vec2(-64.0, -85.0), vec2(-53.0, -72.0)),
];
/// Woods that nobody can enter, with their radii.
pub const GROVES: [(Vec2, f32); 15] = [
    (vec2(-34.0, -25.0), 9.0),
    (vec2(-24.0, 42.0), 8.0),
    (vec2(-72.0, -40.0), 7.0),
    (vec2(-106.0, -30.0), 12.0),
    (vec2(-101.0, -92.0), 16.0),
    (vec2(-24.0, -106.0), 9.0),
    (vec2(-30.0, 76.0), 8.0),
    (vec2(-104.0, 101.0), 9.0),
    (vec2(-70.0, 109.0), 7.0),
    (vec2(-22.0, 107.0), 11.0),
    (vec2(-76.0, 37.0), 5.0),
    (vec2(-19.0, 19.0), 3.5),
    (vec2(-21.0, -13.0), 3.0),
    (vec2(-50.0, -44.0), 4.0),
    (vec2(-37.0, 57.0), 3.0),
];
pub const BRIDGE_WIDTH: f32 = 11.0;
/// The x and the height of the bridge's deck, from one end to the other.
pub const BRIDGE: [Vec2; 4] = [vec2(-16.0, -0.05), vec2(-7.0, 1.3), vec2(7.0, 1.3), vec2(16.0, -0.05)];
/// The centre, radius and height of each. Its ramp faces the middle of the map.
const PLATEAUS: [(Vec2, f32, f32); 2] = [(BASE, 37.0, 5.5), (vec2(-57.0, -77.0), 22.0, 4.5)];
const FORD: f32 = 62.0;

pub static FIELD: LazyLock<HeightField> =
    LazyLock::new(|| HeightField::from_fn(257, 257, 1.0, height).expect("every height is finite"));

/// A point of the first player's half, as it is for this player.
pub fn for_player(player: Player, point: Vec2) -> Vec2 {
    if player.0 == 0 { point } else { -point }
}

pub fn groves() -> impl Iterator<Item = (Vec2, f32)> {
    GROVES.into_iter().flat_map(|(center, radius)| [(center, radius), (-center, radius)])
}

/// The point of the terrain there.
pub fn ground(point: Vec2) -> Vec3 {
    vec3(point.x, FIELD.height_at(point).unwrap_or(0.0), point.y)
}

/// The centre of each straight piece of the bridge's deck, how it is turned, and its length.
pub fn bridge_spans() -> impl Iterator<Item = (Transform3d, f32)> {
    BRIDGE.windows(2).map(|ends| {
        let (center, along) = (ends[0].midpoint(ends[1]), ends[1] - ends[0]);
        (
            Transform3d::at(center.x, center.y, 0.0).rotated(Quat::from_rotation_z(along.to_angle())),
            along.length(),
        )
    })
}

/// From 0 at `from` to 1 at `to`, with level ends.
pub fn smooth(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// Rolling values from −1 to 1, with bumps about `size` apart. A point and its opposite have the same.
pub fn noise(point: Vec2, size: f32) -> f32 {
    let corner = |x: f32, y: f32| {
        let bits = (x as i32 as u32).wrapping_mul(0x9E37_79B1) ^ (y as i32 as u32).wrapping_mul(0x85EB_CA77);
        ((bits ^ bits >> 15).wrapping_mul(0x2C1B_3C6D) >> 16) as f32 / 65535.0
    };
    let value = |x: f32, y: f32| {
        let (left, top) = (x.floor(), y.floor());
        let (across, down) = (smooth(0.0, 1.0, x - left), smooth(0.0, 1.0, y - top));
        let row = |y| corner(left, y) * (1.0 - across) + corner(left + 1.0, y) * across;
        row(top) * (1.0 - down) + row(top + 1.0) * down
    };
    value(point.x / size + size, point.y / size) + value(size - point.x / size, -point.y / size) - 1.0
}

fn height(point: Vec2) -> f32 {
    let bend = (point.y * 0.03).portable_sin();
    let from_river = (point.x - 16.0 * bend * bend * bend).abs();
    let hills = 1.3 + 3.6 * noise(point, 27.0) + 0.7 * noise(point, 9.0);
    let mut height = hills.max(-0.4) * smooth(16.0, 42.0, from_river);
    for (center, radius, top) in PLATEAUS {
        let offset = if point.x < 0.0 { point } else { -point } - center;
        let outward = -center.normalize();
        let on_ramp =
            if offset.dot(outward) > 0.0 { smooth(9.5, 6.5, offset.perp_dot(outward).abs()) } else { 0.0 };
        let beyond = offset.length() - radius;
        if beyond < 14.0 {
            let cliff = smooth(1.8, -1.8, beyond + 4.0 * noise(point, 11.0));
            let share = cliff + (smooth(12.0, -12.0, beyond) - cliff) * on_ramp;
            height = height * smooth(2.0, 14.0, beyond) + top * share;
        }
    }
    let rim = smooth(115.0, 127.0, point.abs().max_element());
    if rim > 0.0 {
        height += rim * smooth(10.0, 26.0, from_river) * (11.0 + 9.0 * noise(point, 10.0));
    }
    let bed = -3.4 + 1.95 * smooth(12.0, 6.0, (point.y.abs() - FORD).abs());
    height + bed * smooth(14.0, 4.0, from_river)
}
