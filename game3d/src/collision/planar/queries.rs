//! Testing and moving a 2D shape among solids.

use glam::Vec2;

use super::shape::{Shape2d, checked, in_metres, in_pixels};
use super::solids::{Solid2d, Solids2d};
use crate::collision::error::Result;
use crate::collision::narrow_phase::{Convex, Impact, Separation, contact_point, impact, separation};
use crate::collision::tolerance::{
    FLOOR, MAX_PUSHES, MAX_SLIDES, PIXELS_PER_METRE, SLOP, SOLID_SLACK, TOUCH,
};
use crate::collision::world::Planes;
use crate::simd::Vec3A;

/// Where a [`Shape2d`] meets a solid.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit2d {
    /// Which solid.
    pub solid: Solid2d,
    /// The share of the motion done by then, from 0 to 1.
    pub time: f32,
    /// Where they touch.
    pub point: Vec2,
    /// The solid's unit normal there, which points at the shape.
    pub normal: Vec2,
    /// How far the shape must move along the normal to be clear, if it began inside the solid; otherwise 0.
    pub depth: f32,
}

/// The outcome of [`Shape2d::slide`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Slide2d {
    /// How far the shape has got. Add this to its position.
    pub motion: Vec2,
    /// What it ran into, in order.
    pub hits: Vec<Hit2d>,
}

impl Slide2d {
    /// Whether it ran into a surface that faces against this direction, to within about 45°. With `Vec2::Y`, which is
    /// down, this tells whether it stands on a floor.
    pub fn is_blocked(&self, direction: Vec2) -> bool {
        self.hits.iter().any(|hit| -hit.normal.dot(direction.normalize_or_zero()) >= FLOOR)
    }

    /// What the surfaces that it ran into leave of a velocity.
    pub fn clip(&self, velocity: Vec2) -> Vec2 {
        let mut planes = Planes::default();
        self.hits.iter().for_each(|hit| planes.add(part_of(hit.solid), hit.normal.extend(0.0).into()));
        in_pixels(planes.clip(in_metres(velocity)))
    }
}

fn part_of(solid: Solid2d) -> (u32, u32) {
    match solid {
        Solid2d::Shape(at) => (u32::MAX, at as u32),
        Solid2d::Tile(cell) => cell.into(),
    }
}

/// A query fails, naming the number, if a centre, a size or a motion is not finite or is beyond a million pixels, or if
/// a size is negative. Shapes that overlap by less than a fiftieth of a pixel only touch.
impl Shape2d {
    /// Whether it overlaps any of the solids.
    pub fn overlaps(&self, solids: &(impl Solids2d + ?Sized)) -> Result<bool> {
        Ok(self.deepest(solids)?.is_some())
    }

    /// Each solid that it overlaps, with the shortest way out of that one.
    pub fn overlapping(&self, solids: &(impl Solids2d + ?Sized)) -> Result<Vec<Hit2d>> {
        let mut all = Vec::new();
        self.each_overlap(solids, |hit| all.push(hit)).map(|()| all)
    }

    /// The first solid that it would hit on moving by `motion`, or the one that it is deepest in at the start.
    ///
    /// It misses a solid that it touches and moves along, and the seams between tiles that are flush.
    pub fn sweep(&self, motion: Vec2, solids: &(impl Solids2d + ?Sized)) -> Result<Option<Hit2d>> {
        let motion = checked("a motion", motion)?;
        self.deepest(solids)?
            .map_or_else(|| self.first_hit(motion, solids, &Planes::default()), |it| Ok(Some(it)))
    }

    /// Moves it by `motion`, sliding along whatever it runs into. It passes through nothing, however fast it is.
    ///
    /// If it starts partly inside solids, it is first pushed out.
    pub fn slide(&self, motion: Vec2, solids: &(impl Solids2d + ?Sized)) -> Result<Slide2d> {
        let (motion, mut slide) = (checked("a motion", motion)?, Slide2d::default());
        for _ in 0..MAX_PUSHES {
            let Some(hit) = self.moved(slide.motion).deepest(solids)? else { break };
            self.go(hit.normal * hit.depth, solids, &mut slide)?;
        }
        slide.hits.clear();
        self.go(motion, solids, &mut slide).map(|()| slide)
    }

