//! Finding a node by its name or label, and a place to press it.

use glam::Vec2;
use viewfinder_core::internal::nodes::all_placements;
use viewfinder_core::{Context, NodeId};
use viewfinder_input::HitPath;
use viewfinder_input::internal::{explain, locate, paths_between};
use viewfinder_ui::{Popup, Role, Ui};

use viewfinder_core::internal::errors::did_you_mean;

/// The one node, in any stage, with this name or else this label, and this role if one is given. Shown nodes come before
/// hidden ones, and controls before text that says the same. Of several, those in this display are meant.
pub(crate) fn find(cx: &Context, display: &str, role: Option<Role>, wanted: &str) -> Result<NodeId, String> {
    let has_role = |&node: &NodeId| role.is_none() || cx.semantics(node).map(|it| it.role()) == role;
    let nodes: Vec<_> = all_placements(cx).map(|placed| placed.node).filter(has_role).collect();
    let labelled = |node| cx.semantics(node).filter(|it| it.label() == Some(wanted));
    let tests: [&dyn Fn(NodeId) -> bool; 3] = [
        &|node| cx.name(node) == Some(wanted),
        &|node| labelled(node).is_some_and(|it| !it.is_passive()),
        &|node| labelled(node).is_some(),
    ];
    let kind = role.map_or("node".to_owned(), |role| format!("{role:?}"));
    for must_be_shown in [true, false] {
        for test in tests {
            let mut found: Vec<_> =
                nodes.iter().filter(|&&node| (cx.is_shown(node) || !must_be_shown) && test(node)).collect();
            let is_here = |node: &&NodeId| path_to(cx, display, **node).is_some();
            if cx.displays().nth(1).is_some() && found.iter().any(is_here) {
                found.retain(is_here);
            }
            // A menu or dialog covers the rest, so its "Save" is the one that is meant.
            let in_front: Vec<_> =
                found.iter().filter(|&&&node| cx.layer(node).ok() == Some(Popup::LAYER)).collect();
            match (&found[..], &in_front[..]) {
                ([], _) => {}
                (&[&node], _) | (_, &[&&node]) => return Ok(node),
                _ => {
                    return Err(format!(
                        "{} nodes are named or labelled {wanted:?}; give one a name of its own",
                        found.len()
                    ));
                }
            }
        }
    }
    let names = nodes.iter().filter_map(|&node| cx.name(node).map(str::to_owned));
    let labels = nodes.iter().filter_map(|&node| Some(cx.semantics(node)?.label()?.to_owned()));
    let hint = did_you_mean(wanted, names.chain(labels)).map(|hint| format!("; {hint}"));
    Err(format!("no {kind} is named or labelled {wanted:?}{}", hint.unwrap_or_default()))
}

fn path_to(cx: &Context, display: &str, node: NodeId) -> Option<HitPath> {
    paths_between(cx, cx.display(display)?, cx.canvas_of(node).ok()?).into_iter().next()
}

/// A point of a display where real picking reaches the node, or the reason why there is none.
pub(crate) fn press_point(cx: &Context, display: &str, node: NodeId, called: &str) -> Result<Vec2, String> {
    let point = cx.display(display).and_then(|screen| locate(cx, screen, node));
    point.ok_or_else(|| format!("{called:?} cannot be clicked: {}", obstacle(cx, display, node)))
}

fn obstacle(cx: &Context, display: &str, node: NodeId) -> String {
    if !cx.is_shown(node) {
        return "it or one of its ancestors is hidden or inactive".to_owned();
    }
    let middle = |path: HitPath| Some((path.root(), path.to_root(cx, cx.world_bounds(node).ok()?.center())?));
    let Some((screen, middle)) = path_to(cx, display, node).and_then(middle) else {
        return match cx.displays().find(|other| other.0 != display && path_to(cx, other.0, node).is_some()) {
            Some((name, _)) => format!("it is in another window; choose that first, with `display {name:?}`"),
            None => "no interactive camera shows its canvas".to_owned(),
        };
    };
    format!(
        "nowhere does the pointer reach it. This is what lies at its middle.\n{}",
        explain(cx, screen, middle)
    )
}
