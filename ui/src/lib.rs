//! Viewfinder's text, layout and widgets.
