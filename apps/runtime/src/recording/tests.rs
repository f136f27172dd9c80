use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use rand::{RngExt as _, SeedableRng as _};
use tempfile::TempDir;

use super::format::{Ending, Recording};
use crate::prelude::*;

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn file(&self) -> String {
        self.0.path().join("run.vfrec").display().to_string()
    }

    fn text(&self) -> String {
        std::fs::read_to_string(self.file()).unwrap()
    }

    fn record(&self, arguments: &[&str], scene: impl Into<Scene>) -> Harness {
        Harness::with_app(app(), &[&["--record", &self.file()], arguments].concat(), scene)
    }

    fn replay(&self, scene: impl Into<Scene>) -> Harness {
        Harness::replay(app(), self.file(), scene)
    }

    fn refusal(&self, app: App, arguments: &[&str], scene: impl Into<Scene>) -> String {
        let file = self.file();
        let run = || drop(Harness::with_app(app, &[&["--replay", &file], arguments].concat(), scene));
        *catch_unwind(AssertUnwindSafe(run)).expect_err("it should be refused").downcast().unwrap()
    }
}

fn app() -> App {
    App::new("Drift").option::<f32>("step", "N", "How far")
}

/// A box that can be dragged, and a dot that wanders; from tick `swerve` on, farther.
fn drift(swerve: u64) -> impl Fn(&mut Context) -> Result {
    move |cx| {
        cx.spawn((Shape::rect(80.0, 80.0, Color::ORANGE), Draggable::new())).name("box").at(100.0, 100.0);
        let step = cx.argument("step").unwrap_or(1.0);
        cx.spawn(()).update(move |cx| {
            let way = vec2(cx.random().range(0.0..step), if cx.ticks() >= swerve { 1.0 } else { 0.0 });
            cx.translate(cx.node(), way)
        });
        Ok(())
    }
}

fn played(folder: &Folder) -> StateHash {
    let mut run = folder.record(&["--seed", "7", "--step", "3", "--size", "800x600"], drift(u64::MAX));
    run.wait(10).drag([110.0, 110.0], [300.0, 200.0]).wait(20).resize(640.0, 480.0).move_to([f32::NAN, 0.0]);
    run.tap(Key::KeyA).type_text("two\nlines").wait(30).world().state_hash()
}

#[test]
fn a_replay_takes_the_seed_size_and_arguments_from_its_file_and_can_be_played_on() {
    let folder = Folder::new();
    let hash = played(&folder);
    let mut again = folder.replay(drift(u64::MAX));
    assert_eq!((again.world().state_hash(), again.world().elapsed_ticks()), (hash, 60));
    again.drag([300.0, 200.0], [310.0, 210.0]).wait(5).assert_replays();
    assert_eq!(again.position("box"), vec2(300.0, 200.0));
}

#[test]
fn a_changed_app_is_told_the_first_tick_that_differs() {
    let folder = Folder::new();
    played(&folder);
    let refusal = folder.refusal(app(), &[], drift(37));
    assert!(refusal.contains("first differs at tick 37:"), "{refusal}");
}

#[test]
fn another_app_a_newer_format_and_flags_that_disagree_are_refused_by_name() {
    let folder = Folder::new();
    played(&folder);
    for (app, arguments, named) in [
        (App::new("Other"), &[][..], "the app \"Drift\", and this is \"Other\""),
        (App::new("Drift"), &[], "--step, which the app no longer has"),
        (app().tick_rate(30), &[], "60 ticks a second"),
        (app(), &["--step", "4"], "with --step 3, and this run has --step 4"),
        (app(), &["--size", "10x10"], "with --size 800x600"),
        (app(), &["--scale", "2"], "with --scale 1"),
        (app(), &["--seed", "8"], "with --seed 7"),
        (app(), &["--record", &folder.file()], "write over it"),
    ] {
        let refusal = folder.refusal(app, arguments, drift(0));
        assert!(refusal.contains(named), "{refusal}");
    }
    std::fs::write(folder.file(), folder.text().replacen("recording 1", "recording 2", 1)).unwrap();
    assert!(folder.refusal(app(), &[], drift(0)).contains("format 2, which is newer"));
}

