//! The title, the pause overlay, the settings and the high scores. Pointer, keys and pads work all of them.

mod fireworks;
mod parts;
mod pause;
mod scores;
mod settings;
mod table;
mod title;

pub use pause::pause;
pub use scores::scores;
pub use settings::settings;
pub use title::title;
