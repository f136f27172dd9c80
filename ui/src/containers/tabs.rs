//! Pages of which one is shown, under a strip of their names.

use std::collections::BTreeMap;

use glam::Vec2;
use serde::{Deserialize, Serialize};
use viewfinder_core::{Color, Component, Context, NodeId, Painter, Radii, Rect, Result, StateHasher};
use viewfinder_input::{Focusable, Input, Key, KeyDown};

use super::rows::keys::follow_label;
use crate::binding::report_moved_value;
use crate::menus::{open_tab_menu, tab_menu_button};
use crate::widget::strip::Strip;
use crate::{
    Activated, Arrow, FocusRing, FontWeight, Icon, Intent, Layout, Pressable, Role, Semantics, SkipsTab,
    TextContext, TextPainter, TextStyle, TextWidth, Theme, Ui, UiPainter, ValueWidget, Widget,
};

/// Shows one of its children, under a strip with a tab for each. Its value is that child's index.
///
/// With no children it is only the strip. The arrows, Home and End move along it, and Ctrl+Page Up and Ctrl+Page Down
/// turn the page from anywhere inside. A strip that is too short for all tabs ends in a button that lists them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[must_use]
pub struct Tabs {
    labels: Vec<String>,
    /// By label, so that they follow their tabs.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    icons: BTreeMap<String, Icon>,
    #[serde(default, rename = "value")]
    selected: usize,
    #[serde(skip)]
    strip: NodeId,
    /// Its value before its labels last moved.
    #[serde(skip)]
    former: Option<usize>,
}

impl Tabs {
    /// Tabs with these labels, the first of them selected.
    pub fn new(labels: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            labels: labels.into_iter().map(Into::into).collect(),
            icons: BTreeMap::new(),
            selected: 0,
            strip: NodeId::default(),
            former: None,
        }
    }

    /// With an icon on the tab that has this label.
    pub fn icon(mut self, label: impl Into<String>, icon: Icon) -> Self {
        self.set_icon(label, icon);
        self
    }

    /// Changes or removes the icon of the tab that has this label.
    pub fn set_icon(&mut self, label: impl Into<String>, icon: impl Into<Option<Icon>>) {
        match icon.into() {
            Some(icon) => self.icons.insert(label.into(), icon),
            None => self.icons.remove(&label.into()),
        };
    }

    /// Its labels.
    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    /// Replaces its labels. Call it whenever you add, move or remove a page.
    ///
    /// The selected tab stays selected. If it is gone, the one in its place is.
    pub fn set_labels(&mut self, labels: impl IntoIterator<Item = impl Into<String>>) {
        let (before, old) = (self.value(), std::mem::replace(&mut self.labels, Self::new(labels).labels));
        self.selected = follow_label(&old, &self.labels, before);
        self.former = self.former.or((self.selected != before).then_some(before));
    }
}

impl ValueWidget for Tabs {
    type Value = usize;

    fn value(&self) -> usize {
        self.selected
    }

    fn take_former_value(&mut self) -> Option<usize> {
        self.former.take()
    }

    fn set_value(&mut self, index: usize) {
        self.former = None;
        self.selected = index.min(self.labels.len().saturating_sub(1));
    }
}

/// Selects the tab that `choose` names, from the selected one and their number, and gives it the focus.
fn select_tab(cx: &mut Context, node: NodeId, choose: impl FnOnce(usize, usize) -> usize) -> Result {
    let tabs = cx.get::<Tabs>(node)?;
    let (count, strip) = (tabs.labels.len().max(1), tabs.strip);
    let index = choose(tabs.selected, count) % count;
    cx.consume_event();
    let tab = cx.get::<Strip>(strip)?.items.get(index).copied();
    cx.set_focus(tab)?;
    Tabs::change(cx, node, index)
}

fn spawn_strip(cx: &mut Context, node: NodeId) -> Result<NodeId> {
    let strip = cx.spawn(()).child_of(node).try_id()?;
    let button = tab_menu_button(move |cx| {
        let Tabs { labels, selected, .. } = cx.get::<Tabs>(node)?.clone();
        open_tab_menu(cx, labels, selected, move |cx, index| select_tab(cx, node, |_, _| index))
    });
    let button = cx.spawn(button).child_of(strip).visible(false).try_id()?;
    cx.insert(strip, Strip { button, ..Strip::default() }).map(|()| strip)
}

