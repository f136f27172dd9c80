//! Widgets that hold a value, with their handlers and bindings.

use std::rc::Rc;

use viewfinder_core::internal::schedule::deliver_queued;
use viewfinder_core::{Bundle, Component, Context, Listen, NodeId, Result};
use viewfinder_input::Input;
use viewfinder_input::internal::set_before_press;

use super::events::{EditBegan, EditCancelled, EditCommitted};
use super::open_edits::{self, commit_where, send, with_owners};
use super::source::Bindable;
use super::watch::{self, Watch, rebind_value};
use crate::widget::intent::Changed;

/// A widget that holds a value which the user can change.
///
/// The user changes it in edits, each of which [begins](EditBegan) and is then committed or cancelled. A widget whose
/// edits take one step only calls [`change`](Self::change). One that is dragged calls [`begin_edit`](Self::begin_edit)
/// before that, and [`commit_edit`](Self::commit_edit) or [`cancel_edit`](Self::cancel_edit) at the end.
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

    /// For a widget whose value is the index of an item: the value that it had before that item moved or left. It is
    /// given once, and a [bound](Self::bind) field that still has it is set to the new one.
    fn take_former_value(&mut self) -> Option<Self::Value> {
        None
    }

    /// Sets the value as the user would: if it then differs, [`Changed`] is sent. Unless an edit is open, this is a
    /// whole edit by itself.
    fn change(cx: &mut Context, node: NodeId, value: Self::Value) -> Result {
        if cx.get::<Self>(node)?.has_value(&value) {
            return Ok(());
        }
        change_with::<Self>(cx, node, |widget| widget.set_value(value))
    }

    /// Sends [`Changed`] with the value as it is.
    fn announce(cx: &mut Context, node: NodeId) -> Result {
        let value = cx.get::<Self>(node)?.value();
        _ = cx.get_mut_quietly::<Editing<Self>>(node).map(|editing| editing.is_announced = true);
        send(cx, node, Changed { node, value });
        Ok(())
    }

    /// Whether an edit has begun and not yet ended.
    fn is_editing(cx: &Context, node: NodeId) -> bool {
        cx.has::<Editing<Self>>(node)
    }

    /// Begins an edit and sends [`EditBegan`], unless one is open already.
    fn begin_edit(cx: &mut Context, node: NodeId) -> Result {
        if Self::is_editing(cx, node) {
            return Ok(());
        }
        open_edit::<Self>(cx, node, cx.get::<Self>(node)?.value())
    }

    /// Ends the open edit, if any, and keeps its value. It sends [`EditCommitted`], or [`EditCancelled`] if the value is
    /// what it was.
    fn commit_edit(cx: &mut Context, node: NodeId) -> Result {
        end_edit::<Self>(cx, node, false)
    }

    /// Ends the open edit, if any, puts the old value back and sends [`EditCancelled`].
    fn cancel_edit(cx: &mut Context, node: NodeId) -> Result {
        end_edit::<Self>(cx, node, true)
    }

    /// Called just before an edit ends, whatever ends it. A widget that holds input back, as a number field does its
    /// text, now drops that or gives it to [`change`](Self::change).
    fn edit_ending(_cx: &mut Context, _node: NodeId, _is_cancelled: bool) -> Result {
        Ok(())
    }

    /// Calls `handler` with the value when an edit begins.
    fn on_begin(self, handler: impl FnMut(&mut Context, &Self::Value) -> Result + 'static) -> Wired<Self> {
        Wired::new(self).on_begin(handler)
    }

    /// Calls `handler` with the old and the new value when an edit is committed: the moment to add an undo step.
    fn on_commit(
        self,
        handler: impl FnMut(&mut Context, &Self::Value, &Self::Value) -> Result + 'static,
    ) -> Wired<Self> {
        Wired::new(self).on_commit(handler)
    }

    /// Calls `handler` with the old value when an edit is cancelled, or ends with nothing changed.
    fn on_cancel(self, handler: impl FnMut(&mut Context, &Self::Value) -> Result + 'static) -> Wired<Self> {
        Wired::new(self).on_cancel(handler)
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

/// A widget's open edit.
struct Editing<W: ValueWidget> {
    old: W::Value,
    /// The user changed the value since a binding last read its state, so what that reads next is the answer.
    is_announced: bool,
}

impl<W: ValueWidget> Component for Editing<W> {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(|it| Self { old: it.old.clone(), ..*it });
}

/// Begins an edit from this value, in a widget that has none open.
pub(crate) fn open_edit<W: ValueWidget>(cx: &mut Context, node: NodeId, old: W::Value) -> Result {
    cx.insert(node, Editing::<W> { old: old.clone(), is_announced: false })?;
    open_edits::add(cx, node, W::commit_edit);
    set_before_press(cx, commit_before_input);
    send(cx, node, EditBegan { node, value: old });
    Ok(())
}

/// Makes the value as it is the one that the open edit began with. Code has set it, and cancelling must not undo that.
pub(crate) fn restart_edit<W: ValueWidget>(cx: &mut Context, node: NodeId) -> Result {
    if W::is_editing(cx, node) {
        cx.get_mut_quietly::<Editing<W>>(node)?.old = cx.get::<W>(node)?.value();
    }
    Ok(())
}

fn end_edit<W: ValueWidget>(cx: &mut Context, node: NodeId, is_cancelled: bool) -> Result {
    if !open_edits::remove(cx, node) {
        return Ok(());
    }
    let ending = if cx.has::<W>(node) { W::edit_ending(cx, node, is_cancelled) } else { Ok(()) };
    let Editing { old, .. } = cx.remove::<Editing<W>>(node)?;
    let new = cx.get::<W>(node).ok().filter(|widget| !widget.has_value(&old)).map(W::value);
    match new {
        Some(new) if !is_cancelled => send(cx, node, EditCommitted { node, old, new }),
        _ => {
            if new.is_some() {
                cx.get_mut::<W>(node)?.set_value(old.clone());
                W::announce(cx, node)?;
            }
            send(cx, node, EditCancelled { node, value: old });
        }
    }
    ending
}

/// Like [`ValueWidget::change`], by any means.
pub(crate) fn change_with<W: ValueWidget>(
    cx: &mut Context,
    node: NodeId,
    change: impl FnOnce(&mut W),
) -> Result {
    let widget = cx.get_mut::<W>(node)?;
    let old = widget.value();
    change(widget);
    if widget.has_value(&old) {
        return Ok(());
    }
    if W::is_editing(cx, node) {
        return W::announce(cx, node);
    }
    open_edit::<W>(cx, node, old)?;
    W::announce(cx, node).and(W::commit_edit(cx, node))
}

/// Commits the open edits before input that is not for them, and lets events and bindings catch up, so that the input
/// finds the app as it would be after Enter. A widget keeps its edit while it is held, or if `target` is part of it.
pub fn commit_before_input(cx: &mut Context, target: Option<NodeId>) {
    let goes_on = |cx: &Context, node| {
        cx.is_pressed(node) || target.is_some_and(|target| with_owners(cx, target).any(|owner| owner == node))
    };
    if commit_where(cx, |cx, node| !goes_on(cx, node)) {
        deliver_queued(cx);
        watch::run(cx);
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
        self.with(Listen::new(
            move |cx: &mut Context, changed: &Changed<W::Value>| {
                if changed.node == cx.node() { handler(cx, &changed.value) } else { Ok(()) }
            },
        ))
    }

    /// See [`ValueWidget::on_begin`].
    pub fn on_begin(self, mut handler: impl FnMut(&mut Context, &W::Value) -> Result + 'static) -> Self {
        self.with(Listen::new(
            move |cx: &mut Context, edit: &EditBegan<W::Value>| {
                if edit.node == cx.node() { handler(cx, &edit.value) } else { Ok(()) }
            },
        ))
    }

    /// See [`ValueWidget::on_commit`].
    pub fn on_commit(
        self,
        mut handler: impl FnMut(&mut Context, &W::Value, &W::Value) -> Result + 'static,
    ) -> Self {
        self.with(Listen::new(move |cx: &mut Context, edit: &EditCommitted<W::Value>| {
            if edit.node == cx.node() { handler(cx, &edit.old, &edit.new) } else { Ok(()) }
        }))
    }

    /// See [`ValueWidget::on_cancel`].
    pub fn on_cancel(self, mut handler: impl FnMut(&mut Context, &W::Value) -> Result + 'static) -> Self {
        self.with(Listen::new(
            move |cx: &mut Context, edit: &EditCancelled<W::Value>| {
                if edit.node == cx.node() { handler(cx, &edit.value) } else { Ok(()) }
            },
        ))
    }

    /// Makes its edits those of the widget that it is a part of, and keeps its own events from the app.
    pub(crate) fn part_of<Whole: ValueWidget>(self, whole: NodeId) -> Self {
        let forward = move |cx: &mut Context, to: fn(&mut Context, NodeId) -> Result| {
            cx.consume_event();
            if cx.is_alive(whole) { to(cx, whole) } else { Ok(()) }
        };
        self.on_begin(move |cx, _| forward(cx, Whole::begin_edit))
            .on_change(move |cx, _| forward(cx, |_, _| Ok(())))
            .on_commit(move |cx, _, _| forward(cx, Whole::commit_edit))
            .on_cancel(move |cx, _| forward(cx, Whole::cancel_edit))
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
        self.on_change(store).with(
            Watch::running::<S, K>(move |cx| {
                let Some(value) = S::source_mut_quietly(cx)?.map(|state| read(state).clone()) else {
                    return Ok(());
                };
                let node = cx.node();
                let widget = cx.get_mut_quietly::<W>(node)?;
                if widget.take_former_value().as_ref() != Some(&value) || widget.has_value(&value) {
                    return show_value::<W>(cx, value);
                }
                let moved = widget.value();
                S::source_mut(cx)?.into_iter().for_each(|state| read(state).clone_from(&moved));
                W::announce(cx, node)
            })
            .of_value(),
        )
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
        let read = Rc::new(read);
        self.on_change(store).with(
            Watch::running::<S, K>(move |cx| {
                S::source(cx)?.map(&*read).map_or(Ok(()), |value| show_value::<W>(cx, value))
            })
            .of_value(),
        )
    }
}

/// From the `changed` hook of a widget that has a [former value](ValueWidget::take_former_value): tells the app.
pub(crate) fn report_moved_value<W: ValueWidget>(cx: &mut Context, node: NodeId) -> Result {
    if rebind_value(cx, node) {
        return Ok(());
    }
    let widget = cx.get_mut_quietly::<W>(node)?;
    let differs = widget.take_former_value().is_some_and(|former| !widget.has_value(&former));
    if differs { W::announce(cx, node) } else { Ok(()) }
}

/// From a binding: gives the current node's widget the value of its state.
pub(crate) fn show_value<W: ValueWidget>(cx: &mut Context, value: W::Value) -> Result {
    let node = cx.node();
    let editing = cx.get_mut_quietly::<Editing<W>>(node);
    let is_answer = editing.is_ok_and(|editing| std::mem::take(&mut editing.is_announced));
    let widget = cx.get_mut_quietly::<W>(node)?;
    widget.take_former_value();
    if widget.has_value(&value) {
        return Ok(());
    }
    // The widget may clamp or refuse the value, and then there is nothing to repaint.
    let before = widget.value();
    widget.set_value(value);
    if widget.has_value(&before) {
        return Ok(());
    }
    cx.get_mut::<W>(node)?;
    if is_answer || cx.is_pressed(node) { Ok(()) } else { restart_edit::<W>(cx, node) }
}

impl<W: Bundle> Bundle for Wired<W> {
    fn attach(self, cx: &mut Context, node: NodeId) -> Result {
        self.widget.attach(cx, node)?;
        self.wires.into_iter().try_for_each(|wire| wire(cx, node))
    }
}
