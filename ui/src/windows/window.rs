//! A window's settings and state.

use std::rc::Rc;

use glam::Vec2;
use serde::{Deserialize, Serialize};
use viewfinder_core::{CanvasId, Context, NodeId, Rect, Result, Scene, StageId};

use crate::{Arrow, Edges, Icon};

/// The height of a title bar, and of a strip of tabs.
pub(super) const BAR: f32 = 32.0;
/// The frame beside and below a window's content.
pub(super) const FRAME: f32 = 4.0;
pub(super) const USUAL_SIZE: Vec2 = Vec2::new(560.0, 420.0);

#[derive(Clone)]
pub(super) enum Source {
    Built(Rc<dyn Fn(&mut Context) -> Result>),
    Canvas(CanvasId),
    Game(Scene),
}

/// What an open window made of its [`Source`].
#[derive(Clone, Copy)]
pub(super) enum Content {
    Built { canvas: CanvasId, root: NodeId },
    Canvas,
    Game(StageId),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Presence {
    #[default]
    Open,
    Minimized,
    Closed,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Form {
    /// At its own rectangle, or in its pane if it is docked.
    #[default]
    Normal,
    Maximized,
    Snapped(Arrow),
    /// In a window of the system. If it was docked it keeps its tab, which takes no room meanwhile.
    TornOff {
        size: Vec2,
        /// On the desktop.
        position: Option<Vec2>,
    },
}

impl Form {
    pub fn is_torn_off(self) -> bool {
        matches!(self, Self::TornOff { .. })
    }
}

/// The display that a window is in while it is torn off, and the canvas that it came from.
#[derive(Clone, Copy)]
pub(super) struct OwnDisplay {
    pub node: NodeId,
    pub home: CanvasId,
}

/// Where the user put a window. What is shown may differ, while the desk is too small for it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Place {
    /// Where it floats; `None` until it was first arranged.
    pub rect: Option<Rect>,
    /// How far it was left hanging over the desk's right and bottom edges.
    pub overhang: Vec2,
    pub form: Form,
    pub presence: Presence,
}

impl Place {
    pub fn float_at(&mut self, rect: Rect, desk: Rect) {
        (self.rect, self.overhang) = (Some(rect), (rect.max - desk.max).max(Vec2::ZERO));
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Presentation {
    Framed {
        is_resizable: bool,
    },
    /// `span` is the tab's left edge and width, unless the strip has no room for it.
    Tab {
        span: Option<(f32, f32)>,
        is_selected: bool,
    },
    Minimized,
    TornOff,
}

/// All that the places of a window's parts depend on, beside its own settings and the theme.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Appearance {
    pub rect: Rect,
    pub presentation: Presentation,
    /// How much of it is off the left of the canvas.
    pub cut_off: f32,
    pub scale: f32,
    pub is_active: bool,
    pub is_maximized: bool,
    pub is_shown: bool,
    /// Whether the user can tear it off.
    pub has_dock: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Parts {
    pub body: NodeId,
    pub bar: NodeId,
    /// Minimise, maximise and close.
    pub buttons: [NodeId; 3],
    /// Only a window on an existing canvas has it.
    pub grid: Option<NodeId>,
    pub view: NodeId,
    pub grips: [NodeId; 8],
}

/// The ways in which each of the [`Parts::grips`] resizes.
pub(super) const GRIPS: [Vec2; 8] = [
    Vec2::NEG_X,
    Vec2::X,
    Vec2::NEG_Y,
    Vec2::Y,
    Vec2::NEG_ONE,
    Vec2::ONE,
    Vec2::new(1.0, -1.0),
    Vec2::new(-1.0, 1.0),
];

/// What has become of a window. See [`Windows::window_state`](crate::Windows::window_state).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WindowState {
    /// It floats where it was put.
    Floating,
    /// It covers the desk.
    Maximized,
    /// It covers this half of a desk that has no [`DockSpace`](crate::DockSpace).
    Snapped(Arrow),
    /// It is a tab in a pane of a [`DockSpace`](crate::DockSpace).
    Docked,
    /// Only its title shows, at the bottom of the desk.
    Minimized,
    /// It is [reopenable](FloatingWindow::reopenable), and closed.
    Closed,
    /// It is in a window of the system of its own.
    TornOff,
}

/// Sent to a stage when one of its windows is closed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WindowClosed {
    /// The window, which is gone unless it is [reopenable](FloatingWindow::reopenable).
    pub node: NodeId,
}

/// A window with a title bar, which the user moves, resizes, minimises, maximises, closes, snaps, docks and tears off.
///
/// Its content is on another canvas, so moving it repaints none of that. While it is minimised or behind another tab its
/// content rests, and closing it removes its content. The position and size that it is spawned with are where it
/// floats; without them it opens near the middle. Code works it through [`Windows`](crate::Windows).
///
/// F6 goes to the next window's title bar. There the arrows move it, with Shift they resize it, and with Ctrl they dock
/// it at that side or float it again; Enter maximises it, or gives a game the keys.
#[derive(Clone)]
#[must_use]
pub struct FloatingWindow {
    pub(super) title: String,
    pub(super) key: Option<String>,
    pub(super) icon: Option<Icon>,
    pub(super) source: Source,
    pub(super) min_size: Vec2,
    pub(super) min_content_size: Vec2,
    pub(super) padding: Option<Edges>,
    pub(super) is_reopenable: bool,
    pub(super) is_closable: bool,
    pub(super) place: Place,
    /// The box that the node was last given, by which a move made by other code is told.
    pub(super) given: Option<Rect>,
    /// What its parts were last placed for.
    pub(super) appearance: Option<Appearance>,
    pub(super) tab_width: Option<f32>,
    pub(super) parts: Parts,
    pub(super) content: Option<Content>,
    pub(super) own_display: Option<OwnDisplay>,
}

impl std::fmt::Debug for FloatingWindow {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("FloatingWindow").field("title", &self.title).field("place", &self.place).finish()
    }
}

