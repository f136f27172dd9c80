//! An assistive tool's requests, as events that can be recorded.

use accesskit::{Action, ActionData, ActionRequest};
use viewfinder_core::internal::nodes::Id;
use viewfinder_core::{Context, NodeId};
use viewfinder_input::{Input, InputEvent, Message};

use super::scope::{is_blocked_by_modal, show_ring};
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
        _ => return None,
    };
    Some(InputEvent::Message(CHANNEL.into(), serde_json::to_string(&(request.target_node.0, intent)).ok()?))
}

/// Acts on a message if it is such a request, and returns whether it was. One that the user could not have made by other
/// means is dropped.
pub(crate) fn on_message(cx: &mut Context, message: &Message) -> bool {
    if message.channel != CHANNEL {
        return false;
    }
    if let Ok((id, intent)) = serde_json::from_str::<(u64, Intent)>(&message.payload) {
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
