//! The colour picker: a square for saturation and brightness, and bars for hue and opacity.

use glam::{Vec2, Vec4, vec2};
use serde::{Deserialize, Serialize};
use viewfinder_core::{
    BoxShadow, Color, Component, Context, Fill, NodeId, Painter, Rect, Result, StateHasher,
};
use viewfinder_input::{BlocksGame, Collider, Cursor, Drag, DragEnd, FocusOut, Input, MouseButton, Press};

use crate::binding::change_with;
use crate::widget::definition::widget_hooks;
use crate::widget::interactive::end_edit_with_press;
use crate::{
    AccessibleLabel, Arrow, FocusRing, Intent, Interactive, Layout, Role, Semantics, TextField, Theme, Ui,
    UiPainter, ValueWidget, Widget,
};

const HUE: usize = 0;
const SATURATION: usize = 1;
const BRIGHTNESS: usize = 2;
const OPACITY: usize = 3;
const KEY_STEP: f32 = 0.02;
const LONGEST_CODE: usize = 16;
const BAR_HEIGHT: f32 = 14.0;

/// Chooses a colour by hue, saturation, brightness and opacity. It sends [`Changed<Color>`](crate::Changed).
///
/// Each of its parts is a stop for Tab, and is moved by the arrows. A hex code can be typed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct ColorPicker {
    color: Color,
    opaque: bool,
    /// From 0 to 1. A grey has no hue, and the handles must not jump when they pass through one.
    #[serde(skip)]
    channels: Option<Vec4>,
}

impl Default for ColorPicker {
    fn default() -> Self {
        Self::new(Color::WHITE)
    }
}

#[derive(Clone)]
struct Parts {
    areas: [NodeId; 3],
    field: NodeId,
}

impl Component for Parts {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
}

impl ColorPicker {
    /// A picker at this colour.
    pub const fn new(color: Color) -> Self {
        Self { color, opaque: false, channels: None }
    }

    /// With no bar for opacity.
    pub const fn opaque(self) -> Self {
        Self { opaque: true, ..self }
    }

    fn channels(&self) -> Vec4 {
        let (hue, saturation, brightness) = self.color.to_hsv();
        self.channels.unwrap_or(Vec4::new(hue / 360.0, saturation, brightness, self.color.alpha()))
    }

    fn turn_to(cx: &mut Context, node: NodeId, channels: Vec4) -> Result {
        let channels = channels.clamp(Vec4::ZERO, Vec4::ONE);
        change_with::<Self>(cx, node, |picker| {
            (picker.channels, picker.color) = (Some(channels), color_of(channels))
        })
    }
}

pub(super) fn code(color: Color) -> String {
    color.to_string().to_uppercase()
}

/// The short forms are left out, since every long one passes through them as it is typed.
fn read_code(text: &str) -> Option<Color> {
    text.parse().ok().filter(|_| text.trim().trim_start_matches('#').len() >= 6)
}

fn color_of(channels: Vec4) -> Color {
    Color::hsv(channels[HUE] * 360.0, channels[SATURATION], channels[BRIGHTNESS])
        .with_alpha(channels[OPACITY])
}

/// Paints a colour over a chequerboard that shows through it.
pub(super) fn paint_swatch(painter: &mut Painter<'_>, rect: Rect, radius: f32, fill: Fill) {
    const SQUARE: f32 = 5.0;
    const MOST_SQUARES: f32 = 400.0;
    if !fill.is_opaque() {
        painter.rounded_rect(rect, radius, Color::WHITE);
        let side = SQUARE.max(rect.size().max_element() / MOST_SQUARES);
        let count = (rect.size() / side).ceil().as_uvec2();
        painter.clip(rect, radius, |painter| {
            for (x, y) in (0..count.y).flat_map(|y| (y % 2..count.x).step_by(2).map(move |x| (x, y))) {
                let min = rect.min + vec2(x as f32, y as f32) * side;
                painter.rect(Rect { min, max: min + side }, Color::gray(204));
            }
        });
    }
    painter.bordered_rect(rect, radius, fill, (painter.hairline(), painter.theme().border));
}

