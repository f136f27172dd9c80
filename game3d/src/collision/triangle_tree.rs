//! A tree over triangles, which keeps them four to a leaf so that they are tested at once.

use std::cell::Cell;

use super::aabb::Aabb;
use super::bvh::{Boxes, Bvh, MovingBox, lanes};
use super::tolerance::{CONTACT, NEAR_MISS, ROUNDING};
use crate::simd::{Float4, Vec3A};

const FEW_LEAVES: usize = 5;

/// Four vectors: their x, their y and their z.
type Vectors = [Float4; 3];

#[inline(always)]
fn minus(a: &Vectors, b: &Vectors) -> Vectors {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

#[inline(always)]
fn dot(a: &Vectors, b: &Vectors) -> Float4 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[inline(always)]
fn cross(a: &Vectors, b: &Vectors) -> Vectors {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

#[inline(always)]
fn size(a: &Vectors) -> Float4 {
    a[0].abs() + a[1].abs() + a[2].abs()
}

#[derive(Clone, Copy)]
#[repr(C, align(32))]
struct Leaf {
    corners: [Vectors; 3],
    triangles: [u32; 4],
}

impl Leaf {
    const EMPTY: Self = Self { corners: [[Float4::ZERO; 3]; 3], triangles: [0; 4] };

    #[inline(always)]
    fn set(&mut self, lane: usize, triangle: u32, corners: [Vec3A; 3]) {
        self.triangles[lane] = triangle;
        for ([x, y, z], corner) in self.corners.iter_mut().zip(corners) {
            (x[lane], y[lane], z[lane]) = (corner.x, corner.y, corner.z);
        }
    }

    #[inline(always)]
    fn boxes(&self) -> Boxes {
        let [a, b, c] = &self.corners;
        let (min, max) = (|at: usize| a[at].min(b[at]).min(c[at]), |at: usize| a[at].max(b[at]).max(c[at]));
        Boxes([min(0), min(1), min(2), max(0), max(1), max(2)])
    }

    #[inline(always)]
    fn corners(&self, lane: usize) -> [Vec3A; 3] {
        let corner = |[x, y, z]: &Vectors| Vec3A::new(x[lane], y[lane], z[lane]);
        [corner(&self.corners[0]), corner(&self.corners[1]), corner(&self.corners[2])]
    }

    /// A bit for each triangle that a line passes through, or so near to that rounding could decide.
    #[inline(always)]
    fn near_line(&self, origin: &Vectors, direction: &Vectors) -> u32 {
        let [a, b, c] = &self.corners;
        let (first, second, offset) = (minus(b, a), minus(c, a), minus(origin, a));
        let across = cross(direction, &second);
        let area = dot(&first, &across);
        let sign = Float4::ONE.copysign(area);
        let (u, v) = (dot(&offset, &across) * sign, dot(direction, &cross(&offset, &first)) * sign);
        let sides = size(&first) + size(&second);
        let margin = (size(&offset) + sides) * sides * size(direction) * NEAR_MISS;
        (u.min(v).min(area.abs() - u - v) + margin).cmpge(Float4::ZERO).bitmask()
    }
}

/// A copy of the triangles of a tree that reach into a region.
pub struct FewTriangles {
    pub region: Aabb,
    /// More than the leaves hold if they did not fit.
    count: usize,
    leaves: [Leaf; FEW_LEAVES],
}

impl FewTriangles {
    /// Visits those that reach into `bounds`, in the order in which the tree would. Returns false, having visited none,
    /// if it may not have them all.
    #[inline]
    pub fn overlapping(&self, bounds: &Aabb, mut visit: impl FnMut(u32, [Vec3A; 3])) -> bool {
        let Some(leaves) = self.leaves.get(..self.count.div_ceil(4)).filter(|_| self.region.contains(bounds))
        else {
            return false;
        };
        let bounds = Boxes::splat(bounds);
        let all = leaves.iter().rev().fold(0, |mask, leaf| mask << 4 | leaf.boxes().overlap(&bounds));
        let mut left = all & ((1 << self.count) - 1);
        while left != 0 {
            let at = left.trailing_zeros() as usize;
            visit(leaves[at / 4].triangles[at % 4], leaves[at / 4].corners(at % 4));
            left &= left - 1;
        }
        true
    }
}

/// Each search gives its visitor a triangle's index and its corners.
pub struct TriangleTree {
    bvh: Bvh,
    leaves: Vec<Leaf>,
    bounds: Aabb,
}

impl TriangleTree {
    pub fn new(count: u32, corners: impl Fn(u32) -> [Vec3A; 3]) -> Self {
        let bounds: Vec<Aabb> = (0..count).map(|at| Aabb::of_triangle(corners(at))).collect();
        let mut leaves = Vec::with_capacity(count as usize / 3 + 1);
        let bvh = Bvh::new(&bounds, 4, |items, _| {
            let mut leaf = Leaf::EMPTY;
            items.iter().zip(0..4).for_each(|(item, lane)| leaf.set(lane, item.index, corners(item.index)));
            leaves.push(leaf);
            ((leaves.len() - 1) << 2 | (items.len() - 1)) as u32
        });
        Self { bounds: bvh.bounds(), bvh, leaves }
    }

    #[inline]
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// A leaf, and a bit for each of its lanes that is in use.
    #[inline(always)]
    fn leaf(&self, number: u32) -> (&Leaf, u32) {
        (&self.leaves[number as usize >> 2], (2 << (number & 3)) - 1)
    }

    /// Visits the triangles whose bounds `test` takes, as it must take all bounds that hold those.
    #[inline]
    pub fn select(&self, test: impl Fn(&Boxes) -> u32, mut visit: impl FnMut(u32, [Vec3A; 3])) {
        self.bvh.select(&test, |number| {
            let (leaf, used) = self.leaf(number);
            lanes(used & test(&leaf.boxes()))
                .for_each(|lane| visit(leaf.triangles[lane], leaf.corners(lane)));
        });
    }

    pub fn few_in(&self, region: Aabb) -> FewTriangles {
        let (mut few, bounds) =
            (FewTriangles { region, count: 0, leaves: [Leaf::EMPTY; FEW_LEAVES] }, Boxes::splat(&region));
        // Once they are too many, the rest of the search is cut short.
        let count = Cell::new(0);
        let test = |boxes: &Boxes| if count.get() > 4 * FEW_LEAVES { 0 } else { boxes.overlap(&bounds) };
        self.select(test, |triangle, corners| {
            let at = count.replace(count.get() + 1);
            if let Some(leaf) = few.leaves.get_mut(at / 4) {
                leaf.set(at % 4, triangle, corners);
            }
        });
        few.count = count.get();
        few
    }

    /// Visits the triangles whose bounds have a `cost` within `limit`, which `visit` may lower.
    #[inline]
    pub fn search(
        &self,
        cost: impl Fn(&Boxes) -> Float4,
        mut limit: f32,
        mut visit: impl FnMut(u32, [Vec3A; 3], &mut f32),
    ) {
        self.bvh.search(&cost, &mut limit, |number, limit| {
            let (leaf, used) = self.leaf(number);
            let costs = cost(&leaf.boxes());
            for lane in lanes(used) {
                if costs[lane] <= *limit {
                    visit(leaf.triangles[lane], leaf.corners(lane), limit);
                }
            }
        });
    }

    /// Visits the triangles that a point may meet within `limit` times `motion`. `visit` may lower the limit.
    #[inline]
    pub fn along_ray(
        &self,
        origin: Vec3A,
        motion: Vec3A,
        mut limit: f32,
        mut visit: impl FnMut(u32, [Vec3A; 3], &mut f32),
    ) {
        let reach = (origin.abs() + self.bounds.min.abs().max(self.bounds.max.abs())).max_element();
        let point = MovingBox::new(&Aabb::point(origin).grown(CONTACT + ROUNDING * reach), motion);
        let [origin, motion] = [origin, motion].map(|vector| vector.to_array().map(Float4::splat));
        self.bvh.search(&point, &mut limit, |number, limit| {
            let (leaf, used) = self.leaf(number);
            for lane in lanes(used & leaf.near_line(&origin, &motion)) {
                visit(leaf.triangles[lane], leaf.corners(lane), limit);
            }
        });
    }
}
