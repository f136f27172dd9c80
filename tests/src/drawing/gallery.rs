//! Everything that a painter can do.

use std::f32::consts::{PI, TAU};

use viewfinder_core::*;
use viewfinder_ui::{TextPainter, TextStyle};

use super::{Screen, assert_near, at, blank, keep_picture};

const INK: Color = Color::hex(0x22304A);
const BLUE: Color = Color::hex(0x3B82F6);
const ROSE: Color = Color::hex(0xF43F5E);
const LEAF: Color = Color::hex(0x22A565);
const PAPER: Color = Color::hex(0xF4F5F7);
const CELL: f32 = 100.0;
const COLUMNS: usize = 6;

/// One kind of painting, about 80 units square.
pub struct Sample {
    kind: usize,
    image: Image,
}

impl Sample {
    pub const COUNT: usize = 24;

    pub fn new(kind: usize, image: &Image) -> Self {
        Self { kind, image: image.clone() }
    }
}

fn star(points: u32, step: u32) -> Path {
    let corner = |index: u32| {
        vec2(40.0, 42.0) + Vec2::from_angle((index * step) as f32 * TAU / points as f32 - PI / 2.0) * 40.0
    };
    Path::polygon((0..points).map(corner))
}

fn discs(p: &mut Painter, colors: [Color; 3]) {
    for (center, color) in [[28.0, 30.0], [52.0, 30.0], [40.0, 52.0]].into_iter().zip(colors) {
        p.circle(center, 24.0, color);
    }
}

impl Component for Sample {
    fn paint(&self, p: &mut Painter) {
        let (all, sprite) = (Rect::new(0.0, 0.0, 80.0, 80.0), Sprite::new(&self.image));
        let zigzag = Path::polyline([
            [6.0, 70.0],
            [22.0, 12.0],
            [40.0, 60.0],
            [48.0, 20.0],
            [74.0, 20.0],
            [74.0, 70.0],
        ]);
        match self.kind {
            0 => p.bordered_rect(all, [24.0, 0.0, 12.0, 4.0], Color::WHITE, (3.0, BLUE)),
            1 => {
                p.rounded_rect(all, 10.0, Fill::corners(Color::RED, Color::GREEN, Color::BLUE, Color::YELLOW))
            }
            2 => {
                p.shadow(all.grown(-8.0), 8.0, BoxShadow::new(10.0, INK.with_alpha(0.45)).offset(0.0, 4.0));
                p.rounded_rect(all.grown(-8.0), 8.0, Color::WHITE);
            }
            3 => {
                p.ellipse(Rect::new(0.0, 18.0, 80.0, 44.0), Fill::horizontal(BLUE, ROSE));
                p.ring([40.0, 40.0], 38.0, (1.0, INK));
                p.circle([40.0, 40.0], 8.0, Color::WHITE);
            }
            4 => (0..8).map(|step| step as f32).for_each(|step| {
                let stroke = Stroke::new(0.25 + step * step / 10.0, INK);
                let end = Vec2::from_angle(step * PI / 14.0) * 78.0;
                p.line(end * 0.25, end, if step > 4.0 { stroke.round() } else { stroke });
            }),
            5 => {
                p.border(all, 14.0, Stroke::new(2.0, INK).dashed(8.0, 5.0));
                p.ring([40.0, 40.0], 26.0, Stroke::new(4.0, ROSE).round().dashed(0.0, 8.377));
            }
            6 => p.fill_path(&star(5, 2), ROSE.with_alpha(0.6)),
            7 => p.fill_path(&star(7, 3).even_odd(), INK),
            8 => {
                let heart =
                    Path::new().move_to([40.0, 76.0]).cubic_to([-30.0, 24.0], [24.0, -14.0], [40.0, 22.0]);
                let heart = heart.cubic_to([56.0, -14.0], [110.0, 24.0], [40.0, 76.0]).close();
                p.fill_path(&heart, ROSE);
                p.stroke_path(&heart, (2.0, INK));
            }
            9 => p.stroke_path(&zigzag, (8.0, BLUE.with_alpha(0.6))),
            10 => p.stroke_path(&zigzag, Stroke::new(8.0, LEAF.with_alpha(0.6)).round()),
            11 => [0.5, 1.0, 2.0, 4.0].into_iter().zip([4.0, 18.0, 32.0, 46.0]).for_each(|(width, y)| {
                let wire =
                    Path::new().move_to([0.0, y]).cubic_to([50.0, y], [30.0, y + 30.0], [80.0, y + 30.0]);
                p.stroke_path(&wire, (width, INK));
            }),
            12 => p.image(all, &self.image),
            13 => p.sprite(
                all,
                &sprite.cropped(Rect::new(0.0, 0.0, 12.0, 12.0)).pixelated().flipped(true, false),
            ),
            14 => p.sprite(
                all,
                &sprite.tiled(4.0, 4.0).scrolled(0.5, 0.25).tinted(Fill::vertical(Color::WHITE, BLUE)),
            ),
            15 => {
                p.sprite(all, &sprite.cropped(Rect::new(0.0, 0.0, 12.0, 12.0)).tiled(2.5, 3.0).rounded(16.0))
            }
            16 => {
                p.rounded_rect(all, 6.0, Color::BLACK);
                p.additive(|p| discs(p, [Color::RED, Color::GREEN, Color::BLUE]));
            }
            17 => p.opacity(0.5, |p| discs(p, [ROSE, LEAF, BLUE])),
            18 => p.transform(Affine2::from_angle_translation(0.4, vec2(22.0, 0.0)), |p| {
                p.clip(Rect::new(0.0, 0.0, 62.0, 62.0), 14.0, |p| {
                    p.rect(all.grown(20.0), INK);
                    p.opacity(0.7, |p| {
                        p.fill_path(&star(5, 2), Color::GOLD);
                        p.clip(Rect::new(4.0, 4.0, 30.0, 30.0), 8.0, |p| {
                            p.opacity(0.8, |p| discs(p, [ROSE, LEAF, BLUE]))
                        });
                    });
                });
            }),
            19 => {
                let corner = |x: f32, y: f32, color| Vertex2d::new([x, y], color).uv(x / 40.0, y / 40.0);
                let corners =
                    [corner(40.0, 0.0, ROSE), corner(80.0, 80.0, Color::WHITE), corner(0.0, 80.0, BLUE)];
                p.mesh(&Mesh2d::new(corners, [0, 1, 2]).unwrap().textured(&self.image));
            }
            20 => p.text(all, "Sphinx of black quartz, judge my vow", &TextStyle::new(13.0, INK)),
            21 => p.transform(Affine2::from_angle_translation(-0.5, vec2(-4.0, 44.0)), |p| {
                p.text(all, "Turned text too", &TextStyle::new(16.0, INK));
            }),
            22 => p.clip(all, 0.0, |p| p.text_at([-50.0, -170.0], "g", &TextStyle::new(260.0, BLUE))),
            _ => {
                p.stroke_path(
                    &Path::new().arc([40.0, 40.0], 32.0, -PI / 2.0, 4.6),
                    Stroke::new(9.0, BLUE).round(),
                );
                p.fill_path(
                    &Path::new().move_to([40.0, 40.0]).arc([40.0, 40.0], 22.0, 0.5, 5.2),
                    Color::GOLD,
                );
            }
        }
    }
}

