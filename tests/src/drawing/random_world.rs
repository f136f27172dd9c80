//! Seeded worlds of nested, turned, cropped and masked cameras and groups, and random changes to them.

use std::f32::consts::FRAC_PI_2;

use viewfinder_core::*;
use viewfinder_input::{Collider, InputEvent, dispatch};
use viewfinder_ui::Text;

use super::blank;
use super::gallery::Sample;

const SHADERS: [&str; 3] = [
    "var image: texture_2d<f32>; fn fill(pixel: Pixel) -> vec4f { return sample_level(image, pixel.uv * 0.9, 0.0); }",
    "fn effect(pixel: Pixel) -> vec4f { return pixel.color.gbra; }",
    "fn effect(pixel: Pixel) -> vec4f { return picture(1.0 - pixel.uv); }",
];

const DRAWING: &str = "<svg viewBox='0 0 24 24'><circle cx='12' cy='12' r='11' fill='teal'/><path d='M0 0 24 9 5 24z' opacity='.5'/></svg>";
const DISPLAYS: [&str; 2] = ["second", "third"];

/// What a random world is made of.
#[derive(Clone, Copy, PartialEq)]
pub enum Cast {
    /// Opaque shapes, each of a colour of its own, so that a pixel tells which node was drawn.
    Solid,
    /// Translucent shapes, groups, cameras and backgrounds too.
    Translucent,
    /// And sprites, batches, shaders, text, paths, SVG, screen-sized strokes, shadows, pixelated cameras and interpolation.
    Everything,
}

/// Whether a node's shape is an ellipse; if not, it is a box with the shape's radii.
pub struct IsEllipse;
impl Component for IsEllipse {}

/// A frame with a mark at each corner, as round a selection. Half of one mark is clipped away.
struct Frame(Color);

impl Component for Frame {
    fn paint(&self, painter: &mut Painter) {
        let (bounds, stroke) = (painter.bounds(), Stroke::new(7.0, self.0).screen_sized());
        painter.stroke_rect(bounds, 4.0, stroke);
        painter.ring(bounds.center(), 9.0, stroke);
        painter.screen_sized(bounds.max, |it| it.rect(Rect::new(-4.0, -4.0, 22.0, 14.0), self.0));
        painter.clip(bounds, 0.0, |it| {
            it.screen_sized([-2.0, 9.0], |it| it.circle(Vec2::ZERO, 12.0, Color::RED))
        });
    }
}

pub struct RandomWorld {
    pub world: World,
    cast: Cast,
    random: Random,
    canvases: Vec<CanvasId>,
    nodes: Vec<NodeId>,
    image: Image,
    drawing: Image,
    /// A fill, and two post effects.
    shaders: [Shader; 3],
    colors: u32,
}

impl RandomWorld {
    pub fn new(seed: u64, cast: Cast) -> Self {
        let mut new = Self::empty(seed, cast);
        new.populate();
        new
    }

    /// Lets go of the image that its sprites show.
    pub fn into_world(self) -> World {
        self.world
    }

    pub fn empty(seed: u64, cast: Cast) -> Self {
        let scale = [1.0, 1.25, 2.0, 1.1][seed as usize % 4];
        Self {
            world: blank(240.0, 180.0, scale, Color::BLACK),
            cast,
            random: Random::new(seed),
            canvases: Vec::new(),
            nodes: Vec::new(),
            image: Image::from_fn(24, 24, |x, y| Color::rgba(x as u8 * 10, y as u8 * 10, 200, 255 - x as u8))
                .unwrap(),
            drawing: Image::from_encoded(DRAWING.as_bytes()).unwrap(),
            shaders: SHADERS.map(|text| Shader::new(text).unwrap()),
            colors: 0,
        }
    }

    /// Fills the world's top scene.
    pub fn populate(&mut self) {
        (self.canvases, self.nodes) = (vec![self.world.screen()], Vec::new());
        for _ in 0..3 {
            let (canvas, rect, background) =
                (self.world.add_canvas(1.0, 1.0).unwrap(), self.extent(), self.background());
            self.world.set_canvas_rect(canvas, rect).unwrap();
            self.world.set_background(canvas, background).unwrap();
            self.canvases.push(canvas);
        }
        for (host, shown) in [(0, 1), (0, 2), (1, 2), (2, 3), (0, 1)] {
            let (camera, size) = (self.camera(self.canvases[shown]), self.vector(90.0, 170.0));
            let (node, place) = (
                self.world.spawn(camera).on(self.canvases[host]).size(size.x, size.y).id(),
                self.transform(),
            );
            self.world.set_transform(node, place).unwrap();
            // Or the shapes that come after would hide most of what is deeply nested.
            self.world.set_order(node, self.random.chance(0.7).then_some(1)).unwrap();
            self.nodes.push(node);
        }
        (0..30).for_each(|_| self.spawn());
        self.world.settle();
    }

