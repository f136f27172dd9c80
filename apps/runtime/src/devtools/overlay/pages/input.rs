//! The input devices, as the app has heard of them.

use std::collections::BTreeMap;

use glam::Vec2;
use viewfinder_core::NodeId;
use viewfinder_input::internal::{is_typing, pointer_display};
use viewfinder_input::{Input as _, InputEvent, PointerId, TouchPhase};

use crate::devtools::overlay::sheet::Block;
use crate::devtools::overlay::style::{BLUE, GREEN, GREY, label};
use crate::session::Session;

/// How far back in the log held controls are looked for.
const SEARCHED_EVENTS: usize = 20_000;

fn pair(point: Vec2, decimals: usize) -> String {
    format!("{:.decimals$}, {:.decimals$}", point.x, point.y)
}

/// Keys and text are left out, since they may spell a password.
fn describe(event: &InputEvent) -> Option<(String, String)> {
    let text = format!("{event:?}");
    let (name, rest) = text.split_once('(').unwrap_or((&text, ""));
    let detail = match event {
        InputEvent::MouseMoved(_) | InputEvent::RawMotion(_) | InputEvent::PadStick(..) => return None,
        InputEvent::KeyDown(..) | InputEvent::LayoutKeyDown(_) | InputEvent::KeyUp(_) => "",
        InputEvent::ModifiersChanged(_) => "",
        InputEvent::Text(_) | InputEvent::Preedit(..) | InputEvent::Paste(_) => "",
        InputEvent::Message(channel, _) => channel,
        _ => rest.strip_suffix(')').unwrap_or(rest),
    };
    Some((name.to_owned(), detail.to_owned()))
}

pub fn blocks(session: &Session) -> Vec<Block> {
    let app = &session.world;
    let events: Vec<_> =
        session.log.iter().skip(session.log.iter().len().saturating_sub(SEARCHED_EVENTS)).collect();
    // By device and control: its reading, and how far that is from rest.
    let mut held = BTreeMap::<(String, String), (String, f32)>::new();
    for &(_, event) in &events {
        let down = |is_down: bool| (String::new(), f32::from(is_down));
        let (device, control, state) = match *event {
            InputEvent::KeyDown(key, _) => ("Keyboard".into(), key.name().into(), down(true)),
            InputEvent::LayoutKeyDown(stroke) => ("Keyboard".into(), stroke.key.name().into(), down(true)),
            InputEvent::KeyUp(key) => ("Keyboard".into(), key.name().into(), down(false)),
            InputEvent::MouseDown(button) => ("Mouse".into(), format!("{button:?}"), down(true)),
            InputEvent::MouseUp(button) => ("Mouse".into(), format!("{button:?}"), down(false)),
            InputEvent::Touch(finger, phase, at) => {
                let is_down = matches!(phase, TouchPhase::Down | TouchPhase::Move);
                ("Touch".into(), format!("Finger {finger}"), (pair(at, 0), f32::from(is_down)))
            }
            InputEvent::PadButton(pad, button, value) => {
                (format!("{pad:?}"), format!("{button:?}"), (format!("{value:.2}"), value))
            }
            InputEvent::PadStick(pad, stick, tilt) => {
                (format!("{pad:?}"), format!("{stick:?} stick"), (pair(tilt, 2), tilt.length()))
            }
            InputEvent::FocusLost => {
                held.clear();
                continue;
            }
            _ => continue,
        };
        held.insert((device, control), state);
    }
    let controls = |device: &str| -> Vec<Block> {
        let active = held.iter().filter(|((of, _), (_, amount))| of == device && *amount > 0.0);
        active
            .map(|((_, control), (reading, amount))| Block::row(control, "", reading).marked(GREEN, *amount))
            .collect()
    };
    let named = |node: Option<NodeId>| node.map_or("nothing".into(), |node| label(app, node));
    let mouse = pointer_display(app, PointerId::Mouse).map_or("outside".into(), |(_, at)| pair(at, 1));

    let mut blocks = vec![
        Block::heading("Mouse"),
        Block::row("Position", if session.requests.is_pointer_locked { "locked" } else { "" }, mouse),
        Block::row("Over", if app.is_dragging() { "dragging" } else { "" }, named(app.hovered())),
    ];
    blocks.extend(controls("Mouse").into_iter().chain(controls("Touch")));
    blocks.extend([
        Block::heading("Keyboard"),
        Block::row("Window", "", if app.is_app_focused() { "focused" } else { "not focused" }),
        Block::row("Focus", if is_typing(app) { "takes text" } else { "" }, named(app.focused())),
    ]);
    blocks.extend(controls("Keyboard").into_iter().filter(|_| !is_typing(app)));
    blocks.push(Block::heading("Gamepads"));
    blocks.extend(app.pads().is_empty().then(|| Block::Note("None is plugged in.".into())));
    for pad in app.pads().iter().map(|pad| format!("{pad:?}")) {
        blocks.push(Block::row(pad.replace("Id(", " ").replace(')', ""), "", "connected").marked(BLUE, 0.0));
        blocks.extend(controls(&pad));
    }
    blocks.push(Block::heading("Latest events"));
    let latest = events.iter().rev().filter_map(|&(tick, event)| Some((tick, describe(event)?))).take(10);
    blocks
        .extend(latest.map(|(tick, (name, detail))| {
            Block::row(name, detail, format!("tick {tick}")).marked(GREY, 0.0)
        }));
    blocks
}
