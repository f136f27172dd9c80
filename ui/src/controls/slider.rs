//! The slider.

use std::ops::RangeInclusive;

use accesskit::Orientation;
use glam::Vec2;
use serde::{Deserialize, Serialize};
use viewfinder_core::{Component, Context, Error, NodeId, Painter, Portable, Rect, Result, StateHasher};
use viewfinder_input::{Drag, Key, KeyDown, MouseButton, Press, Swipes};

use super::mark_and_label;
use crate::widget::interactive::{claim_left_drag, end_edit_with_press};
use crate::{
    Arrow, FocusRing, Intent, Interactive, Role, Semantics, TextAlign, TextContext, TextPainter, TextStyle,
    TextWidth, Theme, Ui, UiPainter, ValueWidget, VerticalAlign, Widget,
};

/// The steps that keys take across a slider that has none of its own.
const KEY_STEPS: f64 = 100.0;
const STEPS_IN_A_PAGE: f64 = 10.0;
const MOST_DECIMALS: u8 = 9;
const RAIL: f32 = 4.0;

/// A number in a range. It sends [`Changed<f32>`](crate::Changed).
///
/// The arrows along it step it, Page Up and Page Down by ten, and Home and End go to its ends. A drag is one
/// [edit](crate::EditBegan), which Escape cancels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct Slider {
    min: f32,
    max: f32,
    value: f32,
    step: f32,
    logarithmic: bool,
    vertical: bool,
    readout: Option<(u8, String)>,
}

impl Default for Slider {
    fn default() -> Self {
        Self::new(0.0..=1.0)
    }
}

/// A press that is moving the knob.
#[derive(Clone, Default)]
struct Grip {
    offset: f32,
}

impl Component for Grip {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
    const IS_TRANSIENT: bool = true;
}

impl Slider {
    /// A slider over this range, at its start.
    pub fn new(range: RangeInclusive<f32>) -> Self {
        let (min, max) = range.into_inner();
        Self { min, max, value: min, step: 0.0, logarithmic: false, vertical: false, readout: None }
    }

    /// Keeps the value a whole number of these from the start of the range.
    pub fn step(self, step: f32) -> Self {
        Self { step, ..self }.with_value(f32::NAN)
    }

    /// Gives equal lengths to equal ratios. The range must lie above 0.
    pub fn logarithmic(self) -> Self {
        Self { logarithmic: true, ..self }
    }

    /// Upright, with the start of its range at the bottom.
    pub fn vertical(self) -> Self {
        Self { vertical: true, ..self }
    }

    /// Shows the value beside or below it, with this many decimals and this unit.
    pub fn readout(self, decimals: u8, unit: impl Into<String>) -> Self {
        Self { readout: Some((decimals, unit.into())), ..self }
    }

    fn nearest(&self, value: f64) -> f32 {
        let (min, step) = (f64::from(self.min), f64::from(self.step));
        let stepped = if step > 0.0 { min + ((value - min) / step).round() * step } else { value };
        // The end can be reached also where it is no whole number of steps away.
        if value >= self.max.into() { self.max } else { (stepped as f32).min(self.max).max(self.min) }
    }

    fn scaled(&self, value: f32) -> f64 {
        if self.logarithmic { f64::from(value).portable_ln() } else { value.into() }
    }

    fn share(&self) -> f64 {
        let [min, max, value] = [self.min, self.max, self.value()].map(|value| self.scaled(value));
        if max > min { (value - min) / (max - min) } else { 0.0 }
    }

    fn at_share(&self, share: f64) -> f32 {
        let scaled = self.scaled(self.min) * (1.0 - share) + self.scaled(self.max) * share;
        match share {
            ..=0.0 => self.min,
            1.0.. => self.max,
            _ => self.nearest(if self.logarithmic { scaled.portable_exp() } else { scaled }),
        }
    }

    fn stepped(&self, steps: f64) -> f32 {
        if self.step > 0.0 {
            self.nearest(f64::from(self.value()) + steps * f64::from(self.step))
        } else {
            self.at_share(self.share() + steps / KEY_STEPS)
        }
    }

    fn text(&self, value: f32) -> Option<String> {
        let (decimals, unit) = self.readout.as_ref()?;
        Some(format!("{value:.*}{unit}", usize::from(*decimals.min(&MOST_DECIMALS))))
    }

