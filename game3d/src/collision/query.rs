//! Questions about two placed shapes, or a ray and one.

use glam::Vec3;

use super::aabb::{Aabb, pace};
use super::error::{CollisionError, Result, in_range, within};
use super::narrow_phase::{
    self, Cast, Convex, Impact, Separation, contact_point, exact_separation, separation,
};
use super::shape::Placed;
use super::tolerance::{CONTACT, CREEP, MAX_LENGTH};
use crate::simd::Vec3A;

/// Where two shapes are nearest, or deepest in each other.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The point on the first shape's surface.
    pub on_first: Vec3,
    /// The point on the second shape's surface.
    pub on_second: Vec3,
    /// The unit direction that takes the first shape away from the second.
    pub normal: Vec3,
    /// The distance between the shapes; negative when they overlap.
    pub distance: f32,
}

impl Contact {
    /// How far the first shape must move along the normal to be clear; 0 if it is.
    pub fn depth(&self) -> f32 {
        (-self.distance).max(0.0)
    }

    fn new(a: &Convex, b: &Convex, plane: Separation) -> Self {
        let point = contact_point(a, b, plane);
        let on_first = (point + plane.normal * plane.gap).into();
        Self { on_first, on_second: point.into(), normal: plane.normal.into(), distance: plane.gap }
    }
}

/// The first touch of a [`sweep`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SweepHit {
    /// The share of the motion done by then, from 0 to 1.
    pub time: f32,
    /// Where the shapes touch at that time.
    pub point: Vec3,
    /// The second shape's unit normal there, which points at the first.
    pub normal: Vec3,
}

/// The outcome of a [`sweep`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sweep {
    /// The whole motion is free.
    Miss,
    /// The shapes meet on the way.
    Hit(SweepHit),
    /// They overlap before they move.
    Overlap(Contact),
}

impl Sweep {
    /// The share of the motion that is free: 1 for a miss and 0 for an overlap.
    pub fn free_share(&self) -> f32 {
        match self {
            Self::Miss => 1.0,
            Self::Hit(hit) => hit.time,
            Self::Overlap(_) => 0.0,
        }
    }
}

/// A half line, or a stretch of one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    origin: Vec3,
    direction: Vec3,
    length: f32,
}

impl Ray {
    /// Further than any two points can be apart.
    const ENDLESS: f32 = 8.0 * MAX_LENGTH;

    /// An endless ray. The direction need not be of unit length.
    ///
    /// # Errors
    /// If the origin is not finite or is beyond 1,000 km, or the direction is zero or not finite.
    pub fn new(origin: Vec3, direction: Vec3) -> Result<Self> {
        within("a ray's origin", origin, MAX_LENGTH)?;
        let direction = (direction / direction.abs().max_element()).try_normalize();
        let direction = direction.ok_or(CollisionError::NoDirection { what: "a ray's direction" })?;
        Ok(Self { origin, direction, length: Self::ENDLESS })
    }

    /// The same ray, ending after `length` metres.
    ///
    /// # Errors
    /// If the length is negative or not a number.
    pub fn up_to(self, length: f32) -> Result<Self> {
        let length = in_range("a ray's length", length, 0.0..=f32::INFINITY)?.min(Self::ENDLESS);
        Ok(Self { length, ..self })
    }

    /// Where it starts.
    pub fn origin(&self) -> Vec3 {
        self.origin
    }

    /// Its unit direction.
    pub fn direction(&self) -> Vec3 {
        self.direction
    }

    pub(super) fn length(&self) -> f32 {
        self.length
    }
}

/// Where a ray meets a shape.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// Metres along the ray.
    pub distance: f32,
    /// The point met.
    pub point: Vec3,
    /// The surface's unit normal, on the ray's side.
    pub normal: Vec3,
    /// Which triangle, for a mesh. A height field has two for each cell, and its cells are counted row by row.
    pub triangle: Option<u32>,
}

/// Whether two shapes overlap. Shapes that only touch, to within 0.05 mm, do not.
pub fn overlaps(a: &Placed, b: &Placed) -> bool {
    let mut found = false;
    a.each_part(|own| {
        b.parts_near(&own.bounds(), if found { -1.0 } else { 0.0 }, |other, _, limit| {
            found = found || separation(own, other).gap < -CONTACT;
            *limit = if found { -1.0 } else { 0.0 };
        });
    });
    found
}

/// The closest points of two shapes, or their deepest if they overlap.
pub fn closest_points(a: &Placed, b: &Placed) -> Contact {
    let (own, other, plane) = nearest_parts(a, b, f32::MAX, exact_separation);
    Contact::new(&own, &other, plane)
}

/// The shortest way to part two shapes, if they overlap. With a mesh, that is the way out of the deepest
/// triangle, which may leave the shape in others.
pub fn penetration(a: &Placed, b: &Placed) -> Option<Contact> {
    let (own, other, plane) = nearest_parts(a, b, 0.0, separation);
    (plane.gap < -CONTACT).then(|| Contact::new(&own, &other, plane))
}

/// The point of a shape that is closest to `point`: `point` itself if it is inside.
///
/// # Errors
/// If the point is not finite or is beyond 1,000 km.
pub fn closest_point(shape: &Placed, point: Vec3) -> Result<Vec3> {
    let probe = Placed { hull: Convex::point(within("a point", point, MAX_LENGTH)?), surface: None };
    let contact = closest_points(&probe, shape);
    Ok(if contact.distance <= 0.0 { point } else { contact.on_second })
}

