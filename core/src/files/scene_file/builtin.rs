//! The components of this crate that every scene file can name.

use glam::Vec2;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::file::SceneFile;
use super::notation::read_component;
use super::register::register_built_in;
use crate::draw::image::Image;
use crate::draw::picture::ImageLook;
use crate::draw::shape::Shape;
use crate::draw::sprite::Sprite;
use crate::draw::sprite_batch::SpriteBatch;
use crate::draw::style::Fill;
use crate::draw::tile_map::TileMap;
use crate::files::asset::Handle;
use crate::files::value::is_inspecting;
use crate::math::rect::Rect;
use crate::math::transform::Transform;
use crate::motion::lifetime::Lifetime;
use crate::motion::particles::emitter::Emitter;
use crate::motion::sprite_animation::SpriteAnimation;
use crate::shader::components::{PostEffect, ShaderFill};
use crate::world::camera::{Camera, Filter, Framing};
use crate::world::context::Context;
use crate::world::display::Display;
use crate::world::group::Group;
use crate::world::ids::CanvasId;
use crate::world::mask::Mask;
use crate::world::nodes::despawn::{HandsUpChildren, OutlivesParent};
use crate::world::nodes::placement::Interpolated;
use crate::world::screen_sized::ScreenSized;
use crate::world::stack_by_y::StacksByY;

pub(crate) fn register_built_ins(cx: &mut Context) {
    crate::register_built_ins!(cx: Camera, Emitter, Group, HandsUpChildren, Interpolated, Lifetime, OutlivesParent);
    crate::register_built_ins!(cx: Shape, Sprite, SpriteAnimation, StacksByY, TileMap);
    crate::register_built_ins!(cx: Display, PostEffect, ScreenSized, ShaderFill, SpriteBatch);
    register_built_in::<Handle<Image>>(cx, "Image");
    register_built_in::<Handle<SceneFile>>(cx, "Prefab");
    cx.register_bundle::<Transform>("Transform");
    // A picture can have a placeholder, but a level with a part missing would be loaded by halves.
    cx.registry_mut().readers.insert("Prefab".into(), |text, part| {
        let handle: Handle<SceneFile> = read_component(text, part)?;
        Ok(Box::new(|cx, node| handle.loaded().and_then(|_| cx.insert(node, handle))))
    });
}

/// Gives a type's fields the defaults of a value, and writes only those that differ.
macro_rules! sparse_serde {
    ($type:ty as $name:literal, $key:ident: $key_type:ty, $($field:ident: $field_type:ty),*) => {
        const _: () = {
            #[derive(Serialize, Deserialize)]
            #[serde(rename = $name, deny_unknown_fields)]
            struct Fields {
                $key: $key_type,
                $(#[serde(default, skip_serializing_if = "Option::is_none")] $field: Option<$field_type>,)*
            }

            #[derive(Serialize, Deserialize)]
            #[serde(rename = $name)]
            struct AllFields {
                $key: $key_type,
                $($field: $field_type,)*
            }

            impl Serialize for $type {
                fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                    if is_inspecting() {
                        return AllFields { $key: Clone::clone(&self.$key), $($field: self.$field,)* }.serialize(serializer);
                    }
                    let plain = Self::with_key(&self.$key);
                    let $key = Clone::clone(&self.$key);
                    Fields { $key, $($field: (self.$field != plain.$field).then_some(self.$field),)* }.serialize(serializer)
                }
            }

            impl<'de> Deserialize<'de> for $type {
                fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                    let fields = if is_inspecting() {
                        let all = AllFields::deserialize(deserializer)?;
                        Fields { $key: all.$key, $($field: Some(all.$field),)* }
                    } else {
                        Fields::deserialize(deserializer)?
                    };
                    let mut value = Self::with_key(&fields.$key);
                    $(value.$field = fields.$field.unwrap_or(value.$field);)*
                    Ok(value)
                }
            }
        };
    };
}

impl Camera {
    fn with_key(canvas: &CanvasId) -> Self {
        Self::new(*canvas)
    }
}

sparse_serde!(
    Camera as "Camera", canvas: CanvasId, framing: Framing, rotation: f32, opacity: f32, corner_radius: f32,
    filter: Filter, mask: Mask, interactive: bool, fills_host: bool
);

impl ImageLook {
    fn with_key(image: &Image) -> Self {
        Self::new(image)
    }
}

sparse_serde!(
    ImageLook as "Sprite", image: Image, source: Option<Rect>, tiles: Vec2, scroll: Vec2, tint: Fill, radius: f32,
    flipped: [bool; 2], additive: bool, pixelated: bool, hard_edges: bool
);

impl Serialize for Sprite {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.look.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Sprite {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let look = ImageLook::deserialize(deserializer)?;
        let mut sprite = Self::new(&look.image);
        sprite.look = look;
        Ok(sprite)
    }
}
