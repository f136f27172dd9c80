//! Rays, sweeps and overlaps against a whole world.

use glam::Vec3;

use super::body::{Body, BodyId};
use super::broad_phase::grid::Group;
use super::tick::CollisionWorld;
use crate::collision::aabb::Aabb;
use crate::collision::error::{Result, in_range, within};
use crate::collision::narrow_phase::{Convex, exact_separation};
use crate::collision::query::{Ray, RayHit, Sweep, cast_ray, nearest_parts, overlaps, sweep_parts};
use crate::collision::shape::Placed;
use crate::collision::steering;
use crate::collision::tolerance::{CONTACT, MAX_LENGTH};
use crate::simd::Vec3A;

/// Which bodies a query sees. By default: all but triggers.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct QueryFilter {
    mask: u32,
    except: Option<BodyId>,
    moving: bool,
    triggers: bool,
}

impl QueryFilter {
    /// Sees all but triggers.
    pub const fn new() -> Self {
        Self { mask: u32::MAX, except: None, moving: true, triggers: false }
    }

    /// Sees only the bodies on these layers.
    pub const fn layers(self, mask: u32) -> Self {
        Self { mask, ..self }
    }

    /// Overlooks one body, such as the one that asks. A later call replaces it; to overlook many, use layers.
    pub const fn except(self, body: BodyId) -> Self {
        Self { except: Some(body), ..self }
    }

    /// Overlooks solid moving bodies, as a camera's arm should.
    pub const fn without_moving(self) -> Self {
        Self { moving: false, ..self }
    }

    /// Sees triggers too.
    pub const fn with_triggers(self) -> Self {
        Self { triggers: true, ..self }
    }

    fn groups(self) -> impl Iterator<Item = Group> {
        let all = [
            (Group::Statics, true),
            (Group::Platforms, true),
            (Group::Movers, self.moving),
            (Group::Triggers, self.triggers),
        ];
        all.into_iter().filter_map(|(group, is_seen)| is_seen.then_some(group))
    }
}

impl Default for QueryFilter {
    fn default() -> Self {
        Self::new()
    }
}

/// Queries. They see every change at once, without waiting for a tick. Only `nearest` allocates.
impl CollisionWorld {
    /// The first body that a ray meets.
    pub fn cast_ray(&self, ray: &Ray, filter: QueryFilter) -> Option<(&Body, RayHit)> {
        let mut first: Option<(&Body, RayHit)> = None;
        self.along_ray(ray, filter, |body, hit, limit| {
            if first.is_none_or(|(known, first)| (hit.distance, body.id) < (first.distance, known.id)) {
                first = Some((body, hit));
                *limit = limit.min(hit.distance / ray.length());
            }
        });
        first
    }

    /// Calls `visit` for every body that a ray meets, in no particular order.
    pub fn cast_ray_all<'a>(
        &'a self,
        ray: &Ray,
        filter: QueryFilter,
        mut visit: impl FnMut(&'a Body, RayHit),
    ) {
        self.along_ray(ray, filter, |body, hit, _| visit(body, hit));
    }

    /// The first body that a shape would hit on moving by `motion`, or the one it is deepest in at the start.
    /// The [`Sweep`] is never a miss. Flush seams between bodies are passed over.
    ///
    /// # Errors
    /// If the motion is not finite or is longer than 1,000 km.
    pub fn sweep(&self, shape: &Placed, motion: Vec3, filter: QueryFilter) -> Result<Option<(&Body, Sweep)>> {
        let motion = within("a motion", motion, MAX_LENGTH)?;
        let (mut first, mut least) = (None, f32::INFINITY);
        self.along(&shape.aabb(), motion, filter, |body, limit| {
            let (outcome, rank) = sweep_parts(shape, &body.placed(), motion, Vec3A::ZERO);
            if rank < least {
                (first, least) = (Some((body, outcome)), rank);
                *limit = limit.min(rank.max(0.0));
            }
        });
        Ok(first)
    }

