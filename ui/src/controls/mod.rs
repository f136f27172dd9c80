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
mod icon;
mod label;
mod panel;

pub use button::Button;
pub use label::Label;
pub use panel::Panel;
