//! What each node is to assistive tools: what it was given, or what its widget or its text says.

use viewfinder_core::internal::nodes::previous_sibling;
use viewfinder_core::{Context, NodeId};

use crate::text::Text;
use crate::widget::definition::WidgetKind;
use crate::widget::semantics::{AccessibleHint, AccessibleLabel, Role, Semantics};

fn own_semantics(cx: &Context, node: NodeId) -> Option<Semantics> {
    let given = cx.get::<Semantics>(node).ok().cloned();
    given
        .or_else(|| (cx.get::<WidgetKind>(node).ok()?.describe)(cx, node))
        .or_else(|| cx.get::<Text>(node).ok().map(|text| Semantics::new(Role::Label).with_label(text.text())))
}

/// In a form, a control that has no label goes by the text just before it.
fn label_before(cx: &Context, node: NodeId) -> Option<String> {
    let before = own_semantics(cx, previous_sibling(cx, node)?).filter(|it| it.role() == Role::Label)?;
    before.label().map(str::to_owned)
}

pub(crate) fn semantics_of(cx: &Context, node: NodeId) -> Option<Semantics> {
    let described = match (own_semantics(cx, node), cx.get::<AccessibleLabel>(node)) {
        (found, Ok(name)) => found.unwrap_or_else(|| Semantics::new(Role::Group)).with_label(name.text()),
        (Some(found), _) if found.label().is_none() && found.holds_value() => {
            found.with_label(label_before(cx, node).unwrap_or_default())
        }
        (found, _) => found?,
    };
    Some(match cx.get::<AccessibleHint>(node) {
        Ok(hint) => described.with(|node| node.set_description(hint.text())),
        Err(_) => described,
    })
}
