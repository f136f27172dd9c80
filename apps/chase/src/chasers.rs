//! The blocks that hunt the ball.

use viewfinder::prelude::*;

const SIZE: Vec3 = vec3(0.25, 0.5, 0.5);
const FIRST: Vec3 = vec3(0.0, 0.25, -5.0);

/// The first has its own place, and the rest are scattered.
pub fn spawn(cx: &mut Context, player: NodeId, count: u16) -> Result {
    let look = (Mesh::cuboid(SIZE.x, SIZE.y, SIZE.z), Material::textured(&armour()?).roughness(0.4));
    let body = (Collider3d::fitted(), BodySettings::moving().mass(1.0).level().turn_share(0.1));
    for index in 0..count {
        let place = if index == 0 { FIRST } else { free_place(cx, count)? };
        cx.spawn((look.clone(), body.clone(), Steering::arrive(player, 4.0))).name("chaser").at_3d(place);
    }
    Ok(())
}

/// A random place with nothing in it, if a few tries find one. Otherwise the chaser is pushed out of what is there.
fn free_place(cx: &mut Context, count: u16) -> Result<Vec3> {
    let (reach, room) = (
        (f32::from(count).sqrt() * 0.5).max(20.0),
        Shape3d::cuboid(1.2 * SIZE.x, 0.9 * SIZE.y, 1.2 * SIZE.z)?,
    );
    let mut place = FIRST;
    for _ in 0..16 {
        place = vec3(cx.random().range(-reach..reach), FIRST.y, cx.random().range(-reach..reach));
        if cx.overlapping(&room, place, BodyFilter::new())?.is_empty() {
            break;
        }
    }
    Ok(place)
}

/// Red, with a dark edge and a bright visor.
fn armour() -> Result<Image> {
    Image::from_fn(64, 64, |x, y| match (x.min(63 - x), y.min(63 - y)) {
        (0..3, _) | (_, 0..2) => Color::hex(0x8E1B22),
        (12.., _) if (14..20).contains(&y) => Color::hex(0xFFE27A),
        (9.., _) if (12..22).contains(&y) => Color::hex(0x3A1015),
        _ => Color::hex(0xE23B3F),
    })
}
