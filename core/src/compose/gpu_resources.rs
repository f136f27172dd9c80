//! The images, buffers and 3D meshes that the renderer holds, and keeping its copies up to date.

use std::sync::{Arc, Weak};

use glam::{UVec2, Vec2};
use rustc_hash::FxHashMap;

use crate::draw::color::Color;
use crate::draw::image::{self, Image, Pixels, WeakImage};
use crate::frame::buffer::{BufferId, HeldBuffer, NewBuffer, ResidentBuffer};
use crate::frame::data::FrameData;
use crate::frame::loan::LoanSlot;
use crate::frame::mesh::{MeshId, MeshWrite};
use crate::frame::quality::Quality;
use crate::frame::texture::{NewTexture, PixelRect, TextureAlpha, TextureFormat, TextureId, Upload};

/// An image as the renderer holds it.
#[derive(Clone, Copy)]
pub(super) struct ImageTexture {
    pub id: TextureId,
    /// Of the image, in pixels.
    pub size: Vec2,
    pub opaque: bool,
    /// Whether the image has a drawing, which is sharper than this.
    pub is_vector: bool,
    mipmapped: bool,
}

struct GpuImage {
    image: WeakImage,
    texture: ImageTexture,
    /// The version in the texture.
    uploaded: u64,
    /// The version up to which those who show it have been damaged.
    noticed: u64,
}

struct GpuBuffer {
    owner: Weak<LoanSlot>,
    held: HeldBuffer,
    bytes: usize,
}

/// What became of an image since the last frame.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ImageChange {
    Changed,
    Dropped,
}

/// A framebuffer that is drawn in an image's place.
#[derive(Clone, Copy)]
pub(super) struct Substitute {
    pub texture: TextureId,
    /// The part of the image that it covers, from 0 to 1.
    pub share: crate::Rect,
    pub uv: crate::Rect,
}

pub(super) struct GpuResources {
    /// By the id of the image.
    pub substitutes: Vec<(u64, Substitute)>,
    pub max_texture_size: u32,
    pub quality: Quality,
    images: FxHashMap<(u64, TextureAlpha), GpuImage>,
    /// The image that was asked for last in this frame; sprites come in runs.
    latest: Option<(u64, ImageTexture)>,
    epoch: u64,
    meshes: FxHashMap<MeshId, Weak<MeshWrite>>,
    buffers: FxHashMap<usize, GpuBuffer>,
}

impl GpuResources {
    pub fn new(max_texture_size: u32) -> Self {
        Self {
            substitutes: Vec::new(),
            max_texture_size,
            quality: Quality::default(),
            images: FxHashMap::default(),
            latest: None,
            epoch: 0,
            meshes: FxHashMap::default(),
            buffers: FxHashMap::default(),
        }
    }

    pub fn textures(&self) -> usize {
        self.images.len()
    }

    pub fn has_changes(&self) -> bool {
        let is_current =
            |held: &GpuImage| held.image.upgrade().is_some_and(|image| image.read().version == held.noticed);
        self.epoch != image::epoch() && !self.images.values().all(is_current)
    }

    /// Lists the images that changed or went, and frees the textures of those that went.
    #[inline]
    pub fn take_changes(&mut self, image_changes: &mut Vec<(u64, ImageChange)>, frame: &mut FrameData) {
        image_changes.clear();
        self.latest = None;
        if std::mem::replace(&mut self.epoch, image::epoch()) == self.epoch {
            return;
        }
        self.images.retain(|&(id, _), held| {
            let Some(version) = held.image.upgrade().map(|image| image.read().version) else {
                frame.freed_textures.push(held.texture.id);
                image_changes.push((id, ImageChange::Dropped));
                return false;
            };
            if std::mem::replace(&mut held.noticed, version) != version {
                image_changes.push((id, ImageChange::Changed));
            }
            true
        });
    }

    /// The image's texture, brought up to date. It gets mip levels when they are first asked for.
    #[inline]
    pub fn image(&mut self, image: &Image, mipmapped: bool, frame: &mut FrameData) -> ImageTexture {
        match self.latest {
            Some((id, texture)) if id == image.id() && (texture.mipmapped || !mipmapped) => texture,
            _ => {
                let texture = self.update(image, TextureAlpha::KEPT, mipmapped, frame);
                self.latest = Some((image.id(), texture));
                texture
            }
        }
    }

    /// The same for any treatment of its alpha. Each has a texture of its own.
    pub fn update(
        &mut self,
        image: &Image,
        alpha: TextureAlpha,
        mipmapped: bool,
        frame: &mut FrameData,
    ) -> ImageTexture {
        let pixels = image.read();
        let held = self.images.entry((image.id(), alpha)).or_insert_with(|| GpuImage {
            image: image.downgrade(),
            texture: ImageTexture {
                id: TextureId::fresh(),
                size: Vec2::ZERO,
                opaque: true,
                is_vector: false,
                mipmapped,
            },
            uploaded: pixels.version,
            noticed: pixels.version,
        });
        let texture = &mut held.texture;
        texture.is_vector = pixels.vector.is_some();
        // An image too large for the device is held at a fraction of its size.
        let shrink = pixels.size.max_element().div_ceil(self.max_texture_size);
        let (min, max) = if texture.size != pixels.size.as_vec2() || (mipmapped && !texture.mipmapped) {
            (texture.size, texture.mipmapped) = (pixels.size.as_vec2(), texture.mipmapped | mipmapped);
            frame.new_textures.retain(|new| new.id != texture.id);
            frame.uploads.retain(|upload| upload.texture != texture.id);
            frame.new_textures.push(NewTexture {
                id: texture.id,
                size: pixels.size.to_array().map(|side| side.div_ceil(shrink)),
                format: TextureFormat::Rgba8,
                mipmapped: texture.mipmapped,
                target: false,
            });
            (UVec2::ZERO, pixels.size)
        } else if held.uploaded != pixels.version {
            pixels.changed_since(held.uploaded)
        } else {
            return *texture;
        };
        held.uploaded = pixels.version;
        let opaque =
            upload(&pixels, alpha, min / shrink, (max + (shrink - 1)) / shrink, shrink, texture.id, frame);
        texture.opaque = opaque && (texture.opaque || max - min == pixels.size);
        *texture
    }