    /// Opens more windows, whose cameras show the canvases that are there, the main screen among them.
    pub fn add_displays(&mut self) {
        for name in DISPLAYS {
            let node = self.world.spawn(Display::new(name)).name(name).size(200.0, 160.0).id();
            let screen = self.world.canvas_of(node).unwrap();
            for _ in 0..3 {
                let (shown, size) = (self.one_of(&self.canvases.clone()), self.vector(90.0, 170.0));
                let (camera, place) = (self.camera(shown), self.transform());
                let camera = self.world.spawn(camera).on(screen).size(size.x, size.y).id();
                self.world.set_transform(camera, place).unwrap();
                self.nodes.push(camera);
            }
            self.canvases.push(screen);
        }
        (0..15).for_each(|_| self.spawn());
        (0..12).for_each(|_| self.change_display());
    }

    /// Now and then resizes one of those, with another scale factor, or closes it, or opens it again.
    pub fn change_display(&mut self) {
        let (name, size) = (self.one_of(&DISPLAYS), self.vector(120.0, 220.0).round());
        let (node, scale) = (self.world.find(name).unwrap(), self.one_of(&[1.0, 1.5, 2.0, 1.25]));
        if self.random.chance(0.2) {
            self.world.set_visible(node, self.random.chance(0.7)).unwrap();
        } else if self.random.chance(0.3) && self.world.display(name).is_some() {
            dispatch(&mut self.world, &InputEvent::Display(name.into()));
            dispatch(&mut self.world, &InputEvent::Resized(size, scale));
        }
        self.world.settle();
    }

    fn number(&mut self, from: f32, to: f32) -> f32 {
        let number = self.random.range(from..to);
        if self.random.chance(0.5) { number } else { number.round().max(from) }
    }

    fn vector(&mut self, from: f32, to: f32) -> Vec2 {
        vec2(self.number(from, to), self.number(from, to))
    }

    fn one_of<T: Copy>(&mut self, choices: &[T]) -> T {
        *self.random.choose(choices).unwrap()
    }

    fn extent(&mut self) -> Rect {
        let min = self.vector(-40.0, 10.0);
        Rect { min, max: min + self.vector(140.0, 260.0) }
    }

    fn opacity(&mut self) -> f32 {
        if self.cast == Cast::Solid { 1.0 } else { self.one_of(&[1.0, 1.0, 1.0, 0.8, 0.5, 0.3, 0.0]) }
    }

    /// Each differs from the 4,000 before it by at least 16 in some channel.
    fn color(&mut self) -> Color {
        self.colors += 1;
        let index = self.colors * 1237 % 4095 + 1;
        Color::rgb((index >> 8) as u8 * 16, (index >> 4 & 15) as u8 * 16, (index & 15) as u8 * 16)
            .with_alpha(self.opacity())
    }

    fn background(&mut self) -> Color {
        if self.random.chance(0.5) { Color::TRANSPARENT } else { self.color() }
    }

    fn mask(&mut self) -> Mask {
        self.one_of(&[Mask::DEFAULT, Mask::channel(1), Mask::DEFAULT.with(Mask::channel(2))])
    }

    fn angle(&mut self) -> f32 {
        let any = self.random.range(-3.2..3.2);
        self.one_of(&[0.0, 0.0, 0.0, 0.0, FRAC_PI_2, any, any])
    }

    fn transform(&mut self) -> Transform {
        let (position, any) = (self.vector(0.0, 150.0), self.vector(0.6, 1.6));
        let scale =
            self.one_of(&[Vec2::ONE, Vec2::ONE, Vec2::ONE, Vec2::splat(any.x), any, any * vec2(-1.0, 1.0)]);
        Transform::at(position.x, position.y).rotated(self.angle()).scaled(scale.x, scale.y).centered()
    }