impl ValueWidget for ColorPicker {
    type Value = Color;

    fn value(&self) -> Color {
        self.color
    }

    fn set_value(&mut self, color: Color) {
        if color != self.color {
            let (hue, mut channels) = (self.channels()[HUE], Self::new(color).channels());
            if channels[SATURATION] == 0.0 {
                channels[HUE] = hue;
            }
            (self.color, self.channels) = (color, Some(channels));
        }
    }
}

impl Widget for ColorPicker {
    fn build(cx: &mut Context, node: NodeId) -> Result {
        let mut area =
            |channel| cx.spawn(Area { picker: node, channel, before: Vec4::ZERO }).child_of(node).try_id();
        let areas = [area(SATURATION)?, area(HUE)?, area(OPACITY)?];
        let typed = TextField::default().max_length(LONGEST_CODE).on_change(move |cx, text| {
            let is_opaque = cx.get::<Self>(node)?.opaque;
            let color = read_code(text).map(|color| if is_opaque { color.with_alpha(1.0) } else { color });
            color.map_or(Ok(()), |color| Self::change(cx, node, color))
        });
        let field = cx
            .spawn((typed.part_of::<Self>(node), AccessibleLabel::new("Hex code")))
            .child_of(node)
            .try_id()?;
        cx.listen(field, move |cx, _: &FocusOut| cx.get_mut::<Self>(node).map(drop))?;
        cx.insert(node, (Parts { areas, field }, Collider::rect(), BlocksGame))?;
        cx.listen_while_enabled(node, move |cx, intent: &Intent| match intent {
            Intent::SetText(text) => text.parse().map_or(Ok(()), |color| Self::change(cx, node, color)),
            _ => Ok(()),
        })
    }

    fn layout(&self, theme: &Theme) -> Layout {
        Layout::column().gap(theme.spacing * 1.25)
    }

    fn describe(&self, _: &Context, _: NodeId) -> Option<Semantics> {
        let described = Semantics::new(Role::ColorWell).with_value(self.color.to_string());
        Some(described.with(|node| node.add_action(accesskit::Action::SetValue)))
    }
}

impl Component for ColorPicker {
    fn attached(cx: &mut Context, node: NodeId) -> Result {
        cx.add_widget::<Self>(node)
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        let (&Self { color, opaque, .. }, &Parts { areas, field }) = (cx.get(node)?, cx.get(node)?);
        areas.iter().for_each(|&area| cx.repaint(area));
        cx.set_visible(areas[2], !opaque)?;
        let text = cx.get::<TextField>(field)?.text();
        // What is being typed is left alone until the focus leaves.
        if cx.focused() != Some(field) && text != code(color) {
            cx.get_mut::<TextField>(field)?.set_text(code(color));
        }
        Ok(())
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add(self.color);
        hasher.add_floats(self.channels().to_array());
    }
}

/// A bar for one channel, or the square, which has brightness up and down too.
#[derive(Clone)]
struct Area {
    picker: NodeId,
    channel: usize,
    /// The channels when it was last pressed.
    before: Vec4,
}

impl Area {
    fn is_square(&self) -> bool {
        self.channel == SATURATION
    }

    /// Where the middle of the handle can be.
    fn range(&self, size: Vec2) -> Rect {
        let inset = if self.is_square() { Vec2::ZERO } else { Vec2::splat(size.y / 2.0) };
        Rect { min: inset, max: size - inset }
    }

    fn turn(cx: &mut Context, change: impl FnOnce(&Self, &mut Vec4) -> Option<()>) -> Result {
        let area = cx.get::<Self>(cx.node())?;
        let (picker, mut channels) = (area.picker, cx.get::<ColorPicker>(area.picker)?.channels());
        if change(area, &mut channels).is_none() || !channels.is_finite() {
            return Ok(());
        }
        cx.consume_event();
        ColorPicker::turn_to(cx, picker, channels)
    }