impl Widget for Tabs {
    fn build(cx: &mut Context, node: NodeId) -> Result {
        cx.listen_while_enabled(node, move |cx, press: &KeyDown| {
            let is_on_strip =
                cx.focused().and_then(|tab| cx.parent(tab)) == Some(cx.get::<Self>(node)?.strip);
            match press.logical {
                Key::PageUp if press.modifiers.control => select_tab(cx, node, |at, count| at + count - 1),
                Key::PageDown if press.modifiers.control => select_tab(cx, node, |at, _| at + 1),
                Key::Home if is_on_strip => select_tab(cx, node, |_, _| 0),
                Key::End if is_on_strip => select_tab(cx, node, |_, count| count - 1),
                _ => Ok(()),
            }
        })
    }

    fn layout(&self, theme: &Theme) -> Layout {
        Layout::column().gap(theme.spacing)
    }
}

impl Component for Tabs {
    fn attached(cx: &mut Context, node: NodeId) -> Result {
        cx.add_widget::<Self>(node)
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        let tabs = cx.get_mut_quietly::<Self>(node)?;
        tabs.selected = tabs.selected.min(tabs.labels.len().saturating_sub(1));
        let Self { labels, icons, selected, former, .. } = tabs.clone();
        if former.is_some() {
            report_moved_value::<Self>(cx, node)?;
        }
        let strip = cx.children(node).find(|&child| cx.has::<Strip>(child));
        let strip = strip.map_or_else(|| spawn_strip(cx, node), Ok)?;
        cx.get_mut_quietly::<Self>(node)?.strip = strip;
        if cx.children(node).next() != Some(strip) {
            cx.set_child_index(strip, 0)?;
        }
        let Strip { items: old, button, .. } = cx.get(strip)?;
        let has_focus = cx.focused().is_some_and(|focused| old.contains(&focused));
        let (mut tabs, mut items, button) = (old.clone().into_iter(), Vec::new(), *button);
        for (index, label) in labels.into_iter().enumerate() {
            let tab = tabs.next().map_or_else(|| cx.spawn(()).child_of(strip).try_id(), Ok)?;
            let (is_selected, icon) = (index == selected, icons.get(&label).copied());
            _ = cx.remove::<SkipsTab>(tab);
            cx.insert(
                tab,
                (Tab { label, icon, index, is_selected, owner: node }, (!is_selected).then_some(SkipsTab)),
            )?;
            cx.set_look_on(tab, is_selected);
            items.push(tab);
        }
        tabs.for_each(|extra| _ = cx.despawn(extra));
        if let Some(&tab) = items.get(selected) {
            // It may have been left out of the strip, which is laid out only later.
            cx.set_visible(tab, true)?;
            if has_focus {
                cx.set_focus(tab)?;
            }
        }
        cx.raise(button)?;
        cx.insert(strip, Strip { items, button, selected_tab: Some(selected) })?;
        let pages: Vec<_> = cx.children(node).skip(1).collect();
        pages.into_iter().enumerate().try_for_each(|(index, page)| cx.set_visible(page, index == selected))
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add((&self.labels, self.selected));
    }
}

#[derive(Clone)]
struct Tab {
    label: String,
    icon: Option<Icon>,
    index: usize,
    is_selected: bool,
    owner: NodeId,
}

impl Tab {
    /// The room that its icon takes before its label.
    fn icon_room(&self, theme: &Theme) -> f32 {
        self.icon.map_or(0.0, |_| theme.icon_size() + 0.75 * theme.spacing)
    }
}

fn label_style(theme: &Theme) -> TextStyle {
    theme.text_style().weight(FontWeight::MEDIUM).centered().ellipsis()
}

impl Widget for Tab {
    fn build(cx: &mut Context, node: NodeId) -> Result {
        let Self { owner, index, .. } = *cx.get(node)?;
        cx.insert(node, (Focusable::new(), Pressable, FocusRing::Inside))?;
        cx.listen_while_enabled(node, move |cx, _: &Activated| select_tab(cx, owner, |_, _| index))?;
        cx.listen_while_enabled(node, move |cx, intent: &Intent| match intent {
            Intent::Move(Arrow::Left) => select_tab(cx, owner, |at, count| at + count - 1),
            Intent::Move(Arrow::Right) => select_tab(cx, owner, |at, _| at + 1),
            _ => Ok(()),
        })
    }

    fn measure(&self, cx: &Context, _: f32) -> Vec2 {
        let theme = cx.theme();
        let text = cx.measure_text(&self.label, &label_style(theme), TextWidth::MaxContent);
        Vec2::new(self.icon_room(theme) + text.x + 2.5 * theme.spacing, theme.control_height + 6.0)
    }

