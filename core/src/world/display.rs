//! Displays: windows of the system beside the main one.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::draw::image::Image;
use crate::error::{Error, Result, require_finite};
use crate::limits;
use crate::math::rect::Rect;
use crate::schedule::events::Recipients;
use crate::schedule::frame_order::Step;
use crate::schedule::step_table::set_step;
use crate::world::canvas::check_scale_factor;
use crate::world::component::Component;
use crate::world::context::Context;
use crate::world::ids::{CanvasId, NodeId, StageId};
use crate::world::nodes::hierarchy::Keep;
use crate::world::state_hash::StateHasher;

const USUAL_SIZE: Vec2 = Vec2::new(640.0, 480.0);

/// Opens another window of the system, and puts its node in it.
///
/// The node moves to the top of its scene and gets a screen canvas of its own, so its children are in the new window.
/// Its size is the window's: set one, and the other follows. The window closes when the node is despawned or hidden.
///
/// ```
/// # use viewfinder_core::*;
/// let mut world = World::default();
/// let map = world.add_canvas(2000.0, 2000.0)?;
/// let window = world.spawn(Display::new("map").title("Map")).size(400.0, 400.0).id();
/// let view = world.spawn(Camera::new(map).filling_host()).child_of(window).id();
/// world.settle();
/// assert_eq!(world.display("map"), Some(world.canvas_of(view)?));
/// assert_eq!(world.size(view)?, vec2(400.0, 400.0));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct Display {
    name: String,
    title: Option<String>,
    icon: Option<Image>,
    min_size: Option<Vec2>,
    position: Option<Vec2>,
}

impl Display {
    /// The name of the window that an app starts with.
    pub const MAIN: &str = "main";

    /// A window with a name that no other has. Scripts, recordings and dumps know it by that.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// With this title, in place of its name.
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: Some(title.into()), ..self }
    }

    /// With this icon, in place of the app's. macOS and Wayland show only the icon that an app was installed with.
    pub fn icon(self, icon: &Image) -> Self {
        Self { icon: Some(icon.clone()), ..self }
    }

    /// Sets how small the user can make it.
    pub fn min_size(self, width: f32, height: f32) -> Self {
        Self { min_size: Some(Vec2::new(width, height)), ..self }
    }

    /// Opens it at this [position](Self::position). If no monitor is there, it is centred on the first one.
    pub fn placed_at(self, x: f32, y: f32) -> Self {
        Self { position: Some(Vec2::new(x, y)), ..self }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Where the top left corner of its frame is on the desktop, in the system's own units. Wayland never tells.
    pub fn position(&self) -> Option<Vec2> {
        self.position
    }

    /// Moves it on the desktop, where the system allows that.
    pub fn set_position(&mut self, position: Vec2) {
        self.position = Some(position);
    }

    /// Changes its title.
    pub fn set_title(&mut self, title: impl Into<String>) {
        self.title = Some(title.into());
    }
}

/// Sent to a stage when one of its [`Display`]s has opened or closed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DisplaysChanged;

/// Sent to a [`Display`]'s node when its window has been moved or resized.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DisplayPlaced;

/// Where a window lies on the desktop. A drag goes from one window into another by this.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct DesktopPlace {
    /// The top left corner of its frame.
    pub frame: Vec2,
    /// The top left corner of what it shows.
    pub content: Vec2,
    /// Units of the desktop for each of its logical pixels.
    pub unit: f32,
}

#[derive(Clone)]
struct Entry {
    node: NodeId,
    name: String,
    canvas: CanvasId,
    stage: StageId,
    scale_factor: f32,
    place: Option<DesktopPlace>,
    /// As its stage was last told.
    was_open: bool,
}

#[derive(Clone, Default)]
struct Displays {
    /// In the order they were added.
    all: Vec<Entry>,
    main_place: Option<DesktopPlace>,
    /// The revision of the canvases and cameras for which the scale factors were last passed on.
    scaled_for: (u64, u64),
}
crate::resource!(Displays, State; transient);

/// Whether the world has ever had a window besides its main one.
#[inline]
pub(crate) fn has_had_displays(cx: &Context) -> bool {
    cx.resource::<Displays>().is_some()
}

#[inline]
fn entries(cx: &Context) -> &[Entry] {
    cx.resource::<Displays>().map_or(&[], |displays| &displays.all)
}

