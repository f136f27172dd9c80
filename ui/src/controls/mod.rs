//! The controls, one a file.

/// The two hooks by which a widget with nothing more to do in them is tied in.
macro_rules! widget_hooks {
    () => {
        fn attached(cx: &mut Context, node: NodeId) -> Result {
            cx.add_widget::<Self>(node)
        }

        fn changed(cx: &mut Context, node: NodeId) -> Result {
            cx.relayout(node)
        }
    };
}

mod button;
mod checkbox;
mod color_button;
mod color_picker;
mod context_menu;
mod dialog;
mod dropdown;
mod icon;
mod key_button;
mod label;
mod line_plot;
mod marked;
mod menu;
mod menu_bar;
mod panel;
mod picture;
mod progress_bar;
mod radio_group;
mod section;
mod separator;
mod slider;
mod switch;
mod tooltip;

pub use button::Button;
pub use checkbox::Checkbox;
pub use color_button::ColorButton;
pub use color_picker::ColorPicker;
pub use context_menu::ContextMenu;
pub use dialog::{Dialog, DialogButtons, DialogCancelled};
pub use dropdown::Dropdown;
pub use key_button::{BindingsChanged, KeyButton};
pub use label::Label;
pub use line_plot::{LinePlot, Series};
pub use menu::{Menu, MenuChosen, MenuItem};
pub use menu_bar::MenuBar;
pub use panel::Panel;
pub use picture::{Picture, PictureFit};
pub use progress_bar::ProgressBar;
pub use radio_group::RadioGroup;
pub use section::Section;
pub use separator::Separator;
pub use slider::Slider;
pub use switch::Switch;
pub use tooltip::Tooltip;
