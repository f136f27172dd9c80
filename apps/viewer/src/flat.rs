//! Showing an image.

use viewfinder::prelude::*;

use crate::caption;

const ZOOM_A_LINE: f32 = 1.2;
const ZOOM_LIMITS: (f32, f32) = (1.0 / 64.0, 64.0);

/// Marks the node that shows the image.
struct Shown;

impl Component for Shown {}

pub fn spawn(cx: &mut Context, image: &Image) -> Result {
    let node = cx.spawn((Sprite::new(image), Draggable::new(), Shown)).name("image").try_id()?;
    // It goes with the image, and turns the wheel into a zoom also beside it.
    cx.spawn((Layout::new().fill(), Collider::default()))
        .order(-1)
        .listen(move |cx, wheel: &Wheel| zoom(cx, node, wheel));
    cx.listen(node, move |cx, wheel: &Wheel| zoom(cx, node, wheel)).map(drop)
}

/// Zooms about the pointer.
fn zoom(cx: &mut Context, node: NodeId, wheel: &Wheel) -> Result {
    let old = cx.scale(node)?.x;
    let new = (old * ZOOM_A_LINE.portable_powf(wheel.lines.y)).clamp(ZOOM_LIMITS.0.min(old), ZOOM_LIMITS.1);
    place(cx, node, wheel.point + (cx.position(node)? - wheel.point) * new / old, new)
}

/// Centres the image, if one is shown: at its own size if that fits, and otherwise as large as leaves room.
pub fn fit(cx: &mut Context) -> Result {
    let Some((node, _)) = cx.iter::<Shown>().next() else { return caption::make_way(cx, false) };
    let (screen, size) = (cx.screen_size(), cx.size(node)?);
    let room = (screen - 2.0 * caption::ROOM).max(screen * 0.5);
    let zoom = if size.cmple(screen).all() { 1.0 } else { (room / size).min_element() };
    // On whole pixels, so that at 1:1 each of its own is one of the screen's.
    let corner = ((screen - size * zoom) * 0.5 * cx.scale_factor()).floor() / cx.scale_factor();
    caption::make_way(cx, corner.y < caption::ROOM - 1.0)?;
    place(cx, node, corner, zoom)
}

fn place(cx: &mut Context, node: NodeId, corner: Vec2, zoom: f32) -> Result {
    let sprite = Sprite::new(cx.get::<Sprite>(node)?.image());
    let pixels = zoom * cx.scale_factor();
    cx.insert(node, if pixels >= 3.0 || pixels.fract() == 0.0 { sprite.pixelated() } else { sprite })?;
    cx.set_position(node, corner)?;
    cx.set_scale(node, Vec2::splat(zoom))
}
