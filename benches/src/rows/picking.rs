//! The topmost box under a point, against two spatial indices and a scan.

use std::cell::Cell;
use std::hint::black_box;
use std::rc::Rc;

use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};
use static_aabb2d_index::{StaticAABB2DIndex, StaticAABB2DIndexBuilder};
use viewfinder_core::{Camera, NodeId, Random, Rect, Vec2, World};
use viewfinder_input::{Collider, HoverEnd, HoverStart, Input, InputEvent, Picking, dispatch};

use crate::{Failure, Row, Scaling, Step, Timer, Times};

const PEERS: &str = "fastest of rstar, static_aabb2d_index, scan";

pub const ROWS: &[Row] = &[
    Row::new("pick-100k", PEERS, |timer| still(timer, Field::new(100_000, 10_000.0, 10.0..50.0)?))
        .target(3.0),
    Row::new("pick-1m", PEERS, |timer| still(timer, Field::new(1_000_000, 31_600.0, 10.0..50.0)?))
        .target(2.0),
    Row::new("pick-pile", PEERS, |timer| still(timer, Field::new(100_000, 1000.0, 100.0..500.0)?))
        .target(0.5),
    Row::new("pick-moving", "faster of rstar, scan", moving).target(3.0),
    Row::new("pointer-move", PEERS, pointer_move).target(1.0),
];

pub const SCALING: Scaling = Scaling { name: "scaling-picking", usual_size: 10_000, build: thousand_picks };

/// The camera's box on the screen. A power of two keeps its mapping exact, so that both sides ask the same points.
const VIEW: f32 = 512.0;
/// Enough that they do not all stay in the nearest caches.
const POINTS: usize = 1 << 16;

/// Boxes on a canvas that one camera shows. Later ones are on top.
struct Field {
    world: World,
    nodes: Vec<NodeId>,
    boxes: Vec<Rect>,
    side: f32,
    /// On the screen.
    points: Vec<Vec2>,
}

/// Sixteenths of a pixel are exact in all sums here, so that the sides agree on the edges too.
fn snapped(point: Vec2) -> Vec2 {
    (point * 16.0).round() / 16.0
}

impl Field {
    fn new(count: usize, side: f32, sizes: std::ops::Range<f32>) -> Result<Self, Failure> {
        let (mut world, mut random) = (World::default(), Random::new(1));
        let canvas = world.add_canvas(side, side)?;
        world.spawn(Camera::new(canvas)).size(VIEW, VIEW);
        let mut random_box = || {
            let size = snapped(Vec2::new(random.range(sizes.clone()), random.range(sizes.clone())));
            Rect::from_size(size)
                .translated(snapped(random.point_in(Rect::from_size(Vec2::splat(side) - size))))
        };
        let boxes: Vec<_> = (0..count).map(|_| random_box()).collect();
        let spawn = |rect: &Rect| {
            world
                .spawn(Collider::rect())
                .on(canvas)
                .at(rect.min.x, rect.min.y)
                .size(rect.width(), rect.height())
                .id()
        };
        let nodes = boxes.iter().map(spawn).collect();
        world.settle();
        let points = (0..POINTS).map(|_| random.point_in(Rect::from_size(Vec2::splat(VIEW)))).collect();
        Ok(Self { world, nodes, boxes, side, points })
    }

    fn on_canvas(&self, point: Vec2) -> Vec2 {
        point * (self.side / VIEW)
    }

    fn check(
        &self,
        peer: &str,
        points: usize,
        mut pick: impl FnMut(Vec2) -> Option<usize>,
    ) -> Result<(), Failure> {
        for &point in &self.points[..points] {
            if self.world.pick(point).map(|hit| hit.node)
                != pick(self.on_canvas(point)).map(|index| self.nodes[index])
            {
                return Err(format!("{peer} picks another box at {point}").into());
            }
        }
        Ok(())
    }

    /// Nanoseconds for one call of `pick`, going round the points.
    fn time<T>(&self, timer: &mut Timer, side: &str, mut pick: impl FnMut(Vec2) -> T) -> f64 {
        let mut next = 0;
        timer.time(side, || {
            next = (next + 1) % POINTS;
            pick(self.points[next])
        })
    }
}

