//! What the menus have in common.

use viewfinder::prelude::*;

use crate::screen::{self, Screen};

/// A button that leads to another screen.
pub fn link(button: Button, screen: Screen) -> impl Bundle {
    button.on_click(move |cx| {
        cx.send(screen);
        Ok(())
    })
}

pub fn group(cx: &mut Context, holder: impl Bundle, content: impl FnOnce(&mut Context) -> Result) -> Result {
    cx.spawn(holder).children(content).map(drop)
}

pub fn heading(text: &str) -> Label {
    Label::new(text).size(36.0).bold().align(TextAlign::Center)
}

/// A panel over a dimmed screen, which keeps the pointer and the keys to itself. Escape calls `close`.
pub fn overlay(
    cx: &mut Context,
    width: f32,
    close: impl Fn(&mut Context) -> Result + 'static,
    content: impl FnOnce(&mut Context) -> Result,
) -> Result<NodeId> {
    let (canvas, _) = screen::fitted(cx)?;
    let scrim = (Shape::new(cx.theme().scrim), Collider::rect(), FocusScope::modal(), KeepsFocus);
    let panel = (Panel::floating(), Layout::column().width(width).padding(28.0).gap(12.0));
    cx.spawn((scrim, Layout::column().fill().centered()))
        .on(canvas)
        .on_shortcut(Shortcut::new(Key::Escape), close)
        .children(|cx| group(cx, panel, content))
}
