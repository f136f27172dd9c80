//! Carrying a script out.

use glam::Vec2;
use viewfinder_core::FrameRequest;
use viewfinder_input::{Input, InputEvent, MouseButton};

use super::command::{Command, Script};
use crate::error::RunError;
use crate::screen::Screen;
use crate::session::Session;
use crate::{dump, find, limits};

impl Script {
    /// Names the line at which a command failed.
    pub(crate) fn failure(&self, line: usize, error: &RunError) -> RunError {
        RunError::Failed(format!("{}, line {line}: {error}", self.source))
    }
}

/// Plays a whole script in simulated time, with a frame after each command that caused damage.
pub(crate) fn play(script: &Script, session: &mut Session, screen: &mut Screen) -> Result<(), RunError> {
    for (line, command) in &script.commands {
        if session.world.has_quit() {
            break;
        }
        perform(command, session, screen)
            .and_then(|()| draw(session, screen))
            .map_err(|error| script.failure(*line, &error))?;
    }
    Ok(())
}

pub(crate) fn draw(session: &mut Session, screen: &mut Screen) -> Result<(), RunError> {
    let request = FrameRequest::of(&session.world);
    Ok(screen.draw(&mut session.world, request)?)
}

pub(crate) fn perform(command: &Command, session: &mut Session, screen: &mut Screen) -> Result<(), RunError> {
    match command {
        Command::Event(event) => send(session, event.clone()),
        Command::Resize(size) => {
            let scale = session.world.scale_factor();
            limits::check_screen(*size, scale).map_err(RunError::Failed)?;
            screen.is_empty = (*size * scale).min_element() < 0.5;
            session.dispatch(InputEvent::Resized(*size, scale));
        }
        Command::Wait(ticks) => session.run_ticks(*ticks),
        Command::Click(name) => {
            let node = find::find(&mut session.world, None, name).map_err(RunError::Failed)?;
            let point = find::press_point(&session.world, node, name).map_err(RunError::Failed)?;
            click_at(session, point, MouseButton::Left);
        }
        Command::Screenshot(path) => screen.screenshot(&mut session.world, path)?,
        Command::Dump(path) => dump::write(&mut session.world, screen, path)?,
    }
    Ok(())
}

pub(crate) fn click_at(session: &mut Session, point: Vec2, button: MouseButton) {
    for event in [InputEvent::MouseMoved(point), InputEvent::MouseDown(button), InputEvent::MouseUp(button)] {
        send(session, event);
    }
}

/// A press gives a window its focus back, and a script has no other way to.
pub(crate) fn send(session: &mut Session, event: InputEvent) {
    let is_press =
        matches!(event, InputEvent::MouseDown(_) | InputEvent::KeyDown(..) | InputEvent::Touch(..));
    if is_press && !session.world.is_window_focused() {
        session.dispatch(InputEvent::FocusGained);
    }
    session.dispatch(event);
}
