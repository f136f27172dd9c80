use std::path::PathBuf;

use crate::prelude::*;

#[derive(Default)]
struct Answers(Vec<Option<PathBuf>>);
impl Service for Answers {}

fn asking(dialog: FileDialog) -> Harness {
    let mut app = Harness::new(move |cx: &mut Context| {
        let dialog = dialog.clone();
        cx.add_service(Answers::default())?;
        let ask = move |cx: &mut Context| {
            dialog.clone().show(cx, |cx, path| cx.service_mut::<Answers>().map(|it| it.0.push(path)))
        };
        cx.spawn(Button::new("Ask").on_click(ask)).finish()
    });
    app.click("Ask").wait(1);
    app
}

fn answers(app: &Harness) -> &[Option<PathBuf>] {
    &app.world().service::<Answers>().unwrap().0
}

fn folder() -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().canonicalize().unwrap();
    std::fs::create_dir(path.join("maps")).unwrap();
    ["maps/harbour.MAP", "maps/notes.txt"]
        .into_iter()
        .for_each(|name| std::fs::write(path.join(name), "").unwrap());
    (folder, path)
}

#[test]
fn the_built_in_dialog_goes_through_folders_filters_files_and_replays_when_they_are_gone() {
    let (kept, path) = folder();
    let mut app = asking(FileDialog::open().filter("Maps", ["map"]).folder(&path));
    app.type_text("nothing").tap(Key::Enter).wait(1);
    app.find(&format!("There is no file {}.", path.join("nothing.map").display()));
    app.click("maps").tap(Key::Enter).wait(1);
    assert!(app.world().find_widgets(None, "notes.txt").is_empty());
    app.click("harbour.MAP").click("Open").wait(1);
    app.click("Ask").tap(Key::Escape);
    assert_eq!(answers(&app), [Some(path.join("maps/harbour.MAP")), None]);
    drop(kept);
    app.assert_replays();
}

#[test]
fn saving_adds_the_extension_and_asks_before_it_names_a_file_that_exists() {
    let (_kept, path) = folder();
    let mut app =
        asking(FileDialog::save().filter("Notes", ["txt"]).folder(path.join("maps")).file_name("notes"));
    app.tap(Key::Enter).wait(1).tap(Key::Enter).wait(1);
    assert!(answers(&app).is_empty());
    app.click("Save").wait(1).click("Replace");
    assert_eq!(answers(&app), [Some(path.join("maps/notes.txt"))]);
}

#[test]
#[should_panic(expected = "no file dialog is open")]
fn a_script_that_answers_no_dialog_fails() {
    asking(FileDialog::open()).script("cancel-dialog\ncancel-dialog");
}

#[test]
fn a_bare_name_from_the_systems_dialog_gets_the_extension_unless_that_names_a_file() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("old.ron"), "").unwrap();
    for (typed, saved) in [("new", "new.ron"), ("new.txt", "new.txt"), ("old", "old")] {
        let path = super::system::with_extension(&folder.path().join(typed), Some(&"ron".into()));
        assert_eq!(path, folder.path().join(saved));
    }
}
