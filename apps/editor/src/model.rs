//! The document as nodes, what is selected of them, and the one way to change it.

use std::collections::HashSet;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use viewfinder::UndoState;
use viewfinder::prelude::*;

use crate::icons;

pub type History = UndoHistory<SceneDocument>;

pub const SELECTED: Color = Color::hex(0xFFA63D);
pub const BACKDROP: Color = Color::hex(0x2A2D34);
/// The screen that 2D nodes are laid out for.
pub const SCREEN: Rect = Rect::new(0.0, 0.0, 1280.0, 720.0);
/// How far from that they can still be seen.
const MARGIN: f32 = 1_000_000.0;

/// A node of the document, as the panels show it.
#[derive(Clone, PartialEq)]
pub struct Row {
    pub key: NodeKey,
    pub node: NodeId,
    pub depth: usize,
    pub label: String,
    pub icon: Icon,
    /// It has a place in 3D and nothing to be seen there, so views show its icon.
    pub needs_marker: bool,
}

/// A component that the document keeps, but that cannot be shown.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Problem {
    pub key: NodeKey,
    pub component: String,
    pub reason: String,
}

#[derive(Default)]
pub struct Editor {
    /// It is paused, so that nothing in it falls or expires.
    pub stage: StageId,
    /// It has the `LiveScene`.
    pub root: NodeId,
    /// Stands for the screen of the app that loads the file.
    pub page: CanvasId,
    /// As it is shown.
    pub document: SceneDocument,
    state: Option<UndoState>,
    /// In tree order.
    pub rows: Rc<[Row]>,
    pub problems: Vec<Problem>,
    pub selection: Vec<NodeKey>,
    /// The nodes that show the selection.
    pub nodes: Vec<NodeId>,
    /// How many of those are in 3D.
    pub solid_count: usize,
    /// The nodes whose `Outline3d` is the editor's and not the file's.
    outlined: Vec<(NodeKey, NodeId)>,
}

impl Service for Editor {}

impl Editor {
    pub fn has_selection(&self) -> bool {
        !self.selection.is_empty()
    }

    /// The indices of the selected rows.
    pub fn selected_rows(&self) -> Vec<usize> {
        let selected: HashSet<_> = self.selection.iter().collect();
        (0..self.rows.len()).filter(|&at| selected.contains(&self.rows[at].key)).collect()
    }
}

/// Stands in for a file's [`Display`], so that its nodes are edited on the page and no window opens.
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
struct UnopenedDisplay(Display);

impl Component for UnopenedDisplay {
    fn validate(&self) -> Result {
        self.0.validate()
    }
}

pub fn install(cx: &mut Context) -> Result {
    cx.register_component::<UnopenedDisplay>("Display");
    let stage = cx.add_stage(SCREEN.width(), SCREEN.height(), Scene::new("edited", |_| Ok(())))?;
    cx.set_stage_paused(stage, true)?;
    let (page, root) = in_stage(cx, stage, |cx| {
        let page = cx.add_canvas(SCREEN.width(), SCREEN.height())?;
        cx.set_background(page, BACKDROP)?;
        Ok((page, cx.spawn(LiveScene::new()).on(page).size(SCREEN.width(), SCREEN.height()).try_id()?))
    })?;
    cx.add_service(Editor { stage, root, page, ..Editor::default() })?;
    cx.spawn(()).watch(History::state, |cx, _| follow_document(cx)).finish()
}

/// Runs `work` in a stage that may not have a scene yet.
pub fn in_stage<R>(
    cx: &mut Context,
    stage: StageId,
    work: impl FnOnce(&mut Context) -> Result<R>,
) -> Result<R> {
    cx.in_stage(stage, |cx| cx.persistently(work))
}

pub fn live(cx: &Context) -> Result<&LiveScene> {
    cx.get(cx.service::<Editor>()?.root)
}

/// Changes the document as one step that can be undone, or not at all. New nodes are then selected.
pub fn edit(
    cx: &mut Context,
    step: &str,
    change: impl FnOnce(&mut Context, &mut SceneDocument) -> Result,
) -> Result {
    let mut draft = SceneDocument::clone(cx.service::<History>()?);
    change(cx, &mut draft)?;
    cx.service_mut::<History>()?.edit(step, |document| *document = draft);
    follow_document(cx)
}

/// Like [`edit`], for a change that is made to each selected node.
pub fn edit_selected(
    cx: &mut Context,
    step: &str,
    mut change: impl FnMut(&mut Context, &mut SceneDocument, NodeKey) -> Result,
) -> Result {
    let selection = cx.service::<Editor>()?.selection.clone();
    edit(cx, step, |cx, document| selection.into_iter().try_for_each(|key| change(cx, document, key)))
}

/// Makes all edits of `work` one step, and takes them back if it fails.
pub fn in_one_step(cx: &mut Context, step: &str, work: impl FnOnce(&mut Context) -> Result) -> Result {
    cx.service_mut::<History>()?.begin(step);
    let result = work(cx);
    let history = cx.service_mut::<History>()?;
    match result {
        Ok(()) => history.commit(),
        Err(_) => history.cancel(),
    }
    follow_document(cx).and(result)
}