#[test]
fn another_release_locale_and_fonts_are_named_when_the_state_differs() {
    let folder = Folder::new();
    played(&folder);
    std::fs::write(folder.file(), folder.text().replacen(env!("CARGO_PKG_VERSION"), "0.0.9", 1)).unwrap();
    let changed = app().setup(|cx| {
        cx.set_locale("tlh");
        cx.set_uses_system_fonts(false);
        Ok(())
    });
    let refusal = folder.refusal(changed, &[], drift(5));
    assert!(["was 0.0.9", "is tlh now", "fonts"].iter().all(|part| refusal.contains(part)), "{refusal}");
}

#[test]
fn a_recording_with_the_hashes_of_another_release_plays_to_its_end() {
    let folder = Folder::new();
    played(&folder);
    let older =
        folder.text().replacen(&format!("\"state_version\":{},", super::header::STATE_VERSION), "", 1);
    std::fs::write(folder.file(), older).unwrap();
    // Its states differ from tick 37 on, as all do when the hash has changed.
    let again = folder.replay(drift(37));
    assert_eq!((again.world().elapsed_ticks(), again.position("box")), (60, vec2(290.0, 190.0)));
}

#[test]
fn an_asset_that_changed_is_named() {
    let folder = Folder::new();
    let path = folder.0.path().join("dot.png");
    let draw = |side| image::RgbaImage::new(side, side).save(&path).unwrap();
    let scene = || {
        let path = path.clone();
        move |cx: &mut Context| {
            let image = cx.load::<Image>(&path);
            cx.spawn(()).update(move |cx| {
                let width = image.value().map_or(0.0, |image| image.size().x as f32);
                cx.set_position(cx.node(), vec2(width, 0.0))
            });
            Ok(())
        }
    };
    draw(2);
    folder.record(&[], scene()).wait(5);
    folder.replay(scene());
    draw(3);
    let refusal = folder.refusal(app(), &[], scene());
    assert!(refusal.contains("dot.png is not what it was"), "{refusal}");
}

#[test]
fn a_run_that_never_ended_has_all_its_ticks_on_disk_and_any_cut_of_it_plays() {
    let folder = Folder::new();
    let mut run = folder.record(&[], drift(9));
    run.wait(3).drag([110.0, 110.0], [300.0, 200.0]).type_text("é").wait(4);
    let text = folder.text();
    drop(run);
    assert_eq!(Recording::parse(text.as_bytes()).map(|it| (it.last_tick, it.ending)), Ok((7, None)));
    let opening = text.match_indices('\n').nth(1).unwrap().0 + 1;
    assert!((0..opening).all(|cut| Recording::parse(&text.as_bytes()[..cut]).is_err()));
    for cut in (opening..text.len()).step_by(7) {
        std::fs::write(folder.file(), &text.as_bytes()[..cut]).unwrap();
        let whole = text[opening..text.floor_char_boundary(cut)].rsplit('\n').nth(1);
        let tick = whole.map_or(0, |line| line.split(' ').next().unwrap().parse().unwrap());
        assert_eq!(folder.replay(drift(9)).world().elapsed_ticks(), tick);
    }
}

