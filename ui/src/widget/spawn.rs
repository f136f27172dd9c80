//! What the toolkit adds to spawning.

use viewfinder_core::{Bundle, Context, NodeId, Result, Spawn};

use crate::binding::{Bindable, BoundTo, Watch};
use crate::controls::Tooltip;
use crate::focus::shortcut::Shortcut;
use crate::widget::api::Ui;
use crate::widget::semantics::AccessibleLabel;

mod sealed {
    pub trait Sealed {}

    impl<B: viewfinder_core::Bundle> Sealed for viewfinder_core::Spawn<'_, B> {}
}

/// More builders for [`Spawn`].
pub trait UiSpawn<'a>: sealed::Sealed {
    /// Gives it the label by which assistive tools and tests know it.
    fn labelled(self, label: impl Into<String>) -> Spawn<'a, impl Bundle>;

    /// Gives it a [`Tooltip`].
    fn tooltip(self, text: impl Into<String>) -> Spawn<'a, impl Bundle>;

    /// Has the bindings on and under it use another node's components. See [`BoundTo`].
    fn bound_to(self, node: NodeId) -> Spawn<'a, impl Bundle>;

    /// Calls `apply` with each new result of `read`. See [`Watch`].
    fn watch<S: Bindable<K>, K, T: PartialEq + 'static>(
        self,
        read: impl Fn(&S) -> T + 'static,
        apply: impl FnMut(&mut Context, &T) -> Result + 'static,
    ) -> Spawn<'a, impl Bundle>;

    /// Disables it while this does not hold.
    fn enabled_if<S: Bindable<K>, K>(self, holds: impl Fn(&S) -> bool + 'static) -> Spawn<'a, impl Bundle>;

    /// Hides it while this does not hold.
    fn visible_if<S: Bindable<K>, K>(self, holds: impl Fn(&S) -> bool + 'static) -> Spawn<'a, impl Bundle>;

    /// Calls `handler` on a shortcut, while the node is shown and enabled.
    fn on_shortcut(
        self,
        shortcut: Shortcut,
        handler: impl FnMut(&mut Context) -> Result + 'static,
    ) -> Spawn<'a, impl Bundle>;
}

impl<'a, B: Bundle> UiSpawn<'a> for Spawn<'a, B> {
    fn labelled(self, label: impl Into<String>) -> Spawn<'a, impl Bundle> {
        self.with(AccessibleLabel::new(label))
    }

    fn tooltip(self, text: impl Into<String>) -> Spawn<'a, impl Bundle> {
        self.with(Tooltip::new(text))
    }

    fn bound_to(self, node: NodeId) -> Spawn<'a, impl Bundle> {
        self.with(BoundTo::new(node))
    }

    fn watch<S: Bindable<K>, K, T: PartialEq + 'static>(
        self,
        read: impl Fn(&S) -> T + 'static,
        apply: impl FnMut(&mut Context, &T) -> Result + 'static,
    ) -> Spawn<'a, impl Bundle> {
        self.with(Watch::new(read, apply))
    }

    fn enabled_if<S: Bindable<K>, K>(self, holds: impl Fn(&S) -> bool + 'static) -> Spawn<'a, impl Bundle> {
        self.watch(holds, |cx, &holds| cx.set_disabled(cx.node(), !holds))
    }

    fn visible_if<S: Bindable<K>, K>(self, holds: impl Fn(&S) -> bool + 'static) -> Spawn<'a, impl Bundle> {
        self.watch(holds, |cx, &holds| cx.set_visible(cx.node(), holds))
    }

    fn on_shortcut(
        self,
        shortcut: Shortcut,
        handler: impl FnMut(&mut Context) -> Result + 'static,
    ) -> Spawn<'a, impl Bundle> {
        self.with(shortcut.runs(handler))
    }
}
