//! A few words that appear when the pointer rests on a node.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use viewfinder_core::{BehaviourId, Component, Context, Delay, NodeId, Painter, Result};
use viewfinder_input::{
    Collider, FocusIn, FocusOut, HitPath, HoverEnd, HoverMove, Input, KeyDown, Pointer, PressWithin, Wheel,
};

use crate::widget::definition::widget_hooks;
use crate::{
    AccessibleHint, Layout, Popup, Role, Semantics, TextContext, TextPainter, TextStyle, TextWidth, Theme,
    Ui, UiPainter, Widget,
};

const DELAY: Delay = Delay::Seconds(0.5);
const WIDEST: f32 = 280.0;
/// Beside a node that is larger than this, a tooltip would be far from the pointer.
const SMALL: Vec2 = Vec2::new(240.0, 64.0);
const CURSOR_HEIGHT: f32 = 20.0;

/// Words that appear when the pointer rests on this node, or keys put the focus on it. Assistive tools get them too.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct Tooltip {
    text: String,
}

#[derive(Clone, Default)]
struct State {
    timer: Option<BehaviourId>,
    bubble: Option<NodeId>,
    pointer: Option<(HitPath, Vec2)>,
    /// The node was used, so nothing is shown until the pointer has left.
    is_dismissed: bool,
}

impl Component for State {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
    const IS_TRANSIENT: bool = true;
}

impl Tooltip {
    /// A tooltip that says this.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into() }
    }

    /// What it says.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Changes what it says.
    pub fn set_text(&mut self, text: impl std::fmt::Display) {
        self.text = text.to_string();
    }

    fn hide(cx: &mut Context, is_dismissed: bool) -> Result {
        let fresh = State { is_dismissed, ..State::default() };
        let State { timer, bubble, .. } = std::mem::replace(cx.get_mut_quietly(cx.node())?, fresh);
        _ = (timer.map(|timer| cx.remove_behaviour(timer)), bubble.map(|bubble| cx.despawn(bubble)));
        Ok(())
    }

    fn wait(cx: &mut Context, pointer: Option<&Pointer>) -> Result {
        let node = cx.node();
        let state = cx.get::<State>(node)?;
        if state.bubble.is_some() || state.is_dismissed && pointer.is_some() {
            return Ok(());
        }
        Self::hide(cx, false)?;
        let timer = Some(cx.after_on(node, DELAY, Self::show)?);
        let pointer = pointer.map(|pointer| (pointer.path.clone(), pointer.local));
        *cx.get_mut_quietly(node)? = State { timer, pointer, ..State::default() };
        Ok(())
    }

    fn hover(cx: &mut Context, hover: &HoverMove) -> Result {
        let over =
            hover.target.into_iter().flat_map(|target| std::iter::once(target).chain(cx.ancestors(target)));
        let is_innermost = over.take_while(|&node| node != cx.node()).all(|node| !cx.has::<Self>(node));
        if is_innermost { Self::wait(cx, Some(hover)) } else { Self::hide(cx, false) }
    }

    fn show(cx: &mut Context) -> Result {
        let node = cx.node();
        let Some(text) = cx.get::<Self>(node).ok().map(|it| it.text.clone()).filter(|text| !text.is_empty())
        else {
            return Ok(());
        };
        let popup = match &cx.get::<State>(node)?.pointer {
            Some((path, _)) if cx.size(node)?.cmple(SMALL).all() => {
                Popup::below(node).centered().through(path)
            }
            Some((path, point)) => Popup::at(node, *point).gap(CURSOR_HEIGHT).through(path),
            None if cx.look(node).has_ring => Popup::below(node).centered().gap(6.0),
            None => return Ok(()),
        };
        if !cx.is_dragging() {
            cx.get_mut_quietly::<State>(node)?.bubble =
                Some(cx.spawn((popup.passive(), Bubble(text))).try_id()?);
        }
        Ok(())
    }
}

