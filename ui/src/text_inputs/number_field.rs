//! The number field.

use std::ops::RangeInclusive;

use glam::Vec2;
use serde::{Deserialize, Serialize};
use viewfinder_core::{Component, Context, Error, NodeId, Painter, Portable, Rect, Result, StateHasher};
use viewfinder_input::{Click, Drag, DragEnd, DragStart, Key, KeyDown, Modifiers, MouseButton};

use super::build::build;
use super::keymap::Command;
use super::number::{self, Number};
use super::state::{Entry, Typable, refresh, text_box};
use super::{keyboard, paint, pointer};
use crate::binding::restart_edit;
use crate::editing::document::Rules;
use crate::{
    Arrow, Intent, Layout, Role, Semantics, TextAlign, TextContext, TextPainter, TextStyle, TextWidth, Theme,
    Ui, UiPainter, ValueWidget, VerticalAlign, Widget,
};

const MAX_CHARACTERS: usize = 64;
const MAX_DECIMALS: u8 = 15;
/// How far a drag goes for one step, in logical units.
const UNITS_A_STEP: f64 = 2.0;

#[derive(Clone, Copy, Debug)]
struct Scrub {
    last_x: f32,
    /// The part of a step that has been dragged and not yet taken.
    remainder: f64,
}

/// A number to type, to step with the up and down arrows, or to drag sideways. Shift makes steps ten times as large,
/// and Alt a tenth.
///
/// It sends [`Changed<T>`](crate::Changed) at each step, and for typed text when that is committed: on Enter, on leaving
/// the field, or before a shortcut or a press elsewhere acts. A sum such as `2*(8+1)` is worked out.
/// Text that is no number is dropped, as it is by Escape.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct NumberField<T: Number = f64> {
    value: T,
    range: Option<(T, T)>,
    step: Option<T>,
    decimals: Option<u8>,
    prefix: String,
    unit: String,
    #[serde(skip)]
    entry: Entry,
    /// A press works on its text, as it does after a click, and does not start a scrub.
    #[serde(skip)]
    is_open: bool,
    /// Its text is the user's, and not its value written out.
    #[serde(skip)]
    is_typed: bool,
    #[serde(skip)]
    scrub: Option<Scrub>,
}

impl<T: Number> Default for NumberField<T> {
    fn default() -> Self {
        Self::new(T::default())
    }
}

impl<T: Number> NumberField<T> {
    /// A field that holds this value. Its type decides whether it takes fractions.
    pub fn new(value: T) -> Self {
        Self {
            value,
            range: None,
            step: None,
            decimals: None,
            prefix: String::new(),
            unit: String::new(),
            entry: Entry::new(Rules { max_length: Some(MAX_CHARACTERS), ..Rules::default() }, ""),
            is_open: false,
            is_typed: false,
            scrub: None,
        }
    }

    /// Keeps it within a range.
    pub fn range(self, range: RangeInclusive<T>) -> Self {
        Self { range: Some(range.into_inner()), ..self }
    }

    /// Sets how much an arrow changes it. The default is 1.
    pub fn step(self, step: T) -> Self {
        Self { step: Some(step), ..self }
    }

    /// Always shows this many decimals, up to 15, and rounds what the user enters to them.
    pub fn decimals(self, decimals: u8) -> Self {
        Self { decimals: Some(decimals), ..self }
    }

    /// Shows a short name, such as "X", before the number. It is also its label, unless it is
    /// [given one](crate::UiSpawn::labelled).
    pub fn prefix(self, prefix: impl Into<String>) -> Self {
        Self { prefix: prefix.into(), ..self }
    }

    /// Shows a unit, such as "px", after the number.
    pub fn unit(self, unit: impl Into<String>) -> Self {
        Self { unit: unit.into(), ..self }
    }

    fn bounds(&self) -> (f64, f64) {
        self.range.map_or((T::LEAST, T::MOST), |(least, most)| (least.widen(), most.widen()))
    }

    fn shown_decimals(&self) -> Option<u8> {
        if T::IS_INTEGER { Some(0) } else { self.decimals.map(|decimals| decimals.min(MAX_DECIMALS)) }
    }

