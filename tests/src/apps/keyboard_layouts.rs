//! Real keys under the X server's layouts. They are pressed by their places, so that the layout gives their meaning.

use crate::process::{app, stderr};
use crate::real_window::{RealWindow, eventually};

/// X's codes for places, by their legends on a US keyboard.
const PLACES: [(&str, u8); 24] = [
    ("esc", 9),
    ("1", 10),
    ("7", 16),
    ("-", 20),
    ("q", 24),
    ("w", 25),
    ("ctrl", 37),
    ("a", 38),
    ("s", 39),
    ("d", 40),
    (";", 47),
    ("shift", 50),
    ("z", 52),
    ("x", 53),
    ("/", 61),
    ("alt", 64),
    ("caps", 66),
    ("f9", 75),
    ("numlock", 77),
    ("pad7", 79),
    ("pad4", 83),
    ("pad-enter", 104),
    ("altgr", 108),
    ("super", 133),
];

struct Typist {
    window: RealWindow,
    lines_read: usize,
}

impl Typist {
    fn new(arguments: &[&str]) -> Self {
        Self {
            window: RealWindow::open("keyboard", &[&["--size", "300x200"], arguments].concat()),
            lines_read: 0,
        }
    }

    /// Presses chords such as `ctrl+a`, one after another. Keys come up in the reverse order.
    fn press(&self, chords: &str) {
        // xdotool takes a single digit for the key that types it.
        let code = |name| format!("{:02}", PLACES.iter().find(|place| place.0 == name).unwrap().1);
        let words = chords.split(' ').flat_map(|chord| {
            let downs = chord.split('+').map(|name| format!("keydown {}", code(name)));
            downs.chain(chord.rsplit('+').map(|name| format!("keyup {}", code(name))))
        });
        self.window.xdotool(&words.collect::<Vec<_>>().join(" "));
    }

    /// The window manager makes a window active before it has put it on the screen.
    fn click_the_box(&self) {
        self.window.await_color(50, 150, [0, 0, 255]);
        self.window.click_at(50, 150);
    }

    fn next_line(&mut self) -> String {
        self.lines_read += 1;
        eventually("the app's report", || {
            let output = self.window.read("stdout");
            output.split_inclusive('\n').nth(self.lines_read - 1)?.strip_suffix('\n').map(str::to_owned)
        })
    }

    /// What the field holds and which shortcuts fired, after these chords on this layout.
    fn outcome(&mut self, layout: &str, chords: &str) -> String {
        self.window.set_layout(layout);
        self.press(&format!("{chords} f9"));
        self.next_line()
    }
}

#[test]
fn modifiers_editing_keys_and_shortcuts_follow_the_layout_and_a_recording_repeats_them() {
    let mut typist = Typist::new(&["--record", "run.vfrec"]);
    for (layout, chords, expected) in [
        (
            "us",
            "a ctrl+/ ctrl+shift+1 alt+a ctrl+alt+a ctrl+pad-enter",
            "a|Ctrl+/ Ctrl+Shift+1 Alt+A Ctrl+Alt+A Ctrl+Enter",
        ),
        ("us -option ctrl:nocaps", "a s caps+a d caps+s", "d|Ctrl+S"),
        ("us -option ctrl:swapcaps", "caps+s ctrl+s ctrl", "S|Ctrl+S"),
        ("us -option altwin:swap_alt_win", "super+a", "|Alt+A"),
        ("us -option caps:swapescape", "a esc s esc", "aS|"),
        ("us -option caps:swapescape", "a caps d", "|"),
        ("us(colemak)", "a s d caps", "ar|"),
        ("us", "a s pad4 d pad7 x numlock pad7 numlock", "x7ads|"),
        ("pl", "altgr+a altgr+shift+a alt+a", "ąĄ|Alt+A"),
        ("de", "ctrl+/ ctrl+- ctrl+shift+7 altgr+q", "@|Ctrl+- Ctrl+/"),
        ("fr", "s ctrl+q d ctrl+a ctrl+1 ctrl+shift+1", "d|Ctrl+Q Ctrl+1 Ctrl+Shift+1"),
        ("us(dvorak)", "ctrl+q ctrl+; ctrl+x", "|Ctrl+S Ctrl+Q"),
        ("ru", "a ctrl+a s ctrl+s", "ы|Ctrl+S"),
    ] {
        assert_eq!(typist.outcome(layout, chords), expected, "{chords} on {layout}");
    }
    typist.window.close();
    let replay = app("keyboard", &typist.window.path(""))
        .args(["--headless", "--replay", "run.vfrec"])
        .output()
        .unwrap();
    assert!(replay.status.success(), "{}", stderr(&replay));
    assert_eq!(String::from_utf8_lossy(&replay.stdout), typist.window.read("stdout"));
}

#[test]
fn a_binding_keeps_its_place_and_a_modifier_outlasts_a_loss_of_the_focus() {
    let mut typist = Typist::new(&[]);
    typist.click_the_box();
    typist.window.set_layout("fr -option ctrl:nocaps");
    typist.press("z w");
    assert_eq!(typist.next_line(), "|click forward on Z");

    typist.window.xdotool("keydown 66 windowminimize --sync WINDOW windowactivate --sync WINDOW");
    typist.click_the_box();
    typist.press("s");
    typist.window.xdotool("keyup 66");
    typist.press("f9");
    assert_eq!(typist.next_line(), "|Ctrl+click Ctrl+S");
    typist.window.close();
}