    fn go(&self, motion: Vec2, solids: &(impl Solids2d + ?Sized), slide: &mut Slide2d) -> Result<()> {
        let (mut planes, mut left) = (Planes::default(), 1.0);
        for _ in 0..MAX_SLIDES {
            let rest = in_pixels(planes.clip(in_metres(motion))) * left;
            let hit = self.moved(slide.motion).first_hit(rest, solids, &planes)?;
            slide.motion += rest * hit.map_or(1.0, |hit| hit.time);
            let Some(hit) = hit else { break };
            left *= 1.0 - hit.time;
            planes.add(part_of(hit.solid), hit.normal.extend(0.0).into());
            slide.hits.push(Hit2d { time: 1.0 - left, ..hit });
        }
        Ok(())
    }

    /// Visits the solids that it may meet. All is measured from its own centre, so it is as exact far out.
    fn each_along(
        &self,
        motion: Vec2,
        solids: &(impl Solids2d + ?Sized),
        mut visit: impl FnMut(Solid2d, &Convex, &Convex),
    ) -> Result<()> {
        self.check()?;
        let (own, mut outcome) = (self.convex(self.center()), Ok(()));
        let reach = own.bounds().swept(in_metres(motion)).grown(TOUCH);
        solids.each_along(self.bounds().grown(TOUCH * PIXELS_PER_METRE), motion, &mut |solid, shape| {
            match shape.check().map(|()| shape.convex(self.center())) {
                Ok(other) if other.bounds().overlaps(&reach) => visit(solid, &own, &other),
                Ok(_) => {}
                Err(error) => outcome = Err(error),
            }
        });
        outcome
    }

    fn hit(&self, solid: Solid2d, own: &Convex, other: &Convex, plane: Separation, time: f32) -> Hit2d {
        let point = self.center() + in_pixels(contact_point(own, other, plane));
        Hit2d {
            solid,
            time,
            point,
            normal: plane.normal.truncate(),
            depth: plane.gap.abs() * PIXELS_PER_METRE,
        }
    }

    fn each_overlap(&self, solids: &(impl Solids2d + ?Sized), mut visit: impl FnMut(Hit2d)) -> Result<()> {
        self.each_along(Vec2::ZERO, solids, |solid, own, other| {
            let plane = separation(own, other);
            if plane.gap < -SOLID_SLACK {
                visit(self.hit(solid, own, other, plane, 0.0));
            }
        })
    }

    fn deepest(&self, solids: &(impl Solids2d + ?Sized)) -> Result<Option<Hit2d>> {
        let mut deepest: Option<Hit2d> = None;
        self.each_overlap(solids, |hit| deepest = deepest.filter(|it| it.depth >= hit.depth).or(Some(hit)))?;
        Ok(deepest)
    }

    /// `known` are the planes that it slides on.
    fn first_hit(
        &self,
        motion: Vec2,
        solids: &(impl Solids2d + ?Sized),
        known: &Planes,
    ) -> Result<Option<Hit2d>> {
        let (way, mut first): (Vec3A, Option<(Impact, Solid2d, Convex)>) = (in_metres(motion), None);
        self.each_along(motion, solids, |solid, own, other| {
            if let Some(found) = impact(own, other, way, SLOP, !known.has(part_of(solid)))
                && first.is_none_or(|(first, ..)| found.rank < first.rank)
            {
                first = Some((found, solid, *other));
            }
        })?;
        Ok(first.map(|(Impact { time, normal, .. }, solid, other)| {
            let own = self.convex(self.center()).at(way * time);
            self.hit(solid, &own, &other, Separation { normal, gap: 0.0 }, time)
        }))
    }
}
