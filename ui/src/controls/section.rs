//! A heading that folds away what is under it.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine2, Vec2};
use serde::{Deserialize, Serialize};
use viewfinder_core::extend::{Suppression, set_suppressed};
use viewfinder_core::{Child, Color, Component, Context, NodeId, Painter, Rect, Result, StateHasher};

use crate::widget::definition::widget_hooks;
use crate::{
    Activated, Align, Arrow, FocusRing, FontWeight, Icon, Intent, Layout, Pressable, Role, Semantics,
    TextContext, TextPainter, TextStyle, TextWidth, Theme, Ui, UiPainter, ValueWidget, VerticalAlign, Widget,
};

/// A column under a heading that opens and closes it. Its value is whether it is open; it sends
/// [`Changed<bool>`](crate::Changed). While it is closed, its children are inactive.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct Section {
    title: String,
    closed: bool,
}

/// The children that a section made inactive.
#[derive(Clone, Default)]
struct Folded(Vec<NodeId>);

impl Component for Folded {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
}

impl Section {
    /// An open section with this heading.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), closed: false }
    }

    /// Closed at first.
    pub fn closed(self) -> Self {
        Self { closed: true, ..self }
    }

    fn fold(cx: &mut Context, node: NodeId) -> Result {
        let is_closed = cx.get::<Self>(node)?.closed;
        let folded: Vec<_> =
            cx.children(node).filter(|&child| is_closed && !cx.has::<Heading>(child)).collect();
        for &child in &folded {
            set_suppressed(cx, child, Some(Suppression::Inactive))?;
        }
        for child in std::mem::replace(&mut cx.get_mut_quietly::<Folded>(node)?.0, folded) {
            if !is_closed || cx.parent(child) != Some(node) {
                _ = set_suppressed(cx, child, None);
            }
        }
        Ok(())
    }
}

impl ValueWidget for Section {
    type Value = bool;

    fn value(&self) -> bool {
        !self.closed
    }

    fn set_value(&mut self, open: bool) {
        self.closed = !open;
    }
}

impl Widget for Section {
    fn build(cx: &mut Context, node: NodeId) -> Result {
        cx.insert(node, (Folded::default(), Child(Heading(Self::default()))))
    }

    fn layout(&self, theme: &Theme) -> Layout {
        Layout::column().gap(theme.spacing / 2.0).padding([0.0, 0.0, 0.0, indent(theme)])
    }

    fn describe(&self, _: &Context, _: NodeId) -> Option<Semantics> {
        Some(Semantics::new(Role::Group).with_label(&self.title))
    }
}

impl Component for Section {
    fn attached(cx: &mut Context, node: NodeId) -> Result {
        cx.add_widget::<Self>(node)
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        let (section, heading) =
            (cx.get::<Self>(node)?.clone(), cx.children(node).find(|&it| cx.has::<Heading>(it)));
        if let Some(heading) = heading {
            cx.set_look_on(heading, section.value());
            cx.insert(heading, Heading(section))?;
        }
        Self::fold(cx, node)
    }

    /// A child that is added while it is closed makes it taller, and is folded away then.
    fn resized(cx: &mut Context, node: NodeId) -> Result {
        Self::fold(cx, node)
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add(self.closed);
    }
}

/// What is in a section lines up with its title.
fn indent(theme: &Theme) -> f32 {
    theme.icon_size() + theme.spacing
}

#[derive(Clone)]
struct Heading(Section);

impl Heading {
    fn style(theme: &Theme) -> TextStyle {
        theme.text_style().weight(FontWeight::MEDIUM).vertical_align(VerticalAlign::Middle).ellipsis()
    }

    fn turn(cx: &mut Context, is_open: impl FnOnce(bool) -> Option<bool>) -> Result {
        let Some(section) = cx.parent(cx.node()) else { return Ok(()) };
        let before = cx.get::<Section>(section)?.value();
        let Some(now) = is_open(before).filter(|&now| now != before) else { return Ok(()) };
        cx.consume_event();
        Section::change(cx, section, now)
    }
}

