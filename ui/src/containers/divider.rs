//! The handle between two panes, of a splitter or of a dock space.

use glam::Vec2;
use viewfinder_core::{Component, Context, NodeId, Painter, Rect, Result, Unsaved};
use viewfinder_input::{Cursor, Drag, MouseButton};

use crate::widget::interactive::claim_left_drag;
use crate::{FocusRing, Intent, Interactive, Layout, Role, Semantics, Theme, Ui, UiPainter, Widget};

/// How far a key moves it.
const STEP: f32 = 16.0;

/// Sent to a divider's parent.
pub(crate) struct DividerMoved {
    pub id: usize,
    pub share: f32,
}

/// The handle between two panes that share a rectangle of its parent.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Divider {
    pub axis: usize,
    pub share: f32,
    pub least: f32,
    pub room: Rect,
    pub id: usize,
    pub has_line: bool,
}

impl Divider {
    pub const THICKNESS: f32 = 6.0;

    fn span(&self) -> f32 {
        (self.room.size()[self.axis] - Self::THICKNESS).max(1.0)
    }

    /// Makes `node` this divider, or a new child of `parent` if that is gone.
    pub fn place(self, cx: &mut Context, parent: NodeId, mut node: NodeId) -> Result<NodeId> {
        if cx.get::<Self>(node).ok() != Some(&self) {
            let cursor = [Cursor::ResizeHorizontal, Cursor::ResizeVertical][self.axis];
            if !cx.is_alive(node) {
                node = cx.spawn(Unsaved).child_of(parent).try_id()?;
            }
            cx.insert(node, (self, cursor))?;
            let (mut origin, mut size) = (self.room.min, self.room.size().max(Vec2::ONE));
            origin[self.axis] += (self.span() * self.share * cx.scale_factor()).round() / cx.scale_factor();
            size[self.axis] = Self::THICKNESS;
            cx.set_position(node, origin)?;
            cx.set_size(node, size)?;
            cx.repaint(node);
        }
        Ok(node)
    }
}

/// From a divider's listener: asks for it to be this far from where it is.
fn shift(cx: &mut Context, by: impl FnOnce(&Divider) -> f32) -> Result {
    let divider = *cx.get::<Divider>(cx.node())?;
    let least = (divider.least / divider.span()).clamp(0.0, 0.5);
    let share = (divider.share + by(&divider) / divider.span()).clamp(least, 1.0 - least);
    if let Some(parent) = cx.parent(cx.node()).filter(|_| !share.is_nan()) {
        cx.send_to(parent, DividerMoved { id: divider.id, share });
    }
    cx.consume_event();
    Ok(())
}

impl Widget for Divider {
    fn build(cx: &mut Context, node: NodeId) -> Result {
        cx.insert(node, (Interactive, FocusRing::Inside))?;
        cx.listen_while_enabled(node, claim_left_drag)?;
        cx.listen_while_enabled(node, |cx, drag: &Drag| match drag.button {
            MouseButton::Left => shift(cx, |divider| (drag.local - drag.start_local)[divider.axis]),
            _ => Ok(()),
        })?;
        cx.listen_while_enabled(node, move |cx, intent: &Intent| {
            let axis = cx.get::<Self>(node)?.axis;
            match *intent {
                Intent::Move(arrow) if arrow.to_vec2()[axis] != 0.0 => {
                    shift(cx, |_| arrow.to_vec2()[axis] * STEP)
                }
                Intent::Increment => shift(cx, |_| STEP),
                Intent::Decrement => shift(cx, |_| -STEP),
                Intent::SetNumber(share) => shift(cx, |it| (share as f32 - it.share) * it.span()),
                _ => Ok(()),
            }
        })
    }

    fn layout(&self, _: &Theme) -> Layout {
        Layout::new().free()
    }

    fn describe(&self, _: &Context, _: NodeId) -> Option<Semantics> {
        Some(
            Semantics::new(Role::Splitter)
                .with_label("Divider")
                .number(self.share.into(), 0.0..=1.0)
                .adjustable(),
        )
    }
}

impl Component for Divider {
    fn attached(cx: &mut Context, node: NodeId) -> Result {
        cx.add_widget::<Self>(node)
    }

    fn paint(&self, painter: &mut Painter<'_>) {
        let (theme, look, bounds) = (painter.theme(), painter.look(), painter.bounds());
        let highlight = look.hover.max(look.press);
        let mut size = bounds.size();
        size[self.axis] = if highlight > 0.0 { 2.0 } else { painter.hairline() };
        let plain = theme.border.faded(f32::from(self.has_line));
        let line = painter.snapped(Rect::from_center(bounds.center(), size));
        painter.rect(line, plain.mix(theme.accent, highlight));
    }
}
