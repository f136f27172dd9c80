//! Viewfinder's world: nodes, components, behaviours, scenes, canvases and cameras. It needs no window and no GPU.
//!
//! A [`World`] holds a tree of **nodes**. Each has a [`Transform`], a box of some size, and any [`Component`]s;
//! [`Behaviour`]s and listeners give it code. All of it is reached through a [`Context`].
//!
//! Nodes are drawn on **canvases**, and a [`Camera`] shows one canvas on another. The screen is a canvas too. A
//! [`Scene`] owns what it builds, and a stage is a stack of scenes with a screen and a clock of its own.
//!
//! ```
//! use viewfinder_core::*;
//!
//! struct Arrived;
//!
//! let mut world = World::builder()
//!     .scene(|cx: &mut Context| {
//!         let map = cx.add_canvas(2000.0, 2000.0)?;
//!         cx.spawn(Camera::new(map)).name("minimap").at(20.0, 20.0).size(200.0, 200.0);
//!         cx.spawn(()).name("ship").on(map).update(|cx| {
//!             cx.translate(cx.node(), vec2(10.0, 0.0))?;
//!             if cx.position(cx.node())?.x >= 500.0 {
//!                 cx.send(Arrived);
//!                 cx.sleep();
//!             }
//!             Ok(())
//!         });
//!         cx.listen(cx.node(), |cx, _: &Arrived| cx.set_visible(cx.find("minimap")?, false))?;
//!         Ok(())
//!     })
//!     .build()?;
//!
//! world.run_ticks(1_000_000); // All but fifty are idle, and cost nothing.
//! assert_eq!(world.position(world.find("ship")?)?, vec2(500.0, 0.0));
//! assert!(!world.is_self_visible(world.find("minimap")?));
//! # Ok::<(), Error>(())
//! ```
//!
//! State is a function of the seed and the events that came from outside, so a run can be
//! [replayed](EventLog::replay) to the same [hash](World::state_hash).

mod access;
mod arena;
mod asset;
mod behaviour;
mod bundle;
mod by_hand;
mod camera;
mod canvas;
mod color;
mod component;
mod context;
mod counts;
mod data_uri;
mod delay;
mod disk;
mod draw;
mod error;
mod events;
mod fade;
mod figures;
mod frame;
mod group;
mod hash;
mod ids;
mod lifetime;
mod limits;
mod log;
mod mask;
mod nodes;
mod parallel;
mod particles;
mod passes;
mod plumbing;
mod profile;
mod random;
mod rect;
mod scene;
mod scene_file;
mod service;
mod settle;
mod spawn;
mod sprite_animation;
mod stack_by_y;
mod stage;
mod states;
mod store;
mod task;
#[cfg(test)]
mod tests;
mod text_file;
mod time;
mod transform;
mod tween;
mod workers;
mod world;

