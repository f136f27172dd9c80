//! Things that are only there to be seen.

use viewfinder::prelude::*;
use viewfinder::serde::{Deserialize, Serialize};

use crate::field::{self, Depth};
use crate::screen::SIZE;

/// A soft light. Call it inside [`Painter::additive`].
pub fn glow(painter: &mut Painter, center: Vec2, radius: f32, color: Color) {
    let core = Rect::from_center(center, Vec2::splat(radius));
    painter.shadow(core, radius / 2.0, BoxShadow::new(radius * 0.6, color));
}

/// The bright head of something that flies.
#[derive(Clone, Serialize, Deserialize)]
#[serde(crate = "viewfinder::serde")]
pub struct Spark(pub Color);

impl Component for Spark {
    fn paint(&self, painter: &mut Painter) {
        painter.additive(|painter| glow(painter, Vec2::ZERO, 14.0, self.0));
        painter.circle(Vec2::ZERO, 3.0, self.0.lighter(0.8));
    }
}

/// Leaves a line behind its node. One long line would repaint its whole bounding box every tick, so this lays short
/// pieces, which cool down and then cost nothing.
#[derive(Clone, Serialize, Deserialize)]
#[serde(crate = "viewfinder::serde")]
pub struct Trail {
    color: Color,
    tip: Vec2,
    pieces: Vec<NodeId>,
}

impl Trail {
    const PIECE: f32 = 7.0;

    pub fn new(start: Vec2, color: Color) -> Self {
        Self { color, tip: start, pieces: Vec::new() }
    }
}

impl Behaviour for Trail {
    fn update(&mut self, cx: &mut Context) -> Result {
        let step = cx.world_position(cx.node())? - self.tip;
        if step.length() >= Self::PIECE {
            let line = Shape::line(Vec2::ZERO, step, (2.2, self.color.lighter(0.45)));
            let cooling = Tween::color(self.color.with_alpha(0.42), 0.4);
            self.pieces.push(field::place(cx, self.tip, Depth::Trails, (line, cooling))?.id());
            self.tip += step;
        }
        Ok(())
    }

    fn removed(&mut self, cx: &mut Context) -> Result {
        // It burns away from its far end. When the scene is unloaded, the pieces are gone already.
        let pause = 0.6 / self.pieces.len() as f32;
        self.pieces.retain(|&piece| cx.is_alive(piece));
        for (index, &piece) in self.pieces.iter().enumerate() {
            let fade = Tween::color(self.color.with_alpha(0.0), 0.12).delayed(index as f32 * pause);
            cx.tween(piece, fade.then_despawn())?;
        }
        Ok(())
    }
}

pub fn sparks(cx: &mut Context, at: Vec2, count: u32, color: Color) -> Result {
    let sparks = Particles::burst(count)
        .speed(60.0, 290.0)
        .drag(3.2)
        .gravity(vec2(0.0, 110.0))
        .lifetime(0.45, 1.0)
        .size(3.0, 6.0)
        .color_over_life([Color::WHITE, color, color, color.with_alpha(0.0)])
        .additive();
    field::place(cx, at, Depth::Blasts, Emitter::new(sparks).streaked(0.07).despawn_when_done())?;
    Ok(())
}

/// A fire that burns for a few seconds.
pub fn fire(cx: &mut Context, at: Vec2) -> Result {
    let colors = [Color::hex(0xFFE08A), Color::hex(0xFF5A24).with_alpha(0.7), Color::TRANSPARENT];
    let flames = Particles::stream(45.0)
        .lasting(4.0)
        .in_box(vec2(56.0, 6.0))
        .toward(Vec2::NEG_Y, 0.25)
        .speed(25.0, 65.0)
        .lifetime(0.5, 1.0)
        .size(14.0, 28.0)
        .size_over_life([0.7, 1.0, 0.3])
        .color_over_life(colors)
        .additive();
    field::place(cx, at, Depth::Blasts, Emitter::new(flames).despawn_when_done())?;
    Ok(())
}

/// A few words that float up and fade.
pub fn shout(cx: &mut Context, at: Vec2, words: String, size: f32, color: Color) -> Result<NodeId> {
    let at = at.clamp(Vec2::splat(70.0), SIZE - 70.0);
    let rise = Tween::move_by(vec2(0.0, -34.0), 1.1).eased(Ease::OutCubic);
    let fade = Tween::color(color.with_alpha(0.0), 0.4).delayed(0.7);
    let text = Text::new(words).size(size).bold().color(color);
    field::place(cx, at, Depth::Words, (text, rise.with(fade).then_despawn()))?.centered().try_id()
}
