//! A strategy game's camera, which looks down on the ground and pans over it.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use viewfinder_core::extend::{Step, add_step_after, is_running, keep_awake, stages};
use viewfinder_core::{Component, Context, NodeId, Portable, Rect, Result, StateHasher};
use viewfinder_input::{Actions, Binding, Input, Key, MouseButton, PadButton, Stick};

use crate::checks::require;
use crate::drawing::eye::{Eye, EyeProjection};
use crate::drawing::ground_map::Placer;
use crate::space::api::Space3d;
use crate::space::transform_tree;
use crate::terrain::Terrain;

const PAN: &str = "rts-pan";
const DRAG: &str = "rts-drag";
const TURN: &str = "rts-turn";
const ZOOM: &str = "rts-zoom";
const WHEEL: &str = "rts-wheel";
/// The distance changes by a factor, e to these powers, so that zooming feels the same near and far.
const ZOOM_A_SECOND: f32 = 1.2;
const ZOOM_A_LINE: f32 = 0.14;
/// How fast the distance and the height of the ground are caught up with, as an exponent for each second.
const EASING: f32 = 12.0;

/// Has its node, usually an [`Eye`], look down on a point of the ground, and lets the player move that point.
///
/// | To | The player uses | The actions |
/// |---|---|---|
/// | pan | the arrows, the left stick, a middle-drag, or the pointer at an edge of the view | `rts-pan`, `rts-drag` |
/// | zoom | the wheel or the D-pad | `rts-wheel`, `rts-zoom` |
/// | turn | Page Up and Page Down, or the right stick | `rts-turn` |
///
/// Over a [`Terrain`], the point keeps to the ground's height.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[must_use]
pub struct RtsCamera {
    /// The point that it looks at. Set it to jump somewhere.
    pub center: Vec3,
    /// The x and z within which the centre stays.
    pub bounds: Option<Rect>,
    /// The angle about y; at 0 it looks toward −z.
    pub yaw: f32,
    /// How far from the centre it is, once it has eased there.
    pub distance: f32,
    /// The least and the greatest distance.
    pub distance_limits: [f32; 2],
    /// The angle from straight up at the least distance, and at the greatest.
    pub tilts: [f32; 2],
    /// How many times its distance it pans in a second.
    pub pan_speed: f32,
    /// Radians a second.
    pub turn_speed: f32,
    /// How near to an edge of the view the pointer must be to pan it, in that view's units. With 0 it never does.
    pub edge_width: f32,
    /// Whether it answers to its stage's actions and to the pointer.
    pub controlled: bool,
    /// The distance that it has eased to so far.
    #[serde(skip_serializing_if = "viewfinder_core::extend::outside_saved_games")]
    arm: Option<f32>,
}

impl Default for RtsCamera {
    fn default() -> Self {
        Self::over(Vec3::ZERO)
    }
}

impl RtsCamera {
    /// Looks at this point from 40 metres away.
    pub const fn over(center: Vec3) -> Self {
        Self {
            center,
            bounds: None,
            yaw: 0.0,
            distance: 40.0,
            distance_limits: [10.0, 100.0],
            tilts: [1.0, 0.55],
            pan_speed: 1.3,
            turn_speed: 1.8,
            edge_width: 6.0,
            controlled: true,
            arm: None,
        }
    }

    /// Keeping its centre within these x and z.
    pub const fn within(self, bounds: Rect) -> Self {
        Self { bounds: Some(bounds), ..self }
    }

    /// Starting at this angle about y.
    pub const fn yaw(self, yaw: f32) -> Self {
        Self { yaw, ..self }
    }

    /// Starting this far away.
    pub const fn distance(self, distance: f32) -> Self {
        Self { distance, ..self }
    }

    /// Zooming between these distances.
    pub const fn distance_limits(self, least: f32, most: f32) -> Self {
        Self { distance_limits: [least, most], ..self }
    }

    /// Ignoring input: only its fields move it.
    pub const fn without_controls(self) -> Self {
        Self { controlled: false, ..self }
    }