type Item = GeomWithData<Rectangle<[f32; 2]>, u32>;

fn item(index: usize, rect: Rect) -> Item {
    Item::new(Rectangle::from_corners(rect.min.into(), rect.max.into()), index as u32)
}

fn rstar_tree(boxes: &[Rect]) -> RTree<Item> {
    RTree::bulk_load(boxes.iter().enumerate().map(|(index, &rect)| item(index, rect)).collect())
}

/// The trees' boxes are closed, so a candidate that would be the top one is tested half-open.
fn higher(top: Option<usize>, index: usize, boxes: &[Rect], point: Vec2) -> Option<usize> {
    if Some(index) > top && boxes[index].contains(point) { Some(index) } else { top }
}

fn rstar_pick(tree: &RTree<Item>, point: Vec2) -> Option<usize> {
    let mut top = None;
    _ = tree.locate_all_at_point_int(point.into(), |item| {
        if Some(item.data) > top && point.cmplt(item.geom().upper().into()).all() {
            top = Some(item.data);
        }
        std::ops::ControlFlow::<()>::Continue(())
    });
    top.map(|index| index as usize)
}

fn packed_tree(boxes: &[Rect]) -> Result<StaticAABB2DIndex<f32>, Failure> {
    let mut builder = StaticAABB2DIndexBuilder::new(boxes.len());
    for rect in boxes {
        builder.add(rect.min.x, rect.min.y, rect.max.x, rect.max.y);
    }
    Ok(builder.build()?)
}

fn scan(boxes: &[Rect], point: Vec2) -> Option<usize> {
    boxes.iter().rposition(|rect| rect.contains(point))
}

fn fastest<const N: usize>(ours: f64, peers: [(&str, f64); N]) -> Times {
    let note = peers.map(|(name, ns)| format!("{name} {ns:.0} ns")).join(", ");
    let (name, ns) = peers.into_iter().min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or(("none", f64::NAN));
    Times::new(ours, ns).peer(name).note(note)
}

/// The time of each peer's bare query, once it has agreed with us.
fn still_peers(timer: &mut Timer, field: &Field) -> Result<[(&'static str, f64); 3], Failure> {
    let (rstar, packed, mut stack) = (rstar_tree(&field.boxes), packed_tree(&field.boxes)?, Vec::new());
    let mut packed_pick = |point: Vec2| {
        let mut top = None;
        let mut visit = |index| top = higher(top, index, &field.boxes, point);
        packed.visit_query_with_stack(point.x, point.y, point.x, point.y, &mut visit, &mut stack);
        top
    };
    field.check("rstar", 2000, |point| rstar_pick(&rstar, point))?;
    field.check("static_aabb2d_index", 2000, &mut packed_pick)?;
    field.check("the scan", 200, |point| scan(&field.boxes, point))?;
    Ok([
        ("rstar", field.time(timer, "rstar", |point| rstar_pick(&rstar, field.on_canvas(point)))),
        (
            "static_aabb2d_index",
            field.time(timer, "static_aabb2d_index", |point| packed_pick(field.on_canvas(point))),
        ),
        ("scan", field.time(timer, "scan", |point| scan(&field.boxes, field.on_canvas(point)))),
    ])
}

fn still(timer: &mut Timer, field: Field) -> Result<Times, Failure> {
    let peers = still_peers(timer, &field)?;
    // By reference: the whole hit is made, but the timer does not copy it, as it copies nothing of the peers' but an index.
    let ours = field.time(timer, "ours", |point| black_box(&field.world.pick(point)).is_some());
    Ok(fastest(ours, peers))
}

/// The mouse jumps from point to point, and every box listens for its coming and going.
fn pointer_move(timer: &mut Timer) -> Result<Times, Failure> {
    let mut field = Field::new(100_000, 10_000.0, 10.0..50.0)?;
    let (peers, lit) = (still_peers(timer, &field)?, Rc::new(Cell::new(None)));
    for &node in &field.nodes {
        let (on, off) = (Rc::clone(&lit), Rc::clone(&lit));
        field.world.listen(node, move |_, _: &HoverStart| {
            on.set(Some(node));
            Ok(())
        })?;
        field.world.listen(node, move |_, _: &HoverEnd| {
            off.set(None);
            Ok(())
        })?;
    }
    for &point in &field.points[..200] {
        dispatch(&mut field.world, &InputEvent::MouseMoved(point));
        let top = scan(&field.boxes, field.on_canvas(point)).map(|index| field.nodes[index]);
        if [lit.get(), field.world.hovered()] != [top; 2] {
            return Err(format!("another box is hovered at {point}").into());
        }
    }
    let mut points = field.points.iter().cycle();
    let ours = timer
        .time("ours", || points.next().map(|&at| dispatch(&mut field.world, &InputEvent::MouseMoved(at))));
    Ok(fastest(ours, peers))
}

/// Seeded rounds of work, the same for each side: 1,000 random boxes move by up to 20 pixels, then 10 picks.
struct Rounds {
    random: Random,
    count: usize,
    next_point: usize,
}

impl Rounds {
    fn new(field: &Field) -> Self {
        Self { random: Random::new(2), count: field.boxes.len(), next_point: 0 }
    }

    /// Calls `step` with the index of each box that is to move, and how far. Returns the points to pick.
    fn next<'a>(&mut self, points: &'a [Vec2], mut step: impl FnMut(usize, Vec2)) -> &'a [Vec2] {
        for _ in 0..1000 {
            let index = self.random.range(0..self.count);
            step(index, Vec2::new(self.random.range(-20..21) as f32, self.random.range(-20..21) as f32));
        }
        self.next_point = (self.next_point + 10) % (POINTS - 10);
        &points[self.next_point..][..10]
    }
}

