//! The game as its players meet it: through input, flags and dumps.

mod playing;
mod processes;
