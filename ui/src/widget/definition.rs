//! What makes a component a widget.

use std::any::TypeId;

use glam::Vec2;
use viewfinder_core::{Component, Context, NodeId, Result};

use crate::layout::style::Layout;
use crate::theme::tokens::{Theme, theme_of};
use crate::widget::semantics::Semantics;

/// A component that is laid out, themed and known to assistive tools. A node has one at most.
///
/// Its [`Component`] hooks tie it in, and [`paint`](Component::paint) draws it:
///
/// ```
/// # use viewfinder_core::*;
/// # use viewfinder_ui::*;
/// struct Counter(u32);
///
/// impl Widget for Counter {
///     fn build(cx: &mut Context, node: NodeId) -> Result {
///         cx.insert(node, Pressable)?;
///         cx.listen_while_enabled(node, |cx, _: &Activated| Ok(cx.get_mut::<Self>(cx.node())?.0 += 1))
///     }
///
///     fn measure(&self, cx: &Context, _max_width: f32) -> Vec2 {
///         vec2(60.0, cx.theme().control_height)
///     }
///
///     fn describe(&self, _: &Context, _: NodeId) -> Option<Semantics> {
///         Some(Semantics::new(Role::Button).with_label("Counter").with_value(self.0.to_string()).activatable())
///     }
/// }
///
/// impl Component for Counter {
///     fn attached(cx: &mut Context, node: NodeId) -> Result {
///         cx.add_widget::<Self>(node)
///     }
///
///     fn changed(cx: &mut Context, node: NodeId) -> Result {
///         cx.relayout(node)
///     }
///
///     fn paint(&self, painter: &mut Painter) {
///         painter.control(painter.bounds());
///         painter.text(painter.bounds(), &self.0.to_string(), &painter.text_style().centered());
///     }
/// }
/// # let mut world = World::default();
/// # let counter = world.spawn(Counter(0)).id();
/// # world.send_to(counter, Intent::Activate);
/// # world.settle();
/// # assert_eq!((world.get::<Counter>(counter)?.0, world.size(counter)?), (1, vec2(60.0, 28.0)));
/// # Ok::<(), Error>(())
/// ```
#[allow(unused_variables)]
pub trait Widget: Component {
    /// Adds its listeners and children. It is not called again when another of its type takes its place.
    fn build(cx: &mut Context, node: NodeId) -> Result {
        Ok(())
    }

    /// What the node's own [`Layout`] leaves unsaid.
    fn layout(&self, theme: &Theme) -> Layout {
        Layout::new()
    }

    /// The size that its content needs, if it lays out no children. `max_width` is infinite at first, and is given only
    /// if the answer to that was too wide.
    fn measure(&self, cx: &Context, max_width: f32) -> Vec2 {
        Vec2::ZERO
    }

    /// What it is, to assistive tools and to tests.
    fn describe(&self, cx: &Context, node: NodeId) -> Option<Semantics> {
        None
    }
}

/// The two hooks by which a widget with nothing more to do in them is tied in.
macro_rules! widget_hooks {
    () => {
        fn attached(cx: &mut Context, node: NodeId) -> Result {
            cx.add_widget::<Self>(node)
        }

        fn changed(cx: &mut Context, node: NodeId) -> Result {
            cx.relayout(node)
        }
    };
}
pub(crate) use widget_hooks;

/// A widget's hooks, for code that does not know its type.
#[derive(Clone, Copy)]
pub(crate) struct WidgetKind {
    pub id: TypeId,
    pub layout: fn(&Context, NodeId) -> Layout,
    pub measure: fn(&Context, NodeId, f32) -> Vec2,
    pub describe: fn(&Context, NodeId) -> Option<Semantics>,
}

impl Component for WidgetKind {
    const IS_PRIVATE: bool = true;
    const IS_UI: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
}

/// Whether layout gives the node its box.
pub fn is_laid_out(cx: &Context, node: NodeId) -> bool {
    cx.get::<WidgetKind>(node).is_ok() || cx.get::<Layout>(node).is_ok()
}

impl WidgetKind {
    pub fn of<W: Widget>() -> Self {
        Self {
            id: TypeId::of::<W>(),
            layout: |cx, node| cx.get::<W>(node).map(|it| it.layout(theme_of(cx, node))).unwrap_or_default(),
            measure: |cx, node, width| cx.get::<W>(node).map_or(Vec2::ZERO, |it| it.measure(cx, width)),
            describe: |cx, node| cx.get::<W>(node).ok()?.describe(cx, node),
        }
    }
}