#[test]
fn every_kind_of_painting_shows_at_each_scale() {
    let image = Image::from_fn(24, 24, |x, y| match (x / 4 + y / 4) % 2 {
        _ if x < 4 && y < 4 => ROSE,
        0 => Color::WHITE,
        _ => Color::hsv(x as f32 * 8.0 + 100.0, 0.7, 0.8),
    });
    let (image, mut screen) = (image.unwrap(), Screen::new());
    let corner = |kind: usize| vec2((kind % COLUMNS) as f32, (kind / COLUMNS) as f32) * CELL + 10.0;
    for scale in [1.0, 1.5, 3.0] {
        let mut world = blank(CELL * COLUMNS as f32, CELL * (Sample::COUNT / COLUMNS) as f32, scale, PAPER);
        for kind in 0..Sample::COUNT {
            world.spawn(Sample::new(kind, &image)).at(corner(kind).x, corner(kind).y);
        }
        let pixels = screen.show(&mut world);
        keep_picture(&format!("gallery-{scale}"), &pixels);

        let expected = [
            (0, [40.0, 1.0], BLUE),
            (0, [2.0, 2.0], PAPER),
            (0, [40.0, 40.0], Color::WHITE),
            (1, [40.0, 40.0], Color::rgb(128, 128, 64)),
            (3, [40.0, 40.0], Color::WHITE),
            (4, [0.0, 60.0], INK),
            (6, [40.0, 42.0], PAPER.mix(ROSE, 0.6)),
            (6, [40.0, 20.0], PAPER.mix(ROSE, 0.6)),
            (7, [40.0, 14.0], INK),
            (8, [40.0, 50.0], ROSE),
            (9, [74.0, 20.0], PAPER.mix(BLUE, 0.6)),
            (9, [76.0, 17.0], PAPER.mix(BLUE, 0.6)),
            (10, [77.5, 16.0], PAPER),
            (12, [5.0, 5.0], ROSE),
            (13, [75.0, 5.0], ROSE),
            (15, [37.0, 31.0], ROSE),
            (16, [40.0, 38.0], Color::WHITE),
            (17, [40.0, 38.0], PAPER.mix(BLUE, 0.5)),
            (18, [2.0, 2.0], PAPER),
            (23, [72.0, 40.0], BLUE),
            (23, [30.0, 40.0], Color::GOLD),
        ];
        for (kind, point, color) in expected {
            let pixel = ((corner(kind) + Vec2::from(point)) * scale).as_uvec2();
            assert_near(at(&pixels, pixel.x, pixel.y), color, 3);
        }
        for kind in 0..Sample::COUNT {
            let points = (0..6400)
                .map(|index| (corner(kind) + vec2((index % 80) as f32, (index / 80) as f32)) * scale);
            let inked =
                points.filter(|point| at(&pixels, point.x as u32, point.y as u32) != PAPER.to_array());
            assert!(inked.count() > 300, "sample {kind} at scale {scale}");
        }
    }
}

