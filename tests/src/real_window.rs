//! An app in a real window, on an X server of its own.

use std::io::{BufRead as _, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

use crate::process::{app, read_json};

/// How long to wait for what should take a moment. It is no measure of speed.
const PATIENCE: Duration = Duration::from_secs(120);

#[track_caller]
pub fn eventually<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(value) = probe() {
            return value;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(40));
    }
}

pub struct KillOnDrop(pub Child);

impl Drop for KillOnDrop {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// An app in a window under Xvfb and openbox, driven by xdotool. It writes `dump.json` in its folder on exit.
pub struct RealWindow {
    app: KillOnDrop,
    _manager: KillOnDrop,
    _server: KillOnDrop,
    display: String,
    window: String,
    folder: TempDir,
}

impl RealWindow {
    pub fn open(name: &str, arguments: &[&str]) -> Self {
        Self::open_with(name, arguments, |_, _| {})
    }

    /// `prepare` is given the app's command and its folder first.
    pub fn open_with(name: &str, arguments: &[&str], prepare: impl FnOnce(&mut Command, &Path)) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut server = Command::new("Xvfb");
        server.args([
            "-displayfd",
            "1",
            "-screen",
            "0",
            "1600x1000x24",
            "-nolisten",
            "tcp",
            "-noreset",
            "-nocursor",
            "-fbdir",
        ]);
        let server = server.arg(folder.path()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut server = KillOnDrop(server.expect("Xvfb is needed; scripts/test installs it"));
        let display =
            format!(":{}", BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());

        let mut manager = Command::new("openbox");
        manager
            .args(["--sm-disable", "--startup", "touch ready"])
            .current_dir(&folder)
            .env("DISPLAY", &display)
            .env("HOME", folder.path());
        let manager = KillOnDrop(
            manager.stdout(Stdio::null()).stderr(Stdio::null()).spawn().expect("openbox is needed"),
        );
        eventually("the window manager", || folder.path().join("ready").exists().then_some(()));
        // The first key from xdotool changes the keymap, and the manager can miss a shortcut while it takes that up.
        let first_key = Command::new("xdotool").args(["key", "shift"]).env("DISPLAY", &display).status();
        assert!(first_key.expect("xdotool is needed").success());

        let log = |name| std::fs::File::create(folder.path().join(name)).unwrap();
        let mut command = app(name, folder.path());
        command
            .args(["--dump", "dump.json"])
            .args(arguments)
            .env("DISPLAY", &display)
            .env("WINIT_X11_SCALE_FACTOR", "1");
        prepare(&mut command, folder.path());
        let app = KillOnDrop(command.stdout(log("stdout")).stderr(log("stderr")).spawn().unwrap());
        let mut this =
            Self { app, _manager: manager, _server: server, display, window: String::new(), folder };
        this.find_again();
        this
    }

    /// Waits for the window, as after the app has opened another in its place.
    pub fn find_again(&mut self) {
        self.window = eventually("the window", || {
            assert!(self.app.0.try_wait().unwrap().is_none(), "the app ended: {}", self.read("stderr"));
            self.try_xdotool("getactivewindow")
        });
    }

    fn find(&self, title: &str) -> Option<String> {
        self.try_xdotool(&format!("search --onlyvisible --name ^{title}$"))
    }

    pub fn has_window(&self, title: &str) -> bool {
        self.find(title).is_some()
    }

    /// Waits for the app's window with this title, and makes it the one that the other methods mean.
    #[track_caller]
    pub fn choose(&mut self, title: &str) -> &Self {
        self.window = eventually(title, || {
            assert!(self.app.0.try_wait().unwrap().is_none(), "the app ended: {}", self.read("stderr"));
            self.find(title)
        });
        self
    }

    /// Where the window's content starts on the desktop. It moves the mouse there to find that out.
    pub fn origin(&self) -> (i32, i32) {
        let place = self.xdotool("mousemove --window WINDOW 0 0 getmouselocation --shell");
        let number = |key| place.lines().find_map(|line| line.strip_prefix(key)?.parse().ok()).unwrap();
        (number("X="), number("Y="))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn try_xdotool(&self, words: &str) -> Option<String> {
        let words = words.split(' ').map(|word| if word == "WINDOW" { &self.window } else { word });
        let output = Command::new("xdotool")
            .args(words)
            .env("DISPLAY", &self.display)
            .output()
            .expect("xdotool is needed");
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }

    /// Runs xdotool with these words, of which `WINDOW` stands for the app's window.
    #[track_caller]
    pub fn xdotool(&self, words: &str) -> String {
        self.try_xdotool(words).unwrap_or_else(|| panic!("`xdotool {words}` failed: {}", self.read("stderr")))
    }

    /// Gives the X server a keyboard layout, in the words of setxkbmap.
    #[track_caller]
    pub fn set_layout(&self, words: &str) {
        let mut command = Command::new("setxkbmap");
        command.args(["-option", ""]).args(words.split(' ')).env("DISPLAY", &self.display);
        assert!(command.status().expect("setxkbmap is needed; scripts/test installs it").success());
    }

    pub fn move_to(&self, x: i32, y: i32) {
        self.xdotool(&format!("mousemove --window WINDOW {x} {y}"));
    }

    pub fn click_at(&self, x: i32, y: i32) {
        self.move_to(x, y);
        self.xdotool("click 1");
    }

    pub fn drag(&self, from: (i32, i32), to: (i32, i32)) {
        self.move_to(from.0, from.1);
        self.xdotool("mousedown 1");
        self.move_to(to.0, to.1);
        self.xdotool("mouseup 1");
    }

    /// Waits until the X server shows this colour at a point of the window. It moves the mouse to find the window.
    #[track_caller]
    pub fn await_color(&self, x: usize, y: usize, color: [u8; 3]) {
        eventually(&format!("{color:?} at {x}, {y}"), || {
            let (left, top) = self.origin();
            // An XWD file: a header of big-endian words, a colour table of 12 bytes an entry, then BGRX rows.
            let screen = std::fs::read(self.path("Xvfb_screen0")).unwrap();
            let word =
                |index: usize| u32::from_be_bytes(screen[index * 4..][..4].try_into().unwrap()) as usize;
            let at = word(0) + word(19) * 12 + (top as usize + y) * word(12) + (left as usize + x) * 4;
            ([screen[at + 2], screen[at + 1], screen[at]] == color).then_some(())
        });
    }

    /// How often the app's main thread has gone to sleep or been interrupted.
    fn wake_ups(&self) -> u64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.app.0.id())).unwrap();
        status
            .lines()
            .filter_map(|line| line.split_once("ctxt_switches:")?.1.trim().parse::<u64>().ok())
            .sum()
    }

    #[track_caller]
    pub fn assert_sleeps(&self) {
        eventually("half a second without waking", || {
            let before = self.wake_ups();
            std::thread::sleep(Duration::from_millis(500));
            (self.wake_ups() == before).then_some(())
        });
    }

    /// Asks the window manager to close the window.
    pub fn request_close(&self) {
        self.xdotool("key alt+F4");
    }

    /// Closes the window, checks that the app ends well and silently, and returns its dump.
    #[track_caller]
    pub fn close(&mut self) -> Value {
        self.request_close();
        let status = eventually("the app to end", || self.app.0.try_wait().unwrap());
        assert!(status.success(), "{status}: {}", self.read("stderr"));
        assert!(!self.read("stderr").contains("error:"), "{}", self.read("stderr"));
        read_json(&self.path("dump.json"))
    }
}
