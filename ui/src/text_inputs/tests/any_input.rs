use glam::vec2;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use viewfinder_core::{Compositor, FrameRequest};
use viewfinder_input::{InputEvent, Key, MouseButton};

use crate::testing::TestUi;
use crate::{Layout, NumberField, TextEditor, TextField, ValueWidget};

#[derive(Clone, Debug)]
enum Action {
    Input(InputEvent),
    SetByCode(String),
    Wait(u64),
}

fn any_action() -> impl Strategy<Value = Action> {
    use Key::*;
    let keys = || {
        let moves =
            [ArrowLeft, ArrowRight, ArrowUp, ArrowDown, Home, End, PageDown, Tab, Enter, Escape, ContextMenu];
        select(
            [
                moves,
                [ShiftLeft, ControlLeft, AltLeft, Backspace, Delete, KeyA, KeyX, KeyZ, KeyY, KeyV, Insert],
            ]
            .concat(),
        )
    };
    let pieces = select(vec!["", "1", "-", "ab ", "אב", "\n", "e\u{301}", "👩\u{200d}", "1e308"]);
    let text = || (pieces.clone(), select(vec![1, 1, 2, 90])).prop_map(|(piece, times)| piece.repeat(times));
    let button = || select(vec![MouseButton::Left, MouseButton::Left, MouseButton::Left, MouseButton::Right]);
    let input = prop_oneof![
        3 => (-20.0..320.0_f32, -20.0..220.0_f32).prop_map(|(x, y)| InputEvent::MouseMoved(vec2(x, y))),
        2 => button().prop_map(InputEvent::MouseDown),
        2 => button().prop_map(InputEvent::MouseUp),
        5 => keys().prop_map(|key| InputEvent::KeyDown(key, None)),
        3 => keys().prop_map(InputEvent::KeyUp),
        3 => text().prop_map(InputEvent::Text),
        1 => text().prop_map(InputEvent::Paste),
        1 => (text(), 0..9_usize, 0..9_usize).prop_map(|(text, from, to)| InputEvent::Preedit(text, Some((from, to)))),
        1 => select(vec![InputEvent::FocusLost, InputEvent::FocusGained, InputEvent::Wheel(vec2(0.0, -3.0))]),
    ];
    prop_oneof![12 => input.prop_map(Action::Input), 1 => text().prop_map(Action::SetByCode), 1 => (1..40_u64).prop_map(Action::Wait)]
}

#[test]
fn no_order_of_input_makes_a_hook_fail_or_keeps_the_world_awake() {
    let config =
        Config { cases: 50, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Config::default() };
    proptest!(config, |(actions in prop::collection::vec(any_action(), 20..80))| {
        let mut ui = TestUi::new(|cx| {
            cx.spawn(Layout::column()).children(|cx| {
                cx.spawn(TextField::default()).name("field");
                cx.spawn(TextField::default().password().max_length(9));
                cx.spawn(NumberField::new(0.0_f32).prefix("X")).name("number");
                cx.spawn(TextEditor::default()).name("editor").finish()
            })
        });
        let [field, number, editor] = ["field", "number", "editor"].map(|name| ui.node(name));
        let (mut compositor, request) = (Compositor::new(), FrameRequest::of(&ui));
        ui.keys(&[Key::Tab]);
        for (count, action) in actions.into_iter().enumerate() {
            match action {
                Action::Input(event) => ui.input([event]),
                Action::SetByCode(text) => {
                    ui.get_mut::<TextField>(field).unwrap().set_text(&text);
                    ui.get_mut::<TextEditor>(editor).unwrap().set_text(&text);
                }
                Action::Wait(ticks) => ui.run_ticks(ticks),
            }
            if count % 10 == 0 {
                compositor.frame(&mut ui, request);
            }
        }
        prop_assert!(ui.get::<NumberField<f32>>(number).unwrap().value().is_finite());
        ui.input([InputEvent::MouseUp(MouseButton::Left)]);
        ui.run_ticks(700);
        prop_assert_eq!(ui.time_until_due(), None);
    });
}