impl Widget for Heading {
    fn build(cx: &mut Context, node: NodeId) -> Result {
        cx.insert(node, (Pressable, FocusRing::Inside))?;
        cx.listen_while_enabled(node, |cx, _: &Activated| Self::turn(cx, |is_open| Some(!is_open)))?;
        cx.listen_while_enabled(node, |cx, intent: &Intent| {
            Self::turn(cx, |_| match intent {
                Intent::Expand | Intent::Move(Arrow::Right) => Some(true),
                Intent::Collapse | Intent::Move(Arrow::Left) => Some(false),
                _ => None,
            })
        })
    }

    fn layout(&self, theme: &Theme) -> Layout {
        Layout::new().align_self(Align::Stretch).margin([0.0, 0.0, 0.0, -indent(theme)])
    }

    fn measure(&self, cx: &Context, _: f32) -> Vec2 {
        let theme = cx.theme();
        let title = cx.measure_text(&self.0.title, &Self::style(theme), TextWidth::MaxContent);
        Vec2::new(indent(theme) + title.x + theme.spacing, theme.control_height)
    }

    fn describe(&self, _: &Context, _: NodeId) -> Option<Semantics> {
        Some(Semantics::new(Role::Button).with_label(&self.0.title).expanded(self.0.value()).activatable())
    }
}

impl Component for Heading {
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);

    widget_hooks!();

    fn paint(&self, painter: &mut Painter<'_>) {
        let (theme, look, bounds) = (painter.theme(), painter.look(), painter.bounds());
        painter.rounded_rect(bounds, theme.radius, look.fill(Color::TRANSPARENT));
        let turned = Affine2::from_angle_translation(
            look.on * FRAC_PI_2,
            Vec2::new(indent(theme), bounds.height()) / 2.0,
        );
        painter.transform(turned, |painter| {
            let place = Rect::from_center(Vec2::ZERO, Vec2::splat(theme.icon_size()));
            painter.icon(place, Icon::ChevronRight, look.dimmed(theme.text_muted));
        });
        let place = Rect { min: Vec2::X * indent(theme), ..bounds };
        painter.text(place, &self.0.title, &Self::style(theme).color(look.dimmed(theme.text)));
    }
}

#[cfg(test)]
mod tests {
    use viewfinder_input::Key;

    use super::*;
    use crate::Button;
    use crate::testing::TestUi;

    #[test]
    fn it_folds_by_click_and_by_keys_and_leaves_hidden_children_hidden() {
        let mut ui = TestUi::new(|cx| {
            cx.spawn(Section::new("Advanced")).name("section").children(|cx| {
                cx.spawn(Button::new("Reset"));
                cx.spawn(Button::new("Secret")).active(false).finish()
            })
        });
        assert_eq!(ui.bounds("section").height(), 60.0);
        ui.click("Advanced");
        let section = ui.node("section");
        ui.spawn(Button::new("Late")).child_of(section);
        assert_eq!(ui.bounds("section").height(), 28.0);
        ui.keys(&[Key::ArrowRight]);
        assert!(ui.shows("Reset") && ui.shows("Late") && !ui.shows("Secret"));
        ui.keys(&[Key::Enter]);
        assert!(!ui.shows("Reset"));
    }

    #[test]
    fn what_the_app_switches_on_or_off_while_it_is_closed_stays_so() {
        let mut ui = TestUi::new(|cx| {
            cx.spawn(Section::new("Advanced").closed()).children(|cx| {
                cx.spawn(Button::new("Reset")).name("off");
                cx.spawn(Button::new("Secret")).name("on").active(false).finish()
            })
        });
        let [off, on] = ["off", "on"].map(|name| ui.find(name).unwrap());
        ui.set_active(off, false).and(ui.set_active(on, true)).unwrap();
        assert!(!ui.is_active(on));
        ui.click("Advanced");
        assert!(ui.shows("Secret") && !ui.shows("Reset"));
    }
}