    fn arm(&self) -> f32 {
        self.arm.unwrap_or(self.distance)
    }

    fn tilt(&self) -> f32 {
        let [least, most] = self.distance_limits;
        let share = (self.arm() / least).portable_ln() / (most / least).portable_ln().max(f32::EPSILON);
        self.tilts[0] + (self.tilts[1] - self.tilts[0]) * share.clamp(0.0, 1.0)
    }

    /// Toward which edges of its view the pointer is pressed, with +y up.
    fn edge_push(&self, cx: &Context, node: NodeId) -> Vec2 {
        let push = || {
            let canvas = cx.canvas_of(node).ok()?;
            let view = cx.canvas(canvas).ok()?.rect();
            let point = cx.pointer_on(canvas).filter(|&point| view.grown(1.0).contains(point))?;
            let is_near = |gap: Vec2| Vec2::from(gap.cmplt(Vec2::splat(self.edge_width)));
            Some((is_near(view.max - point) - is_near(point - view.min)) * Vec2::new(1.0, -1.0))
        };
        let is_on = self.controlled && self.edge_width > 0.0 && cx.is_app_focused() && cx.is_shown(node);
        // A drag, such as a box selection, would lose its start.
        (is_on && !cx.is_dragging()).then(push).flatten().unwrap_or_default()
    }

    /// How much ground a unit of the view covers at the centre, across and up.
    fn metres_a_unit(&self, cx: &Context, node: NodeId) -> Result<Vec2> {
        let height = match cx.get::<Eye>(node).copied().unwrap_or_default().projection {
            EyeProjection::Perspective { field_of_view } => {
                2.0 * self.arm() * (field_of_view / 2.0).portable_tan()
            }
            EyeProjection::Orthographic { height } => height,
        };
        let across = height / cx.canvas(cx.canvas_of(node)?)?.rect().height().max(1.0);
        Ok(Vec2::new(across, across / self.tilt().portable_cos().max(0.1)))
    }

    fn apply_controls(&mut self, cx: &Context, node: NodeId) -> Result {
        let push = (cx.action(PAN).vector() + self.edge_push(cx, node)).clamp_length_max(1.0);
        let step = push * self.pan_speed * self.arm() * cx.dt()
            - cx.action(DRAG).vector() * self.metres_a_unit(cx, node)?;
        self.center += Quat::from_rotation_y(self.yaw) * Vec3::new(step.x, 0.0, -step.y);
        self.yaw = (self.yaw - cx.action(TURN).vector().x * self.turn_speed * cx.dt()) % TAU;
        let zoom =
            cx.action(ZOOM).value() * ZOOM_A_SECOND * cx.dt() + cx.action(WHEEL).vector().y * ZOOM_A_LINE;
        self.distance *= (-zoom).portable_exp();
        Ok(())
    }

    /// Keeps to its limits, covers a share of the way to its distance and to the ground, and puts the node there.
    fn place(mut self, cx: &mut Context, node: NodeId, share: f32) -> Result<Self> {
        let ease =
            |from: f32, to: f32| if (to - from).abs() < 0.005 { to } else { from + (to - from) * share };
        if let Some(bounds) = self.bounds {
            let within = self.center.xz().max(bounds.min).min(bounds.max);
            (self.center.x, self.center.z) = within.into();
        }
        self.distance = self.distance.clamp(self.distance_limits[0], self.distance_limits[1]);
        if share > 0.0 {
            self.center.y = ground_height(cx, self.center).map_or(self.center.y, |y| ease(self.center.y, y));
            self.arm = Some(ease(self.arm(), self.distance));
        }
        let rotation = Quat::from_rotation_y(self.yaw) * Quat::from_rotation_x(self.tilt() - FRAC_PI_2);
        let mut position = self.center + rotation * Vec3::Z * self.arm();
        // It stays above a hill that is behind the centre.
        position.y = ground_height(cx, position).map_or(position.y, |y| position.y.max(y + 1.0));
        *cx.get_mut_quietly(node)? = self;
        transform_tree::set_world_pose(cx, node, position, rotation, false)?;
        Ok(self)
    }
}

