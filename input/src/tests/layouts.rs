use super::*;

const CONTROL: Modifiers = Modifiers::CONTROL;
const SHIFT: Modifiers = Modifiers::SHIFT;

fn tap(world: &mut World, stroke: Keystroke) {
    world.input(InputEvent::LayoutKeyDown(stroke)).input(InputEvent::KeyUp(stroke.key));
}

#[test]
fn a_key_means_what_the_layout_has_on_it() {
    let none = Modifiers::NONE;
    for (layout, key, plain, typed, held, logical) in [
        ("German", Key::Slash, '-', '-', CONTROL, Key::Minus),
        ("German", Key::Minus, 'ß', 'ß', CONTROL, Key::Unidentified),
        ("German", Key::BracketRight, '+', '+', CONTROL, Key::Equal),
        ("German AltGr", Key::Digit8, '8', '[', none, Key::BracketLeft),
        ("Polish AltGr", Key::KeyA, 'a', 'ą', none, Key::Unidentified),
        ("Polish AltGr", Key::KeyA, 'a', 'Ą', SHIFT, Key::Unidentified),
        ("AZERTY", Key::KeyQ, 'a', 'A', SHIFT, Key::KeyA),
        ("AZERTY", Key::Digit2, 'é', 'é', CONTROL, Key::Digit2),
        ("Dvorak", Key::KeyQ, '\'', '\'', CONTROL, Key::Quote),
        ("Bépo", Key::KeyZ, 'à', 'à', CONTROL, Key::Unidentified),
        ("Russian", Key::KeyZ, 'я', 'Я', CONTROL.with(SHIFT), Key::KeyZ),
        ("Thai", Key::KeyY, '\u{e31}', '\u{e31}', CONTROL, Key::KeyY),
        ("US", Key::Digit1, '1', '!', SHIFT, Key::Digit1),
        ("US Caps Lock", Key::KeyS, 's', 'S', CONTROL, Key::KeyS),
        ("US keypad", Key::Numpad7, '7', '7', none, Key::Numpad7),
        ("Mac Option", Key::KeyA, 'a', 'å', Modifiers::ALT, Key::KeyA),
    ] {
        assert_eq!(Keystroke::character(key, plain, typed).with(held).logical(), logical, "{layout} {typed}");
    }
}

#[test]
fn a_remapped_key_keeps_its_place_for_the_game_and_its_meaning_until_it_comes_up() {
    let mut world = World::default();
    world.bind("crouch", Key::CapsLock);
    world.bind("fire", Key::ControlLeft);
    let root = world.node();
    let (downs, ups) = (hear::<KeyDown>(&mut world, root), hear::<KeyUp>(&mut world, root));
    world.input(InputEvent::LayoutKeyDown(Keystroke::named(Key::CapsLock, Key::ControlLeft)));
    world.input(InputEvent::ModifiersChanged(CONTROL)).tick();
    assert!(world.action("crouch").is_held() && !world.action("fire").is_held());
    assert_eq!((downs.borrow()[0].modifiers, world.modifiers()), (CONTROL, CONTROL));
    world.input(InputEvent::KeyUp(Key::CapsLock));
    let up = ups.borrow()[0];
    assert_eq!((up.key, up.logical, up.modifiers), (Key::CapsLock, Key::ControlLeft, Modifiers::NONE));
}

#[test]
fn modifiers_are_what_the_host_reports_until_the_focus_goes() {
    let mut world = World::default();
    let node = block(&mut world, 0.0, 0.0, 10.0, 10.0).id();
    let clicks = hear::<Click>(&mut world, node);
    world
        .input(InputEvent::LayoutKeyDown(Keystroke::named(Key::AltRight, Key::Unidentified)))
        .click(5.0, 5.0);
    // A sticky Shift outlasts its key.
    world.input(InputEvent::ModifiersChanged(SHIFT));
    tap(&mut world, Keystroke::named(Key::ShiftLeft, Key::ShiftLeft));
    world.click(5.0, 5.0).input(InputEvent::FocusLost).input(InputEvent::FocusGained).click(5.0, 5.0);
    let seen: Vec<_> = clicks.borrow().iter().map(|click| click.modifiers).collect();
    assert_eq!(seen, [Modifiers::NONE, SHIFT, Modifiers::NONE]);
}

#[test]
fn the_key_that_the_layout_makes_escape_cancels_a_drag() {
    let mut world = World::default();
    block(&mut world, 0.0, 0.0, 10.0, 10.0).with(Draggable::new());
    world.move_to(5.0, 5.0).down().move_to(50.0, 5.0);
    tap(&mut world, Keystroke::named(Key::Escape, Key::CapsLock));
    assert!(world.is_dragging());
    tap(&mut world, Keystroke::named(Key::CapsLock, Key::Escape));
    assert!(!world.is_dragging());
}

#[test]
fn labels_are_learnt_from_presses_and_forgotten_with_the_layout() {
    let mut world = World::default();
    let root = world.node();
    let changes = hear::<KeyLabelsChanged>(&mut world, root);
    let labels =
        |world: &World| [Key::KeyW, Key::Minus, Key::CapsLock].map(|key| world.key_label(key).to_owned());
    for _ in 0..2 {
        tap(&mut world, Keystroke::character(Key::KeyW, 'z', 'z'));
        tap(&mut world, Keystroke::character(Key::Minus, 'ß', 'ß'));
        tap(&mut world, Keystroke::named(Key::CapsLock, Key::Backspace));
        world.tap(Key::KeyW);
    }
    assert_eq!((labels(&world), changes.borrow().len()), (["Z", "ß", "Backspace"].map(String::from), 3));
    tap(&mut world, Keystroke::character(Key::KeyW, 'w', 'w'));
    assert_eq!(labels(&world), ["W", "Minus", "CapsLock"]);
}
