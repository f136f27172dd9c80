//! A body tried out among its surroundings, which stand still. Nothing in the world changes.

use glam::Vec3A;

use super::body::Body;
use super::grid::Group;
use super::haunt::Haunt;
use super::planes::{PartId, Planes, felt};
use super::store::Store;
use crate::collision::aabb::Aabb;
use crate::collision::narrow::{Convex, Impact, Separation, impact, separation};
use crate::collision::tolerance::{MAX_PUSHES, MAX_SLIDES, MIN_GAIN, MOVER_SLACK, SLOP, SOLID_SLACK, TOUCH};

/// A convex part of a nearby body.
#[derive(Clone, Copy)]
pub struct Piece {
    pub hull: Convex,
    pub id: PartId,
    pub is_mover: bool,
}

/// What counts as an obstacle.
#[derive(Clone, Copy, PartialEq)]
pub enum Obstacles {
    Solids,
    All,
    /// All but the moving bodies it is already inside.
    ClearMovers,
    /// Only what it is not already inside.
    Clear,
}

/// How a shove ended.
pub enum Shove {
    Done,
    /// It is wedged, this far short.
    Pinned(f32),
    /// It has reached a moving body, this far short. That one must go by `yields` to let it finish.
    Reached {
        short: f32,
        mover: u32,
        yields: Vec3A,
    },
}

pub struct Probe<'a> {
    pub store: &'a Store,
    pub hull: Convex,
    pub slot: u32,
    pub ignored: Option<u32>,
    pub haunt: &'a Haunt,
    obstacles: Obstacles,
    pieces: &'a mut Vec<Piece>,
    /// Every obstacle that reaches into this region is among the pieces.
    region: Aabb,
}

impl<'a> Probe<'a> {
    #[inline]
    pub fn new(store: &'a Store, slot: u32, obstacles: Obstacles, pieces: &'a mut Vec<Piece>) -> Self {
        let (hull, haunt) = (&store[slot].hull, &store.haunts[slot as usize]);
        Self { store, hull: *hull, slot, ignored: None, haunt, obstacles, pieces, region: Aabb::EMPTY }
    }

    /// The obstacles within touch of `bounds`, and maybe more.
    #[inline(always)]
    pub fn cover(&mut self, bounds: &Aabb) -> &[Piece] {
        if !self.region.contains(&bounds.grown(TOUCH)) {
            self.gather(bounds);
        }
        self.pieces
    }

    fn gather(&mut self, bounds: &Aabb) {
        // The spare room saves gathering again after rounding or a small correction.
        self.region = bounds.grown(2.0 * TOUCH);
        self.pieces.clear();
        let (store, own) = (self.store, &self.store[self.slot]);
        if let Some(known) = self.haunt.within(&store.grid, &self.region) {
            for &slot in known {
                if store.grid.bounds(slot).overlaps(&self.region)
                    && store[slot].settings.layers.meets(own.settings.layers)
                {
                    self.take(slot, &store[slot]);
                }
            }
        } else {
            self.search(Group::Statics);
        }
        if store.grid.has(Group::Platforms) {
            self.search(Group::Platforms);
        }
        if self.obstacles != Obstacles::Solids {
            self.search(Group::Movers);
        }
    }

    fn search(&mut self, group: Group) {
        let (store, region) = (self.store, self.region);
        store.neighbours(self.slot, group, &region, |slot, body| {
            if self.ignored != Some(slot) {
                self.take(slot, body);
            }
        });
    }

    #[inline(always)]
    fn take(&mut self, slot: u32, body: &Body) {
        if !body.is_mesh && matches!(self.obstacles, Obstacles::Solids | Obstacles::All) {
            self.pieces.push(Piece { hull: body.hull, id: (slot, 0), is_mover: body.is_mover() });
        } else {
            self.take_parts(slot, body);
        }
    }

    fn take_parts(&mut self, slot: u32, body: &Body) {
        let Self { hull, obstacles, pieces, region, .. } = self;
        let is_mover = body.is_mover();
        let must_be_clear = *obstacles == Obstacles::Clear || is_mover;
        body.placed().parts_near(region, 0.0, |part, index, _| {
            if part.bounds().overlaps(region) && (!must_be_clear || separation(hull, part).gap > -TOUCH) {
                pieces.push(Piece { hull: *part, id: (slot, index), is_mover });
            }
        });
    }

    /// Moves as far along `motion` as is free, and tells what stopped it. `known` are the planes it slides on.
    #[inline(always)]
    pub fn advance(&mut self, motion: Vec3A, known: &Planes) -> Option<(Impact, &Piece)> {
        self.cover(&self.hull.bounds().swept(motion));
        let mut first: Option<(Impact, &Piece)> = None;
        for piece in self.pieces.iter() {
            if let Some(found) = impact(&self.hull, &piece.hull, motion, SLOP, !known.has(piece.id))
                && first.is_none_or(|(first, _)| found.rank < first.rank)
            {
                first = Some((found, piece));
            }
        }
        self.hull.center += motion * first.map_or(1.0, |(first, _)| first.time);
        first
    }

    pub fn touches(&self, part: PartId) -> bool {
        self.pieces.iter().any(|piece| piece.id == part && separation(&self.hull, &piece.hull).gap < TOUCH)
    }

    /// The deepest overlap that is more than slack, among the pieces that `counts`.
    pub fn deepest(&mut self, counts: impl Fn(&Piece) -> bool) -> Option<(Separation, Piece)> {
        self.cover(&self.hull.bounds());
        let overlaps = self.pieces.iter().filter(|piece| counts(piece)).filter_map(|piece| {
            let plane = separation(&self.hull, &piece.hull);
            (plane.gap < -if piece.is_mover { MOVER_SLACK } else { SOLID_SLACK }).then_some((plane, piece))
        });
        overlaps.min_by(|a, b| a.0.gap.total_cmp(&b.0.gap)).map(|(plane, piece)| (plane, *piece))
    }

    /// Gains `distance` along `normal`, sliding along whatever is in the way.
    pub fn shove(&mut self, normal: Vec3A, mut distance: f32, level: bool, stop_at_movers: bool) -> Shove {
        let mut planes = Planes::default();
        let wanted = if level { normal.with_y(0.0) } else { normal };
        for _ in 0..MAX_SLIDES {
            let direction = planes.clip(wanted);
            let gain = direction.dot(normal);
            if gain < MIN_GAIN {
                break;
            }
            let motion = direction * (distance / gain);
            let Some((hit, piece)) = self.advance(motion, &planes) else { return Shove::Done };
            distance *= 1.0 - hit.time;
            if piece.is_mover && stop_at_movers {
                let yields = (motion * (1.0 - hit.time)).project_onto_normalized(hit.normal);
                return Shove::Reached { short: distance, mover: piece.id.0, yields };
            }
            planes.add(piece.id, felt(hit.normal, level));
        }
        Shove::Pinned(distance)
    }

    /// Pushes it out of everything. Returns whether that worked.
    pub fn come_clear(&mut self, level: bool) -> bool {
        for _ in 0..MAX_PUSHES {
            let Some((plane, _)) = self.deepest(|_| true) else { return true };
            if !matches!(self.shove(plane.normal, -plane.gap, level, false), Shove::Done) {
                return false;
            }
        }
        false
    }
}