impl Component for Tooltip {
    fn attached(cx: &mut Context, node: NodeId) -> Result {
        if cx.has::<State>(node) {
            return Ok(());
        }
        cx.insert(node, State::default())?;
        cx.listen(node, Self::hover)?;
        cx.listen(node, |cx, _: &HoverEnd| Self::hide(cx, false))?;
        cx.listen(node, |cx, _: &PressWithin| Self::hide(cx, true))?;
        cx.listen(node, |cx, _: &Wheel| Self::hide(cx, true))?;
        cx.listen(node, |cx, _: &KeyDown| Self::hide(cx, true))?;
        cx.listen(node, |cx, _: &FocusOut| Self::hide(cx, false))?;
        cx.listen(node, move |cx, focus: &FocusIn| {
            if focus.node == node && !focus.is_by_pointer { Self::wait(cx, None) } else { Ok(()) }
        })?;
        Ok(())
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        let text = cx.get::<Self>(node)?.text.clone();
        if let Some(bubble) = cx.get::<State>(node)?.bubble.filter(|&bubble| cx.is_alive(bubble)) {
            cx.insert(bubble, Bubble(text.clone()))?;
        }
        let collider = (!cx.has::<Collider>(node)).then(Collider::rect);
        cx.insert(node, (AccessibleHint::new(text), collider))
    }

    fn detached(cx: &mut Context, node: NodeId) -> Result {
        if cx.is_alive(node) {
            _ = cx.remove::<AccessibleHint>(node);
            Self::hide(cx, false)?;
        }
        Ok(())
    }
}

#[derive(Clone)]
struct Bubble(String);

impl Bubble {
    fn style(theme: &Theme) -> TextStyle {
        theme.text_style().size((theme.font_size * 0.92).round())
    }

    fn inset(theme: &Theme) -> Vec2 {
        Vec2::new(theme.spacing, theme.spacing / 2.0)
    }
}

impl Widget for Bubble {
    fn layout(&self, theme: &Theme) -> Layout {
        Layout::new().padding(<(f32, f32)>::from(Self::inset(theme)))
    }

    fn measure(&self, cx: &Context, _: f32) -> Vec2 {
        cx.measure_text(&self.0, &Self::style(cx.theme()), TextWidth::Within(WIDEST))
    }

    fn describe(&self, _: &Context, _: NodeId) -> Option<Semantics> {
        Some(Semantics::new(Role::Tooltip).with_label(&self.0))
    }
}

impl Component for Bubble {
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);

    widget_hooks!();

    fn paint(&self, painter: &mut Painter<'_>) {
        let theme = painter.theme();
        painter.floating(painter.bounds(), theme.radius);
        let width = painter.size().x - 2.0 * Self::inset(theme).x + 1.0;
        let text = painter.cx().lay_out_text(&self.0, &Self::style(theme), width);
        painter.text_layout(Self::inset(theme), &text);
    }
}

#[cfg(test)]
mod tests {
    use viewfinder_input::{InputEvent, Key};

    use super::*;
    use crate::testing::TestUi;
    use crate::{Button, Panel, UiSpawn};

    fn button_in_a_panel() -> TestUi {
        TestUi::new(|cx| {
            let panel = cx.spawn(Panel::new()).tooltip("The panel").at(100.0, 100.0).id();
            cx.spawn(Button::new("Save")).tooltip("Writes the file").child_of(panel).try_id()
        })
    }

    #[test]
    fn the_innermost_appears_when_the_pointer_has_rested_and_goes_with_a_press() {
        let mut ui = button_in_a_panel();
        let point = ui.point("Save");
        ui.input([InputEvent::MouseMoved(point)]);
        ui.run_ticks(20);
        assert!(!ui.shows("Writes the file"));
        ui.run_ticks(20);
        assert!(ui.is_idle() && !ui.shows("The panel"));
        assert_eq!(ui.bounds("Writes the file").min.y, ui.bounds("Save").max.y + 4.0);
        ui.click_at(point);
        ui.input([InputEvent::MouseMoved(point + 1.0)]);
        ui.run_ticks(60);
        assert!(!ui.shows("Writes the file"));
    }

    #[test]
    fn keys_bring_it_and_send_it_away() {
        let mut ui = button_in_a_panel();
        ui.keys(&[Key::Tab]);
        ui.run_ticks(40);
        assert!(ui.shows("Writes the file"));
        ui.keys(&[Key::Escape]);
        assert!(!ui.shows("Writes the file"));
        let button = ui.node("Save");
        assert_eq!(ui.semantics(button).unwrap().node().description(), Some("Writes the file"));
    }
}