#[test]
fn mutated_recordings_are_refused_with_a_reason_or_keep_their_ticks_in_order() {
    let folder = Folder::new();
    played(&folder);
    let (original, mut random) = (folder.text().into_bytes(), rand_pcg::Pcg64::seed_from_u64(8));
    let splices =
        ["\n", " ", "9999999999999999999999", "-", "1e39", "\n5 back\n", "\n0 restart 1\n", "\n3 end\n"];
    let mut accepted = 0;
    for _ in 0..3000 {
        let mut bytes = original.clone();
        for _ in 0..random.random_range(1..4) {
            let at = random.random_range(0..bytes.len());
            let end = (at + random.random_range(0..60)).min(bytes.len() - 1);
            match random.random_range(0..4) {
                0 => bytes[at] = random.random(),
                1 => bytes[at] = random.random_range(b'0'..=b'9'),
                2 => _ = bytes.drain(at..end),
                _ => _ = bytes.splice(at..at, splices[random.random_range(0..splices.len())].bytes()),
            }
        }
        match Recording::parse(&bytes) {
            Err(why) => assert!(why.contains("; "), "no remedy in {why:?}"),
            Ok(mut recording) => {
                accepted += 1;
                recording.stop_short_of_quitting();
                assert!(recording.entries.is_sorted_by_key(|entry| entry.0));
                assert!(recording.entries.last().is_none_or(|entry| entry.0 <= recording.last_tick));
            }
        }
    }
    assert!((100..2900).contains(&accepted), "{accepted}");
}

#[test]
fn idle_ticks_write_nothing_and_a_large_world_is_hashed_less_often() {
    let folder = Folder::new();
    folder.record(&[], |_: &mut Context| Ok(())).wait(10_000_000);
    assert!(folder.text().lines().count() < 8);

    let crowd = |swerve| {
        move |cx: &mut Context| {
            (0..19_000).for_each(|_| _ = cx.spawn(()));
            drift(swerve)(cx)
        }
    };
    folder.record(&[], crowd(u64::MAX)).wait(100);
    assert_eq!(folder.text().matches("hash").count(), 12);
    let refusal = folder.refusal(app(), &[], crowd(37));
    assert!(refusal.contains("at tick 40, the first to be hashed after tick 30"), "{refusal}");
}

#[test]
fn a_replay_by_the_wall_clock_ends_in_the_same_state_at_any_frame_rate() {
    let folder = Folder::new();
    let hash = played(&folder);
    for frame in [1, 16, 70, 5000].map(Duration::from_millis) {
        let options = app().parse(["--headless", "--replay", &folder.file()]).unwrap();
        let mut session =
            crate::session::Session::start(&app().0, &options, drift(u64::MAX).into(), 0).unwrap();
        while session.replay.is_some() {
            session.dispatch(InputEvent::MouseUp(MouseButton::Left));
            session.advance(frame, Some(60));
        }
        assert_eq!((session.world.state_hash(), session.divergence), (hash, None));
    }
}

#[test]
fn a_key_that_the_recording_left_held_is_released_when_the_user_goes_on() {
    let folder = Folder::new();
    folder.record(&[], drift(0)).key_down(Key::ShiftLeft).wait(2);
    let mut again = folder.replay(drift(0));
    assert!(again.world().modifiers().shift);
    assert!(!again.wait(1).world().modifiers().shift && again.world().is_app_focused());
}

#[test]
fn in_a_window_a_replay_stops_short_of_the_request_to_close() {
    let folder = Folder::new();
    let hash = folder.record(&[], drift(0)).wait(4).tap(Key::KeyA).request_close().world().state_hash();
    assert_eq!(folder.replay(drift(0)).world().state_hash(), hash);
    let mut recording = Recording::parse(folder.text().as_bytes()).unwrap();
    assert_eq!(recording.ending, Some(Ending::QuitByEvent));
    recording.stop_short_of_quitting();
    let kept = format!("{:?}", recording.entries);
    assert!(kept.contains("KeyUp") && !kept.contains("close"));
}

