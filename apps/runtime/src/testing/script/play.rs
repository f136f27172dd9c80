//! Carrying a script out.

use std::time::Duration;

use glam::Vec2;
use viewfinder_core::{FrameRequest, SavedGame};
use viewfinder_input::{Input, InputEvent, MouseButton};

use super::command::{Command, Script};
use crate::error::RunError;
use crate::file_dialog::answer::{self, Answer};
use crate::limits;
use crate::session::Session;
use crate::session::screen::Screen;
use crate::testing::{dump, find};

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
    screen.update_tools(session);
    let request = FrameRequest::of(&session.world);
    Ok(screen.draw(&mut session.world, request)?)
}

pub(crate) fn perform(command: &Command, session: &mut Session, screen: &mut Screen) -> Result<(), RunError> {
    match command {
        Command::Display(name) | Command::Event(InputEvent::Display(name)) => {
            screen.choose(&session.world, name)?
        }
        Command::Close => screen.request_close(session, &screen.chosen(&session.world).clone()),
        Command::Event(event) => send(session, screen, event.clone()),
        Command::Resize(size) => {
            let display = screen.chosen(&session.world).clone();
            let scale = screen.state(&session.world, &display).map_or(1.0, |state| state.scale_factor);
            limits::check_screen(*size, scale).map_err(RunError::Failed)?;
            screen.set_hidden(&display, (*size * scale).min_element() < 0.5);
            screen.dispatch(session, InputEvent::Resized(*size, scale));
        }
        Command::AnswerDialog(path) => {
            if !answer::is_open(&session.world) {
                return Err(RunError::Failed("no file dialog is open; open one first".into()));
            }
            session.dispatch(path.clone().map_or(Answer::Cancelled, Answer::chosen).to_event());
        }
        Command::Wait(ticks) => wait(session, screen, *ticks)?,
        Command::Click(name) => {
            let point = locate(session, screen, name).map_err(RunError::Failed)?;
            click_at(session, screen, point, MouseButton::Left);
        }
        Command::Screenshot(path) => screen.screenshot(&mut session.world, path)?,
        Command::SaveGame(path) => {
            session.world.settle();
            SavedGame::of(&session.world, session.world.stage())?.write(path)?;
        }
        Command::Dump(path) => dump::write(&mut session.world, screen, path)?,
    }
    Ok(())
}

/// Lets the time of this many ticks pass. The tools may have the app paused, or run it at another speed.
pub(crate) fn wait(session: &mut Session, screen: &mut Screen, ticks: u64) -> Result<(), RunError> {
    let of_app = (ticks as f64 * screen.tools.speed()).ceil() as u64;
    let drawn = if screen.tools.wants_every_frame() { of_app.min(limits::GRAPHED_TICKS) } else { 0 };
    session.run_ticks(of_app - drawn);
    screen.tools.pass(Duration::from_secs_f64((ticks as f64 + 0.001) / f64::from(session.world.tick_rate())));
    (0..drawn).try_for_each(|_| {
        session.run_ticks(1);
        draw(session, screen)
    })
}

/// Where in the chosen window a press reaches the node with this name or label: one of the app's, or else one of the
/// tools'.
pub(crate) fn locate(session: &mut Session, screen: &mut Screen, name: &str) -> Result<Vec2, String> {
    let display = screen.chosen(&session.world).clone();
    let found = find::find(&session.world, &display.name, None, name);
    let is_of_app = !display.is_of_overlay && found.as_ref().is_ok_and(|&node| session.world.is_shown(node));
    if let Some(tools) = screen.tools.world().filter(|_| !is_of_app)
        && let Ok(node) = find::find(tools, &display.name, None, name)
    {
        return find::press_point(tools, &display.name, node, name);
    }
    find::press_point(&session.world, &display.name, found?, name)
}

pub(crate) fn click_at(session: &mut Session, screen: &mut Screen, point: Vec2, button: MouseButton) {
    for event in [InputEvent::MouseMoved(point), InputEvent::MouseDown(button), InputEvent::MouseUp(button)] {
        send(session, screen, event);
    }
}

/// A press gives a window its focus back, and a script has no other way to.
pub(crate) fn send(session: &mut Session, screen: &mut Screen, event: InputEvent) {
    let is_press = matches!(
        event,
        InputEvent::MouseDown(_)
            | InputEvent::KeyDown(..)
            | InputEvent::LayoutKeyDown(_)
            | InputEvent::Touch(..)
    );
    if is_press && !session.world.is_app_focused() {
        screen.dispatch(session, InputEvent::FocusGained);
    }
    screen.dispatch(session, event);
}
