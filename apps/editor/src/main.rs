//! Runs the editor.

use viewfinder::prelude::*;

fn main() -> ExitCode {
    editor::app().run(editor::scene())
}