#[test]
fn a_password_is_masked_however_it_is_entered_and_the_replay_still_agrees() {
    fn login(cx: &mut Context) -> Result {
        cx.spawn(TextField::new("").password()).name("secret").size(200.0, 30.0);
        cx.spawn(TextField::new("")).name("plain").at(0.0, 50.0).size(200.0, 30.0);
        Ok(())
    }
    let folder = Folder::new();
    let mut run = folder.record(&[], login);
    run.click("secret")
        .key_down(Key::ShiftRight)
        .send(InputEvent::KeyDown(Key::KeyQ, Some('Q')))
        .type_text("Q");
    run.key_up(Key::KeyQ).key_up(Key::ShiftRight).tap(Key::Digit7).type_text("ž").type_text("\u{301}");
    run.chord(&[Key::AltRight, Key::KeyJ]).type_text("€👨‍👩‍👧");
    run.send(InputEvent::Preedit("にほ".into(), Some((3, 6)))).type_text("日本");
    run.set_clipboard("hunter").chord(&[Key::COMMAND, Key::KeyV]);
    run.chord(&[Key::ShiftLeft, Key::ArrowLeft, Key::ArrowLeft]).tap(Key::Backspace);
    run.key_down(Key::KeyZ).type_text("ß").click("plain").key_up(Key::KeyZ).type_text("open").wait(3);
    assert_eq!(run.value::<TextField>("secret"), "Qž\u{301}€👨‍👩‍👧日本huntß");
    let hash = run.world().state_hash();
    drop(run);

    let text = folder.text().lines().skip(2).collect::<String>();
    assert!(text.is_ascii(), "{text}");
    for leak in ["Q", "ShiftRight", "Digit7", "KeyJ", "AltRight", "hunt", "KeyZ"] {
        assert!(!text.contains(leak), "{leak} is in {text}");
    }
    let again = folder.replay(login);
    assert_eq!(again.world().state_hash(), hash);
    assert_eq!(
        [again.value::<TextField>("secret"), again.value::<TextField>("plain")],
        ["*".repeat(11), "open".into()]
    );
}

#[test]
fn a_recording_keeps_what_keys_meant_in_the_layout_and_nothing_of_a_password() {
    fn login(cx: &mut Context) -> Result {
        cx.spawn(TextField::new("").password()).name("secret").size(200.0, 30.0).finish()
    }
    fn tap(run: &mut Harness, stroke: Keystroke, text: &str) {
        run.send(InputEvent::ModifiersChanged(stroke.modifiers)).send(InputEvent::LayoutKeyDown(stroke));
        text.split_terminator('\n').for_each(|text| _ = run.type_text(text));
        run.key_up(stroke.key).send(InputEvent::ModifiersChanged(Modifiers::NONE));
    }
    let folder = Folder::new();
    let mut run = folder.record(&[], login);
    run.click("secret").send(InputEvent::LayoutKeyDown(Keystroke::named(Key::ShiftRight, Key::ShiftRight)));
    tap(&mut run, Keystroke::character(Key::KeyQ, 'ж', 'Ж').with(Modifiers::SHIFT), "Ж");
    run.key_up(Key::ShiftRight)
        .send(InputEvent::LayoutKeyDown(Keystroke::named(Key::AltRight, Key::Unidentified)));
    tap(&mut run, Keystroke::character(Key::KeyJ, 'a', 'ą'), "ą");
    run.key_up(Key::AltRight);
    tap(&mut run, Keystroke::character(Key::Tab, 'ö', 'ö'), "ö");
    tap(&mut run, Keystroke::named(Key::CapsLock, Key::Backspace), "");
    assert_eq!(run.wait(1).value::<TextField>("secret"), "Жą");
    drop(run);

    let text = folder.text().lines().skip(2).collect::<String>();
    assert!(text.is_ascii(), "{text}");
    for leak in ["KeyQ", "KeyJ", "Tab", "ShiftRight", "AltRight", "Modifiers", "true"] {
        assert!(!text.contains(leak), "{leak} is in {text}");
    }
    assert_eq!(folder.replay(login).value::<TextField>("secret"), "**");
}

#[test]
fn a_password_that_is_being_shown_is_still_masked() {
    fn login(cx: &mut Context) -> Result {
        let field = cx.spawn(TextField::new("").password()).name("secret").size(200.0, 30.0).id();
        cx.get_mut::<TextField>(field).map(|field| field.set_password(false))
    }
    let folder = Folder::new();
    folder.record(&[], login).click("secret").type_text("hunter").wait(1);
    assert_eq!(folder.replay(login).value::<TextField>("secret"), "******");
}
