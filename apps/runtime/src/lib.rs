//! Viewfinder: a retained-mode UI toolkit and 3D game layer, on Vulkan.
//!
//! Things are drawn on canvases, a camera shows a canvas somewhere else, and the pointer goes back through the same
//! cameras. This crate is the one that an app depends on: it has [`App`], which runs scenes in a window or headless,
//! the test [`Harness`], and all of the world, input, UI and 3D crates. The [`prelude`] has what a usual program needs.
//!
//! ```
//! use viewfinder::prelude::*;
//!
//! fn map(cx: &mut Context) -> Result {
//!     let map = cx.add_canvas(2000.0, 2000.0)?;
//!     cx.spawn((Shape::rect(80.0, 80.0, Color::ORANGE), Draggable::new())).name("box").on(map).at(100.0, 100.0);
//!     cx.spawn(Camera::new(map).cropped(Rect::new(0.0, 0.0, 900.0, 600.0)));
//!     cx.spawn(Camera::new(map)).at(1000.0, 0.0).size(200.0, 200.0); // The same map, as a minimap.
//!     Ok(())
//! }
//!
//! // `App::new("Map").run(map)` opens a window on it. A test does this:
//! let mut app = Harness::new(map);
//! app.drag([1012.0, 12.0], [1022.0, 12.0]);
//! assert_eq!(app.position("box"), vec2(200.0, 100.0));
//! ```
//!
//! # Features
//!
//! | Feature | Default | Adds |
//! |---|---|---|
//! | `3d` | yes | 3D nodes, glTF models, collision and characters |
//! | `sound` | yes | Sounds, music and MIDI files |
//! | `devtools` | yes | The developer tools: on F12 in a debug build, and with `--dev` in any. Recording and replay do not need them |
//! | `meshopt`, `draco` | no | glTF models that are compressed in these ways |
//! | `svg` | no | SVG images, and icons of your own |
//! | `network` | no | Shared stages, which several machines play in step |
//! | `midi-input` | no | Real MIDI controllers. On Linux it needs ALSA's headers |
//! | `gamepad` | no | Real gamepads. On Linux it needs libudev's headers |

mod app;
#[allow(clippy::disallowed_methods, reason = "it only draws")]
mod devtools;
mod documents;
mod error;
mod file_dialog;
mod limits;
pub mod prelude;
mod recording;
mod saves;
mod sealed;
mod session;
#[cfg_attr(not(feature = "network"), path = "feature_off/shared.rs")]
mod shared;
#[cfg_attr(not(feature = "sound"), path = "feature_off/sound.rs")]
mod sound;
mod testing;
mod window;

pub use app::arguments::Arguments;
pub use app::builder::App;
pub use app::close::CloseRequested;
pub use app::error_notice::ErrorReported;
pub use app::frame_rate::FrameRate;
pub use app::title::WindowTitle;
pub use devtools::keys::ToolKey;
pub use devtools::log::ToolsLog;
pub use documents::document::{Document, DocumentFile, DocumentOpened};
pub use documents::kit::DocumentKit;
pub use file_dialog::request::FileDialog;
pub use saves::{OldSave, Save, SaveError, SaveFailed, Saves};
/// For saves and scene files without a dependency of your own: derive its traits, and add
/// `#[serde(crate = "viewfinder::serde")]`.
pub use serde;
pub use session::screen::LastFrame;
pub use session::sync_check::SyncCheck;
#[cfg(feature = "network")]
pub use shared::public::*;
#[cfg(feature = "sound")]
pub use sound::{Audio, Playback, PlaybackId, Sound, SoundFont, SoundGroup, SoundSource};
pub use testing::dump_fields::Dumps;
pub use testing::harness::Harness;
// This crate's `internal` hides theirs.
pub use viewfinder_core::*;
#[cfg(feature = "3d")]
pub use viewfinder_game3d::*;
pub use viewfinder_input::*;
pub use viewfinder_render::{Pixels, RenderStats};
pub use viewfinder_ui::*;

/// Plumbing for Viewfinder's own tests. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::devtools::watch::watch;

    /// A harness's renderer, once it has one.
    pub fn renderer(harness: &mut crate::Harness) -> Option<&mut viewfinder_render::Renderer> {
        harness.screen.renderer.as_mut()
    }

    /// Frees a harness's checkpoints, and keeps its log of the input as short as a shipped app's, for finding leaks.
    pub fn drop_history(harness: &mut crate::Harness) {
        harness.session.history.drop_checkpoints();
        harness.session.history.most_events = crate::limits::LOGGED_EVENTS_WITHOUT_TOOLS;
    }

    /// Gives each of two harnesses the other's compositor and renderer.
    pub fn swap_screens(first: &mut crate::Harness, second: &mut crate::Harness) {
        std::mem::swap(&mut first.screen, &mut second.screen);
    }

    /// A harness's compositor.
    pub fn compositor(harness: &mut crate::Harness) -> &mut viewfinder_core::Compositor {
        &mut harness.screen.compositor
    }
}
