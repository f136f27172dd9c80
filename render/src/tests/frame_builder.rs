//! Builds frames by hand.

use glam::{Affine2, Vec2};
use viewfinder_core::Frame;
use viewfinder_core::internal::frame::*;

use crate::{Pixels, RenderOptions, Renderer};

pub const CLEAR: [u8; 4] = [0; 4];
pub const BLACK: [u8; 4] = [0, 0, 0, 255];
pub const WHITE: [u8; 4] = [255; 4];
pub const RED: [u8; 4] = [255, 0, 0, 255];
pub const GREEN: [u8; 4] = [0, 255, 0, 255];
pub const BLUE: [u8; 4] = [0, 0, 255, 255];

pub const NEAREST: Sampler = Sampler { filter: SamplerFilter::Nearest, wrap: [SamplerWrap::Clamp; 2] };
pub const LINEAR: Sampler = Sampler { filter: SamplerFilter::Linear, wrap: [SamplerWrap::Clamp; 2] };

pub fn renderer() -> Renderer {
    Renderer::new(&RenderOptions::new().validate(true)).unwrap()
}

pub fn rect(x: f32, y: f32, width: f32, height: f32, color: [u8; 4]) -> Quad {
    Quad::new([1.0, 0.0, 0.0, 1.0, x, y], [width, height], color)
}

pub fn picture(x: f32, y: f32, width: f32, height: f32) -> Quad {
    Quad { flags: Quad::TEXTURED, ..rect(x, y, width, height, WHITE) }
}

/// The transform of a box of `size` that is turned about its centre.
pub fn turned(centre: [f32; 2], size: [f32; 2], angle: f32) -> [f32; 6] {
    let to_centre = Affine2::from_translation(Vec2::from(size) / -2.0);
    (Affine2::from_angle_translation(angle, centre.into()) * to_centre).to_cols_array()
}

#[derive(Default)]
pub struct Sketch {
    pub data: FrameData,
    batches_taken: u32,
}

impl Sketch {
    pub fn texture(
        &mut self,
        size: [u32; 2],
        format: TextureFormat,
        mipmapped: bool,
        bytes: &[u8],
    ) -> TextureId {
        let id = TextureId::fresh();
        self.data.new_textures.push(NewTexture { id, size, format, mipmapped, target: false });
        self.data.upload(id, PixelRect::new(0, 0, size[0], size[1]), bytes);
        id
    }

    pub fn image(&mut self, size: [u32; 2], texels: &[[u8; 4]]) -> TextureId {
        self.texture(size, TextureFormat::Rgba8, false, texels.as_flattened())
    }

    pub fn target(&mut self, size: [u32; 2]) -> TextureId {
        let id = TextureId::fresh();
        let format = TextureFormat::Rgba8;
        self.data.new_textures.push(NewTexture { id, size, format, mipmapped: false, target: true });
        id
    }

    pub fn quads(&mut self, quads: &[Quad]) -> &mut Self {
        self.batch(None, LINEAR, quads)
    }

    pub fn batch(&mut self, texture: Option<TextureId>, sampler: Sampler, quads: &[Quad]) -> &mut Self {
        let start = self.data.quads.len() as u32;
        self.data.quads.extend_from_slice(quads);
        let geometry = Geometry::Quads(start..self.data.quads.len() as u32);
        self.data.batches.push(Batch { geometry, texture, sampler });
        self
    }

    /// Quads of one colour each, as sprites.
    pub fn sprites(&mut self, texture: TextureId, quads: &[Quad], clip_rect: [f32; 4]) -> &mut Self {
        let start = self.data.sprites.len() as u32;
        self.data.sprites.extend(quads.iter().map(|quad| SpriteInstance {
            origin: Vec2::from_slice(&quad.transform[4..]),
            across: Vec2::from_slice(&quad.transform) * quad.size[0],
            down: Vec2::from_slice(&quad.transform[2..]) * quad.size[1],
            uv: quad.uv,
            color: quad.colors[0],
        }));
        let geometry = Geometry::Sprites { sprites: start..self.data.sprites.len() as u32, clip_rect };
        self.data.batches.push(Batch { geometry, texture: Some(texture), sampler: LINEAR });
        self
    }

