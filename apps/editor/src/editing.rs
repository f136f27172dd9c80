//! The commands that change the document as a whole, or the selected nodes.

use std::collections::HashSet;

use viewfinder::prelude::*;

use crate::model::{self, Editor, History};

pub const DUPLICATE: Command = Command::new("Duplicate").shortcut(Shortcut::command(Key::KeyD));
pub const GROUP: Command = Command::new("Group").shortcut(Shortcut::command(Key::KeyG)).icon(Icon::Folder);
pub const DROP: Command = Command::new("Drop to the Ground").shortcut(Shortcut::new(Key::KeyD));
pub const REVERT: Command = Command::new("Revert").icon(Icon::Refresh);

pub fn install(cx: &mut Context) -> Result {
    let on_selection = |command: Command, run: fn(&mut Context) -> Result| {
        command.runs(run).enabled_if(Editor::has_selection)
    };
    cx.spawn((
        on_selection(Command::COPY, copy),
        on_selection(Command::CUT, |cx| copy(cx).and_then(|()| remove(cx, "Cut"))),
        on_selection(Command::DELETE, |cx| remove(cx, "Delete")),
        on_selection(DUPLICATE, duplicate),
        on_selection(GROUP, group),
        DROP.runs(drop_to_ground).enabled_if(|editor: &Editor| editor.solid_count > 0),
        Command::SELECT_ALL.runs(|cx| model::select(cx, cx.service::<History>()?.keys())),
    ));
    cx.spawn(Command::PASTE.runs(|cx| {
        cx.request_paste();
        Ok(())
    }));
    cx.spawn(REVERT.runs(revert).enabled_if(|file: &DocumentFile<SceneDocument>| file.path().is_some()));
    cx.listen(cx.node(), paste).map(drop)
}

/// Opens the file again. The kit first asks about unsaved changes.
fn revert(cx: &mut Context) -> Result {
    let path = cx.service::<DocumentFile<SceneDocument>>()?.path().map(std::path::Path::to_owned);
    path.map_or(Ok(()), |path| DocumentKit::<SceneDocument>::open(cx, &path))
}

/// The selected nodes, without those that go along with another.
fn outermost(cx: &Context) -> Result<Vec<NodeKey>> {
    cx.service::<Editor>().map(|editor| editor.document.outermost(&editor.selection))
}

fn copy(cx: &mut Context) -> Result {
    let text = cx.service::<History>()?.copy(cx, &outermost(cx)?)?;
    cx.copy_text(text);
    Ok(())
}

fn remove(cx: &mut Context, step: &str) -> Result {
    let keys = outermost(cx)?;
    model::edit(cx, step, |cx, document| document.remove(cx, &keys))
}

fn paste(cx: &mut Context, pasted: &Pasted) -> Result {
    if pasted.text.trim().is_empty() {
        return Ok(());
    }
    let at = outermost(cx)?.last().map_or(InsertAt::End, |&key| InsertAt::After(key));
    model::edit(cx, "Paste", |cx, document| add_copies(cx, document, &pasted.text, at))
        .map_err(|why| Error::other(format!("cannot paste the clipboard's text as nodes: {why}")))
}

/// Adds the nodes of a text. One whose name is taken gets a number, since it lies just where its original does.
fn add_copies(cx: &Context, document: &mut SceneDocument, text: &str, at: InsertAt) -> Result {
    let mut taken: HashSet<_> =
        document.keys().into_iter().filter_map(|key| document.name(key)).map(str::to_owned).collect();
    for key in document.paste(cx, text, at)? {
        let Some(name) = document.name(key).filter(|&name| !taken.insert(name.to_owned())) else { continue };
        let stem = name.trim_end_matches(|it: char| it.is_ascii_digit()).strip_suffix('-').unwrap_or(name);
        let free = (2..).map(|number| format!("{stem}-{number}")).find(|it| taken.insert(it.clone()));
        document.rename(cx, key, &free.unwrap_or_default())?;
    }
    Ok(())
}

/// Each copy is a sibling of its original, so that it is in the same place.
fn duplicate(cx: &mut Context) -> Result {
    let (keys, before) = (outermost(cx)?, cx.service::<Editor>()?.document.clone());
    model::edit(cx, "Duplicate", |cx, document| {
        for siblings in keys.chunk_by(|&a, &b| before.parent(a) == before.parent(b)) {
            add_copies(
                cx,
                document,
                &before.copy(cx, siblings)?,
                InsertAt::After(siblings[siblings.len() - 1]),
            )?;
        }
        Ok(())
    })
}

/// Puts the selection under a new node, which is where the first of them is.
fn group(cx: &mut Context) -> Result {
    let keys = outermost(cx)?;
    model::in_one_step(cx, "Group", |cx| {
        let group = add_group(cx, keys[0])?;
        move_nodes(cx, &keys, InsertAt::Into(group))
    })
}

fn add_group(cx: &mut Context, before: NodeKey) -> Result<NodeKey> {
    let mut group = before;
    model::edit(cx, "Group", |cx, document| {
        group = document.paste(cx, r#"(version: 1, nodes: [(name: "group")])"#, InsertAt::Before(before))?[0];
        match document.place(before) {
            Some(NodePlace::Solid { position, .. }) => document.set(group, "position", Some(position)),
            Some(NodePlace::Flat { position, .. }) => document.set(group, "position", Some(position)),
            None => Ok(()),
        }
    })?;
    Ok(group)
}

/// Gives nodes another place in the tree. They stay where they are seen.
pub fn move_nodes(cx: &mut Context, keys: &[NodeKey], at: InsertAt) -> Result {
    let root = cx.service::<Editor>()?.root;
    model::edit(cx, "Rearrange", |cx, document| LiveScene::move_to(cx, root, document, keys, at))
}

fn drop_to_ground(cx: &mut Context) -> Result {
    let (keys, editor) = (outermost(cx)?, cx.service::<Editor>()?);
    let (stage, ground) = (editor.stage, Placing::new().except(editor.nodes.iter().copied()));
    model::edit(cx, DROP.label(), |cx, document| {
        for key in keys {
            let Some(node) = model::live(cx)?.node(key).filter(|&node| cx.is_3d(node)) else { continue };
            // From its top, so that one which is sunk into the ground comes up.
            let position = cx.world_position_3d(node)?;
            let top = position.with_y(cx.bounds_3d(node).map_or(position.y, |bounds| bounds.max.y));
            let spot = cx.in_stage(stage, |cx| Ok(ground.below(cx, top)))?;
            Placing::stand(cx, node, spot.map_or(position.with_y(0.0), |spot| spot.point))?;
            model::live(cx)?.keep_place(cx, document, key)?;
        }
        Ok(())
    })
}
