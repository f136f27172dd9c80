//! One choice from a list that opens.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use viewfinder_core::{Component, Context, NodeId, Painter, Rect, Result, StateHasher};

use crate::binding::report_moved_value;
use crate::containers::follow_label;
use crate::menus::{Menu, MenuChosen, MenuItem};
use crate::{
    Activated, Icon, Intent, Popup, Pressable, Role, Semantics, TextContext, TextPainter, TextWidth, Theme,
    Ui, UiPainter, ValueWidget, VerticalAlign, Widget,
};

const ROWS_IN_SIGHT: usize = 10;
/// In a long list, only this many options are measured for its width.
const MEASURED: usize = 64;

/// A button that shows the chosen one of its options, and opens a list of all. Its value is that one's index; it sends
/// [`Changed<usize>`](crate::Changed). A long list scrolls, and typing finds an option in it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct Dropdown {
    options: Vec<String>,
    #[serde(rename = "value")]
    selected: usize,
    /// Its value before its options last moved.
    #[serde(skip)]
    former: Option<usize>,
}

#[derive(Clone, Default)]
struct List(Option<NodeId>);

impl Component for List {
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
}

impl Dropdown {
    /// These options, with the first chosen.
    pub fn new(options: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { options: options.into_iter().map(Into::into).collect(), ..Self::default() }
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

    fn list(cx: &Context, node: NodeId) -> Option<NodeId> {
        cx.get::<List>(node).ok()?.0.filter(|&list| cx.is_alive(list))
    }

    fn open(cx: &mut Context) -> Result {
        let (node, dropdown) = (cx.node(), cx.get::<Self>(cx.node())?);
        if dropdown.options.is_empty() || Self::list(cx, node).is_some() {
            return Ok(());
        }
        let selected = dropdown.value();
        let item = |(index, option): (usize, &String)| MenuItem::new(option).checked(index == selected);
        let menu = Menu::new(dropdown.options.iter().enumerate().map(item))
            .list_box(selected)
            .max_rows(ROWS_IN_SIGHT);
        let list = cx.spawn(Popup::below(node)).try_id()?;
        let width = cx.get::<Popup>(list)?.anchor_bounds(cx).map_or(0.0, Rect::width);
        cx.insert(list, menu.min_width(width))?;
        cx.insert(node, List(Some(list)))
    }

    fn on_intent(cx: &mut Context, intent: &Intent) -> Result {
        let node = cx.node();
        match intent {
            Intent::Expand => Self::open(cx),
            Intent::SetText(text) => {
                match cx.get::<Self>(node)?.options.iter().position(|option| option == text) {
                    Some(index) => Self::change(cx, node, index),
                    None => Ok(()),
                }
            }
            _ => Ok(()),
        }
    }
}

impl ValueWidget for Dropdown {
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

/// The room before the text, and after it.
fn insets(theme: &Theme) -> (f32, f32) {
    (theme.spacing * 1.25, theme.icon_size() + theme.spacing * 1.5)
}

impl Widget for Dropdown {
    fn build(cx: &mut Context, node: NodeId) -> Result {
        cx.insert(node, Pressable)?;
        cx.listen_while_enabled(node, |cx, _: &Activated| {
            cx.consume_event();
            Self::open(cx)
        })?;
        cx.listen_while_enabled(node, Self::on_intent)?;
        cx.listen_while_enabled(node, move |cx, chosen: &MenuChosen| {
            // A context menu on the same node is no business of the list's.
            if cx.get::<Self>(node)?.options.get(chosen.index) != Some(&chosen.label) {
                return Ok(());
            }
            cx.consume_event();
            Self::change(cx, node, chosen.index)
        })
    }

    fn measure(&self, cx: &Context, _: f32) -> Vec2 {
        let (theme, (before, after)) = (cx.theme(), insets(cx.theme()));
        let width = |option: &String| {
            cx.measure_text(option, &theme.text_style().ellipsis(), TextWidth::MaxContent).x
        };
        let widest = self.options.iter().take(MEASURED).map(width).fold(theme.font_size, f32::max);
        Vec2::new(before + widest + after + 1.0, theme.control_height)
    }

    fn describe(&self, cx: &Context, node: NodeId) -> Option<Semantics> {
        let is_open = Self::list(cx, node).is_some();
        Some(
            Semantics::new(Role::ComboBox)
                .with_value(self.chosen().unwrap_or_default())
                .expanded(is_open)
                .activatable(),
        )
    }
}

impl Component for Dropdown {
    fn attached(cx: &mut Context, node: NodeId) -> Result {
        cx.add_widget::<Self>(node)
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        if cx.get::<Self>(node)?.former.is_some() {
            report_moved_value::<Self>(cx, node)?;
        }
        cx.relayout(node)
    }

