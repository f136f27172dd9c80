//! The sky, the mountains and the ground.

use viewfinder::prelude::*;
use viewfinder::serde::{Deserialize, Serialize};

use crate::field::{self, BASES, Depth, GROUND};
use crate::palette::NIGHT;
use crate::screen::SIZE;

/// Zenith, mid-sky and horizon, as the waves go by.
const SKIES: [[u32; 3]; 6] = [
    [0x0B0C2A, 0x2B1A55, 0xC4507A],
    [0x070A24, 0x1B1C52, 0x6A44A6],
    [0x040818, 0x0D2048, 0x2468A0],
    [0x030C16, 0x0A2A3A, 0x1F8F86],
    [0x100716, 0x381234, 0xB0343E],
    [0x0D1030, 0x3A2552, 0xD9794A],
];

/// Paints all of it, for an hour that counts through [`SKIES`].
#[derive(Clone, Serialize, Deserialize)]
#[serde(crate = "viewfinder::serde")]
pub struct Scenery {
    pub hour: f32,
}

/// The scenery has a canvas of its own. Its camera keeps the finished picture, so whatever flies over it costs one
/// copy of the pixels beneath, however many layers are painted here.
pub fn add(cx: &mut Context, hour: f32) -> Result<NodeId> {
    let canvas = cx.add_canvas(SIZE.x, SIZE.y)?;
    cx.set_background(canvas, NIGHT)?;
    field::place(cx, Vec2::ZERO, Depth::Scenery, Camera::new(canvas).click_through())?;
    cx.spawn(Scenery { hour }).on(canvas).size(SIZE.x, SIZE.y).try_id()
}

impl Scenery {
    fn colors(&self) -> [Color; 3] {
        let [from, to] = [0, 1].map(|next| SKIES[(self.hour as usize + next) % SKIES.len()]);
        [0, 1, 2].map(|band| Color::hex(from[band]).mix(Color::hex(to[band]), self.hour.fract()))
    }
}

impl Component for Scenery {
    fn paint(&self, painter: &mut Painter) {
        let [zenith, middle, horizon] = self.colors();
        // Its own stream with a fixed seed: the landscape is the same at every repaint.
        let mut random = Random::new(11);
        painter.rect(Rect::new(0.0, 0.0, SIZE.x, 362.0), Fill::vertical(zenith, middle));
        painter.rect(Rect::new(0.0, 360.0, SIZE.x, 250.0), Fill::vertical(middle, horizon));
        for _ in 0..170 {
            let star = random.point_in(Rect::new(0.0, 0.0, SIZE.x, 500.0));
            let shine = random.unit().portable_powi(2);
            let alpha = (0.25 + 0.6 * shine) * (1.0 - star.y / 540.0);
            painter.circle(star, 0.7 + 0.7 * shine, Color::WHITE.with_alpha(alpha));
        }
        moon(painter, vec2(1075.0, 165.0), horizon);
        ridge(painter, &mut random, 505.0..575.0, horizon.mix(middle, 0.55));
        ridge(painter, &mut random, 555.0..600.0, middle.mix(horizon, 0.12).darker(0.12));
        ridge(painter, &mut random, 600.0..622.0, middle.mix(NIGHT, 0.55));

        let mut land = Path::new().move_to([-80.0, GROUND]);
        for x in BASES {
            let top = GROUND - 26.0;
            land = land.line_to([x - 78.0, GROUND]);
            land =
                land.cubic_to([x - 52.0, GROUND], [x - 52.0, top], [x - 30.0, top]).line_to([x + 30.0, top]);
            land = land.cubic_to([x + 52.0, top], [x + 52.0, GROUND], [x + 78.0, GROUND]);
        }
        let land = land.line_to([SIZE.x + 80.0, GROUND]);
        painter.fill_path(
            &land.clone().line_to([SIZE.x, SIZE.y + 9.0]).line_to([0.0, SIZE.y + 9.0]).close(),
            NIGHT,
        );
        painter.stroke_path(&land, (1.5, horizon.with_alpha(0.7)));
    }
}

fn moon(painter: &mut Painter, center: Vec2, tint: Color) {
    let face = Color::hex(0xF4EEFF).mix(tint, 0.2);
    let disc = Rect::from_center(center, Vec2::splat(68.0));
    painter.shadow(disc, 34.0, BoxShadow::new(70.0, face.with_alpha(0.3)).spread(10.0));
    painter.circle(center, 34.0, Fill::vertical(face, face.mix(tint, 0.35)));
    for (x, y, radius) in [(-11.0, -10.0, 7.0), (12.0, 6.0, 9.0), (-8.0, 16.0, 4.0), (10.0, -18.0, 3.5)] {
        painter.circle(center + vec2(x, y), radius, tint.with_alpha(0.15));
    }
}

fn ridge(painter: &mut Painter, random: &mut Random, heights: std::ops::Range<f32>, color: Color) {
    let peaks = (0..=26).map(|step| {
        vec2(step as f32 * 53.0 - 50.0 + random.range(-16.0..16.0), random.range(heights.clone()))
    });
    let feet = [vec2(SIZE.x + 50.0, GROUND + 2.0), vec2(-50.0, GROUND + 2.0)];
    painter.fill_path(&Path::polygon(peaks.chain(feet)), color);
}
