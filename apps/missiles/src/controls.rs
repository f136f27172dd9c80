//! The game's actions, and their names on screen.

use std::collections::BTreeMap;

use viewfinder::prelude::*;

/// From the left base to the right one.
pub const FIRE: [&str; 3] = ["fire-left", "fire-middle", "fire-right"];
pub const CALL_MISSILE: &str = "call-missile";
pub const CALL_SMART_BOMB: &str = "call-smart-bomb";
pub const PAUSE: &str = "pause";
pub const AIM: &str = "aim";

/// The bindings as a service, which labels can follow.
pub struct Keys {
    bindings: Bindings,
    labels: BTreeMap<String, String>,
}

impl Service for Keys {}

impl Keys {
    fn current(cx: &Context) -> Self {
        let bindings = cx.bindings();
        let label =
            |action: &str| Some((action.to_owned(), cx.key_label(bindings.key_of(action)?).to_owned()));
        Self { labels: bindings.iter().filter_map(|(action, _)| label(action)).collect(), bindings }
    }

    /// What is printed on an action's key.
    pub fn of(&self, action: &str) -> String {
        self.labels.get(action).map_or("–", String::as_str).to_owned()
    }

    /// Whether this key is one of the action's.
    pub fn binds(&self, action: &str, key: Key) -> bool {
        self.bindings.of(action).contains(&key.into())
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
    cx.register_transient::<Keys>();
    cx.spawn(Transient).listen(|cx, _: &BindingsChanged| {
        // A save that cannot be written is no reason to stop the game.
        _ = cx.save_bindings();
        refresh(cx)
    });
    cx.spawn(Transient).listen(|cx, _: &KeyLabelsChanged| refresh(cx));
    cx.add_service(Keys::current(cx))
}

fn refresh(cx: &mut Context) -> Result {
    *cx.service_mut::<Keys>()? = Keys::current(cx);
    Ok(())
}

pub fn reset(cx: &mut Context) -> Result {
    cx.set_bindings(&defaults());
    cx.send(BindingsChanged::default());
    Ok(())
}
