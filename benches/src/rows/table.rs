//! Scrolling a long table: from the wheel to draw data.

use std::collections::BTreeSet;

use serde_json::json;
use viewfinder::{
    Column, Compositor, FrameRequest, InputEvent, Layout, Service, Table, Ui, Vec2, World, dispatch,
};
use viewfinder_core::internal::frame::FrameContents;

use crate::peer::Peer;
use crate::row::{Failure, Row, Times};
use crate::timer::Timer;

pub const ROWS: &[Row] = &[Row::new("table-scroll", "egui_table", scroll).target(3.0).separate_peer()];

const ITEMS: usize = 1_000_000;
const COLUMNS: usize = 12;
const SCREEN: Vec2 = Vec2::new(1280.0, 720.0);
const CELL: Vec2 = Vec2::new(104.0, 26.0);
/// The rows of a frame, as by one notch of a wheel.
const STEP: usize = 3;

struct Cells;
impl Service for Cells {}

fn turn_wheel(world: &mut World, rows: usize) {
    dispatch(world, &InputEvent::WheelPixels(Vec2::NEG_Y * CELL.y * rows as f32));
}

fn scroll(timer: &mut Timer) -> Result<Times, Failure> {
    let (mut world, mut compositor) = (World::builder().size(SCREEN.x, SCREEN.y).build()?, Compositor::new());
    let column = |index: usize| {
        let column =
            Column::text(format!("Column {index}"), move |_: &Cells, item| format!("{item}:{index}"));
        if index == 0 { column.fixed() } else { column }.width(CELL.x)
    };
    world.add_service(Cells)?;
    let table = Table::new(|_: &Cells| ITEMS, (0..COLUMNS).map(column)).row_height(CELL.y);
    let table = world.spawn((table, Layout::new().fill())).try_id()?;
    dispatch(&mut world, &InputEvent::MouseMoved(SCREEN / 2.0));
    turn_wheel(&mut world, 300);

    let mut peer = Peer::start("egui_table")?;
    let job = json!({ "rows": ITEMS, "columns": COLUMNS, "screen": SCREEN, "cell": CELL, "step": STEP });
    let theirs: BTreeSet<String> = peer.ask(&job)?;
    let rows = world.children(table).filter_map(|row| Some(world.semantics(row)?.value()?.to_owned()));
    let ours: BTreeSet<String> =
        rows.flat_map(|row| row.split(", ").map(str::to_owned).collect::<Vec<_>>()).collect();
    // Each may also have a row at either end that is all but out of view.
    if ours.len() < 25 * COLUMNS || ours.symmetric_difference(&theirs).count() > 2 * COLUMNS {
        return Err(format!("we show {} cells, and egui_table {} or others", ours.len(), theirs.len()).into());
    }

    let mut top = 300;
    let our_time = timer.time("ours", || {
        top = (top + STEP) % (ITEMS - 100);
        if top < STEP {
            world.get_mut::<Table>(table).expect("the table is there").reveal(0);
        }
        turn_wheel(&mut world, STEP);
        let request = FrameRequest::of(&world);
        compositor.frame(&mut world, request).data().quads.len()
    });
    Ok(Times::new(our_time, peer.time(timer)?))
}
