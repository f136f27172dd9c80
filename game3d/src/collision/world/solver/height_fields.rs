//! Keeps bodies on top of height fields, which have no thickness to push them out by.

use crate::collision::aabb::Aabb;
use crate::collision::narrow_phase::{Cast, cast, impact, separation};
use crate::collision::shape::Shape3d;
use crate::collision::tolerance::{SLOP, TOUCH, UPRIGHT};
use crate::collision::world::body::Body;
use crate::collision::world::broad_phase::grid::Group;
use crate::collision::world::store::Store;
use crate::simd::Vec3A;

/// The height of a level field over or under a point. A field that is tilted is only a surface, with no underside.
fn ground_height(field: &Body, point: Vec3A) -> Option<f32> {
    let heights = field.shape().as_field().filter(|_| field.hull.axes.y_axis.y > UPRIGHT)?;
    let local = field.hull.to_local(point);
    Some(field.hull.to_world(local.with_y(heights.height_at(local.xz())?)).y)
}

/// Gives a solid height field other heights on the same grid, and wakes the bodies where they differ. Returns false,
/// having done nothing, for any other change of shape.
pub fn edit_field(store: &mut Store, slot: u32, shape: &Shape3d) -> bool {
    let body = &store[slot];
    let Some((new, old)) = shape.as_field().zip(body.shape().as_field()) else { return false };
    let Some(changes) = new.changes_from(old).filter(|_| !body.settings.trigger) else { return false };
    let in_world = |local: Aabb| local.turned(&body.hull.axes).moved(body.hull.center);
    let regions: Vec<Aabb> = changes
        .map(|samples| in_world(new.bounds_around(samples).union(&old.bounds_around(samples))))
        .collect();
    let mut near = Vec::new();
    for region in &regions {
        store.neighbours(slot, Group::Movers, &region.grown(TOUCH), |other, mover| {
            let top = mover.hull.bounds().max.y;
            near.push((other, ground_height(body, mover.hull.center).is_some_and(|height| height < top)));
        });
        store.neighbours(slot, Group::Triggers, region, |other, _| near.push((other, false)));
    }
    for (other, was_above) in near {
        store.nudge(other);
        let mover = &mut store[other];
        (mover.may_overlap, mover.rest_ticks) = (true, 0);
        mover.cold.is_over_edit |= was_above;
    }
    store[slot].cold.shape = shape.clone();
    if !regions.is_empty() {
        store.update_bounds(slot);
    }
    if store[slot].is_fixed() {
        regions.into_iter().for_each(|region| store.note_static_change(region));
    }
    true
}

/// How far a body that is in or under a field must rise to be on it.
fn depth_under(body: &Body, field: &Body) -> Option<f32> {
    let (bounds, ground) = (body.hull.bounds(), field.placed());
    // A round body that only leans into a cliff is better pushed aside.
    ground_height(field, body.hull.center)
        .filter(|&height| height > bounds.min.y || body.hull.has_corners())?;
    let (drop, mut fall) = (ground.aabb().max.y - bounds.min.y + TOUCH, 1.0_f32);
    let (above, motion) = (body.hull.at(body.hull.center + Vec3A::Y * drop), Vec3A::NEG_Y * drop);
    ground.parts_along(&above.bounds(), motion, 1.0, |triangle, _, limit| {
        if let Cast::Hit { time, .. } = cast(&above.shrunk(SLOP), triangle, motion) {
            fall = fall.min(time);
            *limit = fall;
        }
    });
    Some(drop * (1.0 - fall)).filter(|&depth| depth > 0.0)
}

/// Lifts a body onto a field that was raised over it, or that it was put under. One that was put in a cellar stays.
pub fn unbury(store: &mut Store, slot: u32) {
    let (is_over_edit, body) = (std::mem::take(&mut store[slot].cold.is_over_edit), &store[slot]);
    let fields = store.fields.iter().map(|&field| &store[field]).filter(|field| {
        (is_over_edit || body.was_edited || field.was_edited)
            && !field.settings.trigger
            && field.settings.layers.meets(body.settings.layers)
    });
    let Some(depth) = fields.filter_map(|field| depth_under(body, field)).reduce(f32::max) else { return };
    let (lift, mut has_roof) = (Vec3A::Y * depth, false);
    for group in [Group::Statics, Group::Platforms].into_iter().filter(|_| !is_over_edit) {
        store.neighbours(slot, group, &body.hull.bounds().swept(lift), |_, solid| {
            has_roof |= solid.shape().as_field().is_none() && is_in_the_way(body, solid, lift);
        });
    }
    if !has_roof {
        store.shift(slot, store[slot].hull.center + lift);
        store[slot].ground.iter_mut().for_each(|ground| ground.point.y += depth);
    }
}

/// Whether a body would run into a part of a solid that it is not inside already.
fn is_in_the_way(body: &Body, solid: &Body, motion: Vec3A) -> bool {
    let mut is_hit = false;
    solid.placed().parts_in(&body.hull.bounds().swept(motion), None, |part, _| {
        is_hit |= separation(&body.hull, part).gap > -TOUCH
            && impact(&body.hull, part, motion, SLOP, false).is_some();
    });
    is_hit
}