    fn readout_width(&self, cx: &Context, theme: &Theme) -> f32 {
        let widths = [self.min, self.max].into_iter().filter_map(|value| self.text(value));
        let widths =
            widths.map(|text| cx.measure_text(&text, &readout_style(theme), TextWidth::MaxContent).x);
        widths.reduce(f32::max).map_or(0.0, |width| width.ceil().max(theme.font_size * 3.25) + theme.spacing)
    }

    /// The room that its readout takes from its length.
    fn readout_room(&self, cx: &Context, theme: &Theme) -> f32 {
        match self.readout {
            Some(_) if self.vertical => theme.control_height,
            _ => self.readout_width(cx, theme),
        }
    }

    /// The way along which its value grows.
    fn arrow(&self) -> Arrow {
        if self.vertical { Arrow::Up } else { Arrow::Right }
    }

    /// Where the knob's middle is at the start, and how far it travels.
    fn travel(&self, cx: &Context, theme: &Theme, size: Vec2) -> (Vec2, f32) {
        let (axis, radius) = (usize::from(self.vertical), theme.icon_size() / 2.0);
        let length = (size[axis] - self.readout_room(cx, theme) - 2.0 * radius).max(0.0);
        let mut start = size / 2.0;
        start[axis] = if self.vertical { radius + length } else { radius };
        (start, length)
    }

    /// How far a point of the current node lies along the knob's way, and how long that is.
    fn reach(cx: &Context, point: Vec2) -> Result<(f32, f32)> {
        let slider = cx.get::<Self>(cx.node())?;
        let (start, length) = slider.travel(cx, cx.theme(), cx.size(cx.node())?);
        Ok(((point - start).dot(slider.arrow().to_vec2()), length))
    }

    fn press(cx: &mut Context, press: &Press) -> Result {
        if press.button != MouseButton::Left {
            return Ok(());
        }
        cx.consume_event();
        let (node, slider) = (cx.node(), cx.get::<Self>(cx.node())?);
        let (along, length) = Self::reach(cx, press.local)?;
        let offset = along - length * slider.share() as f32;
        let is_on_knob = offset.abs() <= cx.theme().icon_size() / 2.0;
        cx.insert(node, Grip { offset: if is_on_knob { offset } else { 0.0 } })?;
        Self::begin_edit(cx, node)?;
        if is_on_knob { Ok(()) } else { Self::follow(cx, press.local) }
    }

    fn follow(cx: &mut Context, point: Vec2) -> Result {
        // A shortcut in the middle of the drag commits the part before it.
        Self::begin_edit(cx, cx.node())?;
        let (node, slider) = (cx.node(), cx.get::<Self>(cx.node())?);
        let (along, length) = Self::reach(cx, point)?;
        let share = (along - cx.get::<Grip>(node)?.offset) / length.max(1.0);
        Self::change(cx, node, slider.at_share(share.into()))
    }

    fn adjust(cx: &mut Context, value: impl FnOnce(&Self) -> Option<f32>) -> Result {
        let Some(value) = value(cx.get::<Self>(cx.node())?) else { return Ok(()) };
        cx.consume_event();
        Self::change(cx, cx.node(), value)
    }
}

fn readout_style(theme: &Theme) -> TextStyle {
    theme
        .text_style()
        .tabular_numbers()
        .align(TextAlign::Right)
        .vertical_align(VerticalAlign::Middle)
        .wrap(false)
}

impl ValueWidget for Slider {
    type Value = f32;

    fn value(&self) -> f32 {
        self.value.max(self.min).min(self.max)
    }

    fn set_value(&mut self, value: f32) {
        self.value = self.nearest(if value.is_nan() { self.value } else { value }.into());
    }
}

