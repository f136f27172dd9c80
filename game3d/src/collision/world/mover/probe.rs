//! A body tried out among its surroundings, which stand still. Nothing in the world changes.

use smallvec::SmallVec;

use super::planes::{PartId, Planes, effective_normal};
use crate::collision::aabb::Aabb;
use crate::collision::narrow_phase::{Convex, Impact, Separation, impact, separation};
use crate::collision::tolerance::{MAX_PUSHES, MAX_SLIDES, MIN_GAIN, MOVER_SLACK, SLOP, SOLID_SLACK, TOUCH};
use crate::collision::world::body::Body;
use crate::collision::world::broad_phase::grid::Group;
use crate::collision::world::broad_phase::static_cache::StaticCache;
use crate::collision::world::store::Store;
use crate::simd::Vec3A;

/// A convex part of a nearby body.
#[derive(Clone, Copy)]
pub struct Obstacle {
    pub hull: Convex,
    pub id: PartId,
    pub is_mover: bool,
}

/// What counts as an obstacle.
#[derive(Clone, Copy, PartialEq)]
pub enum ObstacleFilter {
    Solids,
    All,
    /// All but the moving bodies it is already inside.
    ClearMovers,
    /// The solids that it is not already inside.
    Clear,
}

/// A moving body and a platform that has just moved near it. The platform is already at its end, where the body may be
/// inside or beyond it, so it is an obstacle only in the parts that the body is known to be on the right side of.
#[derive(Clone)]
pub struct PlatformPair {
    pub slot: u32,
    pub platform: u32,
    pub motion: Vec3A,

    /// Where the body is known to be clear of the platform at its end. `None` once it is inside for this tick.
    pub clear_at: Option<Vec3A>,
    /// The parts that have pushed or carried it.
    pub solid_parts: SmallVec<[u32; 6]>,
}

/// How a push ended.
pub enum PushOutcome {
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
    pub platforms: &'a [PlatformPair],
    pub cache: &'a StaticCache,
    filter: ObstacleFilter,
    obstacles: &'a mut Vec<Obstacle>,
    /// Every obstacle that reaches into this region is among `obstacles`.
    region: Aabb,
}

impl<'a> Probe<'a> {
    #[inline]
    pub fn new(
        store: &'a Store,
        slot: u32,
        filter: ObstacleFilter,
        obstacles: &'a mut Vec<Obstacle>,
    ) -> Self {
        let (hull, cache) = (&store[slot].hull, &store.static_caches[slot as usize]);
        Self { store, hull: *hull, slot, platforms: &[], cache, filter, obstacles, region: Aabb::EMPTY }
    }

    /// Starts over from `center`, minding other obstacles.
    pub fn restart(&mut self, center: Vec3A, filter: ObstacleFilter) {
        (self.hull.center, self.filter, self.region) = (center, filter, Aabb::EMPTY);
    }

    /// The obstacles within touch of `bounds`, and maybe more.
    #[inline(always)]
    pub fn cover(&mut self, bounds: &Aabb) -> &[Obstacle] {
        if !self.region.contains(&bounds.grown(TOUCH)) {
            self.gather(bounds);
        }
        self.obstacles
    }