    fn camera(&mut self, canvas: CanvasId) -> Camera {
        let (point, size, zoom) = (self.vector(-20.0, 90.0), self.vector(60.0, 200.0), self.number(0.5, 3.0));
        let framing = self.one_of(&[
            Framing::Whole,
            Framing::Fit,
            Framing::Crop(Rect { min: point, max: point + size }),
            Framing::Centered { center: point + 40.0, zoom },
            Framing::Scrolled { top_left: point, zoom: 1.0 },
        ]);
        let mask = if self.random.chance(0.3) { self.mask() } else { Mask::ALL };
        let pixelated = self.cast == Cast::Everything && self.random.chance(0.15);
        Camera::new(canvas)
            .framed(framing)
            .rotated(self.angle())
            .with_mask(mask)
            .with_opacity(self.opacity())
            .rounded(self.one_of(&[0.0, 0.0, 20.0]))
            .with_filter(if pixelated { Filter::Nearest } else { Filter::Smooth })
    }

    fn group(&mut self) -> Group {
        self.one_of(&[Group::new(), Group::clipped(), Group::clipped().rounded(16.0)])
            .with_opacity(self.opacity())
    }

    fn batch_sprite(&mut self) -> BatchSprite {
        let scale = self.vector(0.5, 3.0);
        BatchSprite::from(self.vector(-20.0, 90.0))
            .scaled(scale.x, scale.y)
            .rotated(self.angle())
            .tinted(self.color())
    }

    fn spawn(&mut self) {
        let (canvas, parent) = (self.one_of(&self.canvases.clone()), self.one_of(&self.nodes.clone()));
        let (size, color, mut place) = (self.vector(20.0, 130.0), self.color(), self.transform());
        let node = if self.random.chance(0.4) && self.world.is_alive(parent) {
            place.position *= 0.5;
            self.world.spawn(()).child_of(parent).size(size.x, size.y).id()
        } else {
            let canvas = if self.world.canvas(canvas).is_ok() { canvas } else { self.canvases[0] };
            self.world.spawn(()).on(canvas).size(size.x, size.y).id()
        };
        self.world.set_transform(node, place).unwrap();
        self.nodes.push(node);
        let kinds = if self.cast == Cast::Everything { 14 } else { 4 };
        match self.random.range(0..kinds) {
            0 | 1 => self.world.insert(node, (Shape::new(color), Collider::rect())),
            2 => self.world.insert(node, (Shape::new(color).rounded(9.0), Collider::rounded(9.0))),
            3 => self.world.insert(node, (Shape::ellipse(0.0, 0.0, color), Collider::circle(), IsEllipse)),
            4 => self.world.insert(node, Sprite::new(&self.image).tiled(self.random.range(0.5..6.0), 1.0)),
            5 => self
                .world
                .insert(node, Text::new("Quick brown foxes jump").size(self.random.range(8.0..30.0))),
            6 => self
                .world
                .insert(node, Shape::new(color).border(3.0, Color::RED).shadow(BoxShadow::new(8.0, color))),
            7 => {
                let mut batch = SpriteBatch::new(&SpriteSheet::new(&self.image, 12, 12).unwrap());
                batch.extend((0..20).map(|_| self.batch_sprite())).unwrap();
                self.world.insert(node, batch)
            }
            8 => {
                let shader = self.shaders[0].clone().with("image", &self.image).unwrap();
                self.world.insert(node, ShaderFill::new(shader).rounded(9.0))
            }
            9 => self.world.insert(node, Sprite::new(&self.drawing).tiled(self.random.range(0.5..2.0), 1.0)),
            10 => {
                let path = Path::polyline([Vec2::ZERO, size.with_y(0.0), self.vector(0.0, 60.0)]);
                self.world.insert(node, Shape::curve(path, Stroke::new(12.0, color).screen_sized()))
            }
            11 => self.world.insert(node, Frame(color)),
            _ => self
                .world
                .insert(node, Sample::new(self.random.range(0..Sample::COUNT as i32) as usize, &self.image)),
        }
        .unwrap();
        if self.random.chance(0.15) {
            self.world.insert(node, ScreenSized).unwrap();
        }
        if self.random.chance(0.25) {
            let group = self.group();
            self.world.insert(node, group).unwrap();
        }
        if self.random.chance(0.2) {
            let mask = if self.random.chance(0.1) { Mask::NONE } else { self.mask() };
            self.world.set_mask(node, mask).unwrap();
        }
    }

    /// Makes a few random changes, of which some are refused, and settles.
    pub fn stir(&mut self) {
        for _ in 0..self.random.range(1..4) {
            // Cycles, and nodes and canvases that have gone, give errors and change nothing.
            _ = self.change();
        }
        self.world.tick();
    }

