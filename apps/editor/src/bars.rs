//! The menus and the toolbar above the panels, and the status line below them.

use std::path::PathBuf;

use viewfinder::prelude::*;

use crate::model::Editor;
use crate::tools::Readout;
use crate::{catalog, editing, outline, panels, play, tools, view};

/// Menu items for these commands, with a line between each group and the next.
fn items(groups: &[&[Command]]) -> Vec<MenuItem> {
    let lined = |group: &&[Command]| {
        [MenuItem::separator()]
            .into_iter()
            .chain(group.iter().map(|&command| command.into()))
            .collect::<Vec<_>>()
    };
    groups.iter().flat_map(lined).skip(1).collect()
}

/// What the context menus offer for the selection.
pub fn selection_items() -> Vec<MenuItem> {
    items(&[
        &[Command::CUT, Command::COPY, Command::PASTE, editing::DUPLICATE, Command::DELETE],
        &[outline::RENAME, editing::GROUP, editing::DROP, view::FRAME],
    ])
}

fn menu_bar(recent: &[PathBuf]) -> MenuBar {
    let mut file = items(&[
        &[Command::NEW, Command::OPEN],
        &[Command::SAVE, Command::SAVE_AS, editing::REVERT],
        &[Command::QUIT],
    ]);
    file.insert(2, DocumentKit::<SceneDocument>::recent_menu(recent));
    let edit = items(&[
        &[Command::UNDO, Command::REDO],
        &[Command::CUT, Command::COPY, Command::PASTE, editing::DUPLICATE, Command::DELETE],
        &[Command::SELECT_ALL, outline::RENAME, editing::GROUP, editing::DROP],
        &[tools::SNAP, tools::STEPS],
    ]);
    let view = items(&[
        &[Command::PALETTE],
        &[view::FRAME, tools::GRID],
        &panels::VIEW_COUNTS.map(|(command, _)| command),
        &[panels::OUTLINE, panels::INSPECTOR, panels::ASSETS],
        &[panels::RESET, panels::THEME],
    ]);
    MenuBar::new().menu("File", file).menu("Edit", edit).menu("Add", catalog::menu_items()).menu("View", view)
}

pub fn spawn_top(cx: &mut Context) -> Result {
    let groups: [&[Command]; 3] = [
        &[Command::SAVE, Command::UNDO, Command::REDO],
        &[tools::MOVE, tools::TURN, tools::SCALE],
        &[tools::LOCAL, tools::SNAP, tools::GRID],
    ];
    let row = cx.spawn(Layout::row().padding(6.0).gap(2.0)).children(|cx| {
        cx.spawn(menu_bar(&[])).watch(
            |file: &DocumentFile<SceneDocument>| file.recent().to_vec(),
            |cx, recent| cx.get_mut::<MenuBar>(cx.node()).map(|bar| *bar = menu_bar(recent)),
        );
        for group in groups {
            cx.spawn((Separator::new(), Layout::new().margin((8.0, 5.0))));
            group.iter().for_each(|command| _ = cx.spawn(command.button()));
        }
        cx.spawn(Layout::row().grow().gap(6.0).justify(Justify::End)).children(|cx| {
            cx.spawn(Command::PALETTE.button());
            cx.spawn(play::STOP.on_button(Button::new("").icon(crate::icons::STOP)));
            cx.spawn(play::PLAY.on_button(Button::new("").icon(Icon::Play).primary())).finish()
        })?;
        Ok(())
    });
    row.map(drop)
}

fn summary(editor: &Editor) -> String {
    let count = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let mut parts = vec![count(editor.rows.len(), "node")];
    if editor.has_selection() {
        parts.push(format!("{} selected", editor.selection.len()));
    }
    if !editor.problems.is_empty() {
        parts.push(format!("{} not understood, and kept", count(editor.problems.len(), "component")));
    }
    parts.join("  ·  ")
}

fn hint(readout: &Readout) -> String {
    match &readout.0 {
        Some(amount) => format!("{amount}  ·  Ctrl switches snapping  ·  Escape cancels"),
        None => "Click or drag to select  ·  Right-drag to look around, with Shift to pan  ·  \
                 The wheel zooms  ·  F frames"
            .into(),
    }
}

pub fn spawn_status(cx: &mut Context) -> Result {
    let row = cx.spawn(Layout::row().padding((14.0, 5.0)).gap(16.0)).children(|cx| {
        cx.spawn((Label::caption("").ellipsis().bind_text(hint), Layout::new().grow().min_width(0.0)));
        cx.spawn(Label::caption("").bind_text(summary)).finish()
    });
    row.map(drop)
}
