//! Whole apps, as their users run them.

mod command_line;
mod desktop;
mod harness;
mod text_inputs;
#[cfg(target_os = "linux")]
mod window;

use viewfinder::prelude::*;

/// The colour at a pixel of the picture as it is now.
fn color_at(app: &mut Harness, x: u32, y: u32) -> [u8; 3] {
    let [red, green, blue, _] = app.pixels().pixel(x, y).unwrap();
    [red, green, blue]
}
