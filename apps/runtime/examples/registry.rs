//! One line puts a component in scene files, dumps, the state hash and the inspector.
//!
//! Run it with `--dev`, press F7 and pick a unit to edit its fields. Or try `--headless --dump units.json`.

use serde::{Deserialize, Serialize};
use viewfinder::prelude::*;

#[derive(Serialize, Deserialize)]
struct Unit {
    health: u32,
    is_hero: bool,
}

impl Component for Unit {
    fn paint(&self, painter: &mut Painter) {
        painter.circle([40.0, 56.0], 34.0, if self.is_hero { Color::GOLD } else { Color::TEAL });
        painter.rounded_rect(Rect::new(0.0, 0.0, 80.0, 8.0), 4.0, Color::DARK_GRAY);
        painter.rounded_rect(Rect::new(0.0, 0.0, 0.8 * self.health.min(100) as f32, 8.0), 4.0, Color::GREEN);
    }
}

const UNITS: &str = r#"(version: 1, nodes: [
    (name: "knight", position: (40, 50), size: (80, 90), components: [Unit(health: 80, is_hero: true)]),
    (name: "scout", position: (160, 130), size: (80, 90), components: [Unit(health: 35, is_hero: false)]),
])"#;

fn main() -> ExitCode {
    App::new("Registry").size(800.0, 500.0).run(|cx: &mut Context| {
        cx.register_component::<Unit>("Unit");
        cx.spawn_scene(&SceneFile::parse(UNITS)?)?;
        let hints = ControlHints::new([("Tools", "F12"), ("Inspector", "F7")]);
        cx.spawn((hints, Layout::new().anchor(Anchor::Bottom).margin(16.0))).finish()
    })
}
