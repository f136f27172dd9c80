//! A camera that circles a node or a point.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_3, PI, TAU};

use glam::{Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};
use viewfinder_core::extend::{Step, is_running, keep_awake, report_fault};
use viewfinder_core::internal::errors::require_finite;
use viewfinder_core::internal::schedule::set_step;
use viewfinder_core::{Component, Context, Interpolated, NodeId, Portable, Result, StateHasher};
use viewfinder_input::{Actions, Binding, MouseButton, PadButton, Stick};

use crate::checks::{not_negative, require};
use crate::collision::{Bounds3d, Ray, Shape3d};
use crate::drawing::ground_map::Placer;
use crate::physics::api::{BodyFilter, Physics3d};
use crate::space::transform_tree;

const TURN: &str = "orbit-turn";
const DRAG: &str = "orbit-drag";
const ZOOM: &str = "orbit-zoom";
const WHEEL: &str = "orbit-wheel";
const RADIANS_A_PIXEL: f32 = 0.005;
/// The arm changes by a factor, e to these powers, so that zooming feels the same near and far.
const ZOOM_A_SECOND: f32 = 1.2;
const ZOOM_A_LINE: f32 = 0.12;

/// Keeps its node, usually an [`Eye`](crate::Eye), on an arm about a node or a point, and facing it.
///
/// The right stick, the arrows or a drag turn it, and the D-pad or the wheel sets its arm, through the actions
/// `orbit-turn`, `orbit-drag`, `orbit-zoom` and `orbit-wheel`. The arm shortens rather than pass through a static or
/// kinematic collider.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[must_use]
pub struct Orbit {
    /// The node that it circles. When that is gone, it circles where it last was.
    pub target: Option<NodeId>,
    /// The point that it faces: an offset from the target along the world's axes, or with none a point of the world.
    pub center: Vec3,
    /// The angle about y; at 0 it is on the +z side.
    pub yaw: f32,
    /// The angle from straight up.
    pub tilt: f32,
    /// The least and the greatest tilt.
    pub tilt_limits: [f32; 2],
    /// How far from the centre it is when nothing is in the way.
    pub arm: f32,
    /// The shortest and the longest arm.
    pub arm_limits: [f32; 2],
    /// Radians a second at full tilt of the stick.
    pub turn_speed: f32,
    /// How far it stays from colliders; with `None` it passes through them.
    pub clearance: Option<f32>,
    /// Whether it answers to its stage's actions.
    pub controlled: bool,
    /// The button with which a drag turns it, unless `orbit-drag` is bound already.
    pub drag_button: MouseButton,
    /// Where the target last was.
    #[serde(skip_serializing_if = "viewfinder_core::extend::outside_saved_games")]
    anchor: Vec3,
}

impl Default for Orbit {
    fn default() -> Self {
        Self::around_point(Vec3::ZERO)
    }
}

impl Orbit {
    /// Circles a node, five metres away.
    pub const fn around(target: NodeId) -> Self {
        Self { target: Some(target), ..Self::around_point(Vec3::ZERO) }
    }

    /// Circles a point of the world, five metres away.
    pub const fn around_point(center: Vec3) -> Self {
        Self {
            target: None,
            center,
            yaw: 0.0,
            tilt: FRAC_PI_3,
            tilt_limits: [0.05, PI - 0.05],
            arm: 5.0,
            arm_limits: [0.01, 10_000.0],
            turn_speed: 1.2,
            clearance: Some(0.1),
            controlled: true,
            drag_button: MouseButton::Right,
            anchor: Vec3::ZERO,
        }
    }

    /// Circles a box, such as [`bounds_3d`](crate::Sight3d::bounds_3d) gives, from where all of it just fits in this
    /// field of view.
    pub fn framing(bounds: Bounds3d, field_of_view: f32) -> Self {
        let radius = (bounds.size().length() * 0.5).max(1e-6);
        let arm = radius / (field_of_view * 0.5).portable_sin();
        Self {
            arm,
            arm_limits: [radius * 0.05, arm * 20.0],
            clearance: None,
            ..Self::around_point(bounds.center())
        }
    }

    /// Starting at this angle about y, and this one from straight up.
    pub const fn angles(self, yaw: f32, tilt: f32) -> Self {
        Self { yaw, tilt, ..self }
    }

    /// Tilting no further than this.
    pub const fn tilt_limits(self, least: f32, most: f32) -> Self {
        Self { tilt_limits: [least, most], ..self }
    }

    /// Starting this far away.
    pub const fn arm(self, arm: f32) -> Self {
        Self { arm, ..self }
    }

    /// With an arm between these lengths.
    pub const fn arm_limits(self, least: f32, most: f32) -> Self {
        Self { arm_limits: [least, most], ..self }
    }

    /// Turned by drags with this button.
    pub const fn dragged_with(self, drag_button: MouseButton) -> Self {
        Self { drag_button, ..self }
    }

    /// Ignoring input: only its fields move it.
    pub const fn without_controls(self) -> Self {
        Self { controlled: false, ..self }
    }

    /// A stick's tilt as a level direction of the world, in which up is away from the camera.
    pub fn heading(&self, stick: Vec2) -> Vec3 {
        Quat::from_rotation_y(self.yaw) * Vec3::new(stick.x, 0.0, -stick.y)
    }

    fn apply_controls(&mut self, cx: &mut Context) {
        let (turn, zoom) = (cx.action(TURN).vector(), cx.action(ZOOM).value());
        let angles = turn * self.turn_speed * cx.dt() + cx.action(DRAG).vector() * RADIANS_A_PIXEL;
        (self.yaw, self.tilt) = ((self.yaw - angles.x) % TAU, self.tilt + angles.y);
        self.arm *=
            (-zoom * ZOOM_A_SECOND * cx.dt() - cx.action(WHEEL).vector().y * ZOOM_A_LINE).portable_exp();
        if turn != Vec2::ZERO || zoom != 0.0 {
            keep_awake(cx, cx.stage());
        }
    }

