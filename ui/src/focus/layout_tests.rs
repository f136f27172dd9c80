//! Shortcuts and widgets' keys on keyboard layouts other than the US one.

use viewfinder_core::Result;
use viewfinder_input::{Input, InputEvent, Key, Keystroke, Modifiers, PadButton};

use crate::testing::TestUi;
use crate::{Activated, Button, Layout, Shortcut, Slider, TextField, ValueWidget};

fn tap(ui: &mut TestUi, stroke: Keystroke) {
    ui.input([InputEvent::LayoutKeyDown(stroke), InputEvent::KeyUp(stroke.key)]);
}

/// Which of these shortcuts the events fire.
fn fired(shortcuts: &'static [&'static str], events: &[InputEvent]) -> Vec<&'static str> {
    let mut ui = TestUi::new(move |cx| {
        for &text in shortcuts {
            cx.spawn((Button::new(text), text.parse::<Shortcut>().unwrap()));
        }
        Ok(())
    });
    ui.record_as(|event: &Activated| event.node);
    ui.input(events.iter().cloned());
    let nodes = ui.heard::<viewfinder_core::NodeId>();
    shortcuts.iter().copied().filter(|text| nodes.contains(&ui.node(text))).collect()
}

#[test]
fn a_press_fires_the_one_shortcut_that_the_layout_makes_of_it() {
    const ALL: &[&str] = &[
        "Ctrl+-",
        "Ctrl+/",
        "Ctrl+=",
        "Ctrl+1",
        "Ctrl+Shift+1",
        "Ctrl+2",
        "Ctrl+4",
        "Ctrl+6",
        "Ctrl+Q",
        "Ctrl+Z",
        "Alt+A",
        "A",
        "Ctrl+Enter",
    ];
    let control = |key, plain, typed| Keystroke::character(key, plain, typed).with(Modifiers::CONTROL);
    let shifted = |key, plain, typed| control(key, plain, typed).with(Modifiers::SHIFT);
    let cases: [(&str, Keystroke, &[&str]); 15] = [
        ("German", control(Key::Slash, '-', '-'), &["Ctrl+-"]),
        ("German", control(Key::Minus, 'ß', 'ß'), &[]),
        ("German", shifted(Key::Digit7, '7', '/'), &["Ctrl+/"]),
        ("German", control(Key::BracketRight, '+', '+'), &["Ctrl+="]),
        ("AZERTY", control(Key::Digit1, '&', '&'), &["Ctrl+1"]),
        ("AZERTY", shifted(Key::Digit1, '&', '1'), &["Ctrl+Shift+1"]),
        ("AZERTY", shifted(Key::Digit2, 'é', '2'), &["Ctrl+2"]),
        ("AZERTY", control(Key::Digit4, '\'', '\''), &["Ctrl+4"]),
        ("AZERTY", control(Key::Digit6, '-', '-'), &["Ctrl+-"]),
        ("Dvorak", control(Key::KeyQ, '\'', '\''), &[]),
        ("Russian", control(Key::KeyZ, 'я', 'я'), &["Ctrl+Z"]),
        ("Polish", Keystroke::character(Key::KeyA, 'a', 'ą'), &[]),
        ("US", shifted(Key::Digit1, '1', '!'), &["Ctrl+Shift+1"]),
        ("US", shifted(Key::Digit2, '2', '@'), &[]),
        ("US", Keystroke::named(Key::NumpadEnter, Key::Enter).with(Modifiers::CONTROL), &["Ctrl+Enter"]),
    ];
    for (layout, stroke, expected) in cases {
        assert_eq!(fired(ALL, &[InputEvent::LayoutKeyDown(stroke)]), expected, "{layout}: {stroke:?}");
    }
}

#[test]
fn a_host_that_tells_only_the_typed_character_gets_the_same_shortcuts() {
    use InputEvent::KeyDown;
    const ALL: &[&str] = &["Ctrl+-", "Ctrl+/", "Ctrl+Shift+1", "Alt+A"];
    let (control, shift) = (KeyDown(Key::ControlLeft, None), KeyDown(Key::ShiftLeft, None));
    assert_eq!(fired(ALL, &[control.clone(), KeyDown(Key::Slash, None)]), ["Ctrl+/"]);
    assert_eq!(fired(ALL, &[control.clone(), KeyDown(Key::Slash, Some('-'))]), ["Ctrl+-"]);
    assert_eq!(fired(ALL, &[control, shift, KeyDown(Key::Digit1, Some('!'))]), ["Ctrl+Shift+1"]);
    assert!(fired(ALL, &[KeyDown(Key::AltRight, None), KeyDown(Key::KeyA, Some('ą'))]).is_empty());
}

#[test]
fn widgets_take_the_keys_that_the_layout_makes_backspace_home_end_and_tab() -> Result {
    let mut ui = TestUi::new(|cx| {
        cx.spawn(Layout::column()).children(|cx| {
            cx.spawn(TextField::new("")).name("field");
            cx.spawn(Slider::new(0.0..=10.0)).name("slider").finish()
        })
    });
    let [field, slider] = ["field", "slider"].map(|name| ui.node(name));
    ui.click("field");
    ui.input([InputEvent::Text("abc".into())]);
    tap(&mut ui, Keystroke::named(Key::CapsLock, Key::Backspace));
    tap(&mut ui, Keystroke::named(Key::Numpad7, Key::Home));
    tap(&mut ui, Keystroke::named(Key::NumpadDecimal, Key::Delete));
    tap(&mut ui, Keystroke::named(Key::Delete, Key::Tab));
    tap(&mut ui, Keystroke::named(Key::Numpad1, Key::End));
    assert_eq!((ui.get::<TextField>(field)?.text(), ui.focused()), ("b", Some(slider)));
    assert_eq!(ui.get::<Slider>(slider)?.value(), 10.0);
    Ok(())
}

#[test]
fn a_pad_does_not_press_the_focused_button_of_a_window_that_lacks_the_focus() {
    let mut ui = TestUi::new(|cx| cx.spawn(Button::new("Delete")).finish());
    ui.record::<Activated>();
    ui.keys(&[Key::Tab]);
    for (event, presses) in [(InputEvent::FocusLost, 0), (InputEvent::FocusGained, 1)] {
        ui.input([event]);
        ui.pad(PadButton::South);
        assert_eq!(ui.heard::<Activated>().len(), presses);
    }
}
