use std::fs;
use std::path::{Path, PathBuf};

use crate::prelude::*;

#[derive(Clone, Default, PartialEq)]
struct Note(String);

impl Document for Note {
    const KIND: &str = "Notes";
    const EXTENSION: &str = "note";

    fn from_text(text: &str) -> Result<Self> {
        if text.contains('!') { Err(Error::other("line 1: too loud")) } else { Ok(Self(text.into())) }
    }

    fn to_text(&self) -> Result<String> {
        Ok(self.0.clone())
    }
}

const SAVE: [Key; 2] = [Key::ControlLeft, Key::KeyS];

fn editing(path: Option<PathBuf>) -> Harness {
    editing_with(path, &[])
}

fn editing_with(path: Option<PathBuf>, arguments: &[&str]) -> Harness {
    let mut app = Harness::with_app(App::new("Pad"), arguments, move |cx: &mut Context| {
        cx.spawn(path.clone().into_iter().fold(DocumentKit::<Note>::new(), DocumentKit::opening));
        cx.spawn(TextField::new("").bind_undoable("Typing", |it: &mut Note| &mut it.0))
            .labelled("Text")
            .finish()
    });
    app.wait(1);
    app.tolerating_faults()
}

fn append(app: &mut Harness, text: &str) {
    app.click("Text").tap(Key::End).type_text(text);
}

fn on_disk(path: &Path) -> String {
    fs::read_to_string(path).unwrap()
}

#[test]
fn closing_asks_and_quits_only_once_the_new_file_is_written() {
    let folder = tempfile::tempdir().unwrap();
    let (mut app, path) = (editing(None), folder.path().join("a.note"));
    append(&mut app, "milk");
    assert_eq!(app.world().window_title(), "Untitled* — Pad");
    app.request_close().tap(Key::Enter).script("cancel-dialog").wait(2);
    assert!(!app.world().has_quit());
    app.request_close().tap(Key::Enter).script(&format!("answer-dialog {}", path.display())).wait(2);
    assert!(app.world().has_quit() && on_disk(&path) == "milk");
}

#[test]
fn a_save_that_fails_keeps_the_mark_and_one_over_anothers_work_asks_first() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.note");
    let mut app = editing(Some(path.clone()));
    append(&mut app, "a");
    app.chord(&SAVE).type_text("b").chord(&SAVE).wait(1);
    assert_eq!((app.world().window_title(), &*on_disk(&path)), ("a.note — Pad", "ab"));
    fs::write(&path, "theirs").unwrap();
    app.type_text("c").chord(&SAVE).wait(1);
    assert_eq!(on_disk(&path), "theirs");
    app.click("Overwrite").wait(1);
    assert_eq!(on_disk(&path), "abc");
    fs::remove_file(&path).and_then(|()| fs::create_dir(&path)).unwrap();
    append(&mut app, "d");
    app.chord(&SAVE).wait(1);
    assert!(app.take_faults()[0].to_string().contains("cannot save"));
    assert_eq!(app.world().window_title(), "a.note* — Pad");
}

#[test]
fn a_file_that_cannot_be_read_is_named_and_leaves_the_document_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let [good, bad] = ["good.note", "bad.note"].map(|name| folder.path().join(name));
    fs::write(&good, "\u{feff}fine").and_then(|()| fs::write(&bad, "no!")).unwrap();
    let mut app = editing(Some(good));
    append(&mut app, ".");
    app.send(InputEvent::FileDropped(bad)).click("Discard").wait(1);
    assert!(app.take_faults()[0].to_string().contains("bad.note: line 1"));
    assert_eq!(
        (app.value::<TextField>("Text").as_str(), app.world().window_title()),
        ("fine.", "good.note* — Pad")
    );
}

#[test]
fn two_copies_of_an_app_keep_their_own_unsaved_work_and_each_is_offered_after_a_crash() {
    let saves = tempfile::tempdir().unwrap();
    let start = || editing_with(None, &["--saves", saves.path().to_str().unwrap()]);
    let text = |app: &Harness| app.world().service::<UndoHistory<Note>>().unwrap().0.clone();
    let mut first = start();
    append(&mut first, "milk");
    first.wait(150);
    let mut second = start();
    assert!(second.world().find("document question").is_err());
    append(&mut second, "eggs");
    second.wait(150);
    drop((first, second));

    for work in ["milk", "eggs"] {
        let mut app = start();
        assert_eq!(text(app.click("Recover")), work);
        app.request_close().click("Discard");
    }
    assert!(start().world().find("document question").is_err());
}
