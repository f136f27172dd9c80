//! The text inputs in a whole app.

use viewfinder::prelude::*;

const NOTES: &str = "Things are drawn on canvases, a camera shows a canvas somewhere else, and the pointer goes \
    back through the same cameras.\n\nשלום עולם, hello 123\nA floating window, a minimap and a magnifier are \
    all that one primitive.\nWhat you see is what you click.";

fn form(cx: &mut Context) -> Result {
    cx.set_uses_system_fonts(false);
    let column = Layout::column().fill().padding(16.0).gap(10.0);
    cx.spawn((Shape::new(cx.theme().surface), column)).children(|cx| {
        cx.spawn(TextField::default().placeholder("Search").icon(Icon::Search));
        cx.spawn(TextField::new("A name that is far too long to fit in the field that holds it"))
            .name("name");
        cx.spawn(TextField::new("hunter2").password());
        cx.spawn((TextField::new("Disabled"), Disabled));
        cx.spawn(Layout::row().gap(8.0)).children(|cx| {
            cx.spawn((NumberField::new(120).prefix("X"), Layout::new().grow())).name("x");
            cx.spawn((NumberField::new(-4.5).prefix("Y").decimals(1), Layout::new().grow()));
            cx.spawn((NumberField::new(80).unit("%").range(0..=100), Layout::new().grow()));
            Ok(())
        })?;
        cx.spawn(TextEditor::new(NOTES).lines(6)).name("notes");
        Ok(())
    })?;
    Ok(())
}

fn app(theme: Theme, scale: &str) -> Harness {
    let scene = move |cx: &mut Context| cx.set_theme(theme.clone()).and_then(|()| form(cx));
    Harness::with_app(App::new("Form"), &["--size", "340x340", "--scale", scale], scene).with_gpu()
}

/// How many pixels have this colour. With `VIEWFINDER_TEST_PICTURES` set to a folder, the picture is kept there.
fn count(app: &mut Harness, name: &str, color: Color) -> usize {
    if let Some(folder) = std::env::var_os("VIEWFINDER_TEST_PICTURES") {
        app.screenshot(std::path::Path::new(&folder).join(format!("{name}.png")));
    }
    let is_near = |pixel: &&[u8]| pixel.iter().zip(color.to_array()).all(|(a, b)| a.abs_diff(b) <= 2);
    app.pixels().bytes().chunks(4).filter(is_near).count()
}

#[test]
fn selection_and_errors_show_in_both_themes_and_the_run_replays() {
    for (name, theme, scale) in [("dark", Theme::dark(), "1"), ("light", Theme::light(), "1.5")] {
        let selected = theme.field.mix(theme.selection.with_alpha(1.0), theme.selection.alpha());
        let mut app = app(theme.clone(), scale);
        app.click("name").send(InputEvent::Preedit("nihon".into(), Some((2, 5))));
        assert!(count(&mut app, &format!("inputs-{name}-composing"), selected) < 100);

        app.type_text("nihon").click("x").type_text("12x");
        assert!(count(&mut app, &format!("inputs-{name}-invalid"), theme.danger) > 100);

        app.drag([120.0, 238.0], [230.0, 292.0]);
        assert!(count(&mut app, &format!("inputs-{name}-selected"), selected) > 3000);
        app.script("down right\nup right\nwait 20");
        assert!(count(&mut app, &format!("inputs-{name}-menu"), selected) > 1000);
        app.click("Cut");
        assert!(app.clipboard().contains("cameras.\n\n"), "{}", app.clipboard());
        app.assert_replays();
    }
}

#[test]
fn a_blink_changes_the_whole_pixels_of_the_caret_and_no_others() {
    let mut app = app(Theme::dark(), "1.5");
    let on = app.click("Search").wait(20).pixels();
    let off = app.wait(20).pixels();
    let points = (0..on.height()).flat_map(|y| (0..on.width()).map(move |x| (x, y)));
    let changed: Vec<_> = points.filter(|&(x, y)| on.pixel(x, y) != off.pixel(x, y)).collect();
    assert_eq!(changed.len(), 2 * 24);
    assert!(changed.iter().all(|&(x, y)| on.pixel(x, y) == Some(Theme::dark().text)));
}