    fn paint(&self, painter: &mut Painter<'_>) {
        let (theme, bounds) = (painter.theme(), painter.bounds());
        let (before, after) = insets(theme);
        painter.control(bounds);
        let place = Rect { min: Vec2::X * before, max: bounds.max - Vec2::X * after };
        painter.text(
            place,
            self.chosen().unwrap_or_default(),
            &painter.text_style().vertical_align(VerticalAlign::Middle).ellipsis(),
        );
        let center = Vec2::new(bounds.max.x - after / 2.0, bounds.center().y);
        let ink = painter.look().dimmed(theme.text_muted);
        painter.icon(Rect::from_center(center, Vec2::splat(theme.icon_size())), Icon::ChevronDown, ink);
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add(self.value());
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;
    use viewfinder_input::{Input, InputEvent, Key};

    use super::*;
    use crate::testing::TestUi;
    use crate::{Changed, UiSpawn};

    fn dropdown(options: impl IntoIterator<Item = impl Into<String>>, y: f32) -> TestUi {
        let mut ui = TestUi::new(|cx| cx.spawn(Dropdown::new(options)).labelled("Pick").at(50.0, y).try_id());
        ui.record_as(|changed: &Changed<usize>| changed.value);
        ui
    }

    #[test]
    fn near_the_foot_of_the_screen_it_opens_upward_and_a_click_chooses() {
        let mut ui = dropdown(["Apple", "Pear", "Plum"], 560.0);
        ui.click("Pick");
        assert!(ui.bounds("Plum").max.y < 560.0);
        ui.click("Plum");
        assert_eq!(ui.heard::<usize>(), [2]);
        assert!(!ui.shows("Apple"));
    }

    #[test]
    fn keys_alone_choose_spell_and_cancel() {
        let mut ui = dropdown(["Apple", "Pear", "Plum", "Quince"], 0.0);
        ui.keys(&[
            Key::Tab,
            Key::Enter,
            Key::ArrowUp,
            Key::Enter,
            Key::Space,
            Key::Home,
            Key::Escape,
            Key::Enter,
        ]);
        ui.input(["p", "L"].map(|text| InputEvent::Text(text.into())));
        ui.keys(&[Key::Enter]);
        assert_eq!(ui.heard::<usize>(), [3, 2]);
        assert_eq!(Some(ui.node("Pick")), ui.focused());
    }

    #[test]
    fn a_long_list_builds_ten_rows_and_scrolls_by_wheel_bar_and_keys() {
        let mut ui = dropdown((0..20_000).map(|index| format!("Item {index}")), 0.0);
        ui.click("Pick");
        assert!(ui.counts().nodes < 20);
        let (row, bounds) = (ui.point("Item 0"), ui.bounds("Item 0"));
        ui.input([InputEvent::MouseMoved(row), InputEvent::WheelPixels(vec2(0.0, -270.0))]);
        assert!(ui.shows("Item 19") && !ui.shows("Item 9"));
        ui.drag(vec2(bounds.max.x + 5.0, bounds.min.y + 10.0), vec2(0.0, 590.0));
        ui.click("Item 19999");
        ui.keys(&[Key::Enter, Key::PageUp, Key::Enter]);
        assert_eq!(ui.heard::<usize>(), [19_999, 19_989]);
    }

    #[test]
    fn with_no_options_it_stays_shut() {
        let mut ui = dropdown([""; 0], 0.0);
        ui.click("Pick");
        assert_eq!(ui.nodes().count(), 1);
    }

    #[test]
    fn the_chosen_option_and_its_bound_field_follow_it_among_other_options() -> Result {
        struct Fruit(Vec<&'static str>, usize);
        impl viewfinder_core::Service for Fruit {}

        let mut ui = TestUi::new(|cx| {
            cx.add_service(Fruit(vec!["Apple", "Pear", "Plum"], 1))?;
            let options = |cx: &mut Context, all: &Vec<&str>| {
                cx.get_mut::<Dropdown>(cx.node()).map(|it| it.set_options(all.clone()))
            };
            cx.spawn(Dropdown::default().bind(|it: &mut Fruit| &mut it.1))
                .name("fruit")
                .watch(|it: &Fruit| it.0.clone(), options)
                .try_id()
        });
        let node = ui.node("fruit");
        ui.service_mut::<Fruit>()?.0.remove(0);
        ui.settle();
        assert_eq!((ui.get::<Dropdown>(node)?.chosen(), ui.service::<Fruit>()?.1), (Some("Pear"), 0));
        ui.get_mut::<Dropdown>(node)?.set_options(["Fig", "Kiwi", "Pear"]);
        ui.settle();
        assert_eq!(ui.service::<Fruit>()?.1, 2);
        *ui.service_mut()? = Fruit(vec!["Pear", "Fig", "Kiwi", "Lime"], 3);
        ui.settle();
        assert_eq!(ui.get::<Dropdown>(node)?.chosen(), Some("Lime"));
        Ok(())
    }
}
