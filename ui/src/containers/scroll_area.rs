//! A container that shows a part of its children.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use viewfinder_core::{Component, Context, NodeId, Result, StateHasher};
use viewfinder_input::{FocusIn, Focusable, Input, Key, KeyDown};

use super::scrolling::{self, PAGE, Scroll, Scrolls, scroll_or_pass, show_bars};
use crate::layout::overflow::Overflow;
use crate::layout::pass::rescroll;
use crate::{Align, FocusRing, Intent, Layout, Role, Semantics, SkipsTab, Theme, Ui, Widget};

/// How far an arrow scrolls.
const LINE: f32 = 40.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Direction {
    Vertical,
    Horizontal,
    Both,
}

impl Direction {
    fn axes(self) -> [bool; 2] {
        [self != Self::Vertical, self != Self::Horizontal]
    }
}

/// A row or column whose children scroll when they need more room than it has.
///
/// Its [`Layout`] works as on any container. It is as long as its content unless that says otherwise or its own row or
/// column is too short, so give it a height, a greatest height or [`grow`](Layout::grow). Anchored children stay put.
///
/// The wheel, its bars, a finger, Page Up, Page Down, Home and End scroll it, and so do the arrows while it has the
/// focus. At its end it leaves them to the scroll area around it. A node that gets the focus is scrolled into view, as
/// is one from which [`Intent::Reveal`] bubbles.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default = "ScrollArea::vertical", deny_unknown_fields)]
#[must_use]
pub struct ScrollArea {
    direction: Direction,
    pointer_only: bool,
    #[serde(rename = "following_end")]
    follows_end: bool,
    #[serde(skip)]
    is_page: bool,
    #[serde(skip)]
    scroll: Scroll,
}

impl ScrollArea {
    fn along(direction: Direction) -> Self {
        Self { direction, pointer_only: false, follows_end: false, is_page: false, scroll: Scroll::default() }
    }

    /// A column that scrolls up and down.
    pub fn vertical() -> Self {
        Self::along(Direction::Vertical)
    }

    /// A padded column that fills its canvas: the root of what a window builds.
    pub(crate) fn page() -> Self {
        Self { is_page: true, ..Self::vertical() }
    }

    /// A row that scrolls sideways, also by a plain wheel.
    pub fn horizontal() -> Self {
        Self::along(Direction::Horizontal)
    }

    /// A column that scrolls both ways, whose children keep their own widths.
    pub fn both() -> Self {
        Self::along(Direction::Both)
    }

    /// Never takes the focus or a key, for the inside of a widget that has keys of its own, such as a menu.
    pub fn pointer_only(self) -> Self {
        Self { pointer_only: true, ..self }
    }

    /// Stays at its end as content is added, as a log does, until the user scrolls away.
    pub fn following_end(self) -> Self {
        Self { follows_end: true, ..self }
    }

    /// How far it is scrolled.
    pub fn offset(&self) -> Vec2 {
        self.scroll.offset.as_vec2()
    }

    /// The greatest offset, as of the last settle.
    pub fn max_offset(&self) -> Vec2 {
        self.scroll.range.as_vec2()
    }

    /// Scrolls to this offset, or as near as the content allows once it is laid out: infinity is the end.
    pub fn set_offset(&mut self, offset: Vec2) {
        self.scroll.offset = offset.as_dvec2().map(|along| along.max(0.0));
    }
}

impl Scrolls for ScrollArea {
    fn scroll(&mut self) -> &mut Scroll {
        &mut self.scroll
    }
}

fn applied(cx: &mut Context, node: NodeId, offset: Vec2, range: Vec2) -> Result {
    let area = cx.get_mut_quietly::<ScrollArea>(node)?;
    let now = Scroll { offset: offset.as_dvec2(), range: range.as_dvec2() };
    let before = std::mem::replace(&mut area.scroll, now.clone());
    let (may_focus, takes_focus) = (!area.pointer_only, range != Vec2::ZERO);
    if before.range != now.range {
        if area.follows_end && before.offset.cmpge(before.range).all() {
            cx.get_mut::<ScrollArea>(node)?.set_offset(Vec2::INFINITY);
        }
        if may_focus {
            _ = (cx.remove::<Focusable>(node), cx.remove::<SkipsTab>(node));
            // Tab needs to stop here only if nothing inside would scroll it.
            let holds_stops = takes_focus && cx.descendants(node).any(|inner| cx.has::<Focusable>(inner));
            cx.insert(node, (takes_focus.then(Focusable::new), holds_stops.then_some(SkipsTab)))?;
        }
    }
    show_bars(cx, node, &now, 0.0)
}