/// Brings the nodes and the panels up to date with the history.
pub fn follow_document(cx: &mut Context) -> Result {
    let (history, editor) = (cx.service::<History>()?, cx.service::<Editor>()?);
    let (state, root, page) = (Some(history.state()), editor.root, editor.page);
    if editor.state == state {
        return Ok(());
    }
    let (document, selection) = (SceneDocument::clone(history), editor.selection.clone());
    let added = LiveScene::show(cx, root, &document);
    let live = live(cx)?;
    let rows: Rc<[Row]> =
        document.keys().into_iter().filter_map(|key| row(cx, live, &document, key)).collect();
    let problems_of = |key| {
        live.problems(key).map(move |(name, why)| Problem { key, component: name.into(), reason: why.into() })
    };
    let problems = rows.iter().flat_map(|row| problems_of(row.key)).collect();

    // An eye's picture fills its canvas, which must then be no larger than the screen.
    let has_eye = rows.iter().any(|row| cx.has::<Eye>(row.node) && cx.canvas_of(row.node).ok() == Some(page));
    let extent = if has_eye { SCREEN } else { SCREEN.grown(MARGIN) };
    if cx.canvas(page)?.rect() != extent {
        cx.set_canvas_rect(page, extent)?;
    }

    let selection = match &added {
        Ok(added) if !added.is_empty() => document.outermost(added),
        _ => selection,
    };
    let editor = cx.service_mut::<Editor>()?;
    (editor.document, editor.state, editor.rows, editor.problems) = (document, state, rows, problems);
    select(cx, selection).and(added.map(drop))
}

fn row(cx: &Context, live: &LiveScene, document: &SceneDocument, key: NodeKey) -> Option<Row> {
    let node = live.node(key)?;
    let (kind, icon) = kind_of(cx, node);
    let is_bare = cx.is_3d(node) && !cx.has::<Mesh>(node) && cx.children(node).next().is_none();
    Some(Row {
        key,
        node,
        depth: document.ancestors(key).count(),
        label: document.name(key).map_or_else(|| format!("({kind})"), str::to_owned),
        icon: if live.problems(key).next().is_some() { Icon::Warning } else { icon },
        needs_marker: is_bare && document.place(key).is_some(),
    })
}

/// A word and an icon for what a node mainly is.
fn kind_of(cx: &Context, node: NodeId) -> (&'static str, Icon) {
    let kinds = [
        (cx.has::<Handle<SceneFile>>(node), "prefab", icons::PREFAB),
        (cx.has::<Handle<Model>>(node), "model", Icon::Cube),
        (cx.has::<Terrain>(node), "terrain", icons::PLANE),
        (cx.has::<Mesh>(node), "mesh", Icon::Cube),
        (cx.has::<Eye>(node) || cx.has::<Camera>(node), "camera", icons::CAMERA),
        (cx.has::<DirectionalLight>(node), "sun", Icon::Sun),
        (cx.has::<PointLight>(node), "lamp", icons::LAMP),
        (cx.has::<SpotLight>(node), "spotlight", icons::SPOT),
        (cx.has::<Sky>(node) || cx.has::<Environment>(node), "sky", icons::SKY),
        (cx.has::<Sprite>(node) || cx.has::<Picture>(node), "image", icons::IMAGE),
        (cx.has::<Text>(node) || cx.has::<Label>(node), "text", icons::TEXT),
        (cx.has::<Shape>(node) || cx.has::<Panel>(node), "shape", icons::RECTANGLE),
        (cx.has::<Focusable>(node), "control", icons::BUTTON),
        (cx.children(node).next().is_some(), "group", Icon::Folder),
    ];
    kinds.into_iter().find(|kind| kind.0).map_or(("node", icons::POINT), |(_, word, icon)| (word, icon))
}

/// Selects those of these nodes that the document has, and no others.
pub fn select(cx: &mut Context, keys: impl IntoIterator<Item = NodeKey>) -> Result {
    let live = live(cx)?;
    let chosen: Vec<_> = keys.into_iter().filter_map(|key| Some((key, live.node(key)?))).collect();
    let solid_count =
        chosen.iter().filter(|&&(_, node)| cx.is_3d(node) || cx.bounds_3d(node).is_some()).count();
    outline(cx, &chosen)?;
    let editor = cx.service_mut::<Editor>()?;
    (editor.selection, editor.nodes) = chosen.into_iter().unzip();
    editor.solid_count = solid_count;
    Ok(())
}

/// Draws a line round these nodes' meshes, and no longer round those that had one.
fn outline(cx: &mut Context, chosen: &[(NodeKey, NodeId)]) -> Result {
    for (key, node) in std::mem::take(&mut cx.service_mut::<Editor>()?.outlined) {
        if cx.service::<Editor>()?.document.components(key).iter().all(|(name, _)| name != "Outline3d") {
            _ = cx.remove::<Outline3d>(node);
        }
    }
    for &(key, node) in chosen {
        if cx.is_3d(node) && !cx.has::<Outline3d>(node) {
            cx.insert(node, Outline3d::new(SELECTED))?;
            cx.service_mut::<Editor>()?.outlined.push((key, node));
        }
    }
    Ok(())
}
