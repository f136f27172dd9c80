//! The controls, one a file.

mod button;
mod color_button;
mod color_picker;
mod dialog;
mod dropdown;
mod icon;
mod key_button;
mod label;
mod line_plot;
mod marked;
mod panel;
mod picture;
mod progress_bar;
mod radio_group;
mod section;
mod separator;
mod slider;
mod toggles;
mod tooltip;

pub use button::Button;
pub use color_button::ColorButton;
pub use color_picker::ColorPicker;
pub use dialog::{Dialog, DialogButtons, DialogCancelled};
pub use dropdown::Dropdown;
pub use key_button::{BindingsChanged, KeyButton};
pub use label::Label;
pub use line_plot::{LinePlot, Series};
pub use panel::Panel;
pub use picture::{Picture, PictureFit};
pub use progress_bar::ProgressBar;
pub use radio_group::RadioGroup;
pub use section::Section;
pub use separator::Separator;
pub use slider::Slider;
pub use toggles::{Checkbox, Switch};
pub use tooltip::Tooltip;