#[test]
fn a_curve_is_round_to_a_fraction_of_a_pixel_under_any_magnification() {
    let mut screen = Screen::new();
    for zoom in [1.0, 30.0, 1000.0] {
        let mut world = blank(64.0, 64.0, 1.0, Color::BLACK);
        let canvas = world.add_canvas(100.0, 100.0).unwrap();
        world.spawn(Shape::path(Path::ellipse(Rect::new(20.0, 20.0, 60.0, 60.0)), Color::WHITE)).on(canvas);
        let rim = Vec2::splat(50.0) + Vec2::from_angle(0.6) * 30.0;
        world.spawn(Camera::new(canvas).zoomed(rim, zoom).with_filter(Filter::Subpixel)).size(64.0, 64.0);
        let pixels = screen.show(&mut world);
        for (x, y) in (0..64 * 64).map(|index| (index % 64, index / 64)) {
            let point = (rim - 50.0) * zoom + vec2(x as f32, y as f32) - 31.5;
            let coverage = (0.5 + 30.0 * zoom - point.length()).clamp(0.0, 1.0);
            assert_near(at(&pixels, x, y), Color::BLACK.mix(Color::WHITE, coverage), 48);
        }
    }
}

#[test]
fn extreme_numbers_in_any_painting_or_camera_draw_without_a_fault() {
    const NUMBERS: [f32; 12] = [0.0, 1e-30, 1e-6, 0.3, 1.0, 7.0, 20.0, 40.0, 5000.0, 1e9, 1e19, 3e38];
    fn number(random: &mut Random) -> f32 {
        random.choose(&NUMBERS).unwrap() * if random.chance(0.25) { -1.0 } else { 1.0 }
    }
    struct Wild(u64, Image);
    impl Component for Wild {
        fn paint(&self, p: &mut Painter) {
            let mut random = Random::new(self.0);
            let [a, b, c, d, e, f, g, h] = [0; 8].map(|_| number(&mut random));
            let (rect, stroke) = (Rect::new(a, b, c.abs(), d.abs()), Stroke::new(e.abs(), BLUE));
            let path = Path::new().move_to([a, b]).cubic_to([c, d], [e, f], [g, h]).arc([b, c], d, e, f);
            p.bordered_rect(rect, f, Fill::vertical(ROSE, LEAF), stroke);
            p.ellipse(rect, INK);
            p.shadow(rect, e, BoxShadow::new(f, INK).spread(g));
            p.line([a, b], [g, h], stroke.round());
            p.fill_path(&path, ROSE);
            p.stroke_path(&path, stroke.round().dashed(g, h));
            p.stroke_path(&path, stroke);
            p.sprite(rect, &Sprite::new(&self.1).cropped(Rect::new(e, f, g, h)).tiled(a, b).scrolled(c, d));
            p.transform(Affine2::from_cols_array(&[a, b, c, d, e, f]), |p| {
                p.clip(rect, g, |p| p.opacity(0.5, |p| p.text_at([0.0, 0.0], "Aa", &TextStyle::new(h, INK))));
            });
        }
    }
    let (mut screen, image) = (Screen::new(), Image::new(4, 4, LEAF).unwrap());
    for seed in super::seeds(40) {
        let (mut world, mut random) = (blank(48.0, 48.0, 1.0, PAPER), Random::new(!seed));
        let [a, b, c, d, e, f] = [0; 6].map(|_| number(&mut random));
        let canvas = world.add_canvas(a.abs().clamp(1e-30, 1e19), 1e9).unwrap();
        world.spawn(Wild(seed, image.clone()));
        world.spawn(Wild(seed + 1, image.clone())).on(canvas);
        world.spawn(Camera::new(canvas).rotated(b)).size(c.abs(), d.abs()).scaled(e, f);
        world.spawn(Camera::new(canvas).zoomed(vec2(b, c), d.abs().clamp(1e-30, 1e19))).size(48.0, 48.0);
        world.spawn(Shape::rect(4.0, 4.0, Color::RED));
        assert_near(at(&screen.show(&mut world), 2, 2), Color::RED, 0);
    }
}
