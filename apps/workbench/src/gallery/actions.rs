//! Buttons, and what they open.

use viewfinder::prelude::*;

use super::state::report;
use super::{group, row};

pub fn buttons(cx: &mut Context) -> Result {
    let announce = Listen::new(|cx: &mut Context, event: &Activated| {
        report(cx, format!("Clicked {}", cx.get::<Button>(event.node)?.label()))
    });
    group(cx, (Layout::column().gap(8.0), announce), |cx| {
        row(cx, |cx| {
            cx.spawn(Button::new("Publish").primary());
            cx.spawn(Button::new("Export").icon(Icon::Save));
            cx.spawn(Button::new("Preview").plain());
            Ok(())
        })?;
        row(cx, |cx| {
            cx.spawn((Button::new("Locked"), Disabled));
            cx.spawn(Button::new("Small").small());
            group(cx, Layout::row().gap(2.0), |cx| {
                cx.spawn(Button::icon_only(Icon::Undo, "Step back")).tooltip("Step back");
                cx.spawn(Button::icon_only(Icon::Redo, "Step forward")).tooltip("Step forward");
                cx.spawn((Separator::vertical(), Layout::new().margin((4.0, 6.0))));
                cx.spawn(Button::icon_only(Icon::Grid, "Guides").selected(true)).tooltip("Guides are shown");
                Ok(())
            })
        })
    })
}

pub fn popups(cx: &mut Context) -> Result {
    let items = || {
        let arrange = MenuItem::submenu("Arrange", ["To the front", "To the back"]);
        [MenuItem::new("Copy").icon(Icon::Copy), MenuItem::new("Rename").icon(Icon::Edit), arrange]
    };
    let announce =
        Listen::new(|cx: &mut Context, chosen: &MenuChosen| report(cx, format!("Chose {}", chosen.label)));
    group(cx, (Layout::column().gap(8.0), ContextMenu::new(items()), announce), |cx| {
        row(cx, |cx| {
            cx.spawn(Button::new("Delete…").icon(Icon::Trash).on_click(confirm));
            let open =
                move |cx: &mut Context| cx.spawn((Popup::below(cx.node()), Menu::new(items()))).finish();
            cx.spawn(Button::icon_only(Icon::More, "More").on_click(open)).tooltip("More things to do");
            Ok(())
        })?;
        cx.spawn(Label::caption("Right-click here for a context menu."));
        Ok(())
    })
}

fn confirm(cx: &mut Context) -> Result {
    group(cx, Dialog::new("Delete three layers?").on_cancel(|cx| report(cx, "Cancelled")), |cx| {
        cx.spawn(
            Label::new("They will be gone from every scene that uses them. This cannot be undone.").muted(),
        );
        group(cx, DialogButtons, |cx| {
            cx.spawn(Button::new("Keep").on_click(|cx| report(cx, "Kept the layers")));
            cx.spawn(Button::new("Delete").danger().on_click(|cx| report(cx, "Deleted the layers")));
            Ok(())
        })
    })
}
