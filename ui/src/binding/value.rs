//! Widgets that hold a value, with their handlers and bindings.

use std::rc::Rc;

use viewfinder_core::{Bundle, Component, Context, NodeId, Result};

use super::source::Bindable;
use super::watch::Watch;
use crate::widget::intent::Changed;

/// A widget that holds a value which the user can change.
pub trait ValueWidget: Component {
    /// What it holds.
    type Value: Clone + PartialEq + 'static;

    /// Its value.
    fn value(&self) -> Self::Value;

    /// Sets its value, or the nearest that it can hold. No [`Changed`] is sent.
    fn set_value(&mut self, value: Self::Value);

    /// Sets the value that it starts at.
    #[must_use]
    fn with_value(mut self, value: Self::Value) -> Self {
        self.set_value(value);
        self
    }

    /// Whether it holds this value. A widget whose value is costly to copy overrides it.
    fn has_value(&self, value: &Self::Value) -> bool {
        self.value() == *value
    }

    /// Sets the value as the user would: if it then differs, [`Changed`] is sent.
    fn change(cx: &mut Context, node: NodeId, value: Self::Value) -> Result {
        let before = cx.get::<Self>(node)?.value();
        if before != value {
            let widget = cx.get_mut::<Self>(node)?;
            widget.set_value(value);
            if !widget.has_value(&before) {
                Self::announce(cx, node)?;
            }
        }
        Ok(())
    }

    /// Sends [`Changed`] with the value as it is.
    fn announce(cx: &mut Context, node: NodeId) -> Result {
        let value = cx.get::<Self>(node)?.value();
        cx.bubble(node, Changed { node, value });
        Ok(())
    }

    /// Calls `handler` whenever the user changes the value.
    fn on_change(self, handler: impl FnMut(&mut Context, &Self::Value) -> Result + 'static) -> Wired<Self> {
        Wired::new(self).on_change(handler)
    }

    /// Keeps the value and a field of [a service or a component](Bindable) the same, whichever changes: `.bind(|s: &mut Settings| &mut s.volume)`.
    fn bind<S: Bindable<K>, K>(self, field: impl Fn(&mut S) -> &mut Self::Value + 'static) -> Wired<Self> {
        Wired::new(self).bind(field)
    }

    /// Like [`bind`](Self::bind), for state of another type, such as an enum behind an index.
    fn bind_with<S: Bindable<K>, K>(
        self,
        read: impl Fn(&S) -> Self::Value + 'static,
        write: impl Fn(&mut S, Self::Value) + 'static,
    ) -> Wired<Self> {
        Wired::new(self).bind_with(read, write)
    }
}

type Wire = Box<dyn FnOnce(&mut Context, NodeId) -> Result>;

/// A bundle of a widget with its handlers and bindings.
#[must_use]
pub struct Wired<W> {
    widget: W,
    wires: Vec<Wire>,
}

impl<W: std::fmt::Debug> std::fmt::Debug for Wired<W> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Wired").field("widget", &self.widget).finish_non_exhaustive()
    }
}

impl<W> Wired<W> {
    /// A widget with nothing attached yet.
    pub fn new(widget: W) -> Self {
        Self { widget, wires: Vec::new() }
    }

    /// Adds a bundle, such as a listener, that is attached after the widget.
    pub fn with(mut self, bundle: impl Bundle + 'static) -> Self {
        self.wires.push(Box::new(|cx, node| bundle.attach(cx, node)));
        self
    }
}

impl<W: ValueWidget> Wired<W> {
    /// See [`ValueWidget::on_change`].
    pub fn on_change(self, mut handler: impl FnMut(&mut Context, &W::Value) -> Result + 'static) -> Self {
        self.with(viewfinder_core::Listen::new(move |cx: &mut Context, changed: &Changed<W::Value>| {
            if changed.node == cx.node() { handler(cx, &changed.value) } else { Ok(()) }
        }))
    }

    /// See [`ValueWidget::bind`].
    pub fn bind<S: Bindable<K>, K>(self, field: impl Fn(&mut S) -> &mut W::Value + 'static) -> Self {
        let write = Rc::new(field);
        let read = Rc::clone(&write);
        let store = move |cx: &mut Context, value: &W::Value| {
            if let Some(state) = S::source_mut(cx)? {
                write(state).clone_from(value);
            }
            Ok(())
        };
        self.on_change(store).with(Watch::running::<S, K>(move |cx| {
            let value = S::source_mut_quietly(cx)?.map(|state| read(state).clone());
            value.map_or(Ok(()), |value| show::<W>(cx, value))
        }))
    }

    /// See [`ValueWidget::bind_with`].
    pub fn bind_with<S: Bindable<K>, K>(
        self,
        read: impl Fn(&S) -> W::Value + 'static,
        write: impl Fn(&mut S, W::Value) + 'static,
    ) -> Self {
        let store = move |cx: &mut Context, value: &W::Value| {
            if let Some(state) = S::source_mut(cx)? {
                write(state, value.clone());
            }
            Ok(())
        };
        self.on_change(store).with(Watch::running::<S, K>(move |cx| {
            S::source(cx)?.map(&read).map_or(Ok(()), |value| show::<W>(cx, value))
        }))
    }
}

fn show<W: ValueWidget>(cx: &mut Context, value: W::Value) -> Result {
    let node = cx.node();
    let widget = cx.get_mut_quietly::<W>(node)?;
    if widget.has_value(&value) {
        return Ok(());
    }
    // The widget may clamp or refuse the value, and then there is nothing to repaint.
    let before = widget.value();
    widget.set_value(value);
    if widget.has_value(&before) { Ok(()) } else { cx.get_mut::<W>(node).map(drop) }
}

impl<W: Bundle> Bundle for Wired<W> {
    fn attach(self, cx: &mut Context, node: NodeId) -> Result {
        self.widget.attach(cx, node)?;
        self.wires.into_iter().try_for_each(|wire| wire(cx, node))
    }
}
