//! Groups a tile's floors into sheets that do not lie over themselves.

use glam::{IVec2, ivec2};

use super::floors::{Floor, Floors};
use crate::navigation::tile::{Heights, NONE};

/// Connected floors, at most one in a cell. Any two in neighbouring cells are a step apart.
pub struct Layer<'a> {
    pub floors: &'a Floors,
    pub min: IVec2,
    pub size: IVec2,
    /// The floor in each cell, row by row.
    cells: Vec<u32>,
}

impl<'a> Layer<'a> {
    pub fn all_of(floors: &'a Floors) -> Vec<Self> {
        let is_wanted = |floor: &Floor| floor.has_room && floors.window.outside(floor.cell) == 0;
        let mut is_open: Vec<bool> = floors.all.iter().map(is_wanted).collect();
        let (mut owners, mut layers) = (vec![NONE; floors.window.count()], Vec::new());
        let is_stacked = floors.all.iter().any(|floor| floor.level > 0);
        let index = |floor: &Floor| floors.window.index(floor.cell.x, floor.cell.y);
        for seed in 0..floors.all.len() {
            if !std::mem::take(&mut is_open[seed]) {
                continue;
            }
            let (mut members, mut done, level) = (vec![seed as u32], 0, floors.all[seed].level);
            owners[index(&floors.all[seed])] = seed as u32;
            while let Some(&member) = members.get(done) {
                done += 1;
                for next in floors.all[member as usize].neighbors {
                    if next == NONE || !is_open[next as usize] {
                        continue;
                    }
                    let floor = &floors.all[next as usize];
                    if !is_stacked || floor.level == level && fits(floors, floor, &owners) {
                        (is_open[next as usize], owners[index(floor)]) = (false, next);
                        members.push(next);
                    }
                }
            }
            members.iter().for_each(|&member| owners[index(&floors.all[member as usize])] = NONE);
            layers.push(Self::new(floors, &members));
        }
        layers
    }

    fn new(floors: &'a Floors, members: &[u32]) -> Self {
        let cell = |&member: &u32| floors.all[member as usize].cell;
        let grow = |(min, max): (IVec2, IVec2), cell: IVec2| (min.min(cell), max.max(cell));
        let (min, max) = members.iter().map(cell).fold((IVec2::MAX, IVec2::MIN), grow);
        let size = max - min + 1;
        let mut cells = vec![NONE; (size.x * size.y) as usize];
        for member in members {
            let IVec2 { x, y } = cell(member);
            cells[((y - min.y) * size.x + x - min.x) as usize] = *member;
        }
        Self { floors, min, size, cells }
    }

    /// The floor of a cell, counted from the layer's corner.
    pub fn floor(&self, x: i32, y: i32) -> Option<&'a Floor> {
        let is_inside = x >= 0 && y >= 0 && x < self.size.x && y < self.size.y;
        if is_inside {
            self.floors.all.get(self.cells[(y * self.size.x + x) as usize] as usize)
        } else {
            None
        }
    }

    /// Each corner is the mean of the four floors round it, which is exact on a plane.
    pub fn heights(&self) -> Heights {
        let (size, floors) = (self.size + 1, self.floors);
        let corner = |x: i32, y: i32| {
            let around = [(0, 0, [2, 3]), (1, 0, [0, 3]), (0, 1, [2, 1]), (1, 1, [0, 1])];
            let (floor, [across, along]) = around
                .into_iter()
                .find_map(|(dx, dy, toward)| Some((self.floor(x - dx, y - dy)?, toward)))?;
            let [beside, ahead] = [across, along].map(|way| floors.neighbor(floor, way).unwrap_or(floor));
            let opposite = floors.neighbor(ahead, across).unwrap_or(ahead);
            Some(((floor.height + opposite.height) + (beside.height + ahead.height)) / 4.0)
        };
        let mut last = (0..size.x).find_map(|x| corner(x, 0)).unwrap_or(0.0);
        let mut values = Vec::with_capacity((size.x * size.y) as usize);
        for index in 0..size.x * size.y {
            last = corner(index % size.x, index / size.x).unwrap_or(last);
            values.push(last);
        }
        if values.iter().all(|&value| value == last) {
            values = vec![last];
        }
        Heights { min: self.min, size, values }
    }
}

/// Whether all that the layer has in the eight cells round a floor is what steps from that floor lead to.
fn fits(floors: &Floors, floor: &Floor, owners: &[u32]) -> bool {
    let agrees = |offset: IVec2, reached: u32| {
        let owner = owners[floors.window.index(floor.cell.x + offset.x, floor.cell.y + offset.y)];
        owner == NONE || owner == reached
    };
    [(0, 1), (2, -1)].into_iter().all(|(across, x)| {
        agrees(ivec2(x, 0), floor.neighbors[across])
            && [(1, 1), (3, -1)].into_iter().all(|(along, y)| {
                let diagonal = floors.neighbor(floor, along).map_or(NONE, |next| next.neighbors[across]);
                agrees(ivec2(0, y), floor.neighbors[along]) && agrees(ivec2(x, y), diagonal)
            })
    })
}
