//! A surface that holds other widgets.

use serde::{Deserialize, Serialize};
use viewfinder_core::{Component, Context, NodeId, Painter, Result};
use viewfinder_input::{BlocksGame, Collider};

use crate::widget::definition::widget_hooks;
use crate::{Layout, Role, Semantics, Theme, Ui, UiPainter, Widget};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
enum Kind {
    #[default]
    Card,
    Flat,
    Background,
    Floating,
}

/// A surface that keeps the pointer from what lies beneath. Unless its [`Layout`] says otherwise, it is a padded column.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Panel {
    kind: Kind,
}

impl Panel {
    /// A card with a rounded edge.
    pub const fn new() -> Self {
        Self { kind: Kind::Card }
    }

    /// A surface with no edge, for bars and sidebars.
    pub const fn flat() -> Self {
        Self { kind: Kind::Flat }
    }

    /// The theme's background, for what cards lie on.
    pub const fn background() -> Self {
        Self { kind: Kind::Background }
    }

    /// A card that casts a shadow, for popups and overlays.
    pub const fn floating() -> Self {
        Self { kind: Kind::Floating }
    }
}

impl Widget for Panel {
    fn build(cx: &mut Context, node: NodeId) -> Result {
        cx.insert(node, (Collider::rect(), BlocksGame))
    }

    fn layout(&self, theme: &Theme) -> Layout {
        Layout::column().padding(theme.spacing * 1.5).gap(theme.spacing)
    }

    fn describe(&self, _: &Context, _: NodeId) -> Option<Semantics> {
        Some(Semantics::new(Role::Group))
    }
}

impl Component for Panel {
    widget_hooks!();

    fn paint(&self, painter: &mut Painter<'_>) {
        let (theme, bounds) = (painter.theme(), painter.bounds());
        match self.kind {
            Kind::Card => {
                painter.bordered_rect(
                    bounds,
                    theme.panel_radius,
                    theme.surface,
                    (painter.hairline(), theme.border),
                );
            }
            Kind::Flat => painter.rect(bounds, theme.surface),
            Kind::Background => painter.rect(bounds, theme.background),
            Kind::Floating => painter.floating(bounds, theme.panel_radius),
        }
    }
}
