//! Reacting to widgets, and keeping them in step with a service.

use std::any::type_name;
use std::rc::Rc;

#[allow(unused_imports)]
use viewfinder_core::internal::Extensions;
use viewfinder_core::internal::{
    Phase, add_pass, extension_of_stage, run_hook, service_mut_quietly, service_revision, settle_again,
    stages,
};
use viewfinder_core::{Bundle, Component, Context, NodeId, Result, Service};

use crate::intent::Changed;

type Watcher = Box<dyn FnMut(&mut Context) -> Result>;

#[derive(Default)]
struct Watchers(Vec<Watcher>);

impl Component for Watchers {}

/// The nodes of a stage that have watchers.
#[derive(Default)]
struct Watching {
    nodes: Vec<NodeId>,
    /// Those whose newest watcher has not run yet.
    fresh: Vec<NodeId>,
    /// The length at which the dead are next dropped.
    sweep_at: usize,
    revision: u64,
}

/// Runs `watcher` for the node when the world next settles, and whenever a service of its stage may have changed.
fn add_watcher(
    cx: &mut Context,
    node: NodeId,
    watcher: impl FnMut(&mut Context) -> Result + 'static,
) -> Result {
    add_pass(cx, Phase::Layout, "ui 1: bindings", run);
    settle_again(cx);
    if !cx.has::<Watchers>(node) {
        cx.insert(node, Watchers::default())?;
        let mut watching = std::mem::take(cx.stage_extension_mut::<Watching>());
        if watching.nodes.len() >= watching.sweep_at {
            watching.nodes.retain(|&node| cx.is_alive(node));
            watching.sweep_at = 2 * watching.nodes.len() + 64;
        }
        watching.nodes.push(node);
        *cx.stage_extension_mut() = watching;
    }
    cx.stage_extension_mut::<Watching>().fresh.push(node);
    cx.get_mut_quietly::<Watchers>(node).map(|watchers| watchers.0.push(Box::new(watcher)))
}

fn run(cx: &mut Context) {
    let mut next = 0;
    while let Some(&stage) = stages(cx).get(next) {
        next += 1;
        if extension_of_stage::<Watching>(cx, stage).is_some() {
            _ = cx.in_stage(stage, |cx| {
                run_stage(cx);
                Ok(())
            });
        }
    }
}

fn run_stage(cx: &mut Context) {
    let revision = service_revision(cx);
    let watching = cx.stage_extension_mut::<Watching>();
    if std::mem::replace(&mut watching.revision, revision) == revision {
        for node in std::mem::take(&mut watching.fresh) {
            run_node(cx, node);
        }
        return;
    }
    watching.fresh.clear();
    let mut nodes = std::mem::take(&mut watching.nodes);
    nodes.retain(|&node| run_node(cx, node));
    let added = &mut cx.stage_extension_mut::<Watching>().nodes;
    nodes.append(added);
    *added = nodes;
}

/// Returns whether the node is still there. A watcher that fails is reported and dropped.
fn run_node(cx: &mut Context, node: NodeId) -> bool {
    let Ok(mut all) = cx.get_mut_quietly::<Watchers>(node).map(|it| std::mem::take(&mut it.0)) else {
        return false;
    };
    all.retain_mut(|watcher| run_hook(cx, node, type_name::<Watch>(), "binding", watcher));
    cx.get_mut_quietly::<Watchers>(node).is_ok_and(|watchers| {
        all.append(&mut watchers.0);
        watchers.0 = all;
        true
    })
}

/// A bundle that derives a value from a service, and acts on it at first and whenever it differs.
///
/// Nothing runs while no service of the stage is changed.
pub struct Watch(Watcher);

impl std::fmt::Debug for Watch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Watch").finish_non_exhaustive()
    }
}

impl Watch {
    /// Calls `apply`, on behalf of the node, with each new result of `read`.
    pub fn new<S: Service, T: PartialEq + 'static>(
        read: impl Fn(&S) -> T + 'static,
        mut apply: impl FnMut(&mut Context, &T) -> Result + 'static,
    ) -> Self {
        let mut last = None;
        Self(Box::new(move |cx| {
            let value = read(cx.service()?);
            // A value that is not equal to itself, such as NaN, is no news the second time.
            #[allow(clippy::eq_op)]
            let is_news = last.as_ref().is_none_or(|last| *last != value && (last == last || value == value));
            if is_news { apply(cx, last.insert(value)) } else { Ok(()) }
        }))
    }
}

