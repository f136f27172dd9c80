//! A board of thousands of cards joined by wires, on one canvas that any number of windows show.

mod card;
mod editing;
mod library;
mod model;
mod view;

pub use library::library;
use model::{Board, CLUSTER, CLUSTERS, DETAIL, HOME, KINDS};
pub use view::view;
use viewfinder::prelude::*;

const GRID: f32 = 40.0;
/// How many cards each column of a cluster has.
const COLUMNS: [usize; 4] = [3, 3, 3, 2];
const CLUSTER_NAMES: [&str; 8] = ["Terrain", "Water", "Clouds", "Foliage", "Rock", "Snow", "Lava", "Sand"];

struct Backdrop;

impl Component for Backdrop {
    fn paint(&self, painter: &mut Painter) {
        let (size, color) = (painter.size(), painter.theme().border.faded(0.45));
        for line in (0..=(size.max_element() / GRID) as u16).map(|line| f32::from(line) * GRID) {
            painter.rect(Rect::new(line, 0.0, 1.0, size.y), color);
            painter.rect(Rect::new(0.0, line, size.x, 1.0), color);
        }
    }
}

/// The name over a cluster.
struct Caption(String);

impl Component for Caption {
    fn paint(&self, painter: &mut Painter) {
        let theme = painter.theme();
        painter.text_at(Vec2::ZERO, &self.0, &theme.text_style().size(20.0).bold().color(theme.text_muted));
    }
}

pub fn build(cx: &mut Context) -> Result {
    let size = CLUSTER * CLUSTERS.as_vec2();
    let canvas = cx.add_canvas(size.x, size.y)?;
    crate::follow_theme(cx, canvas, |theme| theme.background.mix(theme.field, 0.5))?;
    let root = cx
        .spawn((Backdrop, Collider::rect()))
        .name("board")
        .on(canvas)
        .size(size.x, size.y)
        .mask(DETAIL)
        .id();
    cx.add_service(Board { canvas, root, cards: Vec::new(), selected: Vec::new(), made: 0 })?;
    editing::install(cx, root)?;
    let mut random = Random::new(7);
    for (index, cell) in islands().into_iter().enumerate() {
        let corner = CLUSTER * cell;
        let name = format!("{} {}", CLUSTER_NAMES[index % CLUSTER_NAMES.len()], index + 1);
        cx.spawn(Caption(name)).child_of(root).at(corner.x + 40.0, corner.y + 76.0);
        cluster(cx, corner, &mut random)?;
    }
    Ok(())
}

/// The cells that have a cluster: those nearest to a few places, so that the minimap has landmarks.
fn islands() -> Vec<Vec2> {
    let middles = [HOME, vec2(1.5, 3.0), vec2(12.5, 4.0), vec2(12.0, 16.0), vec2(3.0, 18.0)];
    let remoteness =
        |cell: &Vec2| middles.map(|it| ((it - *cell) * CLUSTER).length() as u32).into_iter().min();
    let mut cells: Vec<_> =
        (0..CLUSTERS.y).flat_map(|y| (0..CLUSTERS.x).map(move |x| vec2(x as f32, y as f32))).collect();
    cells.sort_by_key(remoteness);
    cells.truncate(192);
    cells
}

/// Columns of cards, each fed by one or two of the column before.
fn cluster(cx: &mut Context, corner: Vec2, random: &mut Random) -> Result {
    let (mut before, turn) = (Vec::new(), random.range(0..4));
    for (column, count) in COLUMNS.into_iter().enumerate() {
        let mut cards = Vec::new();
        for row in 0..count {
            let kind = match column {
                0 => (row + turn) % 2,
                3 => KINDS.len() - 1 - row,
                _ => 1 + (turn + column + row) % (KINDS.len() - 2),
            };
            let down = (row as f32 + (3 - count) as f32 / 2.0) * 140.0 + random.range(0..4) as f32 * 10.0;
            let card =
                editing::add_card(cx, kind, corner + vec2(40.0 + column as f32 * 205.0, 120.0 + down))?;
            for (input, &source) in
                before.iter().skip(row).take(1 + usize::from(count < 3 || random.chance(0.6))).enumerate()
            {
                card::connect(cx, source, card, input)?;
            }
            cards.push(card);
        }
        before = cards;
    }
    Ok(())
}