    /// Calls `visit` for every body that overlaps a shape, in no particular order.
    pub fn overlapping<'a>(&'a self, shape: &Placed, filter: QueryFilter, mut visit: impl FnMut(&'a Body)) {
        for group in filter.groups() {
            self.store.grid.near(group, filter.mask, &shape.aabb(), |slot| {
                let body = &self.store[slot];
                if Some(body.id) != filter.except && overlaps(shape, &body.placed()) {
                    visit(body);
                }
            });
        }
    }

    /// Up to `count` bodies that are within `max_distance` of a point, nearest first, each with the distance to its
    /// surface. That is 0 for one that holds the point. The greatest distance may be infinite.
    ///
    /// # Errors
    /// If the point is not finite or is beyond 1,000 km, or the distance is negative or not a number.
    pub fn nearest(
        &self,
        point: Vec3,
        max_distance: f32,
        count: usize,
        filter: QueryFilter,
    ) -> Result<Vec<(&Body, f32)>> {
        let point = Placed { hull: Convex::point(within("a point", point, MAX_LENGTH)?), surface: None };
        let furthest = in_range("a distance", max_distance, 0.0..=f32::INFINITY)?.min(8.0 * MAX_LENGTH);
        let (mut found, mut reach) = (Vec::new(), furthest.min(2.0));
        // Each search is twice as wide as the last, so all together cost little more than the last.
        loop {
            for group in filter.groups() {
                self.store.grid.near(group, filter.mask, &point.aabb().grown(reach), |slot| {
                    let body = &self.store[slot];
                    let distance =
                        nearest_parts(&point, &body.placed(), reach, exact_separation).2.gap.max(0.0);
                    found.extend(
                        (distance <= reach && Some(body.id) != filter.except).then_some((body, distance)),
                    );
                });
            }
            if found.len() >= count || reach == furthest {
                break;
            }
            found.clear();
            reach = furthest.min(2.0 * reach);
        }
        found.sort_unstable_by(|a, b| a.1.total_cmp(&b.1).then(a.0.id.cmp(&b.0.id)));
        found.truncate(count);
        Ok(found)
    }

    /// The [`steering::separation`] of a body from the moving bodies on the layers of `mask` within `radius`.
    ///
    /// # Errors
    /// If the body is gone, or the radius is negative or not finite.
    pub fn separation(&self, id: BodyId, radius: f32, mask: u32) -> Result<Vec3> {
        in_range("a separation radius", radius, 0.0..=MAX_LENGTH)?;
        let (position, mut force) = (self.existing(id)?.position(), Vec3::ZERO);
        self.store.grid.near(Group::Movers, mask, &Aabb::point(position.into()).grown(radius), |slot| {
            force += steering::separation(position, [self.store[slot].position()], radius);
        });
        Ok(force)
    }

    fn along_ray<'a>(
        &'a self,
        ray: &Ray,
        filter: QueryFilter,
        mut visit: impl FnMut(&'a Body, RayHit, &mut f32),
    ) {
        let motion = Vec3A::from(ray.direction()) * ray.length();
        self.along(&Aabb::point(ray.origin().into()), motion, filter, |body, limit| {
            if let Some(hit) = cast_ray(ray, &body.placed()) {
                visit(body, hit, limit);
            }
        });
    }

    fn along<'a>(
        &'a self,
        bounds: &Aabb,
        motion: Vec3A,
        filter: QueryFilter,
        mut visit: impl FnMut(&'a Body, &mut f32),
    ) {
        let (bounds, mut limit) = (bounds.grown(CONTACT), 1.0);
        for group in filter.groups() {
            self.store.grid.along(group, filter.mask, (&bounds, motion), &mut limit, |slot, limit| {
                if Some(self.store[slot].id) != filter.except {
                    visit(&self.store[slot], limit);
                }
            });
        }
    }
}
