//! One choice among a few that are all in sight.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use viewfinder_core::{BoxShadow, Color, Component, Context, NodeId, Painter, Result, StateHasher};
use viewfinder_input::{BlocksGame, Collider, Focusable};

use super::mark_and_label;
use crate::binding::report_moved_value;
use crate::containers::follow_label;
use crate::{
    Activated, Align, Arrow, FontWeight, Intent, Layout, Pressable, Role, Semantics, TextContext,
    TextPainter, TextStyle, TextWidth, Theme, Ui, UiPainter, ValueWidget, Widget,
};

const SEGMENT_INSET: f32 = 2.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
enum Kind {
    #[default]
    Column,
    Row,
    Segmented,
}

/// Options of which one is chosen. Its value is that one's index; it sends [`Changed<usize>`](crate::Changed).
///
/// It is one stop for Tab, and the arrows along it choose.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct RadioGroup {
    options: Vec<String>,
    #[serde(rename = "value")]
    selected: usize,
    /// Its value before its options last moved.
    #[serde(skip)]
    former: Option<usize>,
    kind: Kind,
}

impl RadioGroup {
    /// These options in a column, with the first chosen.
    pub fn new(options: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { options: options.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    /// Side by side.
    pub fn horizontal(self) -> Self {
        Self { kind: Kind::Row, ..self }
    }

    /// Side by side, as the segments of one bar.
    pub fn segmented(self) -> Self {
        Self { kind: Kind::Segmented, ..self }
    }

    /// Its options.
    pub fn options(&self) -> &[String] {
        &self.options
    }

    /// Replaces its options, of which the chosen one stays chosen. If that is gone, it is the one in its place.
    pub fn set_options(&mut self, options: impl IntoIterator<Item = impl Into<String>>) {
        let (before, old) = (self.value(), std::mem::replace(&mut self.options, Self::new(options).options));
        self.selected = follow_label(&old, &self.options, before);
        self.former = self.former.or((self.selected != before).then_some(before));
    }

    /// The chosen option, unless it has none.
    pub fn chosen(&self) -> Option<&str> {
        self.options.get(self.value()).map(String::as_str)
    }

    fn step(cx: &mut Context, intent: &Intent) -> Result {
        let node = cx.node();
        let group = cx.get::<Self>(node)?;
        let next = match (group.kind == Kind::Column, intent) {
            (true, Intent::Move(Arrow::Up)) | (false, Intent::Move(Arrow::Left)) => {
                group.value().checked_sub(1)
            }
            (true, Intent::Move(Arrow::Down)) | (false, Intent::Move(Arrow::Right)) => {
                Some(group.value() + 1)
            }
            _ => None,
        };
        // Past its ends the focus moves on, or a pad could never leave.
        let Some(next) = next.filter(|&next| next < group.options.len()) else { return Ok(()) };
        cx.consume_event();
        Self::change(cx, node, next)
    }
}

impl ValueWidget for RadioGroup {
    type Value = usize;

    fn value(&self) -> usize {
        self.selected.min(self.options.len().saturating_sub(1))
    }

    fn take_former_value(&mut self) -> Option<usize> {
        self.former.take()
    }

    fn set_value(&mut self, index: usize) {
        self.former = None;
        self.selected = index.min(self.options.len().saturating_sub(1));
    }
}

impl Widget for RadioGroup {
    fn build(cx: &mut Context, node: NodeId) -> Result {
        cx.insert(node, (Focusable::new(), Collider::rect(), BlocksGame))?;
        cx.listen_while_enabled(node, Self::step)
    }

    fn layout(&self, theme: &Theme) -> Layout {
        match self.kind {
            Kind::Column => Layout::column(),
            Kind::Row => Layout::row().wrap().gaps(theme.spacing * 2.0, 0.0),
            Kind::Segmented => {
                Layout::row().padding(SEGMENT_INSET).align(Align::Stretch).height(theme.control_height)
            }
        }
    }

    fn describe(&self, _: &Context, _: NodeId) -> Option<Semantics> {
        Some(Semantics::new(Role::RadioGroup).with_value(self.chosen().unwrap_or_default()))
    }
}

impl Component for RadioGroup {
    fn attached(cx: &mut Context, node: NodeId) -> Result {
        cx.add_widget::<Self>(node)
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        if cx.get::<Self>(node)?.former.is_some() {
            report_moved_value::<Self>(cx, node)?;
        }
        let group = cx.get::<Self>(node)?.clone();
        let mut old =
            cx.children(node).filter(|&child| cx.has::<RadioButton>(child)).collect::<Vec<_>>().into_iter();
        for (index, label) in group.options.iter().enumerate() {
            let (is_on, is_segment) = (index == group.value(), group.kind == Kind::Segmented);
            let button = RadioButton { label: label.clone(), index, is_on, is_segment };
            match old.next() {
                Some(child) if *cx.get::<RadioButton>(child)? == button => {}
                Some(child) => cx.insert(child, button)?,
                None => _ = cx.spawn(button).child_of(node).try_id()?,
            }
        }
        old.for_each(|child| _ = cx.despawn(child));
        cx.relayout(node)
    }

    fn paint(&self, painter: &mut Painter<'_>) {
        if self.kind == Kind::Segmented {
            let theme = painter.theme();
            let well = if theme.is_dark() { theme.field } else { theme.track.faded(0.5) };
            painter.rounded_rect(painter.bounds(), theme.radius + 1.0, painter.look().dimmed(well));
        }
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add(self.value());
    }
}

#[derive(Clone, PartialEq)]
struct RadioButton {
    label: String,
    index: usize,
    is_on: bool,
    is_segment: bool,
}

fn segment_style(theme: &Theme) -> TextStyle {
    theme.text_style().weight(FontWeight::MEDIUM).centered().ellipsis()
}

impl Widget for RadioButton {
    fn build(cx: &mut Context, node: NodeId) -> Result {
        cx.insert(node, Pressable)?;
        cx.remove::<Focusable>(node)?;
        cx.listen_while_enabled(node, move |cx, _: &Activated| {
            cx.consume_event();
            let index = cx.get::<Self>(node)?.index;
            cx.parent(node).map_or(Ok(()), |group| RadioGroup::change(cx, group, index))
        })
    }

    fn layout(&self, _: &Theme) -> Layout {
        if self.is_segment { Layout::new().spread() } else { Layout::new() }
    }

    fn measure(&self, cx: &Context, max_width: f32) -> Vec2 {
        let theme = cx.theme();
        if !self.is_segment {
            return mark_and_label::measure(cx, Vec2::splat(theme.icon_size()), &self.label, max_width);
        }
        cx.measure_text(&self.label, &segment_style(theme), TextWidth::MaxContent)
            + Vec2::X * theme.spacing * 2.5
    }

    fn describe(&self, _: &Context, _: NodeId) -> Option<Semantics> {
        Some(Semantics::new(Role::RadioButton).with_label(&self.label).toggled(self.is_on).activatable())
    }
}

impl Component for RadioButton {
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        let is_on = cx.get::<Self>(node)?.is_on;
        cx.set_look_on(node, is_on);
        cx.add_widget::<Self>(node)
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        cx.relayout(node)
    }

    fn paint(&self, painter: &mut Painter<'_>) {
        let (theme, look, bounds) = (painter.theme(), painter.look(), painter.bounds());
        if self.is_segment {
            let (radius, shown) = (theme.radius - 1.0, |color: Color| look.dimmed(color.faded(look.on)));
            painter.shadow(bounds, radius, BoxShadow::new(2.0, shown(theme.shadow)).offset(0.0, 0.5));
            painter.rounded_rect(bounds, radius, shown(theme.control));
            let ink = theme.text_muted.mix(theme.text, look.on.max(look.hover));
            painter.text(bounds, &self.label, &segment_style(theme).color(look.dimmed(ink)));
        } else {
            let mark = mark_and_label::paint(painter, Vec2::splat(theme.icon_size()), &self.label);
            mark_and_label::well(painter, mark, mark.width() / 2.0);
            painter.circle(mark.center(), mark.width() * 0.19 * look.on, look.dimmed(theme.on_accent));
        }
    }
}

#[cfg(test)]
mod tests {
    use viewfinder_input::{Input, Key};

