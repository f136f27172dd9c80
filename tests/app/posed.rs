//! Scenes that pose for the manual's pictures.

#[path = "../../apps/runtime/examples/gems/game.rs"]
mod gems;

use viewfinder::prelude::*;

pub fn find(name: &str) -> Option<(App, Scene)> {
    let scene = match name {
        "both-themes" => both_themes,
        "gems" => gems::build,
        "inputs" => inputs,
        "map" => map,
        _ => return None,
    };
    Some((App::new(name), scene.into()))
}

/// The gallery twice: the left half of a dark one, and the right half of a light one.
fn both_themes(cx: &mut Context) -> Result {
    let size = cx.screen_size();
    for (left, theme) in [(0.0, Theme::dark()), (size.x / 2.0, Theme::light())] {
        let gallery =
            move |cx: &mut Context| cx.set_theme(theme.clone()).and_then(|()| workbench::gallery::scene(cx));
        let stage = cx.add_stage(size.x, size.y, gallery)?;
        let half = Camera::new(cx.stage_screen(stage)?).cropped(Rect::new(left, 0.0, size.x / 2.0, size.y));
        cx.spawn(half).at(left, 0.0);
    }
    Ok(())
}

fn inputs(cx: &mut Context) -> Result {
    const NOTES: &str = "The lamp turns once in twelve seconds, and can be seen from the far side of the bay.\n\
        The keeper rows out on Sundays.\nשלום עולם · Ελληνικά · Русский\nSpare wicks are under the stairs.\nMind the gulls.";
    cx.set_theme(Theme::light())?;
    cx.spawn((Panel::flat(), Layout::column().fill().padding(16.0).gap(10.0))).children(|cx| {
        cx.spawn(TextField::default().placeholder("Search").icon(Icon::Search));
        cx.spawn(TextField::new("Lighthouse"));
        cx.spawn(TextField::new("keeper").password());
        cx.spawn((TextField::new("Disabled"), Disabled));
        cx.spawn(Layout::row().gap(8.0)).children(|cx| {
            cx.spawn((NumberField::new(120).prefix("X"), Layout::new().grow()));
            cx.spawn((NumberField::new(-4.5).prefix("Y").decimals(1), Layout::new().grow()));
            cx.spawn((NumberField::new(80).unit("%"), Layout::new().grow()));
            Ok(())
        })?;
        cx.spawn((TextEditor::new(NOTES), Layout::new().grow()));
        Ok(())
    })?;
    Ok(())
}

/// The README's first program.
fn map(cx: &mut Context) -> Result {
    let map = cx.add_canvas(2000.0, 2000.0)?;
    cx.set_background(map, Color::hex(0x27503C))?;
    cx.spawn((Shape::rect(80.0, 80.0, Color::ORANGE), Draggable::new())).on(map).at(100.0, 100.0);
    let window = cx.spawn(FloatingWindow::showing(map).title("Map")).id();
    cx.spawn(Minimap::of(map).following(window)).at(20.0, 500.0);
    Ok(())
}
