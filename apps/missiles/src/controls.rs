//! The game's actions, and their names on screen.

use viewfinder::prelude::*;

/// From the left base to the right one.
pub const FIRE: [&str; 3] = ["fire-left", "fire-middle", "fire-right"];
pub const CALL_MISSILE: &str = "call-missile";
pub const CALL_SMART_BOMB: &str = "call-smart-bomb";
pub const PAUSE: &str = "pause";
pub const AIM: &str = "aim";

/// The bindings as a service, which labels can follow.
pub struct Keys(Bindings);

impl Service for Keys {}

impl Keys {
    /// What is printed on an action's key.
    pub fn of(&self, action: &str) -> &'static str {
        self.0.key_of(action).map_or("–", Key::legend)
    }

    /// Whether this key is one of the action's.
    pub fn binds(&self, action: &str, key: Key) -> bool {
        self.0.of(action).contains(&key.into())
    }
}

fn defaults() -> Bindings {
    let mut bindings = Bindings::default();
    bindings.set(FIRE[0], (Key::KeyZ, PadButton::West));
    bindings.set(FIRE[1], (Key::KeyX, PadButton::South));
    bindings.set(FIRE[2], (Key::KeyC, PadButton::East));
    bindings.set(CALL_MISSILE, Key::KeyA);
    bindings.set(CALL_SMART_BOMB, Key::KeyS);
    bindings.set(PAUSE, (Key::KeyP, Key::Escape, PadButton::Start));
    bindings.set(AIM, (Binding::ARROWS, Stick::Left));
    bindings
}

/// Puts the saved bindings in force, and saves them whenever they change.
pub fn install(cx: &mut Context) -> Result {
    cx.set_bindings(&defaults());
    cx.restore_bindings();
    cx.spawn(()).listen(|cx, _: &BindingsChanged| {
        cx.service_mut::<Keys>()?.0 = cx.bindings();
        // A save that cannot be written is no reason to stop the game.
        _ = cx.save_bindings();
        Ok(())
    });
    cx.add_service(Keys(cx.bindings()))
}

pub fn reset(cx: &mut Context) -> Result {
    cx.set_bindings(&defaults());
    cx.send(BindingsChanged::default());
    Ok(())
}