    use super::*;
    use crate::testing::TestUi;
    use crate::{Button, Changed};

    #[test]
    fn a_click_chooses_and_the_arrows_step_until_they_leave_it() {
        let mut ui = TestUi::new(|cx| {
            cx.spawn(Layout::column()).children(|cx| {
                cx.spawn(RadioGroup::new(["Low", "Medium", "High"]));
                cx.spawn(Button::new("Next")).finish()
            })
        });
        ui.record_as(|changed: &Changed<usize>| changed.value);
        ui.click("High");
        ui.click("High");
        ui.keys(&[Key::ArrowUp, Key::ArrowUp, Key::ArrowUp, Key::ArrowDown, Key::ArrowDown, Key::ArrowDown]);
        assert_eq!(ui.heard::<usize>(), [2, 1, 0, 1, 2]);
        assert_eq!(Some(ui.node("Next")), ui.focused());
    }

    #[test]
    fn other_options_take_the_place_of_the_old() -> Result {
        let mut ui =
            TestUi::new(|cx| cx.spawn(RadioGroup::new(["A", "B", "C"]).segmented()).name("group").try_id());
        let group = ui.node("group");
        ui.insert(group, RadioGroup::new(["X", "Y"]).segmented().with_value(9))?;
        assert!(ui.shows("Y") && !ui.shows("C"));
        ui.keys(&[Key::Tab, Key::ArrowLeft]);
        assert_eq!(ui.get::<RadioGroup>(group)?.value(), 0);
        Ok(())
    }

    #[test]
    fn the_chosen_option_stays_chosen_when_the_options_are_sorted_or_translated() {
        let mut group = RadioGroup::new(["Low", "Medium", "High"]).with_value(2);
        group.set_options(["High", "Low", "Medium"]);
        assert_eq!(group.chosen(), Some("High"));
        group.set_options(["Hoch", "Niedrig", "Mittel"]);
        assert_eq!(group.chosen(), Some("Hoch"));
    }
}