    /// The value nearest to what the user asked for.
    fn nearest(&self, wanted: f64) -> T {
        let rounded = self.shown_decimals().and_then(|it| format!("{wanted:.*}", it.into()).parse().ok());
        let (least, most) = self.bounds();
        T::narrow(rounded.unwrap_or(wanted).min(most).max(least) + 0.0)
    }

    /// One step with these keys held. It is never too small to show.
    fn step_size(&self, modifiers: Modifiers) -> f64 {
        let factor = if modifiers.shift { 10.0 } else { 1.0 } * if modifiers.alt { 0.1 } else { 1.0 };
        let finest = self.shown_decimals().map_or(0.0, |decimals| 0.1_f64.portable_powi(decimals.into()));
        (self.step.map_or(1.0, T::widen) * factor).max(finest)
    }

    /// For an integer: the value nearest to what the user asked for, exact at any size.
    fn nearest_exact(&self, wanted: i128) -> Option<T> {
        let range = self.range.and_then(|(least, most)| least.exact().zip(most.exact()));
        T::from_exact(range.map_or(wanted, |(least, most)| wanted.min(most).max(least)))
    }

    /// The value nearest to the text that is being typed, if that is a number.
    fn typed(&self) -> Option<T> {
        let text = Some(self.entry.document.text()).filter(|_| self.is_typed)?;
        let exact = number::read_exact(text, &self.unit).and_then(|wanted| self.nearest_exact(wanted));
        exact.or_else(|| number::read(text, &self.unit).map(|wanted| self.nearest(wanted)))
    }

    /// Writes the value out, unless the user is typing another.
    fn write(&mut self) {
        let (document, decimals) = (&self.entry.document, self.shown_decimals());
        let text = self
            .value
            .exact()
            .map_or_else(|| number::write(self.value.widen(), decimals), |it| it.to_string());
        if !self.is_typed && document.text() != text {
            self.entry.document.set_text(&text);
            self.entry.document.select_all();
        }
    }

    /// Drops what was typed, and takes `wanted` if there is such a number.
    fn enter(cx: &mut Context, wanted: Option<T>) -> Result {
        let node = cx.node();
        let field = cx.get_mut::<Self>(node)?;
        field.is_typed = false;
        let value = wanted.unwrap_or(field.value);
        let is_scrubbing = field.scrub.is_some();
        Self::change(cx, node, value)?;
        if is_scrubbing { Ok(()) } else { Self::commit_edit(cx, node) }
    }

    fn step_by(cx: &mut Context, steps: f64, modifiers: Modifiers) -> Result {
        let field = cx.get::<Self>(cx.node())?;
        let (from, step) = (field.typed().unwrap_or(field.value), field.step_size(modifiers));
        let exact = from
            .exact()
            .and_then(|from| field.nearest_exact(from.saturating_add((steps * step).round() as i128)));
        let wanted = exact.unwrap_or_else(|| field.nearest(number::tidy(from.widen() + steps * step, step)));
        cx.consume_event();
        Self::enter(cx, Some(wanted))
    }

    fn open(cx: &mut Context) -> Result {
        cx.get_mut::<Self>(cx.node())?.is_open = true;
        keyboard::run::<Self>(cx, Command::SelectAll)
    }

    fn on_key(cx: &mut Context, press: &KeyDown) -> Result {
        let steps = match press.logical {
            _ if press.modifiers.control || press.modifiers.meta => return Ok(()),
            Key::ArrowUp => 1.0,
            Key::ArrowDown => -1.0,
            Key::PageUp => 10.0,
            Key::PageDown => -10.0,
            Key::ArrowLeft | Key::ArrowRight | Key::Home | Key::End => {
                return cx.get_mut::<Self>(cx.node()).map(|field| field.is_open = true);
            }
            _ => return Ok(()),
        };
        Self::step_by(cx, steps, press.modifiers)
    }

    fn on_intent(cx: &mut Context, intent: &Intent) -> Result {
        match intent {
            // Sideways only, and so only from a pad: up and down must be able to leave it.
            Intent::Increment | Intent::Move(Arrow::Right) => Self::step_by(cx, 1.0, Modifiers::NONE),
            Intent::Decrement | Intent::Move(Arrow::Left) => Self::step_by(cx, -1.0, Modifiers::NONE),
            &Intent::SetNumber(value) => {
                let field = cx.get::<Self>(cx.node())?;
                Self::enter(cx, value.is_finite().then(|| field.nearest(value)))
            }
            Intent::Activate => Self::open(cx),
            _ => Ok(()),
        }
    }