fn is_open(cx: &Context, entry: &Entry) -> bool {
    cx.is_shown(entry.node) && cx.canvases.contains_key(entry.canvas)
}

fn open_entries(cx: &Context) -> impl Iterator<Item = &Entry> {
    entries(cx).iter().filter(|entry| is_open(cx, entry))
}

fn entry_mut(cx: &mut Context, canvas: CanvasId) -> Option<&mut Entry> {
    cx.resource_mut::<Displays>().all.iter_mut().find(|entry| entry.canvas == canvas)
}

impl Component for Display {
    fn validate(&self) -> Result {
        if self.name.trim().is_empty() || self.name == Self::MAIN {
            return Err(Error::Invalid { what: "a display's name", why: "must not be empty, or \"main\"" });
        }
        let mut points = self.min_size.iter().chain(&self.position);
        require_finite(points.all(|point| point.is_finite()), "a display's position and least size")
    }

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        let name = cx.get::<Self>(node)?.name.clone();
        let mut others = entries(cx).iter().filter(|other| other.node != node && cx.is_alive(other.node));
        if others.clone().count() >= limits::DISPLAYS {
            return Err(Error::Limit { what: "the number of displays", limit: limits::DISPLAYS });
        }
        if others.any(|other| other.name == name) {
            return Err(Error::Invalid { what: "a display's name", why: "must not be that of another" });
        }
        if let Some(entry) = cx.resource_mut::<Displays>().all.iter_mut().find(|entry| entry.node == node) {
            entry.name = name;
            return Ok(());
        }
        cx.set_parent(node, None, Keep::Local)?;
        let canvas = cx.add_canvas(USUAL_SIZE.x, USUAL_SIZE.y)?;
        cx.set_canvas(node, canvas).inspect_err(|_| _ = cx.drop_canvas(canvas))?;
        cx.set_background(canvas, cx.canvases[cx.screen()].background)?;
        cx.canvases[canvas].is_display = true;
        let (stage, scale_factor) = (cx.stage(), cx.scale_factor);
        let entry = Entry { node, name, canvas, stage, scale_factor, place: None, was_open: false };
        cx.resource_mut::<Displays>().all.push(entry);
        set_step(cx, Step::Displays, update_all);
        Ok(())
    }

    fn detached(cx: &mut Context, node: NodeId) -> Result {
        let Some(at) = entries(cx).iter().position(|entry| entry.node == node) else { return Ok(()) };
        let entry = cx.resource_mut::<Displays>().all.remove(at);
        cx.drop_canvas(entry.canvas);
        if entry.was_open {
            cx.send(DisplaysChanged);
        }
        Ok(())
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add(&self.name);
    }
}

fn update_all(cx: &mut Context) {
    for index in 0..entries(cx).len() {
        let Entry { node, canvas, stage, scale_factor, was_open, .. } = entries(cx)[index];
        if is_open(cx, &entries(cx)[index]) != was_open {
            cx.resource_mut::<Displays>().all[index].was_open = !was_open;
            cx.canvas_revision += 1;
            cx.enqueue(Recipients::Stage(stage), DisplaysChanged);
        }
        // It fails only for a node that is about to be freed.
        _ = fit_canvas(cx, node, canvas, scale_factor);
    }
    let revision = (cx.canvas_revision, cx.graph.revision);
    if std::mem::replace(&mut cx.resource_mut::<Displays>().scaled_for, revision) != revision {
        let screens: Vec<_> = open_entries(cx).map(|entry| (entry.canvas, entry.scale_factor)).collect();
        cx.pass_on_scale_factors(&screens);
    }
}

fn fit_canvas(cx: &mut Context, node: NodeId, canvas: CanvasId, scale_factor: f32) -> Result {
    let wanted = cx.size(node)?;
    let size = Vec2::select(wanted.cmpgt(Vec2::ZERO), wanted, USUAL_SIZE);
    let size = size.min(Vec2::splat(limits::DISPLAY_PIXELS / scale_factor));
    if size != wanted {
        cx.set_size(node, size)?;
    }
    if cx.canvas(canvas)?.rect != Rect::from_size(size) {
        cx.set_canvas_rect(canvas, Rect::from_size(size))?;
        cx.send_to(node, DisplayPlaced);
    }
    Ok(())
}

impl Context {
    /// The name and the screen canvas of each window of the system that is open, the main one first.
    pub fn displays(&self) -> impl Iterator<Item = (&str, CanvasId)> {
        let others = open_entries(self).map(|entry| (&*entry.name, entry.canvas));
        std::iter::once((Display::MAIN, self.main_screen())).chain(others)
    }