    fn describe(&self, _: &Context, _: NodeId) -> Option<Semantics> {
        Some(Semantics::new(Role::Tab).with_label(&self.label).selected(self.is_selected).activatable())
    }
}

impl Component for Tab {
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        cx.add_widget::<Self>(node)
    }

    fn paint(&self, painter: &mut Painter<'_>) {
        let (theme, look, size) = (painter.theme(), painter.look(), painter.size());
        let body = Rect::new(0.0, 2.0, size.x, size.y - 7.0);
        painter.rounded_rect(body, theme.radius, look.fill(Color::TRANSPARENT));
        let ink = look.dimmed(theme.text_muted.mix(theme.text, look.on.max(look.hover)));
        if let Some(icon) = self.icon {
            painter.icon(
                Rect::new(1.25 * theme.spacing, body.min.y, theme.icon_size(), body.height()),
                icon,
                ink,
            );
        }
        let words = Rect { min: body.min + Vec2::X * self.icon_room(theme), ..body };
        painter.text(words, &self.label, &label_style(theme).color(ink));
        let mark = Rect::new(theme.spacing, size.y - 2.0, size.x - 2.0 * theme.spacing, 2.0);
        painter.rounded_rect(mark, Radii::top(2.0), look.dimmed(theme.accent.faded(look.on)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::TestUi;
    use crate::{Button, Changed};

    fn three_pages() -> TestUi {
        TestUi::new(|cx| {
            cx.spawn(Tabs::new(["A", "B", "C"])).children(|cx| {
                ["a", "b", "c"].into_iter().try_for_each(|page| cx.spawn(Button::new(page)).finish())
            })
        })
    }

    fn pages(ui: &mut TestUi) -> [bool; 3] {
        ["a", "b", "c"].map(|page| ui.shows(page))
    }

    #[test]
    fn a_click_on_a_tab_shows_its_page_alone() {
        let mut ui = three_pages();
        ui.record::<Changed<usize>>();
        assert_eq!(pages(&mut ui), [true, false, false]);
        ui.click("C");
        assert_eq!((pages(&mut ui), ui.heard::<Changed<usize>>()[0].value), ([false, false, true], 2));
    }

    #[test]
    fn the_arrows_turn_the_page_and_tab_goes_into_it() {
        let mut ui = three_pages();
        ui.keys(&[Key::Tab, Key::ArrowRight, Key::Tab]);
        assert_eq!(Some(ui.node("b")), ui.focused());
        ui.chord(&[Key::ControlLeft, Key::PageDown]);
        ui.keys(&[Key::ArrowRight]);
        assert_eq!(pages(&mut ui), [true, false, false]);
    }

    #[test]
    fn a_narrow_strip_shows_whole_tabs_and_lists_the_others_in_a_menu() -> Result {
        let labels = ["General", "Appearance", "Keyboard", "Network", "Advanced"];
        let mut ui = TestUi::new(|cx| cx.spawn(Tabs::new(labels)).name("tabs").try_id());
        let (tabs, whole) = (ui.node("tabs"), labels.map(|label| ui.bounds(label).width()));
        assert!(!ui.shows("All tabs"));
        ui.set_size(tabs, Vec2::new(220.0, 100.0))?;
        assert!(ui.shows("Appearance") && !ui.shows("Advanced"));
        ui.click("All tabs");
        ui.click("Advanced");
        for (index, label) in labels.into_iter().enumerate().rev() {
            let (bounds, end) = (ui.bounds(label), ui.bounds("All tabs").min.x);
            assert!((bounds.width() - whole[index]).abs() <= 1.0 && bounds.max.x <= end, "{label}");
            assert_eq!(ui.get::<Tabs>(tabs)?.value(), index);
            ui.keys(&[Key::ArrowLeft]);
        }
        Ok(())
    }

    #[test]
    fn the_selected_tab_and_the_focus_stay_when_an_earlier_one_is_removed() -> Result {
        let mut ui = three_pages();
        ui.click("B");
        let page = ui.node("b");
        let tabs = ui.parent(page).unwrap();
        let first = ui.children(tabs).nth(1).unwrap();
        ui.despawn(first);
        ui.get_mut::<Tabs>(tabs)?.set_labels(["B", "C"]);
        assert_eq!((pages(&mut ui), Some(ui.node("B"))), ([false, true, false], ui.focused()));
        Ok(())
    }
}