impl Widget for Slider {
    fn build(cx: &mut Context, node: NodeId) -> Result {
        cx.insert(node, (Interactive, FocusRing::Hidden, Grip::default()))?;
        cx.listen_while_enabled(node, Self::press)?;
        cx.listen_while_enabled(node, claim_left_drag)?;
        cx.listen_while_enabled(node, |cx, drag: &Drag| match drag.button {
            MouseButton::Left => Self::follow(cx, drag.local),
            _ => Ok(()),
        })?;
        end_edit_with_press::<Self>(cx, node, node)?;
        cx.listen_while_enabled(node, |cx, press: &KeyDown| {
            Self::adjust(cx, |slider| match press.logical {
                Key::Home => Some(slider.min),
                Key::End => Some(slider.max),
                Key::PageUp => Some(slider.stepped(STEPS_IN_A_PAGE)),
                Key::PageDown => Some(slider.stepped(-STEPS_IN_A_PAGE)),
                _ => None,
            })
        })?;
        cx.listen_while_enabled(node, |cx, intent: &Intent| {
            Self::adjust(cx, |slider| match intent {
                Intent::Move(arrow) => {
                    let steps = arrow.to_vec2().dot(slider.arrow().to_vec2());
                    (steps != 0.0).then(|| slider.stepped(steps.into()))
                }
                Intent::Increment => Some(slider.stepped(1.0)),
                Intent::Decrement => Some(slider.stepped(-1.0)),
                Intent::SetNumber(number) => Some(*number as f32),
                Intent::SetText(text) => text.trim().parse().ok(),
                _ => None,
            })
        })
    }

    fn measure(&self, cx: &Context, _: f32) -> Vec2 {
        let theme = cx.theme();
        let length = theme.control_height * 5.0 + self.readout_room(cx, theme);
        match self.vertical {
            true => Vec2::new(theme.control_height.max(self.readout_width(cx, theme)), length),
            false => Vec2::new(length, theme.control_height),
        }
    }

    fn describe(&self, _: &Context, _: NodeId) -> Option<Semantics> {
        let (min, max) = (f64::from(self.min), f64::from(self.max));
        let step = if self.step > 0.0 { self.step.into() } else { (max - min) / KEY_STEPS };
        let described = Semantics::new(Role::Slider).number(self.value().into(), min..=max).adjustable();
        let described = described.with(|node| {
            node.set_numeric_value_step(step);
            node.set_orientation(if self.vertical { Orientation::Vertical } else { Orientation::Horizontal });
        });
        Some(self.text(self.value()).into_iter().fold(described, Semantics::with_value))
    }
}

impl Component for Slider {
    fn attached(cx: &mut Context, node: NodeId) -> Result {
        let swipes = if cx.get::<Self>(node)?.vertical { Swipes::VERTICAL } else { Swipes::HORIZONTAL };
        cx.add_widget::<Self>(node)?;
        cx.insert(node, swipes)
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        cx.relayout(node)
    }

    fn validate(&self) -> Result {
        let why = if ![self.min, self.max, self.value, self.step].iter().all(|value| value.is_finite()) {
            return Err(Error::NonFinite { what: "a slider's range, value and step" });
        } else if self.min > self.max || self.step < 0.0 {
            "must run upward"
        } else if self.logarithmic && self.min <= 0.0 {
            "must lie above 0 to be logarithmic"
        } else {
            return Ok(());
        };
        Err(Error::Invalid { what: "a slider's range", why })
    }

