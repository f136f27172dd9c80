//! Extending the engine from outside: the means by which Viewfinder's own crates add to a world.
//!
//! | To | Use |
//! |---|---|
//! | run at a set place in every tick or settle | [`add_step_after`] a [`Step`] |
//! | keep data in the world or in each stage | a [`Resource`] |
//! | share work out between the world's threads | [`Workers`] |
//! | ask for memory before a loop needs it | [`prefetch_whole`] |
//! | offer the nearest known name in an error | [`did_you_mean`] |
//! | learn which nodes changed | [`watch_changes`] and [`take_changes`]; [`component_revision`] and [`changed_since`]; [`on_reparent`] |
//! | draw | [`Component::paint`](crate::Component::paint) and [`Context::repaint`](crate::Context::repaint) |
//! | hide or switch off a node without touching the app's flags | [`set_suppressed`] |
//! | answer a pick | `Collider` and `HitTest`, of the input crate |
//! | be carried by saved games | [`Context::register_saved`](crate::Context::register_saved); a [`StagePart`] |
//! | read and set any registered component | [`component_types`], [`component_value`] and [`set_component_value`] |
//!
//! This one counts the nodes that are left of the screen, at the cost of those that moved:
//!
//! ```
//! use std::collections::BTreeSet;
//!
//! use viewfinder_core::extend::*;
//! use viewfinder_core::*;
//!
//! #[derive(Default)]
//! struct OffScreen {
//!     list: Option<ChangeListId>,
//!     slots: BTreeSet<Slot>,
//! }
//! resource!(OffScreen, Cache);
//!
//! fn count(cx: &mut Context) -> Result {
//!     cx.with_resource(|cx, off: &mut OffScreen| {
//!         let list = *off.list.get_or_insert_with(|| watch_changes(cx, Change::MOVED | Change::RESTACKED));
//!         let mut changes = Vec::new();
//!         take_changes(cx, list, &mut changes);
//!         for (slot, _) in changes {
//!             match placement(cx, slot) {
//!                 Some(node) if node.world.translation.x < 0.0 => off.slots.insert(slot),
//!                 _ => off.slots.remove(&slot),
//!             };
//!         }
//!     });
//!     Ok(())
//! }
//!
//! let mut world = World::default();
//! add_step_after(&mut world, Step::Transforms, count);
//! let ship = world.spawn(()).at(10.0, 0.0).id();
//! world.translate(ship, vec2(-20.0, 0.0))?;
//! world.settle();
//! assert_eq!(world.resource_mut::<OffScreen>().slots.len(), 1);
//! # Ok::<(), Error>(())
//! ```

pub use crate::files::saved_game::references::{outside_saved_games, shared};
pub use crate::files::saved_game::register::StagePart;
pub use crate::files::scene_file::fields::{
    Field, component_fields, component_value, copy_component, set_component_field, set_component_value,
};
pub use crate::files::value::{Value, Variant};
pub use crate::schedule::frame_order::Step;
pub use crate::schedule::handlers::as_handler;
pub use crate::schedule::hooks::{is_running, is_ticking, keep_awake, report_fault, run_hook, settle_again};
pub use crate::schedule::step_table::add_step_after;
pub use crate::schedule::workers::Workers;
pub use crate::suggest::did_you_mean;
pub use crate::world::changes::{
    changed_since, component_revision, has_changes, mark_changed, take_changes, watch_changes,
};
pub use crate::world::ids::Slot;
pub use crate::world::nodes::hierarchy::{is_suppressed, on_reparent, set_suppressed};
pub use crate::world::nodes::slots::{Placement, placement};
pub use crate::world::registry::{Kind, TypeInfo, component_types, types};
pub use crate::world::resource::Resource;
pub use crate::world::stage::stages;
pub use crate::world::store::change_lists::{Change, ChangeListId};
pub use crate::world::store::node::Suppression;
pub use crate::world::store::prefetch::prefetch_whole;
pub use crate::world::transient::hashed_nodes;
