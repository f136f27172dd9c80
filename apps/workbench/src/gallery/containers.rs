//! Widgets that hold many things in little room.

use viewfinder::prelude::*;

use super::group;
use super::icons::{ANCHOR, BOAT};

pub fn collections(cx: &mut Context) -> Result {
    let tabs = Tabs::new(["Tree", "List", "Splitter"]).icon("Tree", ANCHOR).icon("List", Icon::Menu);
    group(cx, (tabs, Layout::new().height(208.0)), |cx| {
        let folder = |depth, label| TreeItem::new(depth, label).icon(Icon::Folder);
        let mesh = |depth, label| TreeItem::new(depth, label).icon(Icon::Cube);
        let outline = [
            folder(0, "Harbour").open(),
            folder(1, "Boats").open(),
            TreeItem::new(2, "Ferry").icon(BOAT),
            TreeItem::new(2, "Trawler").icon(BOAT),
            mesh(1, "Pier"),
            folder(0, "Cliffs"),
            mesh(1, "Tower"),
        ];
        cx.spawn(Tree::new(outline)).labelled("Outline of the scene");
        cx.spawn(List::from_fn(1_000_000, |_, row| format!("Row {} of a million", row + 1)).multiple())
            .labelled("Rows");
        group(cx, Splitter::row(0.45), |cx| {
            ["Drag the divider", "or focus it and use the arrows"].into_iter().try_for_each(|words| {
                group(cx, Layout::column().padding(10.0).justify(Justify::Center), |cx| {
                    cx.spawn(Label::new(words).muted().align(TextAlign::Center));
                    Ok(())
                })
            })
        })
    })
}