    fn gather(&mut self, bounds: &Aabb) {
        // The spare room saves gathering again after rounding or a small correction.
        self.region = bounds.grown(2.0 * TOUCH);
        self.obstacles.clear();
        let (store, own) = (self.store, &self.store[self.slot]);
        if let Some(known) = self.cache.within(&store.grid, &self.region) {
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
        if matches!(self.filter, ObstacleFilter::All | ObstacleFilter::ClearMovers) {
            self.search(Group::Movers);
        }
    }

    fn search(&mut self, group: Group) {
        let (store, region) = (self.store, self.region);
        store.neighbours(self.slot, group, &region, |slot, body| {
            match self.platforms.iter().find(|pair| pair.platform == slot) {
                None => self.take(slot, body),
                Some(pair) if pair.solid_parts.is_empty() => {}
                Some(pair) => {
                    self.take(slot, body);
                    self.obstacles.retain(|it| it.id.0 != slot || pair.solid_parts.contains(&it.id.1));
                }
            }
        });
    }

    #[inline(always)]
    fn take(&mut self, slot: u32, body: &Body) {
        if !body.is_surface && matches!(self.filter, ObstacleFilter::Solids | ObstacleFilter::All) {
            self.obstacles.push(Obstacle { hull: body.hull, id: (slot, 0), is_mover: body.is_mover() });
        } else {
            self.take_parts(slot, body);
        }
    }

    fn take_parts(&mut self, slot: u32, body: &Body) {
        let known = self.store.triangle_caches.get(self.slot, (slot, self.store.grid.revision()));
        let Self { hull, filter, obstacles, region, .. } = self;
        let is_mover = body.is_mover();
        let must_be_clear = *filter == ObstacleFilter::Clear || is_mover;
        body.placed().parts_in(region, known, |part, index| {
            if part.bounds().overlaps(region) && (!must_be_clear || separation(hull, part).gap > -TOUCH) {
                obstacles.push(Obstacle { hull: *part, id: (slot, index), is_mover });
            }
        });
    }

    /// Moves as far along `motion` as is free, and tells what stopped it. `known` are the planes it slides on.
    #[inline(always)]
    pub fn advance(&mut self, motion: Vec3A, known: &Planes) -> Option<(Impact, &Obstacle)> {
        self.cover(&self.hull.bounds().swept(motion));
        let mut first: Option<(Impact, &Obstacle)> = None;
        for obstacle in self.obstacles.iter() {
            if let Some(found) = impact(&self.hull, &obstacle.hull, motion, SLOP, !known.has(obstacle.id))
                && first.is_none_or(|(first, _)| found.rank < first.rank)
            {
                first = Some((found, obstacle));
            }
        }
        self.hull.center += motion * first.map_or(1.0, |(first, _)| first.time);
        first
    }

    pub fn touches(&self, part: PartId) -> bool {
        self.obstacles
            .iter()
            .any(|obstacle| obstacle.id == part && separation(&self.hull, &obstacle.hull).gap < TOUCH)
    }

    /// The deepest overlap that is more than slack, among the obstacles for which `counts` holds.
    pub fn deepest(&mut self, counts: impl Fn(&Obstacle) -> bool) -> Option<(Separation, Obstacle)> {
        self.cover(&self.hull.bounds());
        let overlaps = self.obstacles.iter().filter(|obstacle| counts(obstacle)).filter_map(|obstacle| {
            let plane = separation(&self.hull, &obstacle.hull);
            (plane.gap < -if obstacle.is_mover { MOVER_SLACK } else { SOLID_SLACK })
                .then_some((plane, obstacle))
        });
        overlaps.min_by(|a, b| a.0.gap.total_cmp(&b.0.gap)).map(|(plane, obstacle)| (plane, *obstacle))
    }

    /// Gains `distance` along `normal`, sliding along whatever is in the way.
    pub fn push_along(
        &mut self,
        normal: Vec3A,
        mut distance: f32,
        level: bool,
        stop_at_movers: bool,
    ) -> PushOutcome {
        let mut planes = Planes::default();
        let wanted = if level { normal.with_y(0.0) } else { normal };
        for _ in 0..MAX_SLIDES {
            let direction = planes.clip(wanted);
            let gain = direction.dot(normal);
            if gain < MIN_GAIN {
                break;
            }
            let motion = direction * (distance / gain);
            let Some((hit, obstacle)) = self.advance(motion, &planes) else { return PushOutcome::Done };
            distance *= 1.0 - hit.time;
            if obstacle.is_mover && stop_at_movers {
                let yields = (motion * (1.0 - hit.time)).project_onto_normalized(hit.normal);
                return PushOutcome::Reached { short: distance, mover: obstacle.id.0, yields };
            }
            planes.add(obstacle.id, effective_normal(hit.normal, level));
        }
        PushOutcome::Pinned(distance)
    }

    /// Pushes it out of everything. Returns whether that worked.
    pub fn depenetrate(&mut self, level: bool) -> bool {
        for _ in 0..MAX_PUSHES {
            let Some((plane, _)) = self.deepest(|_| true) else { return true };
            if !matches!(self.push_along(plane.normal, -plane.gap, level, false), PushOutcome::Done) {
                break;
            }
        }
        self.deepest(|_| true).is_none()
    }
}
