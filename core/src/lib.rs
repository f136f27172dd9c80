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

#![cfg_attr(test, allow(clippy::disallowed_methods, reason = "tests compare with the system's maths"))]

#[allow(clippy::disallowed_methods, reason = "it only draws")]
mod compose;
mod draw;
mod error;
pub mod extend;
mod files;
mod frame;
#[doc(hidden)]
pub mod internal;
mod limits;
mod math;
mod motion;
mod schedule;
mod shader;
mod suggest;
#[cfg(test)]
mod tests;
mod world;

pub use compose::compositor::{Compositor, CompositorStats, FrameRequest};
pub use draw::color::{Color, ParseColorError};
pub use draw::hdr_image::HdrImage;
pub use draw::image::Image;
pub use draw::mesh::{Mesh2d, Vertex2d};
pub use draw::painter::Painter;
pub use draw::path::Path;
pub use draw::shape::Shape;
pub use draw::sheet::SpriteSheet;
pub use draw::sprite::Sprite;
pub use draw::sprite_batch::{BatchSprite, SpriteBatch};
pub use draw::style::{BoxShadow, Fill, Radii, Stroke};
pub use draw::tile_map::TileMap;
pub use error::{Error, Fault, Result};
pub use files::asset::{Asset, AssetArrived, AssetError, AssetFile, AssetLocation, Handle, LoadProgress};
pub use files::saved_game::error::SavedGameError;
pub use files::saved_game::register::Saveable;
pub use files::saved_game::{GameLoaded, SavedGame};
pub use files::scene_file::{
    InsertAt, LeftOut, LiveScene, NodeKey, NodePlace, SceneDocument, SceneExport, SceneFile,
};
pub use files::side_effect::{EventSender, Job, JobId, JobProgress, Secret};
pub use files::text_file::TextError;
pub use frame::data::Frame;
pub use frame::light::ToneMap;
pub use frame::material::MaterialMap;
pub use frame::quality::Quality;
pub use glam::{self, Affine2, Vec2, vec2};
pub use math::portable::Portable;
pub use math::random::{Random, Uniform};
pub use math::rect::Rect;
pub use math::transform::Transform;
pub use motion::lifetime::Lifetime;
pub use motion::particles::emitter::Emitter;
pub use motion::particles::settings::Particles;
pub use motion::particles::space::ParticleSpace;
pub use motion::scene_fade::SceneFade;
pub use motion::sprite_animation::{SpriteAnimation, SpriteAnimationFinished};
pub use motion::states::api::StateMachine;
pub use motion::states::state::State;
pub use motion::tween::ease::Ease;
pub use motion::tween::player::{TweenFinished, TweenId};
pub use motion::tween::timeline::Tween;
pub use motion::tween::track::TweenTarget;
pub use motion::tween::tweenable::Tweenable;
pub use schedule::behaviour::{Behave, Behaviour};
pub use schedule::delay::Delay;
pub use schedule::event_log::EventLog;
pub use schedule::events::Listen;
pub use schedule::parallel::Worker;
pub use schedule::task::{Task, TaskId};
pub use shader::components::{PostEffect, ShaderFill};
pub use shader::handle::Shader;
pub use shader::parameters::ShaderValue;
pub use world::bundle::{Bundle, Child, Name};
pub use world::camera::{Camera, Filter, Framing};
pub use world::canvas::ScreenResized;
pub use world::checkpoint::{Checkpoint, CheckpointError};
pub use world::component::Component;
pub use world::context::Context;
pub use world::counts::Counts;
pub use world::display::{DesktopPlace, Display, DisplayPlaced, DisplaysChanged};
pub use world::group::Group;
pub use world::host::{World, WorldBuilder};
pub use world::ids::{BehaviourId, CanvasId, ListenerId, NodeId, SceneId, StageId};
pub use world::mask::Mask;
pub use world::nodes::despawn::{HandsUpChildren, OutlivesParent};
pub use world::nodes::hierarchy::Keep;
pub use world::nodes::hierarchy::Unsaved;
pub use world::nodes::placement::Interpolated;
pub use world::scene::Scene;
pub use world::screen_sized::ScreenSized;
pub use world::service::Service;
pub use world::spawn::{BuildOutcome, Spawn};
pub use world::stack_by_y::StacksByY;
pub use world::stage::StageQuit;
pub use world::state_hash::{StateHash, StateHasher};
pub use world::store::records::Canvas;
pub use world::transient::Transient;
pub use world::world_hash::TypeHashes;
