use glam::Vec2;
use viewfinder_core::{Error, Result, Service};
use viewfinder_input::InputEvent::{self, MouseDown, MouseMoved};
use viewfinder_input::{Key, MouseButton, PadButton};

use super::*;
use crate::text_inputs::number::{read, write};
use crate::{Changed, Intent, Number, NumberField, ValueWidget};

/// Its value and its text.
fn shown<T: Number>(ui: &mut TestUi) -> (T, String) {
    let field = widget::<NumberField<T>>(ui);
    (field.value(), field.entry().document.text().to_owned())
}

#[test]
fn typed_text_counts_on_enter_or_on_leaving_and_nonsense_never() {
    let mut ui = alone(NumberField::new(5.0).range(0.0..=100.0).unit("px"));
    ui.record::<Changed<f64>>();
    ui.click("it");
    type_in(&mut ui, "12,5 px");
    assert_eq!(shown(&mut ui), (5.0, "12,5 px".into()));
    ui.keys(&[Key::Enter]);
    assert_eq!(shown(&mut ui), (12.5, "12.5".into()));
    for (text, key) in [("NaN", Key::Enter), ("1e999", Key::Enter), ("7", Key::Escape)] {
        type_in(&mut ui, text);
        ui.keys(&[key]);
        assert_eq!(shown(&mut ui), (12.5, "12.5".into()));
    }
    ui.keys(&[Key::Tab]);
    type_in(&mut ui, "250");
    ui.click_at(Vec2::ZERO);
    assert_eq!(ui.heard::<Changed<f64>>().iter().map(|it| it.value).collect::<Vec<_>>(), [12.5, 100.0]);
}

#[test]
fn arrows_and_a_pad_step_it_without_rounding_errors() {
    let mut ui = alone(NumberField::new(0.0_f32).step(0.1));
    ui.keys(&[Key::Tab, Key::ArrowUp, Key::ArrowUp, Key::ArrowUp]);
    assert_eq!(shown(&mut ui), (0.3_f32, "0.3".into()));
    ui.chord(&[Key::ShiftLeft, Key::ArrowDown]);
    ui.chord(&[Key::AltLeft, Key::ArrowDown]);
    assert_eq!(shown(&mut ui), (-0.71_f32, "-0.71".into()));
    type_in(&mut ui, "4");
    ui.keys(&[Key::PageUp]);
    ui.pad(PadButton::DPadLeft);
    assert_eq!(shown(&mut ui), (4.9_f32, "4.9".into()));
}

#[test]
fn an_integer_field_rounds_and_stays_within_its_type() -> Result {
    struct Level(u8);
    impl Service for Level {}
    let mut ui = TestUi::new(|cx| {
        cx.add_service(Level(254))?;
        cx.spawn(NumberField::default().bind(|level: &mut Level| &mut level.0)).name("it").try_id()
    });
    ui.keys(&[Key::Tab, Key::ArrowUp, Key::ArrowUp]);
    assert_eq!(ui.service::<Level>()?.0, 255);
    type_in(&mut ui, "7.6");
    ui.keys(&[Key::Enter]);
    ui.chord(&[Key::AltLeft, Key::ArrowUp]);
    assert_eq!(shown(&mut ui), (9_u8, "9".into()));
    let node = ui.node("it");
    ui.send_to(node, Intent::SetText("-3".into()));
    assert_eq!((shown(&mut ui), ui.service::<Level>()?.0), ((0_u8, "0".into()), 0));
    Ok(())
}

#[test]
fn an_integer_that_a_float_cannot_hold_is_typed_shown_and_stepped_exactly() {
    let mut ui = alone(NumberField::new(0_u64));
    ui.keys(&[Key::Tab]);
    type_in(&mut ui, "18446744073709551001");
    ui.keys(&[Key::Enter, Key::ArrowUp]);
    assert_eq!(shown(&mut ui), (18_446_744_073_709_551_002_u64, "18446744073709551002".into()));
}

#[test]
fn a_drag_scrubs_until_a_click_has_opened_it_and_escape_takes_a_scrub_back() {
    let mut ui = alone(NumberField::new(100).prefix("X").range(0..=150));
    let on_text = point_of::<NumberField<i32>>(&mut ui, 0);
    let by = |distance: f32| on_text + Vec2::X * distance;
    ui.drag(on_text, by(41.0));
    assert_eq!(shown(&mut ui), (120, "120".into()));

    // Turning back counts at once, however far beyond the range the drag went.
    ui.input([
        MouseMoved(on_text),
        MouseDown(MouseButton::Left),
        MouseMoved(by(400.0)),
        MouseMoved(by(390.0)),
    ]);
    assert_eq!(shown::<i32>(&mut ui).0, 145);
    ui.keys(&[Key::Escape]);
    ui.input([InputEvent::MouseUp(MouseButton::Left)]);
    assert_eq!(shown::<i32>(&mut ui).0, 120);

    ui.click_at(on_text);
    ui.run_ticks(60);
    ui.drag(on_text, by(15.0));
    assert_eq!((shown::<i32>(&mut ui).0, selected::<NumberField<i32>>(&mut ui)), (120, "12".into()));
    ui.drag(by(-12.0), by(-33.0));
    assert_eq!(shown::<i32>(&mut ui).0, 110);
}

#[test]
fn a_value_from_code_waits_behind_what_is_being_typed_and_is_not_rounded() {
    let mut ui = alone(NumberField::new(1.2345).decimals(1));
    ui.keys(&[Key::Tab, Key::Enter]);
    assert_eq!(shown(&mut ui), (1.2345, "1.2".into()));
    type_in(&mut ui, "9.");
    let node = ui.node("it");
    [3.0, f64::NAN].into_iter().for_each(|value| ui.get_mut::<NumberField>(node).unwrap().set_value(value));
    assert_eq!(shown(&mut ui), (3.0, "9.".into()));
}

#[test]
fn a_bad_value_range_or_step_is_refused() {
    let mut ui = alone(());
    let node = ui.node("it");
    let mut insert = |field: NumberField| ui.insert(node, field).unwrap_err();
    assert!(matches!(insert(NumberField::new(f64::NAN)), Error::NonFinite { .. }));
    assert!(matches!(insert(NumberField::default().range(1.0..=0.0)), Error::Invalid { .. }));
    assert!(matches!(insert(NumberField::default().step(0.0)), Error::Invalid { .. }));
}

#[test]
fn numbers_are_written_short_and_read_in_any_form() {
    let written = [(100.0, None), (-0.004, Some(2)), (1.5e-7, None), (1e300, Some(0)), (2.0 / 3.0, None)];
    assert_eq!(
        written.map(|(value, decimals)| write(value, decimals)),
        ["100", "0.00", "1.5e-7", "1e300", "0.666667"]
    );
    assert_eq!(
        [" −1,5 ", "１２．５", "3°", "", "inf"].map(|text| read(text, "°")),
        [Some(-1.5), Some(12.5), Some(3.0), None, None]
    );
}