/// That of the highest terrain at a point's x and z.
fn ground_height(cx: &Context, point: Vec3) -> Option<f32> {
    let heights = cx.iter::<Terrain>().filter_map(|(node, terrain)| {
        let to_world = cx.world_transform_3d(node).ok()?;
        let local = to_world.inverse().transform_point3(point);
        Some(to_world.transform_point3(local.with_y(terrain.field.height_at(local.xz())?)).y)
    });
    heights.filter(|height| height.is_finite()).reduce(f32::max)
}

impl Component for RtsCamera {
    fn validate(&self) -> Result {
        let numbers = [self.yaw, self.distance, self.arm(), self.pan_speed, self.turn_speed, self.edge_width];
        let numbers = numbers.into_iter().chain(self.tilts).chain(self.distance_limits);
        let is_finite = numbers.chain(self.center.to_array()).all(f32::is_finite);
        require(
            is_finite && self.bounds.is_none_or(Rect::is_finite),
            "an RTS camera's numbers",
            "must be finite",
        )?;
        let is_ordered = self.distance_limits[0] > 0.0 && self.distance_limits.is_sorted();
        require(is_ordered, "an RTS camera's distance limits", "must be above 0, with the lesser first")
    }

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        add_step_after(cx, Step::Orbits, move_all);
        add_step_after(cx, Step::Hover, wake_at_edges);
        transform_tree::ensure(cx, node)?.always_interpolates = true;
        let shift = |cx: &mut Context, node, offset| cx.get_mut::<Self>(node).map(|it| it.center += offset);
        let ground = |cx: &Context, node| cx.get::<Self>(node).map_or(0.0, |it| it.center.y);
        cx.insert(node, Placer { shift, ground })
    }

    fn detached(cx: &mut Context, node: NodeId) -> Result {
        _ = cx.remove::<Placer>(node);
        Ok(())
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        let camera = *cx.get::<Self>(node)?;
        camera.validate().inspect_err(|_| _ = cx.remove::<Self>(node))?;
        if camera.controlled {
            cx.bind(PAN, (Binding::ARROWS, Stick::Left));
            cx.bind(DRAG, Binding::Drag(MouseButton::Middle));
            cx.bind(TURN, (Binding::axis(Key::PageUp, Key::PageDown), Stick::Right));
            cx.bind(ZOOM, Binding::axis(PadButton::DPadDown, PadButton::DPadUp));
            cx.bind(WHEEL, Binding::Wheel);
        }
        keep_awake(cx, cx.stage_of(node)?);
        camera.place(cx, node, if camera.arm.is_none() { 1.0 } else { 0.0 }).map(drop)
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add_floats([self.center.x, self.center.y, self.center.z, self.yaw, self.distance, self.arm()]);
    }
}

fn move_all(cx: &mut Context) -> Result {
    let cameras: Vec<_> = cx.iter::<RtsCamera>().map(|(node, &camera)| (node, camera)).collect();
    for (node, before) in cameras {
        // Its `changed` hook reports one that is not valid.
        if !is_running(cx, node) || before.validate().is_err() {
            continue;
        }
        let mut camera = before;
        if camera.controlled && cx.is_shown(node) {
            camera.apply_controls(cx, node)?;
        }
        if camera.place(cx, node, 1.0 - (-EASING * cx.dt()).portable_exp())? != before {
            keep_awake(cx, cx.stage());
        }
    }
    Ok(())
}

/// A pointer that only moves would not wake an idle stage.
fn wake_at_edges(cx: &mut Context) -> Result {
    let mut index = 0;
    while let Some(&stage) = stages(cx).get(index) {
        index += 1;
        cx.in_stage(stage, |cx| {
            let is_pushed = cx
                .iter::<RtsCamera>()
                .any(|(node, camera)| is_running(cx, node) && camera.edge_push(cx, node) != Vec2::ZERO);
            if is_pushed {
                keep_awake(cx, stage);
            }
            Ok(())
        })?;
    }
    Ok(())
}