pub use asset::{Asset, AssetArrived, AssetError, AssetFile, Handle, LoadProgress};
pub use behaviour::{Behave, Behaviour};
pub use bundle::{Bundle, Child, Name};
pub use camera::{Camera, Filter, Framing};
pub use canvas::ScreenResized;
pub use color::{Color, ParseColorError};
pub use component::Component;
pub use context::Context;
pub use counts::Counts;
pub use delay::Delay;
pub use draw::image::Image;
pub use draw::mesh::{Mesh2d, Vertex2d};
pub use draw::painter::Painter;
pub use draw::path::Path;
pub use draw::sheet::SpriteSheet;
pub use draw::style::{BoxShadow, Fill, Radii, Stroke};
pub use error::{Error, Fault, Result};
pub use events::Listen;
pub use fade::SceneFade;
pub use figures::shape::Shape;
pub use figures::sprite::Sprite;
pub use figures::tile_map::TileMap;
pub use frame::compositor::{Compositor, CompositorStats, FrameRequest};
pub use frame::data::Frame;
pub use glam::{self, Affine2, Vec2, vec2};
pub use group::Group;
pub use hash::{StateHash, StateHasher};
pub use ids::{BehaviourId, CanvasId, ListenerId, NodeId, SceneId, StageId};
pub use lifetime::Lifetime;
pub use log::EventLog;
pub use mask::Mask;
pub use nodes::despawn::{HandsUpChildren, OutlivesParent};
pub use nodes::hierarchy::Unsaved;
pub use nodes::placement::Interpolated;
pub use parallel::Worker;
pub use particles::emitter::Emitter;
pub use particles::settings::Particles;
pub use particles::space::ParticleSpace;
pub use passes::Keep;
pub use random::{Random, Uniform};
pub use rect::Rect;
pub use scene::Scene;
pub use scene_file::{LeftOut, SceneExport, SceneFile};
pub use service::Service;
pub use spawn::{BuildOutcome, Spawn};
pub use sprite_animation::{SpriteAnimation, SpriteAnimationFinished};
pub use stack_by_y::StacksByY;
pub use stage::StageQuit;
pub use states::api::StateMachine;
pub use states::state::State;
pub use store::records::Canvas;
pub use task::{Task, TaskId};
pub use text_file::TextError;
pub use transform::Transform;
pub use tween::ease::Ease;
pub use tween::player::{TweenFinished, TweenId};
pub use tween::timeline::Tween;
pub use tween::tweenable::Tweenable;
pub use world::{World, WorldBuilder};

/// Plumbing between Viewfinder's own crates. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::access::{CheckTween, Extensions, FrameContents, PaintGlyphs};
    pub use crate::arena::SideTable;
    pub use crate::asset::host::*;
    pub use crate::behaviour::{BehaviourInfo, all_behaviours, behaviour_names};
    pub use crate::camera::{Lens, cameras, lens};
    pub use crate::counts::counts;
    pub use crate::data_uri::{decode_data_uri, png_data_uri};
    pub use crate::disk::{read_limited, replace_file};
    pub use crate::draw::glyphs::{Glyph, GlyphBitmap, GlyphId, GlyphPixels, GlyphRun, GlyphSource};
    pub use crate::error::require_finite;
    pub use crate::events::Route;
    pub use crate::fade::is_fading_out;
    pub use crate::figures::shape::{Silhouette, polylines, silhouette};
    pub use crate::frame::compositor::damage_everything;
    pub use crate::frame::compositor::set_thumbnails;
    pub use crate::frame::data::{Batch, Clip, FrameData, Geometry, Pass, Pass2d, Quad, Region, Vertex};
    pub use crate::frame::data_3d::*;
    pub use crate::frame::data_texture::*;
    pub use crate::frame::inventory::canvas_index;
    pub use crate::frame::thumbnails::Thumbnail;
    pub use crate::frame::underlay::{
        Underlay, UnderlayFrame, UnderlayView, Worn, damage_underlay, set_underlay,
    };
    pub use crate::ids::{Id, Slot};
    pub use crate::limits::CATCH_UP_TICKS;
    pub use crate::particles::system::{Particle, ParticleSystem};
    pub use crate::passes::{
        Phase, add_hash_hook, add_pass, add_reparent_hook, take_pass_times, time_passes,
    };
    pub use crate::plumbing::*;
    pub use crate::profile::PassTimes;
    pub use crate::scene_file::HeldInactive;
    pub use crate::scene_file::notation::parse_ron_over;
    pub use crate::scene_file::registry::register_place_3d;
    pub use crate::scene_file::{note_left_out, register_left_out, set_replay_check};
    pub use crate::service::{service_mut_quietly, service_names, service_revision};
    pub use crate::store::canvas_graph::{Link, Surface};
    pub use crate::store::feed::{Change, FeedId};
    pub use crate::store::prefetch::{LOOK_AHEAD, prefetch};
    pub use crate::store::{Growth, reserve_tightly};
    pub use crate::task::TASK;
    pub use crate::text_file::{TEXT_BYTES, decode_text, parse_ron, write_ron};
    pub use crate::transform::try_invert;
    pub use crate::workers::Workers;
}