    /// Sends the mesh, unless the renderer holds this very one under its id.
    pub fn mesh(&mut self, mesh: &Arc<MeshWrite>, frame: &mut FrameData) {
        if self.meshes.get(&mesh.id).is_none_or(|held| held.as_ptr() != Arc::as_ptr(mesh)) {
            self.meshes.insert(mesh.id, Arc::downgrade(mesh));
            // A frame that starts afresh has freed it, and frees come last.
            frame.freed_meshes.retain(|&freed| freed != mesh.id);
            frame.mesh_writes.push(MeshWrite::clone(mesh));
        }
    }

    /// The owner's buffer, with room for `bytes`. One that is too small, or far too large, gives way to a new one.
    #[inline]
    pub fn buffer(&mut self, owner: &ResidentBuffer, bytes: usize, frame: &mut FrameData) -> &mut HeldBuffer {
        let room = (bytes + bytes / 2).next_multiple_of(256).max(256);
        let mut create = || {
            let id = BufferId::fresh();
            frame.new_buffers.push(NewBuffer { id, bytes: room });
            GpuBuffer { owner: owner.downgrade(), held: HeldBuffer { id, revision: 0 }, bytes: room }
        };
        let buffer = self.buffers.entry(owner.key()).or_insert_with(&mut create);
        if buffer.bytes < bytes || buffer.bytes > 4 * room {
            let old = std::mem::replace(buffer, create());
            frame.freed_buffers.push(old.held.id);
        }
        &mut buffer.held
    }

    /// Frees the buffers and meshes that nobody holds any more. A mesh's vertices cannot tell, since the renderer
    /// shares those.
    #[inline]
    pub fn free_dropped(&mut self, frame: &mut FrameData) {
        let dropped = self.buffers.extract_if(|_, buffer| buffer.owner.strong_count() == 0);
        frame.freed_buffers.extend(dropped.map(|(_, buffer)| buffer.held.id));
        let dropped = self.meshes.extract_if(|_, mesh| mesh.strong_count() == 0);
        frame.freed_meshes.extend(dropped.map(|(id, _)| id));
    }

    /// Frees everything. What is still drawn is sent again when it is next needed.
    pub fn free_all(&mut self, frame: &mut FrameData) {
        frame.freed_textures.extend(self.images.values().map(|held| held.texture.id));
        frame.freed_buffers.extend(self.buffers.values().map(|buffer| buffer.held.id));
        frame.freed_meshes.extend(self.meshes.keys());
        *self = Self { quality: self.quality, ..Self::new(self.max_texture_size) };
    }
}

/// Uploads the texels `min..max`, each the mean of `shrink`² pixels. Returns whether all of them are opaque.
fn upload(
    pixels: &Pixels,
    alpha: TextureAlpha,
    min: UVec2,
    max: UVec2,
    shrink: u32,
    texture: TextureId,
    frame: &mut FrameData,
) -> bool {
    let (bytes, size) = (&mut frame.upload_bytes, max - min);
    let start = bytes.len();
    bytes.reserve(size.element_product() as usize * 4);
    let row =
        |y: u32| &pixels.rgba.as_chunks::<4>().0[(y * pixels.size.x) as usize..][..pixels.size.x as usize];
    for y in min.y..max.y {
        if shrink == 1 {
            let from = bytes.len();
            bytes.extend_from_slice(row(y)[min.x as usize..max.x as usize].as_flattened());
            for texel in bytes[from..].as_chunks_mut::<4>().0.iter_mut().filter(|texel| texel[3] < 255) {
                *texel = Color::from(alpha.apply(*texel)).premultiplied();
            }
            continue;
        }
        for x in min.x..max.x {
            let mut sum = [0_u32; 4];
            for step in 0..shrink * shrink {
                let at = (UVec2::new(x, y) * shrink + UVec2::new(step % shrink, step / shrink))
                    .min(pixels.size - 1);
                let color = Color::from(alpha.apply(row(at.y)[at.x as usize])).premultiplied();
                sum = std::array::from_fn(|channel| sum[channel] + u32::from(color[channel]));
            }
            bytes.extend(sum.map(|sum| (sum / (shrink * shrink)) as u8));
        }
    }
    let rect = PixelRect::new(min.x, min.y, size.x, size.y);
    frame.uploads.push(Upload { texture, rect, bytes: start..bytes.len() });
    bytes[start..].as_chunks::<4>().0.iter().all(|texel| texel[3] == 255)
}
