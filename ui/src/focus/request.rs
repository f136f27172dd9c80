//! An assistive tool's requests, as events that can be recorded.

use accesskit::{Action, ActionData, ActionRequest};
use serde::Serialize;
use viewfinder_core::internal::nodes::Id;
use viewfinder_core::{Context, NodeId};
use viewfinder_input::{Input, InputEvent, Message};

use super::scope::{is_blocked_by_modal, show_ring};
use crate::accessibility::text_runs::{RunPosition, byte_at, run_position};
use crate::widget::disabled::is_disabled;
use crate::widget::intent::{Arrow, Intent};

pub(crate) const CHANNEL: &str = "viewfinder.accessibility";

pub(crate) fn to_event(request: &ActionRequest) -> Option<InputEvent> {
    let intent = match (request.action, &request.data) {
        (Action::Click, _) => Intent::Activate,
        (Action::Focus, _) => Intent::Focus,
        (Action::Expand, _) => Intent::Expand,
        (Action::Collapse, _) => Intent::Collapse,
        (Action::Increment, _) => Intent::Increment,
        (Action::Decrement, _) => Intent::Decrement,
        (Action::ShowContextMenu, _) => Intent::ShowMenu,
        (Action::ScrollIntoView, _) => Intent::Reveal,
        (Action::ScrollUp, _) => Intent::Scroll(Arrow::Up),
        (Action::ScrollDown, _) => Intent::Scroll(Arrow::Down),
        (Action::ScrollLeft, _) => Intent::Scroll(Arrow::Left),
        (Action::ScrollRight, _) => Intent::Scroll(Arrow::Right),
        (Action::SetValue, Some(ActionData::Value(text))) => Intent::SetText(text.to_string()),
        (Action::SetValue, &Some(ActionData::NumericValue(n))) if n.is_finite() => Intent::SetNumber(n),
        (Action::ReplaceSelectedText, Some(ActionData::Value(text))) => {
            Intent::ReplaceSelection(text.to_string())
        }
        // Which bytes these are can be told only from the text, when the event arrives.
        (Action::SetTextSelection, Some(ActionData::SetTextSelection(selection))) => {
            return message(request, [run_position(selection.anchor)?, run_position(selection.focus)?]);
        }
        _ => return None,
    };
    message(request, intent)
}

fn message(request: &ActionRequest, what: impl Serialize) -> Option<InputEvent> {
    Some(InputEvent::Message(CHANNEL.into(), serde_json::to_string(&(request.target_node.0, what)).ok()?))
}

fn parse(cx: &Context, payload: &str) -> Option<(u64, Intent)> {
    serde_json::from_str(payload).ok().or_else(|| {
        let (id, ends) = serde_json::from_str::<(u64, [RunPosition; 2])>(payload).ok()?;
        let [anchor, caret] = ends.map(|end| byte_at(cx, NodeId::from_bits(id), end));
        Some((id, Intent::SelectText { anchor: anchor?, caret: caret? }))
    })
}

/// Acts on a message if it is such a request, and returns whether it was. One that the user could not have made by other
/// means is dropped.
pub(crate) fn on_message(cx: &mut Context, message: &Message) -> bool {
    if message.channel != CHANNEL {
        return false;
    }
    if let Some((id, intent)) = parse(cx, &message.payload) {
        let node = NodeId::from_bits(id);
        if !matches!(intent, Intent::Reveal | Intent::Scroll(_)) {
            crate::binding::commit_before_input(cx, Some(node));
        }
        _ = cx.as_node(node, |cx| {
            match intent {
                _ if !cx.is_shown(node) || is_blocked_by_modal(cx, node) => {}
                Intent::Reveal => cx.bubble(node, intent),
                _ if is_disabled(cx, node) => {}
                Intent::ShowMenu => cx.bubble(node, intent),
                Intent::Focus => {
                    cx.focus_stage(cx.stage())?;
                    show_ring(cx);
                    cx.set_focus(node)?;
                }
                _ => cx.send_to(node, intent),
            }
            Ok(())
        });
    }
    true
}
