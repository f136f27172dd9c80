//! A table of a million rows that sorts, is edited in place, and is copied with Ctrl+C.

use viewfinder::prelude::*;

const GOODS: [&str; 7] = ["Timber", "Iron", "Grain", "Wool", "Salt", "Amber", "Pitch"];
const PORTS: [&str; 5] = ["Bergen", "Riga", "Visby", "Lübeck", "Tallinn"];

struct Cargo {
    tonnes: Vec<f32>,
}
impl Service for Cargo {}

fn main() -> ExitCode {
    App::new("Cargo").size(640.0, 400.0).run(scene)
}

fn set_tonnes(cx: &mut Context, item: usize, text: &str) -> Result {
    let tonnes =
        text.trim().parse().map_err(|_| Error::other(format!("{text:?} is not a number of tonnes")))?;
    cx.service_mut::<Cargo>()?.tonnes[item] = tonnes;
    Ok(())
}

fn scene(cx: &mut Context) -> Result {
    let mut random = Random::new(1);
    cx.add_service(Cargo { tonnes: (0..1_000_000).map(|_| random.range(0.5..90.0)).collect() })?;
    let share = |cx: &mut Context, item: usize| {
        let bar = ProgressBar::showing(move |it: &Cargo| it.tonnes[item] / 90.0);
        cx.spawn((bar, Layout::new().grow())).finish()
    };
    let columns = [
        Column::text("Lot", |_: &Cargo, item| format!("Lot {}", item + 1)).width(110.0).fixed(),
        Column::text("Goods", |_: &Cargo, item| GOODS[item * 3 % 7].into()).width(110.0),
        Column::text("Port", |_: &Cargo, item| PORTS[item / 2 % 5].into()).width(110.0),
        Column::number("Tonnes", 1, |it: &Cargo, item| it.tonnes[item].into()).on_edit(set_tonnes),
        Column::text("Of the hold", |_: &Cargo, _| String::new()).unsorted().build_cells(share),
    ];
    let table = Table::new(|it: &Cargo| it.tonnes.len(), columns).multiple();
    cx.spawn((table, Layout::new().fill().margin(16.0))).finish()
}
