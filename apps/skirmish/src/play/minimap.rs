//! The map from above, and the fog of war, which it shares with the landscape's shaders.

use viewfinder::prelude::*;

use super::control::*;
use super::refresh::Refresh;
use crate::art::Art;
use crate::art::palette::*;
use crate::map::{self, SIDE};
use crate::rules::*;

/// Paints a canvas whose x and y are the world's x and z.
pub fn paint_map(cx: &mut Context, canvas: CanvasId) -> Result {
    let (land, shade) = (cx.service::<Art>()?.land.clone(), Image::new(CELLS as u32, CELLS as u32, NIGHT)?);
    let dots = SpriteBatch::new(&SpriteSheet::single(&Image::new(1, 1, Color::WHITE)?));
    cx.spawn(()).on(canvas).children(|cx| {
        cx.spawn(Sprite::new(&land.picture).sized(SIDE, SIDE)).centered();
        cx.spawn(Shape::rect(32.0, map::BRIDGE_WIDTH, WOOD)).centered();
        cx.spawn(Sprite::new(&shade).sized(SIDE, SIDE)).centered();
        let refresh = Refresh(6, |cx| cx.with(cx.node(), |cx, it: &mut Overview| it.refresh(cx)));
        cx.spawn((dots, Overview { shade, sight: land.sight, light: Vec::new() }, refresh));
        cx.spawn(()).watch(|controls: &Controls| controls.alarm, ring_alarm);
    });
    Ok(())
}

/// A widget that shows that canvas. The left button moves the view, and the right gives orders.
pub fn minimap(cx: &Context, canvas: CanvasId) -> Result<impl Bundle + use<>> {
    let give_order = |cx: &mut Context, press: &Press| {
        let point = cx.get::<Minimap>(cx.node())?.point_at(cx, press.local)?;
        let is_order = press.button == MouseButton::Right || cx.service::<Controls>()?.aim == Aim::Charge;
        if is_order { order_at(cx, point, None) } else { Ok(()) }
    };
    Ok((Listen::new(give_order), Minimap::of(canvas).following(cx.find("camera")?)))
}

/// Opens that widget in a second window of the system, or closes it.
pub fn toggle_window(cx: &mut Context, canvas: CanvasId) -> Result {
    if cx.find("map window").is_ok_and(|window| cx.despawn(window)) {
        return Ok(());
    }
    let (display, widget) = (Display::new("map").title("Skirmish: map"), minimap(cx, canvas)?);
    let window = cx.spawn((display, Transient)).name("map window").size(520.0, 520.0).id();
    cx.spawn((widget, Layout::new().fill())).child_of(window).finish()
}

fn ring_alarm(cx: &mut Context, alarm: &Option<(Vec2, u64)>) -> Result {
    let (Some((point, _)), parent) = (*alarm, cx.node()) else { return Ok(()) };
    let pulse = Tween::scale(Vec2::splat(0.3), 0.5).ping_pong().repeated(4).then_despawn();
    let ring = Shape::circle(22.0, Color::TRANSPARENT).border(4.0, BAD);
    cx.spawn((ring, pulse)).child_of(parent).centered().at_point(point).finish()
}

struct Overview {
    shade: Image,
    sight: Image,
    /// How bright each cell is shown. It follows the rules' cells with a little delay, so that the fog moves smoothly.
    light: Vec<f32>,
}
impl Component for Overview {}

impl Overview {
    fn refresh(&mut self, cx: &mut Context) -> Result {
        let (Ok(shared), viewer) = (cx.shared(), viewer(cx)) else { return Ok(()) };
        self.lift_fog(fog(cx))?;
        let known =
            shared.iter::<Piece>().filter(|&(node, _)| viewer.is_none_or(|it| is_known(shared, it, node)));
        let dot = |(node, piece): (NodeId, &Piece)| {
            let (side, color) =
                (2.5 + 1.6 * piece.kind.stats().radius, piece.owner.map_or(GOLD, |it| TEAMS[it.index()]));
            BatchSprite::from(place(shared, node)).scaled(side, side).tinted(color.lighter(0.15))
        };
        let dots: Vec<_> = known.map(dot).collect();
        let batch = cx.get_mut::<SpriteBatch>(cx.node())?;
        batch.clear();
        batch.extend(dots)
    }

    fn lift_fog(&mut self, viewer: Option<&Side>) -> Result {
        let level = |side: &Side, x, y| {
            0.45 * f32::from(side.seen.has_cell(x, y)) + 0.3 * f32::from(side.explored.has_cell(x, y))
        };
        let levels: Vec<_> = (0..CELLS * CELLS)
            .map(|at| viewer.map_or(1.0, |it| 0.25 + level(it, at % CELLS, at / CELLS)))
            .collect();
        let blurred = (0..CELLS * CELLS).map(|at| {
            let around = [at.wrapping_sub(CELLS), at.wrapping_sub(1), at, at + 1, at + CELLS];
            around.iter().map(|&other| levels.get(other).unwrap_or(&levels[at])).sum::<f32>() / 5.0
        });
        let eased = |(at, wanted): (usize, f32)| {
            self.light.get(at).map_or(wanted, |now| now + (wanted - now).clamp(-0.08, 0.08))
        };
        let light: Vec<_> = blurred.enumerate().map(eased).collect();
        if light != self.light {
            let (side, at) = (CELLS as u32, |x: u32, y: u32| light[y as usize * CELLS + x as usize]);
            self.sight.write_fn(0, 0, side, side, |x, y| Color::gray((at(x, y) * 255.0).round() as u8))?;
            self.shade.write_fn(0, 0, side, side, |x, y| NIGHT.with_alpha(1.0 - at(x, y)))?;
            self.light = light;
        }
        Ok(())
    }
}