    fn paint(&self, painter: &mut Painter<'_>) {
        let (theme, look, size) = (painter.theme(), painter.look(), painter.size());
        let (radius, way) = (theme.icon_size() / 2.0, self.arrow().to_vec2());
        let (start, length) = self.travel(painter.cx(), theme, size);
        let extent = way.abs() * (length + 2.0 * radius) + way.perp().abs() * RAIL;
        let rail = painter.snapped(Rect::from_center(start + way * length / 2.0, extent));
        let center = rail.center() + way * length * (self.share() as f32 - 0.5);
        let mut filled = rail;
        if self.vertical {
            filled.min.y = center.y;
        } else {
            filled.max.x = center.x;
        }
        painter.rounded_rect(rail, RAIL / 2.0, look.dimmed(theme.track));
        painter.rounded_rect(filled, RAIL / 2.0, look.dimmed(theme.accent));
        painter.circle(center, radius + 3.0, theme.accent.faded(0.18 * (look.hover + look.press)));
        if look.has_ring {
            painter.ring(center, radius + 2.5, (2.0, theme.ring_color()));
        }
        mark_and_label::knob(painter, Rect::from_center(center, Vec2::splat(2.0 * radius - 2.0)));
        if let Some(text) = self.text(self.value()) {
            let (mut place, mut style) = (painter.bounds(), readout_style(theme));
            if self.vertical {
                (place.min.y, style) = (rail.max.y, style.centered());
            }
            painter.text(place, &text, &style.color(look.dimmed(theme.text_muted)));
        }
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add_floats([self.value]);
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;
    use viewfinder_core::Camera;
    use viewfinder_input::{InputEvent, Picking};

    use super::*;
    use crate::Changed;
    use crate::testing::TestUi;

    /// Its knob travels from x = 8 to 208.
    fn slider(slider: Slider) -> TestUi {
        let mut ui = TestUi::new(|cx| cx.spawn(slider).size(216.0, 28.0).try_id());
        ui.record_as(|changed: &Changed<f32>| changed.value);
        ui
    }

    #[test]
    fn a_press_on_the_rail_jumps_and_a_press_on_the_knob_does_not() {
        let mut ui = slider(Slider::new(0.0..=100.0));
        ui.click_at(vec2(108.0, 14.0));
        ui.drag(vec2(112.0, 14.0), vec2(162.0, 300.0));
        assert_eq!(ui.heard::<f32>(), [50.0, 75.0]);
    }

    #[test]
    fn keys_step_it_and_stop_at_its_ends() {
        let mut ui = slider(Slider::new(0.0..=25.0).step(2.0));
        ui.keys(&[Key::Tab, Key::ArrowLeft, Key::ArrowRight, Key::PageUp, Key::PageUp, Key::End, Key::Home]);
        assert_eq!(ui.heard::<f32>(), [2.0, 22.0, 25.0, 0.0]);
    }

    #[test]
    fn escape_undoes_a_drag() {
        let mut ui = slider(Slider::new(1.0..=100.0).logarithmic());
        ui.input([InputEvent::MouseMoved(vec2(8.0, 14.0)), InputEvent::MouseDown(MouseButton::Left)]);
        ui.input([InputEvent::MouseMoved(vec2(108.0, 14.0))]);
        ui.keys(&[Key::Escape]);
        assert_eq!(ui.heard::<f32>(), [10.0, 1.0]);
    }

    #[test]
    fn through_a_turned_camera_it_tracks_beyond_that_cameras_edge() {
        let mut ui = TestUi::new(|cx| {
            let canvas = cx.add_canvas(100.0, 50.0)?;
            cx.spawn(Slider::new(0.0..=100.0).step(1.0)).name("slider").on(canvas).size(216.0, 28.0);
            cx.spawn(Camera::new(canvas)).at(300.0, 50.0).size(200.0, 100.0).rotated(1.0).try_id()
        });
        let node = ui.node("slider");
        let path = ui.paths_to(ui.canvas_of(node).unwrap()).remove(0);
        let [from, to] = [8.0, 188.0].map(|x| path.to_root(&ui, vec2(x, 14.0)).unwrap());
        ui.drag(from, to);
        assert_eq!(ui.get::<Slider>(node).unwrap().value(), 90.0);
    }

    #[test]
    fn a_range_that_is_none_is_refused_and_a_value_that_is_none_is_ignored() {
        let mut ui = slider(Slider::new(5.0..=5.0));
        ui.drag(vec2(8.0, 14.0), vec2(100.0, 14.0));
        assert!(ui.heard::<f32>().is_empty());
        for bad in [Slider::new(0.0..=f32::NAN), Slider::new(1.0..=0.0), Slider::new(0.0..=1.0).logarithmic()]
        {
            assert!(ui.spawn(bad).try_id().is_err());
        }
        let widest = Slider::new(f32::MIN..=f32::MAX).with_value(0.0).with_value(f32::NAN);
        assert_eq!((widest.value(), widest.share()), (0.0, 0.5));
    }

    #[test]
    fn an_upright_one_grows_upward_by_pointer_and_arrows_and_leaves_sideways_arrows_alone() {
        let upright = Slider::new(0.0..=100.0).step(1.0).vertical().readout(0, "%");
        // Its knob travels from y = 208 up to 8, above its readout.
        let mut ui = TestUi::new(|cx| cx.spawn(upright).size(40.0, 244.0).try_id());
        ui.record_as(|changed: &Changed<f32>| changed.value);
        ui.click_at(vec2(20.0, 158.0));
        ui.drag(vec2(20.0, 160.0), vec2(90.0, 60.0));
        ui.keys(&[Key::ArrowUp, Key::ArrowRight, Key::ArrowDown, Key::ArrowDown]);
        assert_eq!(ui.heard::<f32>(), [25.0, 75.0, 76.0, 75.0, 74.0]);
    }
}
