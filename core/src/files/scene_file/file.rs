//! A scene file that has been read.

use std::collections::HashMap;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use glam::{Quat, Vec2, Vec3};

use crate::draw::color::Color;
use crate::draw::image::Image;
use crate::error::Error;
use crate::files::text_file::TextError;
use crate::math::rect::Rect;
use crate::math::transform::Transform;
use crate::world::mask::Mask;

/// The version of the format that is written, and the highest that is read.
pub(super) const VERSION: u32 = 1;
/// Levels of `children`.
pub(super) const NESTING: usize = 48;
/// The nodes that one file makes, with those of the files that it includes.
pub(super) const NODES: usize = 250_000;
/// Scene files within scene files.
pub(super) const INCLUDES: usize = 8;
/// The pixels of all images that are written out in one file.
pub(super) const PIXELS: u64 = 1 << 27;

/// Nodes with their components, from RON text. It can be spawned any number of times.
///
/// Its [`Handle`](crate::Handle) on a node spawns it under that node, and anew when the file changes.
///
/// ```
/// # use viewfinder_core::*;
/// #[derive(serde::Serialize, serde::Deserialize)]
/// struct Lever { opens: NodeId }
/// impl Component for Lever {}
///
/// let mut world = World::default();
/// world.register_component::<Lever>("Lever");
/// let level = SceneFile::parse(r##"(
///     version: 1,
///     nodes: [
///         (name: "lever", position: (40, 90), components: [Lever(opens: "gate")]),
///         (name: "gate", size: (20, 120), components: [Shape(color: "#8b5a2b")]),
///     ],
/// )"##)?;
/// let nodes = world.spawn_scene(&level)?;
/// assert_eq!(world.get::<Lever>(nodes[0])?.opens, nodes[1]);
/// assert!(world.export_scene(nodes, "level.ron")?.text.contains(r#"Lever(opens: "gate")"#));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
pub struct SceneFile(pub(super) Arc<Outline>);

impl std::fmt::Debug for SceneFile {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "SceneFile({:?}, {} nodes)", self.0.path, self.0.nodes.len())
    }
}

#[derive(Default)]
pub(super) struct Outline {
    /// Empty if it came from no file.
    pub path: PathBuf,
    pub text: String,
    pub canvases: Vec<CanvasOutline>,
    pub images: HashMap<String, Image>,
    /// In tree order.
    pub nodes: Vec<NodeOutline>,
    /// The nodes by id or name; `None` for a name that several have.
    pub labels: HashMap<String, Option<usize>>,
}

impl Outline {
    /// Its path, canvases and images alone.
    pub fn without_nodes(&self) -> Self {
        let (path, canvases, images) = (self.path.clone(), self.canvases.clone(), self.images.clone());
        Self { path, canvases, images, ..Self::default() }
    }

    pub fn fault(&self, offset: usize, message: impl std::fmt::Display) -> Error {
        TextError::at(&self.text, offset, message).into()
    }
}

#[derive(Clone)]
pub(super) struct CanvasOutline {
    pub id: String,
    /// Without one it follows the screen.
    pub rect: Option<Rect>,
    pub background: Color,
}

/// A position, a rotation and a scale in 3D.
pub type Place3d = (Vec3, Quat, Vec3);

#[derive(Clone, Copy)]
pub(super) enum Place {
    Flat(Transform),
    Solid(Place3d),
}

pub(super) struct NodeOutline {
    /// Where a fault of the node as a whole is shown.
    pub offset: usize,
    pub parent: Option<usize>,
    pub name: Option<String>,
    pub tags: Vec<String>,
    pub place: Option<Place>,
    pub size: Option<Vec2>,
    /// An index into the file's canvases, or past them for the screen and the host.
    pub canvas: Option<usize>,
    pub layer: Option<i32>,
    pub order: Option<i32>,
    pub mask: Option<Mask>,
    pub active: bool,
    pub visible: bool,
    /// Each one's text, from its name on.
    pub components: Vec<Range<usize>>,
}
