//! Tells the user that a hook has failed.
//!
//! Whether a write fails is not the world's to decide, so the world hears of a failure only as a logged message. A
//! replay then shows the notices of its run, and no others.

use serde::{Deserialize, Serialize};
use viewfinder_core::internal::schedule::{Recipients, deliver_now};
use viewfinder_core::{Component, Context, Group, NodeId, Painter, Rect, Result, Unsaved, Vec2};
use viewfinder_input::{BlocksGame, Collider, InputEvent, KeepsFocus, Message};
use viewfinder_ui::{
    Align, Anchor, Button, Icon, Label, Layout, Length, Popup, Role, Semantics, Theme, Ui, UiPainter, Widget,
    accesskit,
};

const CHANNEL: &str = "viewfinder.error";
const TITLE: &str = "Something went wrong";
/// Beyond this many notices, the oldest makes room.
const MOST_NOTICES: usize = 3;

/// Sent to the main stage when a hook has returned an error or panicked. Unless a listener
/// [consumes](Context::consume_event) it, the user is shown a notice in the corner of the screen, until they dismiss it.
///
/// It is sent for every error that answers a key or a click. An error that keeps coming by itself, as from a timer, is
/// sent the 1st, 2nd, 4th, 8th… time, and again after a minute. It is recorded like input.
///
/// ```
/// # use viewfinder::prelude::*;
/// let mut app = Harness::new(|cx: &mut Context| {
///     let status = cx.spawn(Label::new("Ready")).at(0.0, 40.0).id();
///     cx.listen(cx.node(), move |cx, error: &ErrorReported| {
///         cx.consume_event();
///         Ok(cx.get_mut::<Label>(status)?.set_text(&error.message))
///     })?;
///     cx.spawn(Button::new("Save").on_click(|_| Err(Error::other("the disk is full")))).finish()
/// })
/// .tolerating_faults();
/// app.click("Save").find("the disk is full");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ErrorReported {
    /// What the error says, for the user.
    pub message: String,
    /// The same with the hook and the node that failed, for a log or a bug report.
    pub details: String,
    /// How often this error has come, this time included.
    pub count: u64,
}

impl ErrorReported {
    pub(crate) fn to_event(&self) -> InputEvent {
        InputEvent::Message(CHANNEL.to_owned(), serde_json::to_string(self).unwrap_or_default())
    }
}

pub(crate) fn install(cx: &mut Context) -> Result {
    let listener = |cx: &mut Context, message: &Message| {
        let payload = (message.channel == CHANNEL).then_some(&message.payload);
        match payload.and_then(|payload| serde_json::from_str::<ErrorReported>(payload).ok()) {
            Some(error) if !deliver_now(cx, Recipients::Stage(cx.stage()), &error) => {
                cx.persistently(|cx| show(cx, error))
            }
            _ => Ok(()),
        }
    };
    cx.listen(cx.node(), listener).map(drop)
}

/// The column that holds the notices, while there are any.
#[derive(Clone)]
struct Stack;

impl Component for Stack {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
}

fn stack(cx: &Context) -> Option<NodeId> {
    cx.iter::<Stack>().map(|(node, _)| node).next()
}

/// Takes all notices away.
#[cfg(feature = "devtools")]
pub(crate) fn clear(cx: &mut Context) {
    stack(cx).map(|stack| cx.despawn(stack));
}

fn show(cx: &mut Context, ErrorReported { message, count, .. }: ErrorReported) -> Result {
    let (spacing, width) = (cx.theme().spacing, cx.theme().font_size * 28.0);
    let stack = match stack(cx) {
        Some(stack) => stack,
        None => {
            let column = Layout::column().width(width).max_width(Length::FULL).gap(spacing);
            let corner = column.anchor(Anchor::BottomRight).margin(spacing * 2.0);
            cx.spawn((Stack, corner, Group::new(), Unsaved, viewfinder_core::Transient))
                .layer(Popup::LAYER + 1)
                .try_id()?
        }
    };
    let title = if count > 1 { format!("{TITLE} ({count} times)") } else { TITLE.to_owned() };
    let shown: Vec<_> = cx.children(stack).collect();
    let same = shown.iter().filter_map(|&it| cx.get::<Notice>(it).ok()).find(|it| it.message == message);
    if let Some(label) = same.map(|notice| notice.title) {
        return cx.get_mut::<Label>(label).map(|label| label.set_text(title));
    }
    if shown.len() >= MOST_NOTICES {
        cx.despawn(shown[0]);
    }
    let notice = cx.spawn((Collider::rect(), BlocksGame, KeepsFocus)).child_of(stack).try_id()?;
    let text = Layout::column().grow().gap(spacing / 2.0).padding([spacing * 0.4, 0.0, spacing * 0.4, 0.0]);
    let text = cx.spawn(text).child_of(notice).try_id()?;
    let title = cx.spawn(Label::new(title).bold()).child_of(text).try_id()?;
    cx.spawn(Label::new(&message)).child_of(text).try_id()?;
    let dismiss = Button::icon_only(Icon::Close, "Dismiss").small().on_click(move |cx| {
        cx.despawn(if cx.children(stack).count() > 1 { notice } else { stack });
        Ok(())
    });
    cx.spawn(dismiss).child_of(notice).try_id()?;
    cx.insert(notice, Notice { message, title })
}

#[derive(Clone)]
struct Notice {
    message: String,
    title: NodeId,
}

impl Notice {
    fn padding(theme: &Theme) -> f32 {
        theme.spacing * 1.25
    }

    /// The side of the disc that holds its icon.
    fn badge(theme: &Theme) -> f32 {
        theme.control_height
    }
}

impl Widget for Notice {
    fn layout(&self, theme: &Theme) -> Layout {
        let padding = Self::padding(theme);
        let left = Self::badge(theme) + padding * 2.4;
        Layout::row().align(Align::Start).gap(theme.spacing).padding([padding, padding, padding, left])
    }

    fn describe(&self, _: &Context, _: NodeId) -> Option<Semantics> {
        let described = Semantics::new(Role::Alert).with_label(format!("{TITLE}: {}", self.message));
        Some(described.with(|node| node.set_live(accesskit::Live::Assertive)))
    }
}

impl Component for Notice {
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        cx.add_widget::<Self>(node)
    }

    fn paint(&self, painter: &mut Painter<'_>) {
        let theme = painter.theme();
        painter.floating(painter.bounds(), theme.panel_radius);
        let radius = Self::badge(theme) / 2.0;
        let center = Vec2::new(1.2, 1.3) * Self::padding(theme) + radius;
        painter.circle(center, radius, theme.danger.faded(0.18));
        let icon = Rect::from_center(center - Vec2::Y * 0.5, Vec2::splat(theme.icon_size()));
        painter.icon(icon, Icon::Warning, theme.danger);
    }
}
