//! The loop with no window: simulated time, and the same renderer offscreen.

use crate::app::cli::Options;
use crate::error::RunError;
use crate::session::Session;
use crate::session::screen::Screen;
use crate::testing::dump;
use crate::testing::script::command::Script;
use crate::testing::script::play::{draw, play, wait};

pub(crate) fn run(
    session: &mut Session,
    screen: &mut Screen,
    script: &Script,
    options: &Options,
) -> Result<(), RunError> {
    screen.open()?;
    draw(session, screen)?;
    if let Err(error) = session.verify_recording() {
        // The state that differs is what one wants to look at.
        return write_outputs(session, screen, options).and(Err(error));
    }
    draw(session, screen)?;
    play(script, session, screen)?;
    let played = match session.host_io.network.outcome(&session.world).filter(|_| options.replay.is_none()) {
        Some(_) => play_match(session),
        None => Ok(wait(session, screen, options.ticks.unwrap_or(0))?),
    };
    draw(session, screen)?;
    write_outputs(session, screen, options).and(played)
}

/// Over a network, `--ticks` counts the shared stage's ticks.
fn play_match(session: &mut Session) -> Result<(), RunError> {
    while session.host_io.network.outcome(&session.world) == Some(Ok(false)) && !session.world.has_quit() {
        session.run_ticks(1);
    }
    session.host_io.network.drain(&session.world);
    session.host_io.network.outcome(&session.world).transpose().map(drop).map_err(RunError::Failed)
}

/// Writes what `--screenshot` and `--dump` ask for. One that fails does not cost the other.
pub(crate) fn write_outputs(
    session: &mut Session,
    screen: &mut Screen,
    options: &Options,
) -> Result<(), RunError> {
    let picture =
        options.screenshot.as_ref().map_or(Ok(()), |path| screen.screenshot(&mut session.world, path));
    let state = options.dump.as_ref().map_or(Ok(()), |path| dump::write(&mut session.world, screen, path));
    picture.and(state)
}