    fn follow(cx: &mut Context, button: MouseButton, point: Vec2) -> Result {
        let size = cx.size(cx.node())?;
        if button == MouseButton::Left {
            ColorPicker::begin_edit(cx, cx.get::<Self>(cx.node())?.picker)?;
        }
        Self::turn(cx, |area, channels| {
            let range = area.range(size);
            let share = (point - range.min) / range.size().max(Vec2::ONE);
            channels[area.channel] = share.x;
            if area.is_square() {
                channels[BRIGHTNESS] = 1.0 - share.y;
            }
            (button == MouseButton::Left).then_some(())
        })
    }

    fn on_intent(cx: &mut Context, intent: &Intent) -> Result {
        Self::turn(cx, |area, channels| {
            let (channel, step) = match *intent {
                Intent::Move(Arrow::Right) | Intent::Increment => (area.channel, KEY_STEP),
                Intent::Move(Arrow::Left) | Intent::Decrement => (area.channel, -KEY_STEP),
                // At its top and bottom the focus moves on, or a pad could never leave.
                Intent::Move(Arrow::Up) if area.is_square() && channels[BRIGHTNESS] < 1.0 => {
                    (BRIGHTNESS, KEY_STEP)
                }
                Intent::Move(Arrow::Down) if area.is_square() && channels[BRIGHTNESS] > 0.0 => {
                    (BRIGHTNESS, -KEY_STEP)
                }
                Intent::SetNumber(percent) => (area.channel, percent as f32 / 100.0 - channels[area.channel]),
                _ => return None,
            };
            channels[channel] += step;
            Some(())
        })
    }

    fn paint_scale(&self, painter: &mut Painter<'_>, channels: Vec4) {
        let (bounds, range, solid) =
            (painter.bounds(), self.range(painter.size()), color_of(channels.with_w(1.0)));
        let radius = if self.is_square() { painter.theme().radius } else { bounds.height() / 2.0 };
        match self.channel {
            SATURATION => {
                let pure = Color::hsv(channels[HUE] * 360.0, 1.0, 1.0);
                paint_swatch(
                    painter,
                    bounds,
                    radius,
                    Fill::corners(Color::WHITE, pure, Color::BLACK, Color::BLACK),
                );
            }
            HUE => painter.clip(bounds, radius, |painter| {
                painter.rect(bounds, Color::RED);
                let hue = |sixth: f32| Color::hsv(sixth * 60.0, 1.0, 1.0);
                // Each reaches under the next, so that no seam shows between them.
                for sixth in (0..6_u8).map(f32::from) {
                    let (left, width) = (range.min.x + range.width() * sixth / 6.0, range.width() / 6.0);
                    let fill = Fill::horizontal(hue(sixth), hue(sixth + 1.0));
                    painter.rect(Rect::new(left, 0.0, width + 1.0, bounds.height()), fill);
                }
            }),
            _ => paint_swatch(painter, bounds, radius, Fill::horizontal(solid.with_alpha(0.0), solid)),
        }
    }
}

impl Widget for Area {
    fn build(cx: &mut Context, node: NodeId) -> Result {
        let cursor = cx.get::<Self>(node)?.is_square().then_some(Cursor::Crosshair);
        cx.insert(node, (Interactive, FocusRing::Hidden, cursor))?;
        cx.listen_while_enabled(node, move |cx, press: &Press| {
            let before = cx.get::<ColorPicker>(cx.get::<Self>(node)?.picker)?.channels();
            cx.get_mut_quietly::<Self>(node)?.before = before;
            Self::follow(cx, press.button, press.local)
        })?;
        cx.listen_while_enabled(node, |cx, drag: &Drag| Self::follow(cx, drag.button, drag.local))?;
        cx.listen_while_enabled(node, |cx, end: &DragEnd| {
            Self::turn(cx, |area, channels| end.is_cancelled.then(|| *channels = area.before))
        })?;
        end_edit_with_press::<ColorPicker>(cx, node, cx.get::<Self>(node)?.picker)?;
        cx.listen_while_enabled(node, Self::on_intent)
    }

    fn measure(&self, cx: &Context, _: f32) -> Vec2 {
        let unit = cx.theme().control_height;
        vec2(unit * 7.5, if self.is_square() { unit * 4.5 } else { BAR_HEIGHT })
    }

