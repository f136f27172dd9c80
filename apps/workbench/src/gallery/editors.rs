//! The widgets that editors are made of.

use viewfinder::prelude::*;
use viewfinder::serde::{Deserialize, Serialize};

use super::state::Gallery;

pub fn table(cx: &mut Context) -> Result {
    let rename = |cx: &mut Context, boat: usize, name: &str| {
        cx.service_mut::<Gallery>().map(|it| it.boats[boat].0 = name.into())
    };
    let columns = [
        Column::text("Boat", |it: &Gallery, boat| it.boats[boat].0.clone()).on_edit(rename),
        Column::number("Aboard", 0, |it: &Gallery, boat| it.boats[boat].1.into()),
    ];
    let table = Table::new(|it: &Gallery| it.boats.len(), columns)
        .multiple()
        .on_move(|cx, moved| cx.service_mut::<Gallery>().map(|it| moved.apply_to(&mut it.boats)));
    cx.spawn((table, Layout::new().height(140.0))).labelled("Boats").finish()
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(crate = "viewfinder::serde")]
enum Flash {
    Steady,
    Blinking,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(crate = "viewfinder::serde")]
struct Buoy {
    mooring: Vec2,
    range: u8,
    paint: Color,
    flash: Flash,
}

pub fn inspector(cx: &mut Context) -> Result {
    let buoy =
        |range| Buoy { mooring: vec2(12.0, 4.5), range, paint: Color::hex(0xE5484D), flash: Flash::Blinking };
    cx.spawn(Label::caption("Two buoys, edited together"));
    cx.spawn(Inspector::new([buoy(3), buoy(8)])).finish()
}