    /// Pans every camera a little, each its own way.
    pub fn pan(&mut self) {
        let cameras: Vec<_> = self.world.iter::<Camera>().map(|(node, _)| node).collect();
        for node in cameras {
            let step = self.vector(-12.0, 12.0);
            let framing = &mut self.world.get_mut::<Camera>(node).unwrap().framing;
            *framing = match *framing {
                Framing::Centered { center, zoom } => Framing::Centered { center: center + step, zoom },
                Framing::Scrolled { top_left, zoom } => Framing::Scrolled { top_left: top_left + step, zoom },
                _ => Framing::Centered { center: step + 80.0, zoom: 1.3 },
            };
        }
    }

    fn change(&mut self) -> Result {
        // The first nodes are the cameras, through which most can go wrong.
        let favoured = if self.random.chance(0.3) { 5 } else { self.nodes.len() };
        let (node, other) =
            (*self.random.choose(&self.nodes[..favoured]).unwrap(), self.one_of(&self.nodes.clone()));
        let (canvas, color) = (*self.random.choose(&self.canvases[1..]).unwrap(), self.color());
        let (step, size, place, extent) =
            (self.vector(-9.0, 9.0), self.vector(10.0, 150.0), self.transform(), self.extent());
        let (rank, mask, group, background) =
            (self.random.range(-2..3), self.mask(), self.group(), self.background());
        let (often, seldom, camera) =
            (self.random.chance(0.7), self.random.chance(0.15), self.camera(canvas));
        let odd_scale =
            self.one_of(&[Vec2::ZERO, Vec2::X, -Vec2::ONE, Vec2::splat(1e30), Vec2::splat(1e-30)]);
        let (world, is_everything) = (&mut self.world, self.cast == Cast::Everything);
        match self.random.range(0..29) {
            0..=3 => world.translate(node, step)?,
            4 | 5 => world.set_transform(node, place)?,
            6 => world.set_size(node, size)?,
            7 => world.get_mut::<Shape>(node)?.set_color(color),
            8 => world.set_layer(node, often.then_some(rank))?,
            9 => world.set_order(node, often.then_some(rank))?,
            10 => world.raise(node)?,
            11 => world.set_parent(
                node,
                often.then_some(other),
                if seldom { Keep::Local } else { Keep::World },
            )?,
            12 => world.set_canvas(other, often.then_some(canvas))?,
            13 => world.set_visible(node, often)?,
            14 => world.set_mask(node, often.then_some(mask))?,
            15 if often => world.insert(node, group)?,
            15 => _ = world.remove::<Group>(node)?,
            16 => world.get_mut::<Camera>(node)?.framing = camera.framing,
            17 if !world.has::<Shape>(node) => world.insert(node, camera)?,
            18 => world.set_background(canvas, background)?,
            19 if seldom && often => _ = world.remove_canvas(canvas),
            19 => world.set_canvas_rect(canvas, extent)?,
            20 => _ = world.despawn(other),
            21 if seldom => world.resize(vec2(200.0, 120.0) + size.round() * 0.4, world.scale_factor())?,
            21 if often => world.set_scale(other, odd_scale)?,
            21 => world.set_position(other, Vec2::splat(1e30))?,
            22 if is_everything => self.image.write_fn(rank.unsigned_abs() * 7, 3, 9, 9, |_, _| color)?,
            23 if is_everything => {
                world.insert(node, Interpolated)?;
                world.as_node(node, |cx| {
                    cx.spawn(()).update(move |cx| {
                        cx.despawn(cx.node());
                        _ = cx.translate(node, step * 3.0);
                        Ok(())
                    });
                    Ok(())
                })?;
            }
            24 if is_everything => world.get_mut::<Text>(node)?.set_text(color),
            25 if is_everything && world.has::<Camera>(node) => {
                world.insert(node, PostEffect::new(self.shaders[1 + usize::from(often)].clone()))?;
            }
            25 if is_everything => {
                for (_, batch) in world.iter_mut::<SpriteBatch>() {
                    batch.edit(rank.unsigned_abs() as usize, |sprite| sprite.position += step)?;
                }
            }
            26 if world.has::<ScreenSized>(node) && often => {
                let mut moved = world.transform(node)?;
                moved.pivot = step / 9.0;
                world.set_transform(node, moved)?;
            }
            26 if world.has::<ScreenSized>(node) => _ = world.remove::<ScreenSized>(node)?,
            26 => world.insert(node, ScreenSized)?,
            _ => self.spawn(),
        }
        Ok(())
    }
}
