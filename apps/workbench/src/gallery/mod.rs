//! Every widget on one page, with a switch between the themes.

mod actions;
mod canvas;
mod choices;
mod commands;
mod containers;
mod displays;
mod editors;
mod icons;
mod state;
mod top_bar;
mod typing;

use state::Gallery;
use viewfinder::prelude::*;

/// A card's title, and what builds its content.
type Card = (&'static str, fn(&mut Context) -> Result);

const COLUMNS: [&[Card]; 4] = [
    &[
        ("Buttons", actions::buttons),
        ("Text", typing::fields),
        ("Sections", displays::sections),
        ("Table", editors::table),
    ],
    &[
        ("Choices", choices::choices),
        ("Ranges", choices::ranges),
        ("Menus and dialogs", actions::popups),
        ("Commands and undo", commands::toolbar),
        ("A background job", commands::job),
    ],
    &[
        ("Colour", choices::color),
        ("SVG image", displays::image),
        ("Labels", displays::labels),
        ("Inspector", editors::inspector),
    ],
    &[
        ("Plot", displays::plot),
        ("Collections", containers::collections),
        ("Icons", displays::icons),
        ("Canvas", canvas::views),
    ],
];

/// The gallery by itself, filling the screen.
pub fn scene(cx: &mut Context) -> Result {
    build(cx).map(drop)
}

/// Spawns the gallery, which fills its parent or its canvas.
pub fn build(cx: &mut Context) -> Result<NodeId> {
    cx.remove_service::<Gallery>(); // That of a gallery that was closed.
    cx.add_service(Gallery::default())?;
    let page = Layout::column().fill().padding(0.0).gap(0.0);
    cx.spawn((Panel::background(), page)).name("gallery").children(|cx| {
        top_bar::build(cx)?;
        cx.spawn(Separator::new());
        let columns = Layout::row().wrap().align(Align::Start).padding(12.0).gap(12.0).grow();
        group(cx, (ScrollArea::vertical(), columns), |cx| {
            COLUMNS.into_iter().try_for_each(|cards| column(cx, cards))
        })
    })
}

fn column(cx: &mut Context, cards: &[Card]) -> Result {
    group(cx, Layout::column().width(288.0).spread().gap(12.0), |cx| {
        cards.iter().try_for_each(|&(title, content)| {
            group(cx, (Panel::new(), Layout::new().padding(14.0).gap(10.0)), |cx| {
                cx.spawn(Label::heading(title));
                content(cx)
            })
        })
    })
}

fn group(cx: &mut Context, holder: impl Bundle, content: impl FnOnce(&mut Context) -> Result) -> Result {
    cx.spawn(holder).children(content).map(drop)
}

fn row(cx: &mut Context, content: impl FnOnce(&mut Context) -> Result) -> Result {
    group(cx, Layout::row().wrap().gap(8.0), content)
}

/// Two columns: each control goes by the label before it.
fn form(cx: &mut Context, content: impl FnOnce(&mut Context) -> Result) -> Result {
    group(cx, Layout::grid([Track::Units(68.0), Track::Share(1.0)]).gaps(10.0, 6.0), content)
}