/// Each side keeps the places itself.
fn moving(timer: &mut Timer) -> Result<Times, Failure> {
    let field = Field::new(100_000, 10_000.0, 10.0..50.0)?;
    let [mut for_us, mut for_rstar, mut for_scan] = [(); 3].map(|()| Rounds::new(&field));
    let Field { mut world, nodes, boxes, side, points } = field;
    let (mut tree, on_canvas) = (rstar_tree(&boxes), |point: Vec2| point * (side / VIEW));
    let (mut in_tree, mut scanned) = (boxes.clone(), boxes);
    let mut ours = || {
        let picks = for_us.next(&points, |index, step| _ = world.translate(nodes[index], step));
        world.settle();
        std::array::from_fn::<_, 10, _>(|index| world.pick(picks[index]).map(|hit| hit.node))
    };
    let mut with_rstar = || {
        let picks = for_rstar.next(&points, |index, step| {
            tree.remove(&item(index, in_tree[index]));
            in_tree[index] = in_tree[index].translated(step);
            tree.insert(item(index, in_tree[index]));
        });
        std::array::from_fn(|index| rstar_pick(&tree, on_canvas(picks[index])).map(|found| nodes[found]))
    };
    let mut with_scan = || {
        let picks = for_scan.next(&points, |index, step| scanned[index] = scanned[index].translated(step));
        std::array::from_fn(|index| scan(&scanned, on_canvas(picks[index])).map(|found| nodes[found]))
    };
    for round in 0..50 {
        if [with_rstar(), with_scan()] != [ours(); 2] {
            return Err(format!("the sides pick different boxes in round {round}").into());
        }
    }
    let ours = timer.time("ours", ours);
    Ok(fastest(ours, [("rstar", timer.time("rstar", with_rstar)), ("scan", timer.time("scan", with_scan))]))
}

/// The canvas grows with the boxes, so that they are equally dense.
fn thousand_picks(count: usize) -> Result<Step, Failure> {
    let Field { world, points, .. } = Field::new(count, (count as f32 * 1000.0).sqrt().round(), 10.0..50.0)?;
    let mut batches = (0..POINTS / 1000).cycle();
    Ok(Box::new(move || {
        for &point in &points[batches.next().unwrap_or(0) * 1000..][..1000] {
            black_box(&world.pick(point));
        }
    }))
}
