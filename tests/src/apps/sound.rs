//! Sounds in the viewer, what music costs in memory, and MIDI controllers.

use std::io::Write as _;
use std::path::Path;

use tempfile::TempDir;
use viewfinder::prelude::*;

use crate::process::{app, stderr};

/// A WAV file of one channel at 8 kHz that is at a quarter of full scale for two seconds, and then silent.
pub fn write_wav(path: &Path, seconds: u32) {
    let size = seconds * 16_000;
    let fields = |numbers: &[u32]| numbers.iter().flat_map(|it| it.to_le_bytes()).collect::<Vec<_>>();
    let format = fields(&[16, 0x1_0001, 8000, 16_000, 0x10_0002]);
    let start = [b"RIFF", &*fields(&[size + 36]), b"WAVEfmt ", &format, b"data", &fields(&[size])].concat();
    let mut file = std::fs::File::create(path).unwrap();
    file.write_all(&[start, [0, 0x20].repeat(16_000)].concat()).unwrap();
    file.set_len(u64::from(size) + 44).unwrap();
}

#[test]
fn the_viewer_plays_a_sound_and_can_pause_and_seek() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("hum.wav");
    write_wav(&path, 12);
    let mut app = Harness::with_app(viewer::app(), &[path.to_str().unwrap()], viewer::scene());
    let level = |app: &mut Harness| app.hear(6).last().unwrap()[0];
    assert_eq!(level(&mut app), 0.25);
    assert_eq!(level(app.click("Pause")), 0.0);
    app.click("waveform").find("0:06.0 of 0:12.0");
    assert_eq!(level(app.click("Play")), 0.0);
    assert_eq!(level(app.chord(&[Key::ArrowLeft])), 0.25);
    app.wait(700).find("Play");
    assert!(app.world().is_idle());
    app.assert_replays();
}

#[test]
fn the_viewer_fails_on_a_format_that_it_cannot_play_and_names_it() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("song.m4a");
    std::fs::write(&path, b"\0\0\0\x20ftypM4A ").unwrap();
    let output =
        app("viewer", folder.path()).args(["--headless", "--size", "64x64"]).arg(&path).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(stderr(&output).contains("it is MP4 or M4A; the formats that work are"), "{}", stderr(&output));
}

/// It counts what every thread allocates, so it runs itself again in a process of its own.
#[test]
fn an_hour_of_music_adds_under_ten_mebibytes() {
    if std::env::var_os("ALONE").is_none() {
        let mut again = std::process::Command::new(std::env::current_exe().unwrap());
        let output = again.arg("an_hour_of_music_adds_under").env("ALONE", "1").output().unwrap();
        let report = String::from_utf8_lossy(&output.stdout);
        return assert!(report.contains(" 1 passed"), "{report}");
    }
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("hour.wav");
    write_wav(&path, 3600);
    let mut app = Harness::new(|_: &mut Context| Ok(()));
    let ((), heap) = viewfinder_heap::measure_all_threads(|| {
        let music = app.world().load::<Sound>(&path);
        app.world_mut().play_music(Playback::new(&music).starting_at(3599.5), 0.0);
        assert_eq!(app.hear(60).last(), Some(&[0.25; 2]));
    });
    assert!(heap.peak_bytes < 10 << 20, "{} bytes", heap.peak_bytes);
}

/// Keeps count of the presses of `drum`, and of the loudest note, in the place of a node.
fn drums(cx: &mut Context) -> Result {
    cx.bind("drum", Control::Note(36));
    cx.bind("volume", Control::Knob(7));
    cx.bind("steer", Control::Bend);
    let tally = cx.spawn(()).name("tally").id();
    cx.listen(cx.node(), move |cx, pressed: &ActionPressed| {
        cx.set_position(tally, cx.position(tally)? + Vec2::X * f32::from(pressed.name() == "drum"))
    })?;
    cx.listen(cx.node(), move |cx, message: &MidiMessage| match *message {
        MidiMessage::NoteOn { velocity, .. } => {
            cx.set_position(tally, cx.position(tally)?.max(Vec2::Y * f32::from(velocity)))
        }
        _ => Ok(()),
    })
    .map(drop)
}

#[test]
fn a_controllers_notes_and_knobs_are_actions_that_replay() {
    let mut app = Harness::new(drums);
    app.script("note-on 36 1\nnote-off 36\nnote-on 36 90\nknob 7 127\nbend -0.5\nwait 3");
    let state = |app: &Harness| ["drum", "volume", "steer"].map(|name| app.world().action(name).value());
    assert_eq!((app.position("tally"), state(&app)), (vec2(2.0, 90.0), [1.0, 1.0, -0.5]));
    // Without the focus a note is let go and no other is heard, but a knob is where it is.
    app.script("focus-lost\nnote-on 36 120\nbend 0\nwait 2");
    assert_eq!((app.position("tally"), state(&app)), (vec2(2.0, 90.0), [0.0, 1.0, 0.0]));
    app.assert_replays();
    assert_eq!(Control::Note(61).to_string(), "Note C♯4");
}

#[test]
fn a_controllers_bytes_are_read_and_a_note_is_held_until_its_last_channel_lets_go() {
    let mut app = Harness::new(drums);
    let mut send = |bytes: &[u8]| {
        let event = InputEvent::Midi(MidiMessage::from_bytes(bytes).unwrap());
        let world = app.send(event).wait(1).world();
        ["drum", "steer"].map(|name| world.action(name).value())
    };
    let messages: [(&[u8], _); 7] = [
        (&[0x90, 36, 9], [1.0, 0.0]),
        (&[0x99, 36, 9], [1.0, 0.0]),
        (&[0x90, 36, 0], [1.0, 0.0]),
        (&[0xE0, 0x7F, 0x7F], [1.0, 1.0]),
        (&[0xE0, 0, 0], [1.0, -1.0]),
        (&[0xE0, 0, 0x40], [1.0, 0.0]),
        (&[0xB0, 123, 0], [0.0, 0.0]),
    ];
    messages.into_iter().for_each(|(bytes, expected)| assert_eq!(send(bytes), expected, "{bytes:?}"));
    assert!(
        [&[0xF8][..], &[0xC0, 1], &[0x90, 200, 1]].iter().all(|it| MidiMessage::from_bytes(it).is_none())
    );
}

#[test]
fn a_stored_recording_of_a_controller_plays() {
    let recording = concat!(env!("CARGO_MANIFEST_DIR"), "/stored/0.2/midi.vfrec");
    let app = Harness::replay(App::new("Drums"), recording, drums);
    assert_eq!(app.position("tally"), vec2(1.0, 100.0));
    assert_eq!(app.world().action("volume").value(), 1.0);
}
