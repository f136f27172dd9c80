//! The bar at the bottom: time controls, the timeline, and a tab for each page.

use viewfinder_core::{Context, NodeId, Result};
use viewfinder_ui::{Button, Icon, Justify, Label, Layout, Length, Panel, TextAlign, UiSpawn as _};

use super::model::{Model, PAGES, ToolCommand, send_command};
use super::style::{count, show};
use super::timeline::Timeline;
use crate::devtools::keys::ToolKey;
use crate::session::Session;

#[derive(Default)]
pub(super) struct Bar {
    pause: NodeId,
    timeline: NodeId,
    readout: NodeId,
    take_over: NodeId,
    rewind_anyway: NodeId,
    /// The buttons that show whether their key's setting is on, and what they show now.
    toggles: Vec<(ToolKey, NodeId, bool)>,
    showed_pause: bool,
}

impl Bar {
    pub fn spawn(cx: &mut Context, model: &Model) -> Result<Self> {
        let mut bar = Self::default();
        let button = |cx: &mut Context, button: Button, what: &str, tool| {
            let button =
                button.plain().pointer_only().on_click(move |cx| send_command(cx, ToolCommand::Key(tool)));
            cx.spawn((button, Layout::new().shrink(false))).tooltip(model.hint(what, tool)).id()
        };
        let icon =
            |cx: &mut Context, icon, what: &str, tool| button(cx, Button::icon_only(icon, what), what, tool);
        let frame = Layout::column().width(Length::FULL).max_width(740.0).padding(5.0).gap(3.0).shrink(false);
        cx.spawn((Panel::floating(), frame)).name("tools").children(|cx| {
            cx.spawn(Layout::row().gap(2.0)).children(|cx| {
                icon(cx, Icon::ChevronLeft, "Step back", ToolKey::StepBack);
                bar.pause = icon(cx, Icon::Pause, "Pause", ToolKey::Pause);
                icon(cx, Icon::ChevronRight, "Step", ToolKey::Step);
                for (label, what, tool) in
                    [("½×", "Half speed", ToolKey::HalfSpeed), ("2×", "Double speed", ToolKey::DoubleSpeed)]
                {
                    bar.toggles.push((tool, button(cx, Button::new(label).small(), what, tool), false));
                }
                bar.timeline = cx.spawn((Timeline::default(), Layout::new().grow().margin((4.0, 0.0)))).id();
                let readout = Label::default().monospace().size(11.0).align(TextAlign::Center).ellipsis();
                bar.readout = cx.spawn((readout, Layout::new().width(164.0))).name("tools-time").id();
                let take_over = Button::new("Take over").primary().small().pointer_only();
                bar.take_over = cx
                    .spawn(take_over.on_click(|cx| send_command(cx, ToolCommand::TakeOver)))
                    .active(false)
                    .id();
                let anyway = Button::new("Rewind anyway").primary().small().pointer_only();
                let anyway = anyway.on_click(|cx| send_command(cx, ToolCommand::RewindAnyway));
                bar.rewind_anyway = cx.spawn(anyway).active(false).id();
                icon(cx, Icon::Refresh, "Reset", ToolKey::Reset);
                Ok(())
            })?;
            cx.spawn(Layout::row().wrap().gap(2.0).justify(Justify::Center)).children(|cx| {
                for (tool, name) in PAGES {
                    let tab = button(cx, Button::new(name).small(), name, tool);
                    cx.insert(tab, Layout::new().spread())?;
                    bar.toggles.push((tool, tab, false));
                }
                Ok(())
            })?;
            Ok(())
        })?;
        Ok(bar)
    }

    pub fn refresh(&mut self, cx: &mut Context, model: &Model, session: &Session) -> Result {
        for (tool, button, was_on) in &mut self.toggles {
            let is_on = match tool {
                ToolKey::HalfSpeed => model.speed == Some(0.5),
                ToolKey::DoubleSpeed => model.speed == Some(2.0),
                page => model.page == Some(*page),
            };
            if std::mem::replace(was_on, is_on) != is_on {
                cx.get_mut::<Button>(*button)?.set_selected(is_on);
            }
        }
        if std::mem::replace(&mut self.showed_pause, model.is_paused) != model.is_paused {
            let button = cx.get_mut::<Button>(self.pause)?;
            button.set_icon(if model.is_paused { Icon::Play } else { Icon::Pause });
            button.set_label(if model.is_paused { "Play on" } else { "Pause" });
            button.set_selected(model.is_paused);
        }
        cx.set_active(self.take_over, session.replay.as_ref().is_some_and(|replay| replay.source.is_some()))?;
        cx.set_active(self.rewind_anyway, model.held_seek.is_some())?;

        let now = session.world.elapsed_ticks();
        let tenths = now * 10 / u64::from(session.world.tick_rate());
        let text = match model.target_tick {
            Some(target_tick) => format!("Rewinding {}%", now * 100 / target_tick.max(1)),
            None => format!("tick {} · {}:{:02}.{}", count(now), tenths / 600, tenths / 10 % 60, tenths % 10),
        };
        if cx.get::<Label>(self.readout)?.text() != text {
            cx.get_mut::<Label>(self.readout)?.set_text(text);
        }
        show(cx, self.timeline, Timeline::of(session, model.target_tick))
    }
}