    /// How much of the arm is free. What the centre itself lies in is no obstacle.
    fn reach(&self, cx: &mut Context, center: Vec3, outward: Vec3) -> Result<f32> {
        let Some(clearance) = self.clearance.filter(|_| cx.collision_world().is_some()) else {
            return Ok(self.arm);
        };
        let filter = BodyFilter::new().without_moving().except(self.target.unwrap_or_default());
        Ok(match cx.sweep(&Shape3d::sphere(clearance)?, center, outward * self.arm, filter)? {
            None => self.arm,
            Some(hit) if hit.distance > 0.0 => hit.distance,
            Some(_) => {
                let ray = Ray::new(center + outward * clearance, outward)?.up_to(self.arm)?;
                cx.cast_ray(&ray, filter)
                    .filter(|hit| hit.distance > 0.0)
                    .map_or(self.arm, |hit| hit.distance)
            }
        })
    }

    fn place(mut self, cx: &mut Context, node: NodeId) -> Result {
        self.tilt = self.tilt.clamp(self.tilt_limits[0], self.tilt_limits[1]);
        self.arm = self.arm.clamp(self.arm_limits[0], self.arm_limits[1]);
        // It is drawn between ticks just when its target is, or that would shake in the picture.
        let (mut interpolates, mut jumps) = (true, false);
        match self.target {
            Some(target) if cx.is_alive(target) => {
                let places = || {
                    std::iter::once(target)
                        .chain(cx.ancestors(target))
                        .filter_map(|it| transform_tree::place(cx, it))
                };
                interpolates =
                    places().any(|place| place.always_interpolates || cx.has::<Interpolated>(place.node));
                jumps = places().any(|place| place.jumped_in(cx.ticks()));
                self.anchor = transform_tree::world_transform(cx, target).position();
            }
            Some(_) => {}
            None => self.anchor = Vec3::ZERO,
        }
        let rotation = Quat::from_rotation_y(self.yaw) * Quat::from_rotation_x(self.tilt - FRAC_PI_2);
        let (center, outward) = (self.anchor + self.center, rotation * Vec3::Z);
        let position = center + outward * self.reach(cx, center, outward)?;
        *cx.get_mut_quietly(node)? = self;
        transform_tree::ensure(cx, node)?.always_interpolates = interpolates;
        transform_tree::set_world_pose(cx, node, position, rotation, jumps)
    }
}

impl Component for Orbit {
    fn validate(&self) -> Result {
        let numbers =
            [self.yaw, self.tilt, self.arm, self.turn_speed].into_iter().chain(self.center.to_array());
        let is_finite = numbers.chain(self.tilt_limits).chain(self.arm_limits).all(f32::is_finite);
        require_finite(is_finite, "every number of an orbit")?;
        not_negative(self.arm_limits[0], "an orbit's shortest arm")?;
        not_negative(self.clearance.unwrap_or(0.0), "an orbit's clearance")?;
        let is_ordered = self.tilt_limits.is_sorted() && self.arm_limits.is_sorted();
        require(is_ordered, "an orbit's limits", "must have the lesser first")
    }

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        set_step(cx, Step::Orbits, turn_all);
        transform_tree::ensure(cx, node)?;
        cx.get::<Self>(node)?
            .target
            .map_or(Ok(()), |target| transform_tree::check_target(cx, node, target))?;
        cx.insert(node, Placer { shift, ground: |_, _| 0.0 })
    }

    fn detached(cx: &mut Context, node: NodeId) -> Result {
        _ = cx.remove::<Placer>(node);
        Ok(())
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        let orbit = *cx.get::<Self>(node)?;
        orbit.validate().inspect_err(|_| _ = cx.remove::<Self>(node))?;
        if orbit.controlled {
            cx.bind(TURN, (Stick::Right, Binding::ARROWS));
            cx.bind(DRAG, Binding::Drag(orbit.drag_button));
            cx.bind(ZOOM, Binding::axis(PadButton::DPadDown, PadButton::DPadUp));
            cx.bind(WHEEL, Binding::Wheel);
        }
        if let Some(target) = orbit.target.filter(|&target| cx.is_alive(target)) {
            transform_tree::watch_target(cx, node, target)?;
        }
        orbit.place(cx, node)
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add_floats([self.yaw, self.tilt, self.arm]);
    }
}

/// Moves the point that an orbit circles. One that circles a node stays with it.
fn shift(cx: &mut Context, node: NodeId, offset: Vec3) -> Result {
    if cx.get::<Orbit>(node)?.target.is_none_or(|target| !cx.is_alive(target)) {
        cx.get_mut::<Orbit>(node)?.center += offset;
    }
    Ok(())
}

#[derive(Clone, Default)]
struct Running(Vec<(NodeId, Orbit)>);
viewfinder_core::resource!(Running, Cache);

fn turn_all(cx: &mut Context) {
    let mut running = std::mem::take(&mut cx.resource_mut::<Running>().0);
    running.extend(
        cx.iter::<Orbit>().filter(|&(node, _)| is_running(cx, node)).map(|(node, &orbit)| (node, orbit)),
    );
    for (node, mut orbit) in running.drain(..) {
        let turned = orbit.validate().and_then(|()| {
            if orbit.controlled && cx.is_shown(node) {
                orbit.apply_controls(cx);
            }
            orbit.place(cx, node)
        });
        if let Err(error) = turned {
            _ = cx.remove::<Orbit>(node);
            report_fault(cx, node, "Orbit", "update", error);
        }
    }
    cx.resource_mut::<Running>().0 = running;
}