    fn describe(&self, cx: &Context, _: NodeId) -> Option<Semantics> {
        let percent = (cx.get::<ColorPicker>(self.picker).ok()?.channels() * 100.0).round();
        let described =
            Semantics::new(Role::Slider).number(percent[self.channel].into(), 0.0..=100.0).adjustable();
        Some(match self.channel {
            SATURATION => {
                let value = format!("{}%, {}%", percent[SATURATION], percent[BRIGHTNESS]);
                described.with_label("Saturation and brightness").with_value(value)
            }
            HUE => described.with_label("Hue"),
            _ => described.with_label("Opacity"),
        })
    }
}

impl Component for Area {
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);

    widget_hooks!();

    fn paint(&self, painter: &mut Painter<'_>) {
        let Ok(channels) = painter.cx().get::<ColorPicker>(self.picker).map(ColorPicker::channels) else {
            return;
        };
        let (theme, look, range) = (painter.theme(), painter.look(), self.range(painter.size()));
        let center = range.min + range.size() * vec2(channels[self.channel], 1.0 - channels[BRIGHTNESS]);
        let shown = color_of(if self.channel == HUE {
            Vec4::ONE.with_x(channels[HUE])
        } else {
            channels.with_w(1.0)
        });
        painter.opacity(if look.is_disabled { theme.disabled_opacity } else { 1.0 }, |painter| {
            self.paint_scale(painter, channels);
            let handle = Rect::from_center(center, Vec2::splat(BAR_HEIGHT + 2.0 * look.hover));
            if look.has_ring {
                painter.border(handle.grown(2.5), BAR_HEIGHT, (2.0, theme.ring_color()));
            }
            painter.shadow(
                handle,
                BAR_HEIGHT,
                BoxShadow::new(2.5, Color::rgba(0, 0, 0, 130)).offset(0.0, 0.5),
            );
            painter.bordered_rect(handle, BAR_HEIGHT, shown, (2.5, Color::WHITE));
        });
    }
}

#[cfg(test)]
mod tests {
    use viewfinder_input::Key;

    use super::*;
    use crate::Changed;
    use crate::testing::TestUi;

    fn picker(color: Color) -> TestUi {
        let mut ui = TestUi::new(|cx| cx.spawn(ColorPicker::new(color)).try_id());
        ui.record_as(|changed: &Changed<Color>| changed.value);
        ui
    }

    #[test]
    fn the_hue_outlasts_a_drag_through_black() {
        let mut ui = picker(Color::RED);
        let (hue, square) = (ui.bounds("Hue"), ui.bounds("Saturation and brightness"));
        ui.click_at(hue.center());
        ui.drag(square.center(), square.max + 50.0);
        ui.drag(square.center(), vec2(900.0, -40.0));
        let heard = ui.heard::<Color>();
        assert_eq!([heard[0], heard[2], heard[4]], [Color::CYAN, Color::BLACK, Color::CYAN]);
    }

    #[test]
    fn a_code_is_typed_and_one_that_is_none_is_put_right_on_leaving() {
        let mut ui = picker(Color::RED);
        ui.click("Hex code");
        ui.chord(&[Key::ControlLeft, Key::KeyA]);
        ui.input(["00ff00", "zzz"].map(|text| viewfinder_input::InputEvent::Text(text.into())));
        ui.keys(&[Key::Tab]);
        let field = ui.node("Hex code");
        assert_eq!(
            (ui.heard::<Color>(), ui.get::<TextField>(field).unwrap().text()),
            (vec![Color::GREEN], "#00FF00")
        );
    }

    #[test]
    fn keys_alone_move_each_channel() {
        let mut ui = picker(Color::RED);
        ui.keys(&[
            Key::Tab,
            Key::ArrowDown,
            Key::ArrowLeft,
            Key::Tab,
            Key::ArrowRight,
            Key::Tab,
            Key::ArrowLeft,
        ]);
        assert_eq!(ui.heard::<Color>().last(), Some(&Color::hsv(7.2, 0.98, 0.98).with_alpha(0.98)));
    }
}
