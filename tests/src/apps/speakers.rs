//! What a window sends to the sound device. ALSA is told to write that to a file.

use super::sound::write_wav;
use crate::real_window::{RealWindow, eventually};

fn play_with(configuration: &str) -> RealWindow {
    RealWindow::open_with("viewer", &["hum.wav", "--size", "320x240"], |command, folder| {
        write_wav(&folder.join("hum.wav"), 12);
        std::fs::write(folder.join("alsa.conf"), configuration).unwrap();
        command.env("ALSA_CONFIG_PATH", folder.join("alsa.conf"));
    })
}

#[test]
fn a_sound_reaches_the_default_device() {
    let mut window =
        play_with("pcm.default { type file; file heard.raw; format raw; slave.pcm { type null } }");
    eventually("a second at a quarter of full scale", || {
        let heard = std::fs::read(window.path("heard.raw")).ok()?;
        (heard.chunks_exact(4).filter(|&frame| frame == [0, 0x20, 0, 0x20]).count() > 48_000).then_some(())
    });
    window.close();
    assert!(!window.read("stderr").contains("no sound"), "{}", window.read("stderr"));
}

#[test]
fn without_a_device_the_app_says_once_why_it_is_silent_and_runs_on() {
    let mut window = play_with("");
    let warnings =
        |window: &RealWindow| window.read("stderr").matches("there is no sound (no device opens").count();
    eventually("the warning", || (warnings(&window) > 0).then_some(()));
    window.close();
    assert_eq!(warnings(&window), 1);
}