/// The pair of parts with the least gap. The gap is infinite if none was within `limit`.
pub(super) fn nearest_parts(
    a: &Placed,
    b: &Placed,
    limit: f32,
    measure: impl Fn(&Convex, &Convex) -> Separation,
) -> (Convex, Convex, Separation) {
    let mut best = (a.hull, b.hull, Separation { normal: Vec3A::Y, gap: f32::INFINITY });
    a.parts_near(&b.aabb(), limit, |own, _, outer| {
        b.parts_near(&own.bounds(), *outer, |other, _, inner| {
            let plane = measure(own, other);
            if plane.gap < best.2.gap {
                best = (*own, *other, plane);
                *inner = inner.min(plane.gap.max(0.0));
                *outer = *inner;
            }
        });
    });
    best
}

/// Where a ray first meets a shape. One that starts inside a solid hits at distance 0, with its normal against
/// the ray.
pub fn cast_ray(ray: &Ray, shape: &Placed) -> Option<RayHit> {
    let (origin, direction) = (Vec3A::from(ray.origin), Vec3A::from(ray.direction));
    let (enter, leave) = Aabb::point(origin).passage(pace(direction), &shape.aabb().grown(CONTACT));
    // Casting only across the shape's bounds keeps the precision of a short ray.
    let (skipped, end) = ((enter * 0.999 - 1.0).max(0.0), (leave * 1.001 + 1.0).min(ray.length));
    if skipped > end {
        return None;
    }
    let (start, motion) = (origin + direction * skipped, direction * (end - skipped));
    let hit = |time: f32, normal: Vec3A, triangle| {
        let (distance, point) = (skipped + time * (end - skipped), (start + motion * time).into());
        RayHit { distance, point, normal: normal.into(), triangle }
    };
    let Some(surface) = shape.surface else {
        return match narrow_phase::cast_ray(start, motion, &shape.hull) {
            Cast::Miss => None,
            Cast::Inside => Some(hit(0.0, -direction, None)),
            Cast::Hit { time, normal } => Some(hit(time, normal, None)),
        };
    };
    // In the surface's own space, neighbouring triangles have their shared corners exactly alike.
    let (from, along, mut best) = (shape.hull.to_local(start), shape.hull.axes.transpose() * motion, None);
    surface.along_ray(from, along, |index, corners, limit| {
        if let Cast::Hit { time, normal } = narrow_phase::cast_ray(from, along, &Convex::triangle(corners))
            && time <= *limit
        {
            (*limit, best) = (time, Some((time, normal, index)));
        }
    });
    best.map(|(time, normal, index)| hit(time, shape.hull.axes * normal, Some(index)))
}

/// Moves both shapes in straight lines, without turning, and finds when they first touch.
///
/// Shapes that start out touching hit at time 0 if they move into each other, and miss if they move along or
/// apart.
///
/// # Errors
/// If a motion is not finite or is longer than 1,000 km.
#[inline]
pub fn sweep(a: &Placed, a_motion: Vec3, b: &Placed, b_motion: Vec3) -> Result<Sweep> {
    let carried = within("a motion", b_motion, MAX_LENGTH)?;
    let motion = within("a motion", a_motion, MAX_LENGTH)? - carried;
    if a.surface.is_some() || b.surface.is_some() {
        return Ok(sweep_parts(a, b, motion, carried).0);
    }
    Ok(match narrow_phase::cast(&a.hull, &b.hull, motion) {
        Cast::Miss => Sweep::Miss,
        Cast::Inside => sweep_parts(a, b, motion, carried).0,
        Cast::Hit { normal, .. } if -normal.dot(motion) <= CREEP * motion.abs().element_sum() => Sweep::Miss,
        Cast::Hit { time, normal } => hit(&a.hull, &b.hull, motion, carried, time, normal),
    })
}

#[inline(always)]
fn hit(a: &Convex, b: &Convex, motion: Vec3A, carried: Vec3A, time: f32, normal: Vec3A) -> Sweep {
    let point = contact_point(&a.at(a.center + motion * time), b, Separation { normal, gap: 0.0 });
    Sweep::Hit(SweepHit { time, point: (point + carried * time).into(), normal: normal.into() })
}

/// A sweep that does not catch on seams, with a rank that is least for the outcome that comes first. `motion`
/// is relative to `b`, which itself moves by `carried`.
#[inline(never)]
pub(super) fn sweep_parts(a: &Placed, b: &Placed, motion: Vec3A, carried: Vec3A) -> (Sweep, f32) {
    if let Some(contact) = penetration(a, b) {
        return (Sweep::Overlap(contact), contact.distance);
    }
    let mut best: Option<(Convex, Convex, Impact)> = None;
    a.parts_along(&b.aabb(), -motion, 1.0, |own, _, outer| {
        b.parts_along(&own.bounds(), motion, *outer, |other, _, inner| {
            // A triangle cannot shrink, so against one the other shape does.
            let found = if a.surface.is_some() {
                narrow_phase::impact(other, own, -motion, CONTACT, true)
                    .map(|hit| Impact { normal: -hit.normal, ..hit })
            } else {
                narrow_phase::impact(own, other, motion, CONTACT, true)
            };
            if let Some(found) = found.filter(|found| best.is_none_or(|best| found.rank < best.2.rank)) {
                best = Some((*own, *other, found));
                *inner = inner.min(found.rank);
                *outer = *inner;
            }
        });
    });
    best.map_or((Sweep::Miss, f32::INFINITY), |(own, other, found)| {
        // Now that the part is known, the whole shape gives the exact moment, unless it began touching.
        let (time, normal) = match narrow_phase::cast(&own, &other, motion) {
            Cast::Hit { time, normal } if found.time > 0.0 => (time, normal),
            _ => (found.time, found.normal),
        };
        (hit(&own, &other, motion, carried, time, normal), found.rank)
    })
}
