//! A button that rebinds an action.

use viewfinder_core::{Bundle, Component, Context, NodeId, Result, StateHasher};
use viewfinder_input::{Actions, Binding, FocusOut, Input, Key, KeyDown, KeyLabelsChanged};

use super::button::Button;
use crate::widget::intent::Activated;

/// Sent to the whole stage when a [`KeyButton`] has changed the bindings: the moment to save them. Send its default
/// yourself after changing them in another way, and the buttons follow.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BindingsChanged;

/// A [`Button`] that shows an action's first key. Once it is activated, the next key that is pressed takes that key's
/// place; Escape, or a move of the focus, calls it off.
///
/// The action's other bindings stay. An action that had the new key as a button gets the old one in exchange.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct KeyButton {
    action: String,
    prompt: String,
}

impl KeyButton {
    /// For this action.
    pub fn new(action: impl Into<String>) -> Self {
        Self { action: action.into(), prompt: "Press a key".into() }
    }

    /// What it says while it waits for a key.
    pub fn prompt(self, prompt: impl Into<String>) -> Self {
        Self { prompt: prompt.into(), ..self }
    }
}

#[derive(Clone)]
struct Rebinder {
    button: KeyButton,
    is_waiting: bool,
}

impl Component for Rebinder {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);

    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add(self.is_waiting);
    }
}

impl Bundle for KeyButton {
    fn attach(self, cx: &mut Context, node: NodeId) -> Result {
        let is_new = !cx.has::<Rebinder>(node);
        cx.insert(node, Rebinder { button: self, is_waiting: false })?;
        if is_new {
            cx.insert(node, Button::new(""))?;
            cx.listen(node, |cx, _: &Activated| {
                cx.set_focus(cx.node()).and_then(|()| show(cx, cx.node(), true))
            })?;
            cx.listen(node, |cx, _: &FocusOut| show(cx, cx.node(), false))?;
            cx.listen(node, |cx, _: &BindingsChanged| show(cx, cx.node(), false))?;
            cx.listen(node, |cx, _: &KeyLabelsChanged| {
                let is_waiting = cx.get::<Rebinder>(cx.node())?.is_waiting;
                show(cx, cx.node(), is_waiting)
            })?;
            cx.listen(node, on_key)?;
        }
        show(cx, node, false)
    }
}

fn show(cx: &mut Context, node: NodeId, is_waiting: bool) -> Result {
    let bindings = cx.bindings();
    cx.get_mut::<Rebinder>(node)?.is_waiting = is_waiting;
    let KeyButton { action, prompt } = &cx.get::<Rebinder>(node)?.button;
    let label =
        if is_waiting { prompt } else { bindings.key_of(action).map_or("–", |key| cx.key_label(key)) }
            .to_owned();
    let button = cx.get_mut::<Button>(node)?;
    button.set_label(label);
    button.set_selected(is_waiting);
    Ok(())
}

fn on_key(cx: &mut Context, press: &KeyDown) -> Result {
    let rebinder = cx.get::<Rebinder>(cx.node())?;
    if !rebinder.is_waiting {
        return Ok(());
    }
    let action = rebinder.button.action.clone();
    cx.consume_event();
    // The Enter that activated it may still be held.
    if press.is_repeat || press.key == Key::Unidentified {
        return Ok(());
    }
    if press.logical != Key::Escape {
        exchange(cx, &action, press.key);
        cx.send(BindingsChanged);
    }
    show(cx, cx.node(), false)
}

fn exchange(cx: &mut Context, action: &str, key: Key) {
    let bindings = cx.bindings();
    let (old, new) = (bindings.key_of(action).map(Binding::from), Binding::from(key));
    for (other, list) in bindings.iter().filter(|&(other, list)| other != action && list.contains(&new)) {
        let list = list.iter().filter_map(|&binding| if binding == new { old } else { Some(binding) });
        cx.rebind(other, list.collect::<Vec<_>>());
    }
    let kept = bindings.of(action).iter().copied().filter(|&binding| binding != new && Some(binding) != old);
    cx.rebind(action, std::iter::once(new).chain(kept).collect::<Vec<_>>());
}

#[cfg(test)]
mod tests {
    use viewfinder_input::{InputEvent, Keystroke, PadButton};

    use super::*;
    use crate::Layout;
    use crate::testing::TestUi;

    fn two_buttons() -> TestUi {
        let mut ui = TestUi::new(|cx| {
            cx.bind("jump", (PadButton::South, Key::KeyJ));
            cx.bind("duck", Key::KeyD);
            cx.spawn(Layout::column()).children(|cx| {
                cx.spawn(KeyButton::new("jump"));
                cx.spawn(KeyButton::new("duck"));
                Ok(())
            })
        });
        ui.record::<BindingsChanged>();
        ui
    }

    fn labels(cx: &Context) -> Vec<&str> {
        cx.iter::<Button>().map(|(_, button)| button.label()).collect()
    }

    #[test]
    fn the_next_key_replaces_the_key_and_leaves_the_pad_button() {
        let mut ui = two_buttons();
        ui.click("J");
        assert_eq!(labels(&ui), ["Press a key", "D"]);
        ui.keys(&[Key::Space, Key::KeyK]);
        assert_eq!(ui.bindings().of("jump"), [Key::Space.into(), PadButton::South.into()]);
        assert_eq!(labels(&ui), [Key::Space.legend(), "D"]);
    }

    #[test]
    fn a_key_is_bound_by_its_place_and_shown_as_the_layout_has_it() {
        let mut ui = two_buttons();
        ui.click("J");
        ui.input([InputEvent::LayoutKeyDown(Keystroke::character(Key::KeyW, 'z', 'z'))]);
        ui.input([InputEvent::LayoutKeyDown(Keystroke::character(Key::KeyD, 'в', 'в'))]);
        assert_eq!((ui.bindings().key_of("jump"), labels(&ui)), (Some(Key::KeyW), vec!["Z", "В"]));
    }

    #[test]
    fn a_key_that_is_taken_is_exchanged() {
        let mut ui = two_buttons();
        ui.click("J");
        ui.keys(&[Key::KeyD]);
        assert_eq!(labels(&ui), ["D", "J"]);
        assert_eq!(ui.heard::<BindingsChanged>().len(), 1);
    }

    #[test]
    fn escape_and_a_click_elsewhere_call_it_off() {
        let mut ui = two_buttons();
        ui.click("J");
        ui.click("D");
        assert_eq!(labels(&ui), ["J", "Press a key"]);
        ui.keys(&[Key::Escape, Key::KeyK]);
        assert_eq!(labels(&ui), ["J", "D"]);
        assert!(ui.heard::<BindingsChanged>().is_empty());
    }
}