    /// Draws the batches added since the last pass in `rects` of `target`, which becomes the screen.
    pub fn pass_in(&mut self, target: TextureId, clear: [u8; 4], rects: &[PixelRect]) -> &mut Self {
        let end = self.data.batches.len() as u32;
        let batches = std::mem::replace(&mut self.batches_taken, end)..end;
        let start = self.data.regions.len() as u32;
        self.data.regions.extend(rects.iter().map(|&rect| Region { rect, batches: batches.clone() }));
        let regions = start..self.data.regions.len() as u32;
        self.data.passes.push(Pass::Flat(Pass2d { target, clear, regions }));
        self.data.screen = Some(target);
        self
    }

    /// As `pass_in`, on the whole of a new target.
    pub fn pass(&mut self, size: [u32; 2], clear: [u8; 4]) -> TextureId {
        let target = self.target(size);
        self.pass_in(target, clear, &[PixelRect::new(0, 0, size[0], size[1])]);
        target
    }

    pub fn frame(&mut self) -> Frame {
        Frame::from_data(std::mem::take(self).data)
    }

    /// Draws the frame and gives its premultiplied pixels.
    pub fn show(&mut self, renderer: &mut Renderer) -> Pixels {
        renderer.draw(&self.frame()).unwrap();
        crate::internal::read_premultiplied(renderer).unwrap()
    }

    /// Ends with a pass on a new screen, and draws that on a new renderer.
    pub fn finish(&mut self, size: [u32; 2], clear: [u8; 4]) -> Pixels {
        self.pass(size, clear);
        let mut renderer = renderer();
        let pixels = self.show(&mut renderer);
        renderer.close().unwrap();
        pixels
    }
}

pub fn at(pixels: &Pixels, x: u32, y: u32) -> [u8; 4] {
    pixels.pixel(x, y).unwrap().to_array()
}

#[track_caller]
pub fn assert_near(found: [u8; 4], expected: [u8; 4], tolerance: u8) {
    let near = found.iter().zip(expected).all(|(found, expected)| found.abs_diff(expected) <= tolerance);
    assert!(near, "{found:?} is not within {tolerance} of {expected:?}");
}

/// Every pixel, with its column and row.
pub fn each(pixels: &Pixels) -> impl Iterator<Item = (u32, u32, [u8; 4])> {
    (0..pixels.height()).flat_map(move |y| (0..pixels.width()).map(move |x| (x, y, at(pixels, x, y))))
}

/// How many pixels' worth of alpha there is.
pub fn covered_area(pixels: &Pixels) -> f32 {
    each(pixels).map(|(.., pixel)| f32::from(pixel[3]) / 255.0).sum()
}

/// Writes `name.png` to the folder that `VIEWFINDER_TEST_PICTURES` names, if it is set, to be looked at.
pub fn keep_picture(name: &str, pixels: &Pixels) {
    if let Some(folder) = std::env::var_os("VIEWFINDER_TEST_PICTURES") {
        let path = std::path::Path::new(&folder).join(format!("{name}.png"));
        image::save_buffer(path, pixels.bytes(), pixels.width(), pixels.height(), image::ColorType::Rgba8)
            .unwrap();
    }
}

/// The first frame of a world that is filled with #2C2C2C, directly or through a camera.
pub fn dark_grey([width, height]: [u32; 2], is_through_camera: bool) -> Frame {
    use viewfinder_core::{Camera, Color, Compositor, FrameRequest, Shape, World};

    let (width, height) = (width as f32, height as f32);
    let mut world = World::builder().size(width, height).build().unwrap();
    let mut canvas = world.screen();
    if is_through_camera {
        canvas = world.add_canvas(width, height).unwrap();
        world.spawn(Camera::new(canvas));
    }
    world.spawn(Shape::rect(width, height, Color::hex(0x2C2C2C))).on(canvas);
    let request = FrameRequest::of(&world);
    Compositor::new().frame(&mut world, request).clone()
}