    fn start_scrub(cx: &mut Context, drag: &DragStart) -> Result {
        let (rect, _) = text_box::<Self>(cx, cx.node())?;
        if drag.button != MouseButton::Left || cx.get::<Self>(cx.node())?.selects_at(drag.start_local, rect) {
            return Ok(());
        }
        cx.consume_event();
        Self::commit_edit(cx, cx.node())?;
        Self::begin_edit(cx, cx.node())?;
        let field = cx.get_mut::<Self>(cx.node())?;
        field.is_open = false;
        field.scrub = Some(Scrub { last_x: drag.start_local.x, remainder: 0.0 });
        keyboard::run::<Self>(cx, Command::SelectAll)
    }

    fn scrub(cx: &mut Context, drag: &Drag) -> Result {
        let Some(scrub) = &mut cx.get_mut_quietly::<Self>(cx.node())?.scrub else { return Ok(()) };
        let distance = drag.local.x - std::mem::replace(&mut scrub.last_x, drag.local.x);
        let steps = scrub.remainder + f64::from(distance) / UNITS_A_STEP;
        scrub.remainder = steps.fract();
        // A shortcut in the middle of the drag commits the part before it.
        Self::begin_edit(cx, cx.node())?;
        if steps.abs() >= 1.0 { Self::step_by(cx, steps.trunc(), drag.modifiers) } else { Ok(()) }
    }

    fn end_scrub(cx: &mut Context, end: &DragEnd) -> Result {
        match cx.get_mut_quietly::<Self>(cx.node())?.scrub.take() {
            Some(_) if end.is_cancelled => Self::cancel_edit(cx, cx.node()),
            Some(_) => Self::commit_edit(cx, cx.node()),
            None => Ok(()),
        }
    }

    /// The room that a prefix or a unit takes.
    fn affix_width(cx: &Context, theme: &Theme, affix: &str) -> f32 {
        let width = cx.measure_text(affix, &theme.text_style(), TextWidth::MaxContent).x;
        if affix.is_empty() { 0.0 } else { (width + theme.spacing * 0.75).ceil() }
    }
}

impl<T: Number> ValueWidget for NumberField<T> {
    type Value = T;

    fn value(&self) -> T {
        self.value
    }

    /// A value that is not finite is ignored.
    fn set_value(&mut self, value: T) {
        let ((least, most), wide) = (self.bounds(), value.widen());
        if wide.is_finite() {
            self.value =
                if (least..=most).contains(&wide) { value } else { T::narrow(wide.min(most).max(least)) };
        }
    }

    fn edit_ending(cx: &mut Context, node: NodeId, is_cancelled: bool) -> Result {
        let field = cx.get_mut::<Self>(node)?;
        let typed = field.typed().filter(|_| !is_cancelled);
        field.is_typed = false;
        field.entry.document.clear_history();
        typed.map_or(Ok(()), |value| Self::change(cx, node, value))
    }
}

impl<T: Number> Typable for NumberField<T> {
    fn entry(&self) -> &Entry {
        &self.entry
    }

    fn entry_mut(&mut self) -> &mut Entry {
        &mut self.entry
    }

    fn text_box(&self, cx: &Context, theme: &Theme, size: Vec2) -> (Rect, TextStyle) {
        let [left, right] =
            [&self.prefix, &self.unit].map(|it| theme.spacing + Self::affix_width(cx, theme, it));
        (Rect::new(left, 0.0, (size.x - left - right).max(0.0), size.y), theme.text_style().tabular_numbers())
    }

    fn edited(cx: &mut Context, node: NodeId) -> Result {
        cx.get_mut_quietly::<Self>(node).map(|field| (field.is_typed, field.is_open) = (true, true))
    }

    fn entered(cx: &mut Context, by_pointer: bool) -> Result {
        if by_pointer { Ok(()) } else { Self::open(cx) }
    }

    fn left(cx: &mut Context) -> Result {
        cx.get_mut::<Self>(cx.node()).map(|field| field.is_open = false)
    }

    /// An Escape that drops typed text does not also close a dialog.
    fn escaped(cx: &mut Context) -> Result {
        if cx.get::<Self>(cx.node())?.is_typed {
            cx.consume_event();
        }
        Self::cancel_edit(cx, cx.node())
    }