fn reveal(cx: &mut Context, target: Option<NodeId>) -> Result {
    let node = cx.node();
    cx.get_mut_quietly::<Overflow>(node)?.reveal = target.filter(|&target| target != node);
    rescroll(cx, node);
    Ok(())
}

fn on_key(cx: &mut Context, press: &KeyDown) -> Result {
    let area = cx.get::<ScrollArea>(cx.node())?;
    let way = if area.direction.axes()[1] { Vec2::Y } else { Vec2::X };
    let step = match press.logical {
        _ if area.pointer_only => return Ok(()),
        Key::PageUp => -cx.size(cx.node())? * PAGE,
        Key::PageDown => cx.size(cx.node())? * PAGE,
        Key::Home => -area.max_offset(),
        Key::End => area.max_offset(),
        _ => return Ok(()),
    };
    scroll_or_pass::<ScrollArea>(cx, step * way)
}

impl Widget for ScrollArea {
    fn build(cx: &mut Context, node: NodeId) -> Result {
        let axes = cx.get::<Self>(node)?.direction.axes();
        cx.insert(node, (Overflow { offset: Vec2::ZERO, axes, reveal: None, applied }, FocusRing::Inside))?;
        scrolling::install::<Self>(cx, node)?;
        cx.listen(node, on_key)?;
        cx.listen(node, |cx, focus: &FocusIn| reveal(cx, Some(focus.node).filter(|_| !focus.is_by_pointer)))?;
        cx.listen(node, move |cx, intent: &Intent| match intent {
            Intent::Reveal => reveal(cx, cx.event_target()),
            Intent::Move(arrow) if cx.focused() == Some(node) => {
                scroll_or_pass::<Self>(cx, arrow.to_vec2() * LINE)
            }
            _ => Ok(()),
        })?;
        Ok(())
    }

    fn layout(&self, theme: &Theme) -> Layout {
        let flow = match self.direction {
            _ if self.is_page => Layout::column().fill().padding(theme.spacing),
            Direction::Horizontal => Layout::row(),
            Direction::Both => Layout::column().align(Align::Start),
            Direction::Vertical => Layout::column(),
        };
        flow.gap(theme.spacing).shrink(true)
    }

    fn describe(&self, _: &Context, _: NodeId) -> Option<Semantics> {
        Some(Semantics::new(Role::ScrollView).scrollable().with(|node| {
            node.set_scroll_x(self.scroll.offset.x);
            node.set_scroll_y(self.scroll.offset.y);
            node.set_scroll_x_max(self.scroll.range.x);
            node.set_scroll_y_max(self.scroll.range.y);
        }))
    }
}

