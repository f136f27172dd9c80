//! What is printed on the user's keys. The window system tells that only for a key that is pressed.

use std::collections::BTreeMap;

use viewfinder_core::Context;

use super::key::Key;
use super::keystroke::Keystroke;

/// Sent to every stage when [`key_label`](crate::Input::key_label) has a new answer for some key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KeyLabelsChanged;

/// The labels that differ from a US keyboard's, by place.
#[derive(Clone, Default)]
struct KeyLabels(BTreeMap<Key, String>);
viewfinder_core::resource!(KeyLabels, State; transient);

pub(crate) fn key_label(cx: &Context, key: Key) -> &str {
    cx.resource::<KeyLabels>().and_then(|labels| labels.0.get(&key)).map_or(key.legend(), String::as_str)
}

/// Keeps the label of a key that was pressed, and returns whether it is new.
pub(crate) fn learn_label(cx: &mut Context, stroke: Keystroke) -> bool {
    let (labels, label) = (&mut cx.resource_mut::<KeyLabels>().0, stroke.label());
    if labels.get(&stroke.key) == label.as_ref() {
        return false;
    }
    // The user has switched to another layout.
    if labels.contains_key(&stroke.key) {
        labels.clear();
    }
    labels.extend(label.map(|label| (stroke.key, label)));
    true
}