    fn selects_at(&self, local: Vec2, text_box: Rect) -> bool {
        self.is_open && (self.prefix.is_empty() || local.x >= text_box.min.x - 2.0)
    }
}

impl<T: Number> Widget for NumberField<T> {
    fn build(cx: &mut Context, node: NodeId) -> Result {
        build::<Self>(cx, node)?;
        keyboard::listen_while_focused(cx, node, Self::on_key)?;
        cx.listen_while_enabled(node, Self::on_intent)?;
        cx.listen_while_enabled(node, Self::start_scrub)?;
        cx.listen_while_enabled(node, Self::scrub)?;
        cx.listen(node, Self::end_scrub)?;
        cx.listen_while_enabled(node, move |cx, click: &Click| {
            if click.button != MouseButton::Left || cx.get::<Self>(node)?.is_open {
                return Ok(());
            }
            Self::open(cx)?;
            pointer::point_at::<Self>(cx, click.local)
        })
    }

    fn layout(&self, theme: &Theme) -> Layout {
        Layout::new().min_height(theme.control_height)
    }

    fn measure(&self, cx: &Context, max_width: f32) -> Vec2 {
        let (theme, height) = (cx.theme(), cx.theme().control_height);
        let affixes = Self::affix_width(cx, theme, &self.prefix) + Self::affix_width(cx, theme, &self.unit);
        Vec2::new((affixes + 2.5 * height).min(max_width.max(affixes + 1.5 * height)), height)
    }

    fn describe(&self, _: &Context, _: NodeId) -> Option<Semantics> {
        let ((least, most), step) = (self.bounds(), self.step_size(Modifiers::NONE));
        let described = self.entry.describe(Role::SpinButton).with_label(&self.prefix).adjustable();
        Some(
            described.number(self.value.widen(), least..=most).with(|node| node.set_numeric_value_step(step)),
        )
    }
}

impl<T: Number> Component for NumberField<T> {
    fn validate(&self) -> Result {
        let ((least, most), step) = (self.bounds(), self.step.map_or(1.0, T::widen));
        if !self.value.widen().is_finite() || !step.is_finite() || least.is_nan() || most.is_nan() {
            return Err(Error::NonFinite { what: "a number field's value, step or range" });
        }
        if least > most || least == f64::INFINITY || most == f64::NEG_INFINITY {
            return Err(Error::Invalid { what: "a number field's range", why: "must not be empty" });
        }
        if step <= 0.0 {
            return Err(Error::Invalid { what: "a number field's step", why: "must be positive" });
        }
        Ok(())
    }

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        let field = cx.get_mut_quietly::<Self>(node)?;
        field.set_value(field.value);
        cx.add_widget::<Self>(node)
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        if cx.get::<Self>(node)?.is_typed {
            restart_edit::<Self>(cx, node)?;
        }
        cx.get_mut_quietly::<Self>(node)?.write();
        cx.relayout(node)?;
        refresh::<Self>(cx, node)
    }

    fn resized(cx: &mut Context, node: NodeId) -> Result {
        refresh::<Self>(cx, node)
    }

    fn paint(&self, painter: &mut Painter<'_>) {
        let (theme, look, bounds) = (painter.theme(), painter.look(), painter.bounds());
        // Text that a digit and brackets would make a number, such as "-" or "2*(3+", is not wrong yet.
        let text = self.entry.document.text();
        let brackets = ")".repeat(text.matches('(').count().saturating_sub(text.matches(')').count()));
        let can_be_number = || number::read(&format!("{text}1{brackets}"), "").is_some();
        paint::well(painter, self.is_typed && self.typed().is_none() && !can_be_number());

        let muted =
            theme.text_style().color(look.dimmed(theme.text_muted)).vertical_align(VerticalAlign::Middle);
        painter.clip(bounds, 0.0, |painter| {
            let y = bounds.center().y;
            painter.text_at([theme.spacing, y], &self.prefix, &muted);
            painter.text_at([bounds.max.x - theme.spacing, y], &self.unit, &muted.align(TextAlign::Right));
        });
        paint::paint(self, painter, self.is_open);
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add((self.value.widen().to_bits(), self.is_typed.then(|| self.entry.document.text())));
    }
}
