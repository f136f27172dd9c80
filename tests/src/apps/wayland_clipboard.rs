//! Copying between an app and another program, under a weston that has no XWayland and gets its keys from an X server.

use std::path::Path;
use std::process::{Command, Stdio};

use crate::real_window::{KillOnDrop, RealWindow, eventually};

fn on_wayland<'a>(command: &'a mut Command, folder: &Path) -> &'a mut Command {
    command.env("XDG_RUNTIME_DIR", folder).env("WAYLAND_DISPLAY", "test").env_remove("DISPLAY")
}

fn start_weston(app: &Command, folder: &Path) -> KillOnDrop {
    let display = app.get_envs().find_map(|(name, value)| value.filter(|_| name == "DISPLAY")).unwrap();
    let mut weston = Command::new("weston");
    weston.args(["--backend=x11-backend.so", "--use-pixman", "--shell=kiosk-shell.so"]);
    weston.args(["--no-config", "--socket=test", "--idle-time=0", "--width=480", "--height=360"]);
    weston.env("XDG_RUNTIME_DIR", folder).env("DISPLAY", display).env_remove("WAYLAND_DISPLAY");
    let weston = weston.stderr(Stdio::null()).spawn().expect("weston is needed; scripts/test installs it");
    let weston = KillOnDrop(weston);
    eventually("the compositor", || folder.join("test").exists().then_some(()));
    weston
}

#[test]
fn text_is_pasted_from_another_program_and_copied_to_it() {
    let mut others = Vec::new();
    let await_clipboard = |folder: &Path, text: &str| {
        eventually(text, || {
            let pasted = on_wayland(&mut Command::new("wl-paste"), folder).arg("--no-newline").output();
            (pasted.unwrap().stdout == text.as_bytes()).then_some(())
        });
    };
    let window = RealWindow::open_with("form", &["--size", "480x360"], |app, folder| {
        others.push(start_weston(app, folder));
        let copy = on_wayland(&mut Command::new("wl-copy"), folder).args(["--foreground", "Grüße!"]).spawn();
        others.push(KillOnDrop(copy.expect("wl-clipboard is needed; scripts/test installs it")));
        await_clipboard(folder, "Grüße!");
        on_wayland(app, folder);
    });
    window.await_color(400, 340, [20, 21, 24]);
    window.click_at(60, 80);
    window.xdotool("key ctrl+v");
    window.await_color(400, 340, [0, 200, 0]);
    window.xdotool("key x ctrl+a ctrl+c");
    await_clipboard(&window.path(""), "Grüße!x");
}