impl Bundle for Watch {
    fn attach(self, cx: &mut Context, node: NodeId) -> Result {
        add_watcher(cx, node, self.0)
    }
}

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

    /// Keeps the value and a field of a service the same, whichever changes: `.bind(|s: &mut Settings| &mut s.volume)`.
    fn bind<S: Service>(self, field: impl Fn(&mut S) -> &mut Self::Value + 'static) -> Wired<Self> {
        Wired::new(self).bind(field)
    }

    /// Like [`bind`](Self::bind), for state of another type, such as an enum behind an index.
    fn bind_with<S: Service>(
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

    fn watching(self, watcher: impl FnMut(&mut Context) -> Result + 'static) -> Self {
        self.with(Watch(Box::new(watcher)))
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
    pub fn bind<S: Service>(self, field: impl Fn(&mut S) -> &mut W::Value + 'static) -> Self {
        let write = Rc::new(field);
        let read = Rc::clone(&write);
        let wired = self.on_change(move |cx, value| cx.service_mut().map(|it| write(it).clone_from(value)));
        wired.watching(move |cx| {
            let value = read(service_mut_quietly(cx)?).clone();
            show::<W>(cx, value)
        })
    }

    /// See [`ValueWidget::bind_with`].
    pub fn bind_with<S: Service>(
        self,
        read: impl Fn(&S) -> W::Value + 'static,
        write: impl Fn(&mut S, W::Value) + 'static,
    ) -> Self {
        let wired = self.on_change(move |cx, value| cx.service_mut().map(|it| write(it, value.clone())));
        wired.watching(move |cx| show::<W>(cx, read(cx.service()?)))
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

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use viewfinder_input::Key;

    use super::*;
    use crate::testing::Bench;
    use crate::{Button, Checkbox, Label, Layout, RadioGroup, Slider, Ui, UiSpawn};

    #[derive(Default)]
    struct Settings {
        volume: f32,
        is_muted: bool,
        reads: Cell<u32>,
    }

    impl Service for Settings {}

    fn settings() -> Bench {
        Bench::new(|cx| {
            cx.spawn(Layout::column()).children(|cx| {
                cx.spawn(Slider::new(0.0..=10.0).step(1.0).bind(|it: &mut Settings| &mut it.volume))
                    .name("volume");
                cx.spawn(Checkbox::new("Mute").bind(|it: &mut Settings| &mut it.is_muted));
                let mode = RadioGroup::new(["Loud", "Silent"]);
                cx.spawn(
                    mode.bind_with(|it: &Settings| it.is_muted.into(), |it, index| it.is_muted = index == 1),
                );
                cx.spawn(Button::new("Test")).enabled_if(|it: &Settings| !it.is_muted);
                cx.spawn(Label::showing(|it: &Settings| {
                    it.reads.set(it.reads.get() + 1);
                    format!("Volume {}", it.volume)
                }));
                Ok(())
            })?;
            cx.add_service(Settings { volume: 3.0, ..Settings::default() })
        })
    }

    #[test]
    fn widgets_and_a_service_follow_each_other_within_one_event() -> Result {
        let mut ui = settings();
        ui.keys(&[Key::Tab, Key::ArrowRight]);
        assert!(ui.shows("Volume 4"));
        ui.click("Silent");
        let (mute, test) = (ui.node("Mute"), ui.node("Test"));
        assert!(ui.get::<Checkbox>(mute)?.value() && ui.is_disabled(test));
        Ok(())
    }

    #[test]
    fn a_value_that_the_widget_cannot_hold_is_shown_clamped_and_left_alone() -> Result {
        let mut ui = settings();
        for volume in [99.0, f32::NAN] {
            ui.service_mut::<Settings>()?.volume = volume;
            let slider = ui.node("volume");
            assert_eq!(ui.get::<Slider>(slider)?.value(), 10.0);
            assert!(ui.shows(&format!("Volume {volume}")));
        }
        Ok(())
    }

    #[test]
    fn a_bound_widget_is_first_seen_as_its_service_has_it() {
        let mut ui = Bench::new(|cx| {
            cx.add_service(Settings { is_muted: true, ..Settings::default() })?;
            cx.spawn(Checkbox::new("Mute").bind(|it: &mut Settings| &mut it.is_muted)).try_id()
        });
        let mute = ui.node("Mute");
        assert_eq!(ui.look(mute).on, 1.0);
    }

    #[test]
    fn while_no_service_changes_nothing_is_read() -> Result {
        let mut ui = settings();
        ui.run_ticks(2);
        let reads = ui.service::<Settings>()?.reads.get();
        ui.click("Test");
        ui.run_ticks(100);
        assert!(ui.is_idle() && ui.service::<Settings>()?.reads.get() == reads);
        Ok(())
    }

    #[test]
    fn a_binding_to_a_missing_service_is_reported_once() -> Result {
        let mut ui = Bench::new(|cx| cx.spawn(Label::showing(|it: &Settings| it.volume)).try_id());
        ui.add_service(Settings::default())?;
        ui.run_ticks(5);
        let faults = ui.take_faults();
        assert!(faults.len() == 1 && faults[0].to_string().contains("add_service"));
        Ok(())
    }
}
