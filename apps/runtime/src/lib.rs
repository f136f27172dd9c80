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
//! | `sound` | yes | Decoding, playing and mixing sounds. They are heard only with `sound-output` |
//! | `devtools` | yes | The developer tools, on F12 and `--dev`. Recording and replay do not need them |
//! | `sound-output` | no | The system's sound device. On Linux it needs ALSA's headers |
//! | `gamepad` | no | Real gamepads. On Linux it needs libudev's headers |

mod app;
mod arguments;
mod cli;
mod close;
mod dump;
mod edit;
#[cfg_attr(not(feature = "devtools"), expect(dead_code))]
mod errand;
mod error;
mod find;
mod frame_rate;
mod harness;
mod headless;
mod limits;
#[cfg(feature = "sound")]
mod listening;
mod log;
mod outside;
pub mod prelude;
mod recording;
mod saves;
mod scene_files;
mod screen;
mod script;
mod sealed;
mod session;
mod settings;
#[cfg_attr(not(feature = "sound"), path = "absent/sound.rs")]
mod sound;
#[cfg_attr(not(feature = "3d"), path = "absent/space.rs")]
mod space;
mod suggest;
mod tool_keys;
#[cfg_attr(not(feature = "devtools"), path = "absent/tools.rs")]
mod tools;
mod watch;
mod window;

pub use app::App;
pub use arguments::Arguments;
pub use close::CloseRequested;
pub use frame_rate::FrameRate;
pub use harness::Harness;
pub use log::ToolsLog;
pub use saves::{OldSave, Save, SaveError, SaveFailed, Saves};
pub use screen::LastFrame;
/// For saves and scene files without a dependency of your own: derive its traits, and add
/// `#[serde(crate = "viewfinder::serde")]`.
pub use serde;
#[cfg(feature = "sound")]
pub use sound::{Audio, Playback, PlaybackId, Sound, SoundGroup, SoundSource};
pub use tool_keys::ToolKey;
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
    pub use crate::watch::watch;

    /// A harness's renderer, once it has one.
    pub fn renderer(harness: &mut crate::Harness) -> Option<&mut viewfinder_render::Renderer> {
        harness.screen.renderer.as_mut()
    }

    /// A harness's compositor.
    pub fn compositor(harness: &mut crate::Harness) -> &mut viewfinder_core::Compositor {
        &mut harness.screen.compositor
    }
}