impl FloatingWindow {
    fn of(source: Source) -> Self {
        Self {
            title: String::new(),
            key: None,
            icon: None,
            source,
            min_size: Vec2::new(180.0, 100.0),
            min_content_size: Vec2::ZERO,
            padding: None,
            is_reopenable: false,
            is_closable: true,
            place: Place::default(),
            given: None,
            appearance: None,
            tab_width: None,
            parts: Parts::default(),
            content: None,
            own_display: None,
        }
    }

    /// A window with a canvas of its own size. Whenever it opens, what `build` spawns goes into a padded column that
    /// fills that canvas. The column is the [current node](Context::node), whose [`Layout`](crate::Layout) you may set.
    pub fn new(build: impl Fn(&mut Context) -> Result + 'static) -> Self {
        Self::of(Source::Built(Rc::new(build)))
    }

    /// A window on an existing canvas, which it shows through a [`Viewport`](crate::Viewport). A canvas with no
    /// background lies on squared paper, which shows where it ends and how it moves.
    pub fn showing(canvas: CanvasId) -> Self {
        Self::of(Source::Canvas(canvas))
    }

    /// A window in which a scene runs as a stage, as if it were a whole app whose screen is the window.
    ///
    /// It gets keys and pads only while the window is focused. If it quits, the window closes.
    pub fn running(scene: impl Into<Scene>) -> Self {
        Self::of(Source::Game(scene.into()))
    }

    /// With this title.
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// With an icon before its title.
    pub fn icon(self, icon: Icon) -> Self {
        Self { icon: Some(icon), ..self }
    }

    /// Sets the name by which an [`Arrangement`](crate::Arrangement) knows it; by default, its title.
    pub fn key(self, key: impl Into<String>) -> Self {
        Self { key: Some(key.into()), ..self }
    }

    /// Sets how small the user can make it; 180×100 by default.
    pub fn min_size(self, width: f32, height: f32) -> Self {
        Self { min_size: Vec2::new(width, height), ..self }
    }

    /// Gives what it builds or runs at least this much room: in a smaller window it is shown scaled down.
    pub fn min_content_size(self, width: f32, height: f32) -> Self {
        Self { min_content_size: Vec2::new(width, height), ..self }
    }

    /// Sets the room between its frame and what it [builds](Self::new): with 0, that reaches the frame. By default it is the
    /// theme's spacing.
    pub fn padding(self, padding: impl Into<Edges>) -> Self {
        Self { padding: Some(padding.into()), ..self }
    }

    /// Keeps its node when it is closed, so that it can be [opened](crate::Windows::open_window) again where it was,
    /// floating or docked.
    pub fn reopenable(self) -> Self {
        Self { is_reopenable: true, ..self }
    }

    /// [Reopenable](Self::reopenable), and closed at first.
    pub fn closed(mut self) -> Self {
        self.place.presence = Presence::Closed;
        self.reopenable()
    }

    /// With no close button.
    pub fn unclosable(self) -> Self {
        Self { is_closable: false, ..self }
    }

    /// Changes its title.
    pub fn set_title(&mut self, title: impl std::fmt::Display) {
        self.title = title.to_string();
    }

    /// The node whose camera shows its content. That of a window [on a canvas](Self::showing) has the viewport.
    pub fn view(&self) -> NodeId {
        self.parts.view
    }

    /// The column that holds what it [built](Self::new), unless it is closed.
    pub fn content(&self) -> Option<NodeId> {
        if let Some(Content::Built { root, .. }) = self.content { Some(root) } else { None }
    }

    /// The stage that it [runs](Self::running), from the settle after it is first shown until it is closed.
    pub fn stage(&self) -> Option<StageId> {
        if let Some(Content::Game(stage)) = self.content { Some(stage) } else { None }
    }

    /// Has its title measured and its parts placed again when it is next arranged.
    pub(super) fn forget_appearance(&mut self) {
        (self.appearance, self.tab_width) = (None, None);
    }

    pub(super) fn saved_as(&self) -> &str {
        self.key.as_deref().unwrap_or(&self.title)
    }
}
