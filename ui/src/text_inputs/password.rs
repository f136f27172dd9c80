//! Telling which input is a password, for a host that must not write one down.

use viewfinder_core::internal::nodes::Id;
use viewfinder_core::{Context, NodeId};
use viewfinder_input::internal::text_target;

use crate::focus::request::CHANNEL;
use crate::{Intent, Role, TextField, Ui};

fn is_secret(cx: &Context, node: NodeId) -> bool {
    match cx.get::<TextField>(node) {
        Ok(field) => field.is_secret(),
        Err(_) => cx.semantics(node).is_some_and(|it| it.role() == Role::PasswordInput),
    }
}

/// Whether keys are going to a password field, or to any widget that has that role.
///
/// A host of your own then keeps the input method off, which would show the password and remember it.
pub fn is_typing_secret(cx: &Context) -> bool {
    text_target(cx).is_some_and(|node| is_secret(cx, node))
}

/// If a message is an assistive tool's request to put text in a password field: its payload, with the text masked.
pub fn mask_request(cx: &Context, channel: &str, payload: &str, mask: fn(&str) -> String) -> Option<String> {
    if channel != CHANNEL {
        return None;
    }
    let (id, mut intent) = serde_json::from_str::<(u64, Intent)>(payload).ok()?;
    let (Intent::SetText(text) | Intent::ReplaceSelection(text)) = &mut intent else { return None };
    *text = mask(text);
    serde_json::to_string(&(id, intent)).ok().filter(|_| is_secret(cx, NodeId::from_bits(id)))
}
