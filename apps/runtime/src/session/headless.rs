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
    wait(session, screen, options.ticks.unwrap_or(0))?;
    draw(session, screen)?;
    write_outputs(session, screen, options)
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
