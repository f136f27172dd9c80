//! Editing, adding and removing components, of which the editor knows no more than their names.

use viewfinder::extend::{Value, set_component_value, types};
use viewfinder::prelude::*;

use crate::catalog;
use crate::model::{self, Editor, Problem};

/// The fields change the nodes at once. The document takes their values when an edit is finished.
pub fn spawn_fields(cx: &mut Context, name: &str) -> Result {
    let (inspector, name) = (NodeInspector::default().only(name), name.to_owned());
    let inspector = inspector.on_commit(move |cx, old, _| {
        let kept = model::edit_selected(cx, &format!("Edit {name}"), |cx, document, key| {
            model::live(cx)?.keep_component(cx, document, key, &name)
        });
        kept.inspect_err(|_| _ = old.apply(cx))
    });
    cx.spawn(inspector)
        .watch(
            |editor: &Editor| editor.nodes.clone(),
            |cx, nodes| cx.get_mut::<NodeInspector>(cx.node()).map(|it| it.set_nodes(nodes.iter().copied())),
        )
        .finish()
}

/// A component that cannot be read, such as one of a game's own, is edited as the text that it has in the file.
pub fn spawn_text(cx: &mut Context, problem: &Problem, text: &str) -> Result {
    let Problem { key, component, reason } = problem.clone();
    cx.spawn(Label::caption(format!("It is kept as it is written, but is not shown: {reason}")));
    let label = format!("Text of {component}");
    let editor = TextEditor::new(text).monospace().lines(4).on_commit(move |cx, _, text| {
        model::edit(cx, &format!("Edit {component}"), |_, document| {
            if text.trim_start().split('(').next().map(str::trim_end) != Some(&component) {
                document.remove_component(key, &component)?;
            }
            document.set_component(key, text)
        })
    });
    cx.spawn(editor).labelled(label).finish()
}

pub fn remove(cx: &mut Context, name: &str) -> Result {
    model::edit_selected(cx, &format!("Remove {name}"), |_, document, key| {
        document.remove_component(key, name)
    })
}

fn has(document: &SceneDocument, key: NodeKey, name: &str) -> bool {
    document.components(key).iter().any(|(other, _)| other == name)
}

/// Opens a menu of the registered components that not all selected nodes have.
pub fn offer(cx: &mut Context) -> Result {
    let Editor { document, selection, .. } = cx.service()?;
    let names = types(cx).into_iter().filter(|info| info.is_registered()).map(|info| info.name().to_owned());
    let missing = names.filter(|name| !selection.iter().all(|&key| has(document, key, name)));
    let items: Vec<_> = missing.map(|name| MenuItem::new(&name).on_click(move |cx| add(cx, &name))).collect();
    let width = cx.size(cx.node())?.x;
    cx.spawn((Popup::below(cx.node()), Menu::new(items).max_rows(14).min_width(width))).finish()
}

fn add(cx: &mut Context, name: &str) -> Result {
    let (step, problems) = (format!("Add {name}"), cx.service::<Editor>()?.problems.clone());
    let added = model::in_one_step(cx, &step, |cx| {
        model::edit_selected(cx, &step, |cx, document, key| add_to(cx, document, key, name))?;
        // One that cannot be shown would keep apps from loading the file.
        let new = cx.service::<Editor>()?.problems.iter().find(|problem| !problems.contains(problem));
        new.map_or(Ok(()), |problem| Err(Error::other(problem.reason.clone())))
    });
    added.map_err(|why| Error::other(format!("cannot add {name}: {why}")))
}

fn add_to(cx: &mut Context, document: &mut SceneDocument, key: NodeKey, name: &str) -> Result {
    let node = model::live(cx)?.node(key).filter(|_| !has(document, key, name));
    match (node, catalog::starter(name)) {
        (None, _) => Ok(()),
        (Some(_), Some(text)) => document.set_component(key, text),
        (Some(node), None) => {
            set_component_value(cx, node, name, &Value::Blank)?;
            model::live(cx)?.keep_component(cx, document, key, name)
        }
    }
}
