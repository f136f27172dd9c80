//! Seeded random input, for any app.

use viewfinder::prelude::*;

/// Keys that the apps and widgets answer to. Those of the developer tools are left out, since they stop the clock.
const KEYS: &[Key] = {
    use Key::*;
    &[
        KeyW,
        KeyA,
        KeyS,
        KeyD,
        KeyB,
        KeyC,
        KeyV,
        KeyX,
        KeyZ,
        KeyP,
        Space,
        Enter,
        Escape,
        Tab,
        Backspace,
        Delete,
        Home,
        End,
        PageDown,
        ArrowUp,
        ArrowDown,
        ArrowLeft,
        ArrowRight,
        ShiftLeft,
        ControlLeft,
        AltLeft,
    ]
};
const TEXTS: &[&str] = &["a", " ", "12.5", "-", "こんにちは", "אבג", "👨‍👩‍👧", "e\u{301}", "\u{2029}", "\0"];

pub struct Monkey(Random);

impl Monkey {
    pub fn new(seed: u64) -> Self {
        Self(Random::new(seed))
    }

    fn one_of<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.0.range(0..items.len())]
    }

    fn point(&mut self, app: &Harness) -> Vec2 {
        self.0.point_in(Rect::from_size(app.world().screen_size()).grown(20.0))
    }

    /// A point where something can be hit, if one is found soon: most of a screen is background.
    fn target(&mut self, app: &Harness) -> Vec2 {
        let points = [(); 12].map(|()| self.point(app));
        let size_at = |point| app.world().size(app.world().pick(point)?.node).ok();
        let area = |point: &Vec2| size_at(*point).map_or(f32::MAX, Vec2::element_product);
        points.into_iter().min_by(|a, b| area(a).total_cmp(&area(b))).unwrap_or_default()
    }

    /// Does one thing that a user might.
    pub fn act(&mut self, app: &mut Harness) {
        let (key, point) = (self.one_of(KEYS), self.point(app));
        match self.0.range(0..40) {
            0..=7 => app.click_at(self.target(app)),
            8..=10 => app.drag(self.target(app), point),
            11..=15 => app.tap(key),
            16 => {
                let (width, height) =
                    (self.one_of(&[0.0, 90.0, 640.0, 801.0]), self.one_of(&[0.0, 70.0, 555.0]));
                app.resize(width, height).resize(800.0, 500.0)
            }
            _ => app.send(self.event(key, point)),
        };
    }

    fn event(&mut self, key: Key, point: Vec2) -> InputEvent {
        let button =
            self.one_of(&[MouseButton::Left, MouseButton::Left, MouseButton::Right, MouseButton::Middle]);
        let pad = PadId(self.0.range(1..3));
        match self.0.range(0..23) {
            0..=2 => InputEvent::MouseMoved(point),
            3 => InputEvent::MouseDown(button),
            4 | 5 => InputEvent::MouseUp(button),
            6 | 7 => InputEvent::Wheel(self.0.direction() * 5.0),
            8 | 9 => InputEvent::KeyDown(key, None),
            10..=12 => InputEvent::KeyUp(key),
            13 | 14 => InputEvent::Text(self.one_of(TEXTS).to_owned()),
            15 => InputEvent::Preedit(self.one_of(&["", "", "にほ"]).to_owned(), None),
            16 | 17 => InputEvent::PadButton(pad, self.one_of(PadButton::ALL), self.one_of(&[0.0, 1.0])),
            18 => InputEvent::PadStick(
                pad,
                self.one_of(&[Stick::Left, Stick::Right]),
                self.0.direction() * self.0.unit(),
            ),
            19 => InputEvent::PadDisconnected(pad),
            20 | 21 => {
                let phase =
                    self.one_of(&[TouchPhase::Down, TouchPhase::Move, TouchPhase::Up, TouchPhase::Cancel]);
                InputEvent::Touch(self.0.range(0..2), phase, point)
            }
            _ => InputEvent::FocusLost,
        }
    }
}
