//! What a drag in a view does: the gizmo's settings, and the way from its drags into the document.

use serde::{Deserialize, Serialize};
use viewfinder::prelude::*;

use crate::icons;
use crate::model::{self, Editor, History};

pub const MOVE: Command = Command::new("Move").shortcut(Shortcut::new(Key::KeyW)).icon(icons::MOVE);
pub const TURN: Command = Command::new("Turn").shortcut(Shortcut::new(Key::KeyE)).icon(icons::TURN);
pub const SCALE: Command = Command::new("Scale").shortcut(Shortcut::new(Key::KeyR)).icon(icons::SCALE);
pub const LOCAL: Command = Command::new("Local Axes").shortcut(Shortcut::new(Key::KeyL)).icon(icons::AXES);
pub const SNAP: Command = Command::new("Snap").shortcut(Shortcut::new(Key::KeyS)).icon(icons::MAGNET);
pub const STEPS: Command = Command::new("Snapping Steps…").icon(Icon::Settings);
pub const GRID: Command = Command::new("Grid").shortcut(Shortcut::new(Key::KeyG)).icon(Icon::Grid);

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tools {
    pub mode: GizmoMode,
    pub is_local: bool,
    pub is_snapping: bool,
    pub snapping: Snapping,
    pub shows_grid: bool,
}

impl Default for Tools {
    fn default() -> Self {
        let (mode, snapping) = (GizmoMode::Move, Snapping::default());
        Self { mode, is_local: false, is_snapping: true, snapping, shows_grid: true }
    }
}

impl Service for Tools {}

/// What the drag that is under way has done so far, in words.
#[derive(Default)]
pub struct Readout(pub Option<String>);

impl Service for Readout {}

pub fn install(cx: &mut Context) -> Result {
    cx.add_service(Tools::default())?;
    cx.add_service(Readout::default())?;
    for (command, mode) in [(MOVE, GizmoMode::Move), (TURN, GizmoMode::Turn), (SCALE, GizmoMode::Scale)] {
        let choose = command.runs(move |cx| cx.service_mut::<Tools>().map(|tools| tools.mode = mode));
        cx.spawn(choose.checked_if(move |tools: &Tools| tools.mode == mode));
    }
    cx.spawn(toggle(LOCAL, |tools| &mut tools.is_local));
    cx.spawn(toggle(SNAP, |tools| &mut tools.is_snapping));
    cx.spawn(toggle(GRID, |tools| &mut tools.shows_grid));
    cx.spawn(STEPS.runs(ask_for_steps)).finish()
}

fn toggle(command: Command, flag: fn(&mut Tools) -> &mut bool) -> impl Bundle {
    let flip = command.runs(move |cx| cx.service_mut::<Tools>().map(|tools| *flag(tools) ^= true));
    flip.checked_if(move |tools: &Tools| *flag(&mut { *tools }))
}

fn ask_for_steps(cx: &mut Context) -> Result {
    let row = |cx: &mut Context, label: &str, unit: &str, step: f32, field: fn(&mut Snapping) -> &mut f32| {
        let number = NumberField::new(0.0_f32).range(0.0..=10_000.0).step(step).unit(unit);
        cx.spawn(Label::new(label));
        cx.spawn(number.bind(move |tools: &mut Tools| field(&mut tools.snapping)));
    };
    let dialog = cx.spawn(Dialog::new("Snapping steps")).children(|cx| {
        cx.spawn(Layout::grid([Track::Share(1.0), Track::Units(120.0)]).gap(8.0)).children(|cx| {
            row(cx, "Moves in 3D", "m", 0.05, |steps| &mut steps.metres);
            row(cx, "Moves in 2D", "px", 1.0, |steps| &mut steps.units);
            row(cx, "Turns", "°", 1.0, |steps| &mut steps.degrees);
            row(cx, "Scaling", "×", 0.05, |steps| &mut steps.factor);
        });
        cx.spawn(DialogButtons).children(|cx| cx.spawn(Button::new("Done").primary()).finish()).map(drop)
    });
    dialog.map(drop)
}

/// A gizmo for the selection, to be the child of a view's camera.
pub fn spawn_gizmo(cx: &mut Context) -> Result {
    let follow_tools = |cx: &mut Context, tools: &Tools| {
        let gizmo = cx.get_mut::<Gizmo>(cx.node())?;
        (gizmo.mode, gizmo.is_local) = (tools.mode, tools.is_local);
        (gizmo.is_snapping, gizmo.snapping) = (tools.is_snapping, tools.snapping);
        Ok(())
    };
    cx.spawn((Gizmo::default(), Layout::new().free()))
        .watch(|tools: &Tools| *tools, follow_tools)
        .watch(
            |editor: &Editor| editor.nodes.clone(),
            |cx, nodes| cx.get_mut::<Gizmo>(cx.node()).map(|gizmo| gizmo.targets.clone_from(nodes)),
        )
        .listen(keep_drag)
        .finish()
}

/// Makes a whole drag one undo step.
fn keep_drag(cx: &mut Context, drag: &GizmoDragged) -> Result {
    let (Vec3 { x, y, z }, factor) = (drag.offset, drag.factor);
    let (step, readout) = match drag.mode {
        GizmoMode::Move => ("Move", format!("Moved by {x:.2}, {y:.2}, {z:.2}")),
        GizmoMode::Turn => ("Turn", format!("Turned by {:.1}°", drag.angle.to_degrees())),
        GizmoMode::Scale => ("Scale", format!("Scaled by {:.2}, {:.2}, {:.2}", factor.x, factor.y, factor.z)),
    };
    cx.service_mut::<Readout>()?.0 = (drag.phase == GizmoPhase::Changed).then_some(readout);
    match drag.phase {
        GizmoPhase::Began => cx.service_mut::<History>()?.begin(step),
        GizmoPhase::Changed => model::edit(cx, step, |cx, document| {
            let live = model::live(cx)?;
            let mut keys = drag.nodes.iter().filter_map(|&node| live.key_of(cx, node));
            keys.try_for_each(|key| live.keep_place(cx, document, key))
        })?,
        GizmoPhase::Finished => cx.service_mut::<History>()?.commit(),
        GizmoPhase::Cancelled => cx.service_mut::<History>()?.cancel(),
    }
    Ok(())
}