    /// The screen canvas of the window with this name, if it is open.
    pub fn display(&self, name: &str) -> Option<CanvasId> {
        self.displays().find(|display| display.0 == name).map(|display| display.1)
    }

    /// This stage's [screen](Self::screen), and then those of its open [`Display`]s.
    pub fn screens(&self) -> impl Iterator<Item = CanvasId> {
        let own = open_entries(self).filter(|entry| entry.stage == self.stage());
        std::iter::once(self.screen()).chain(own.map(|entry| entry.canvas))
    }
}

/// What a host needs to know of a window.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DisplayState<'a> {
    /// Its screen.
    pub canvas: CanvasId,
    /// Its node, unless it is the main one.
    pub node: Option<NodeId>,
    /// In logical pixels.
    pub size: Vec2,
    /// Device pixels for each of those.
    pub scale_factor: f32,
    /// Where the host last said that it is.
    pub place: Option<DesktopPlace>,
    /// Where it should be.
    pub position: Option<Vec2>,
    /// The main one has its title, icon and least size from its host.
    pub title: Option<&'a str>,
    /// See `title`.
    pub icon: Option<&'a Image>,
    /// See `title`.
    pub min_size: Option<Vec2>,
}

/// The open window whose screen this is.
pub fn display_state(cx: &Context, canvas: CanvasId) -> Option<DisplayState<'_>> {
    let main = DisplayState {
        canvas,
        node: None,
        size: cx.canvases.get(canvas)?.rect.size(),
        scale_factor: cx.scale_factor,
        place: cx.resource::<Displays>().and_then(|displays| displays.main_place),
        position: None,
        title: None,
        icon: None,
        min_size: None,
    };
    if canvas == cx.main_screen() {
        return Some(main);
    }
    let entry = open_entries(cx).find(|entry| entry.canvas == canvas)?;
    let display = cx.get::<Display>(entry.node).ok()?;
    Some(DisplayState {
        node: Some(entry.node),
        scale_factor: entry.scale_factor,
        place: entry.place,
        position: display.position,
        title: Some(display.title.as_deref().unwrap_or(&entry.name)),
        icon: display.icon.as_ref(),
        min_size: display.min_size,
        ..main
    })
}

/// Gives a window other than the main one the size and the scale factor that the system reports.
pub fn resize_display(cx: &mut Context, canvas: CanvasId, size: Vec2, scale_factor: f32) -> Result {
    check_scale_factor(scale_factor)?;
    cx.set_canvas_rect(canvas, Rect::from_size(size))?;
    cx.canvas_revision += 1;
    let entry = entry_mut(cx, canvas).ok_or(Error::StaleCanvas(canvas))?;
    entry.scale_factor = scale_factor;
    let node = entry.node;
    cx.send_to(node, DisplayPlaced);
    cx.set_size(node, size)
}

/// Notes where the system says that a window is.
pub fn place_display(cx: &mut Context, canvas: CanvasId, place: DesktopPlace) -> Result {
    let is_finite = place.frame.is_finite() && place.content.is_finite();
    require_finite(is_finite, "a display's place")?;
    check_scale_factor(place.unit)?;
    if canvas == cx.main_screen() {
        cx.resource_mut::<Displays>().main_place = Some(place);
        return Ok(());
    }
    let entry = entry_mut(cx, canvas).ok_or(Error::StaleCanvas(canvas))?;
    entry.place = Some(place);
    let node = entry.node;
    cx.get_mut::<Display>(node)?.position = Some(place.frame);
    cx.send_to(node, DisplayPlaced);
    Ok(())
}

/// A point of one window, as another has it. Windows whose places are not known count as lying in a row.
pub fn point_on_display(cx: &Context, from: CanvasId, point: Vec2, to: CanvasId) -> Vec2 {
    const GAP: f32 = 64.0;
    if from == to {
        return point;
    }
    let place = |canvas| display_state(cx, canvas)?.place;
    if let Some((from, to)) = place(from).zip(place(to)) {
        return (from.content + point * from.unit - to.content) / to.unit;
    }
    let left = |canvas| {
        let before = cx.displays().take_while(|other| other.1 != canvas);
        before.map(|other| cx.canvases[other.1].rect.width() + GAP).sum::<f32>()
    };
    point + Vec2::X * (left(from) - left(to))
}
