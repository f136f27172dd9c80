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
mod compose;
mod draw;
mod error;
mod files;
mod frame;
mod limits;
mod math;
mod motion;
mod plumbing;
mod schedule;
#[cfg(test)]
mod tests;
mod world;

pub use compose::compositor::{Compositor, CompositorStats, FrameRequest};
pub use draw::color::{Color, ParseColorError};
pub use draw::image::Image;
pub use draw::mesh::{Mesh2d, Vertex2d};
pub use draw::painter::Painter;
pub use draw::path::Path;
pub use draw::shape::Shape;
pub use draw::sheet::SpriteSheet;
pub use draw::sprite::Sprite;
pub use draw::style::{BoxShadow, Fill, Radii, Stroke};
pub use draw::tile_map::TileMap;
pub use error::{Error, Fault, Result};
pub use files::asset::{Asset, AssetArrived, AssetError, AssetFile, Handle, LoadProgress};
pub use files::scene_file::{LeftOut, SceneExport, SceneFile};
pub use files::text_file::TextError;
pub use frame::data::Frame;
pub use glam::{self, Affine2, Vec2, vec2};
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
pub use motion::tween::tweenable::Tweenable;
pub use schedule::behaviour::{Behave, Behaviour};
pub use schedule::delay::Delay;
pub use schedule::event_log::EventLog;
pub use schedule::events::Listen;
pub use schedule::parallel::Worker;
pub use schedule::passes::Keep;
pub use schedule::task::{Task, TaskId};
pub use world::bundle::{Bundle, Child, Name};
pub use world::camera::{Camera, Filter, Framing};
pub use world::canvas::ScreenResized;
pub use world::component::Component;
pub use world::context::Context;
pub use world::counts::Counts;
pub use world::group::Group;
pub use world::host::{World, WorldBuilder};
pub use world::ids::{BehaviourId, CanvasId, ListenerId, NodeId, SceneId, StageId};
pub use world::mask::Mask;
pub use world::nodes::despawn::{HandsUpChildren, OutlivesParent};
pub use world::nodes::hierarchy::Unsaved;
pub use world::nodes::placement::Interpolated;
pub use world::scene::Scene;
pub use world::service::Service;
pub use world::spawn::{BuildOutcome, Spawn};
pub use world::stack_by_y::StacksByY;
pub use world::stage::StageQuit;
pub use world::state_hash::{StateHash, StateHasher};
pub use world::store::records::Canvas;

/// Plumbing between Viewfinder's own crates. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::access::{CheckTween, Extensions, FrameContents, PaintGlyphs};
    pub use crate::compose::compositor::damage_everything;
    pub use crate::compose::compositor::set_thumbnails;
    pub use crate::compose::display_list::canvas_index;
    pub use crate::compose::thumbnails::Thumbnail;
    pub use crate::compose::underlay::{
        Underlay, UnderlayFrame, UnderlayView, Worn, damage_underlay, set_underlay,
    };
    pub use crate::draw::glyphs::{Glyph, GlyphBitmap, GlyphId, GlyphPixels, GlyphRun, GlyphSource};
    pub use crate::draw::shape::{Silhouette, polylines, silhouette};
    pub use crate::error::require_finite;
    pub use crate::files::asset::host::*;
    pub use crate::files::data_uri::{decode_data_uri, png_data_uri};
    pub use crate::files::disk::{read_limited, replace_file};
    pub use crate::files::scene_file::HeldInactive;
    pub use crate::files::scene_file::notation::parse_ron_over;
    pub use crate::files::scene_file::registry::register_place_3d;
    pub use crate::files::scene_file::{note_left_out, register_left_out, set_replay_check};
    pub use crate::files::text_file::{TEXT_BYTES, decode_text, parse_ron, write_ron};
    pub use crate::frame::data::{Batch, Clip, FrameData, Geometry, Pass, Pass2d, Quad, Region, Vertex};
    pub use crate::frame::pass_3d::*;
    pub use crate::frame::texture::*;
    pub use crate::limits::CATCH_UP_TICKS;
    pub use crate::math::transform::try_invert;
    pub use crate::motion::particles::system::{Particle, ParticleSystem};
    pub use crate::motion::scene_fade::is_fading_out;
    pub use crate::plumbing::*;
    pub use crate::schedule::behaviour::{BehaviourInfo, all_behaviours, behaviour_names};
    pub use crate::schedule::events::Route;
    pub use crate::schedule::passes::{
        Phase, add_hash_hook, add_pass, add_reparent_hook, take_pass_times, time_passes,
    };
    pub use crate::schedule::profile::PassTimes;
    pub use crate::schedule::task::TASK;
    pub use crate::schedule::workers::Workers;
    pub use crate::world::arena::SideTable;
    pub use crate::world::camera::{Lens, cameras, lens};
    pub use crate::world::counts::counts;
    pub use crate::world::ids::{Id, Slot};
    pub use crate::world::service::{service_mut_quietly, service_names, service_revision};
    pub use crate::world::store::canvas_graph::{Link, Surface};
    pub use crate::world::store::change_lists::{Change, ChangeListId};
    pub use crate::world::store::prefetch::{LOOK_AHEAD, prefetch};
    pub use crate::world::store::{Growth, reserve_tightly};
}