impl Component for ScrollArea {
    fn attached(cx: &mut Context, node: NodeId) -> Result {
        cx.add_widget::<Self>(node)
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        let area = cx.get::<Self>(node)?.clone();
        let overflow = cx.get_mut_quietly::<Overflow>(node)?;
        (overflow.offset, overflow.axes) = (area.offset(), area.direction.axes());
        rescroll(cx, node);
        Ok(())
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        self.scroll.hash_state(hasher);
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;
    use viewfinder_input::{InputEvent, Picking, TouchPhase};

    use super::*;
    use crate::testing::TestUi;
    use crate::{Activated, Button, Label};

    /// Twenty rows of 28 with no gap, in 200: it scrolls by 360.
    fn area(cx: &mut Context, name: &str) -> Result<NodeId> {
        cx.spawn((ScrollArea::vertical(), Layout::new().size(200.0, 200.0).gap(0.0))).name(name).children(
            |cx| (0..20).try_for_each(|row| cx.spawn(Button::new(format!("{name} {row}"))).finish()),
        )
    }

    fn offset(ui: &mut TestUi, name: &str) -> f32 {
        let node = ui.node(name);
        ui.get::<ScrollArea>(node).unwrap().offset().y
    }

    #[test]
    fn what_is_scrolled_out_cannot_be_picked_until_the_wheel_brings_it_in() {
        let mut ui = TestUi::new(|cx| area(cx, "a"));
        let last = ui.node("a 19");
        assert_eq!(ui.locate(last), None);
        ui.input([InputEvent::MouseMoved(vec2(50.0, 50.0)), InputEvent::Wheel(vec2(0.0, -100.0))]);
        assert_eq!((offset(&mut ui, "a"), ui.bounds("a 19").max.y), (360.0, 200.0));
        assert!(ui.locate(last).is_some());
    }

    #[test]
    fn an_inner_area_at_its_end_leaves_the_wheel_to_the_outer() {
        let mut ui = TestUi::new(|cx| {
            cx.spawn((ScrollArea::vertical(), Layout::new().height(300.0)))
                .name("outer")
                .children(|cx| area(cx, "a").and(area(cx, "b")).map(drop))
        });
        ui.input([InputEvent::MouseMoved(vec2(50.0, 50.0)), InputEvent::Wheel(vec2(0.0, -9.0))]);
        assert_eq!((offset(&mut ui, "a"), offset(&mut ui, "outer")), (360.0, 0.0));
        ui.input([InputEvent::Wheel(vec2(0.0, -1.0))]);
        assert_eq!(offset(&mut ui, "outer"), 40.0);
        let deep = ui.node("b 19");
        ui.set_focus(deep).unwrap();
        assert_eq!(ui.bounds("b 19").max.y, 300.0);
    }

    #[test]
    fn its_thumb_follows_a_drag_and_its_track_takes_a_press() {
        let mut ui = TestUi::new(|cx| area(cx, "a"));
        ui.drag(vec2(195.0, 10.0), vec2(400.0, 73.0));
        assert!((offset(&mut ui, "a") - 180.0).abs() < 0.01);
        ui.click_at(vec2(195.0, 196.0));
        assert_eq!(offset(&mut ui, "a"), 360.0);
    }

    #[test]
    fn tab_brings_each_button_into_view() {
        let mut ui = TestUi::new(|cx| area(cx, "a"));
        for row in 0..20 {
            ui.keys(&[Key::Tab]);
            let bounds = ui.bounds(&format!("a {row}"));
            assert!(bounds.min.y >= 0.0 && bounds.max.y <= 200.0, "{row}: {bounds:?}");
        }
    }

    #[test]
    fn text_alone_is_scrolled_by_the_keys() {
        let mut ui = TestUi::new(|cx| {
            cx.spawn((ScrollArea::vertical(), Layout::new().max_height(100.0)))
                .name("a")
                .children(|cx| cx.spawn(Label::new("line\n".repeat(40))).finish())
        });
        ui.keys(&[Key::Tab, Key::ArrowDown, Key::PageDown]);
        assert_eq!(offset(&mut ui, "a"), 130.0);
        ui.keys(&[Key::Home]);
        assert_eq!(offset(&mut ui, "a"), 0.0);
    }

    #[test]
    fn a_finger_on_a_button_flings_it_and_clicks_nothing() {
        let mut ui = TestUi::new(|cx| area(cx, "a"));
        ui.record::<Activated>();
        for (phase, y) in [(TouchPhase::Down, 150.0), (TouchPhase::Move, 140.0), (TouchPhase::Move, 130.0)] {
            ui.input([InputEvent::Touch(1, phase, vec2(50.0, y))]);
            ui.tick();
        }
        ui.input([InputEvent::Touch(1, TouchPhase::Up, vec2(50.0, 130.0))]);
        assert_eq!(offset(&mut ui, "a"), 20.0);
        ui.run_ticks(120);
        assert!((180.0..230.0).contains(&offset(&mut ui, "a")) && ui.is_idle());
        assert!(ui.heard::<Activated>().is_empty());
    }

    #[test]
    fn it_scrolls_back_when_its_content_goes_and_a_log_keeps_to_its_end() -> Result {
        let mut ui = TestUi::new(|cx| {
            cx.spawn((ScrollArea::vertical().following_end(), Layout::new().size(100.0, 100.0)))
                .name("a")
                .try_id()
        });
        let log = ui.node("a");
        for lines in 1..5_u8 {
            ui.spawn(Layout::new().height(100.0)).child_of(log).try_id()?;
            assert_eq!(offset(&mut ui, "a"), f32::from(lines - 1) * 108.0);
        }
        ui.despawn_children(log);
        assert_eq!(offset(&mut ui, "a"), 0.0);
        Ok(())
    }

    /// A widget, named "it", that lies 100 down in an area of 300 which can scroll.
    fn holding(widget: impl viewfinder_core::Bundle) -> TestUi {
        TestUi::new(|cx| {
            cx.spawn((ScrollArea::vertical(), Layout::new().size(300.0, 300.0))).name("a").children(|cx| {
                cx.spawn(Layout::new().height(100.0));
                cx.spawn(widget).name("it");
                cx.spawn(Layout::new().height(900.0)).finish()
            })
        })
    }

    /// Puts a finger on the widget, rests for some ticks, moves and lifts it. Returns how far that scrolled.
    fn swipe(ui: &mut TestUi, rest: u64, way: Vec2) -> f32 {
        let start = ui.bounds("it").center();
        ui.input([InputEvent::Touch(1, TouchPhase::Down, start)]);
        ui.run_ticks(rest);
        ui.input(
            (1..=8_u8)
                .map(|step| InputEvent::Touch(1, TouchPhase::Move, start + way * f32::from(step) / 8.0)),
        );
        ui.input([InputEvent::Touch(1, TouchPhase::Cancel, start + way)]);
        offset(ui, "a")
    }

    #[test]
    fn a_swipe_that_starts_on_a_widget_scrolls_and_leaves_the_widget_alone() {
        use crate::{ColorPicker, NumberField, Slider, TextEditor, TextField};
        let all = [
            holding(Slider::default()),
            holding(ColorPicker::default()),
            holding(NumberField::new(1.0)),
            holding(TextField::new("text")),
            holding(TextEditor::new("text")),
        ];
        for (index, mut ui) in all.into_iter().enumerate() {
            let it = ui.node("it");
            let value = |ui: &TestUi| ui.semantics(it).map(|it| it.node().clone());
            let before = value(&ui);
            ui.record_as(|_: &crate::EditBegan<f32>| ());
            ui.record_as(|_: &crate::EditBegan<viewfinder_core::Color>| ());
            assert_eq!(swipe(&mut ui, 1, vec2(10.0, -80.0)), 80.0, "{index}");
            assert!(value(&ui) == before && ui.focused().is_none() && ui.heard::<()>().is_empty(), "{index}");
        }
    }

    #[test]
    fn a_tap_a_swipe_along_a_slider_and_a_long_press_still_reach_it() {
        use crate::{Changed, Slider, TextEditor};
        let up = vec2(0.0, -40.0);
        let cases = [
            (Slider::default(), 1, vec2(40.0, 0.0)),
            (Slider::default().vertical(), 1, up),
            (Slider::default(), 40, up),
        ];
        for (slider, rest, way) in cases {
            let mut ui = holding(slider);
            ui.record::<Changed<f32>>();
            assert!(swipe(&mut ui, rest, way) == 0.0 && !ui.heard::<Changed<f32>>().is_empty());
        }
        let mut ui = holding(Slider::default());
        ui.record_as(|edit: &crate::EditCommitted<f32>| edit.new);
        let middle = ui.bounds("it").center();
        ui.input([TouchPhase::Down, TouchPhase::Up].map(|phase| InputEvent::Touch(1, phase, middle)));
        assert_eq!(ui.heard::<f32>(), [0.5]);
        assert_eq!(swipe(&mut holding(TextEditor::new("line\n".repeat(50))), 1, up), 0.0);
    }
}
