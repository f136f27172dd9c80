//! A plain reference: the colour at a point, by going through every node of every canvas.

use std::collections::HashMap;

use viewfinder_core::glam::{DAffine2, DMat2, DVec2, Vec4};
use viewfinder_core::*;

use super::random_world::IsEllipse;

/// One node, with the members of its group if it has one.
struct Unit {
    node: NodeId,
    key: (i32, i32),
    to_local: Option<DAffine2>,
    /// The least that one local unit measures on the canvas.
    least_zoom: f64,
    size: DVec2,
    /// The point about which it keeps its size on screen.
    pivot: Option<DVec2>,
    mask: Mask,
    look: Look,
    group: Option<(Group, Vec<Unit>)>,
}

#[derive(Clone, Copy)]
enum Look {
    Nothing,
    Shape { color: Color, radius: f32, ellipse: bool },
    Camera(Camera),
}

/// What is seen at a point.
#[derive(Clone, Copy)]
pub struct Seen {
    /// Premultiplied, from 0 to 1.
    pub color: Vec4,
    /// The topmost shape, unless an opaque background is over it.
    pub node: Option<NodeId>,
    /// Whether an edge is so near that smoothing, snapping or resampling may reach the point.
    pub near_edge: bool,
}

impl Seen {
    const NOTHING: Self = Self { color: Vec4::ZERO, node: None, near_edge: false };

    fn put(&mut self, top: Self, opacity: f32) {
        let color = top.color * opacity;
        self.color = color + self.color * (1.0 - color.w);
        self.node = if color.w > 0.0 { top.node } else { self.node };
        self.near_edge = top.near_edge || (self.near_edge && color.w < 1.0);
    }
}

/// A point of a canvas, and how it is looked at.
#[derive(Clone, Copy)]
struct Probe {
    point: DVec2,
    mask: Mask,
    /// How near to an edge is too near, and how large a pixel of the screen is at most, in the canvas's units.
    margin: f64,
    pixel: f64,
    /// The screen's logical pixels in a unit along each axis of the canvas.
    zoom: DVec2,
}

pub struct Reference {
    canvases: HashMap<CanvasId, (Rect, Color, Vec<Unit>)>,
    screen: CanvasId,
    /// Sizes on screen are measured on this, also where a camera shows it.
    main_screen: CanvasId,
    scale: f64,
}

fn least_zoom(matrix: DMat2) -> f64 {
    let (sum, determinant) =
        (matrix.x_axis.length_squared() + matrix.y_axis.length_squared(), matrix.determinant());
    determinant.abs() / ((sum + (sum * sum - 4.0 * determinant * determinant).max(0.0).sqrt()) / 2.0).sqrt()
}

/// Negative inside the box.
fn box_distance(point: DVec2, size: DVec2, radius: f32) -> f64 {
    let radius = f64::from(radius).min(size.min_element() / 2.0);
    let beyond = (point - size / 2.0).abs() - size / 2.0 + radius;
    beyond.max(DVec2::ZERO).length() + beyond.max_element().min(0.0) - radius
}

fn premultiplied(color: Color) -> Vec4 {
    (color.to_srgb().truncate() * color.alpha()).extend(color.alpha())
}

impl Reference {
    pub fn of(world: &World) -> Self {
        Self::of_display(world, world.screen())
    }

    pub fn of_display(world: &World, screen: CanvasId) -> Self {
        let mut tops = HashMap::<CanvasId, Vec<Unit>>::new();
        for node in world.children(world.scene_root(world.scene()).unwrap()) {
            gather(world, node, Affine2::IDENTITY, None, &mut tops);
        }
        let canvases = world.canvases().map(|id| {
            let (canvas, mut units) = (world.canvas(id).unwrap(), tops.remove(&id).unwrap_or_default());
            units.sort_by_key(|unit| unit.key);
            (id, (canvas.rect(), canvas.background(), units))
        });
        Self {
            canvases: canvases.collect(),
            screen,
            main_screen: world.screen(),
            scale: world.scale_factor_of(screen).into(),
        }
    }

    /// What is at the centre of a pixel of the screen.
    pub fn pixel(&self, x: u32, y: u32) -> Seen {
        let (point, pixel) = ((DVec2::new(x.into(), y.into()) + 0.5) / self.scale, self.scale.recip());
        self.canvas(self.screen, Probe { point, mask: Mask::ALL, margin: pixel, pixel, zoom: DVec2::ONE })
    }

    fn canvas(&self, canvas: CanvasId, probe: Probe) -> Seen {
        let Some((extent, background, units)) = self.canvases.get(&canvas) else { return Seen::NOTHING };
        let distance = box_distance(probe.point - extent.min.as_dvec2(), extent.size().as_dvec2(), 0.0);
        if distance > -probe.margin {
            return Seen { near_edge: distance < probe.margin, ..Seen::NOTHING };
        }
        let mut seen = Seen { color: premultiplied(*background), ..Seen::NOTHING };
        units.iter().for_each(|unit| self.unit(unit, probe, &mut seen));
        seen
    }

    fn unit(&self, unit: &Unit, probe: Probe, seen: &mut Seen) {
        let Some((group, members)) = &unit.group else { return self.own(unit, probe, seen) };
        let distance = group.clip_radius().map_or(f64::MIN, |radius| {
            let local = unit.to_local.map(|to_local| to_local.transform_point2(probe.point));
            local.map_or(f64::MAX, |local| box_distance(local, unit.size, radius) * unit.least_zoom)
        });
        let mut layer = Seen::NOTHING;
        let (under, over) = members.split_at(members.partition_point(|member| member.key < unit.key));
        under.iter().filter(|_| distance < 0.0).for_each(|member| self.unit(member, probe, &mut layer));
        self.own(unit, probe, &mut layer);
        over.iter().filter(|_| distance < 0.0).for_each(|member| self.unit(member, probe, &mut layer));
        layer.near_edge |= distance.abs() < probe.margin;
        seen.put(layer, group.opacity());
    }

    fn own(&self, unit: &Unit, probe: Probe, seen: &mut Seen) {
        let Some(to_local) = unit.to_local.filter(|_| unit.mask.intersects(probe.mask)) else { return };
        let (world, half) = (to_local.inverse(), unit.size / 2.0);
        let (local, least_zoom) =
            unit.pivot.map_or((to_local.transform_point2(probe.point), unit.least_zoom), |pivot| {
                let on_screen = (probe.point - world.transform_point2(pivot)) * probe.zoom;
                let turned = DVec2::from_angle(-(world.x_axis * probe.zoom).to_angle()).rotate(on_screen);
                (
                    pivot + turned * DVec2::new(1.0, world.matrix2.determinant().signum()),
                    probe.zoom.max_element().recip(),
                )
            });
        let distance = least_zoom
            * match unit.look {
                Look::Nothing => return,
                Look::Shape { ellipse: true, .. } => {
                    (((local - half) / half).length() - 1.0) * half.min_element()
                }
                Look::Shape { radius, .. } => box_distance(local, unit.size, radius),
                Look::Camera(camera) => box_distance(local, unit.size, camera.corner_radius),
            };
        // Each camera may snap by half a pixel each way, or resample. What keeps its size on screen snaps too.
        let margin = probe.margin
            + if matches!(unit.look, Look::Camera(_)) || unit.pivot.is_some() {
                0.75 * probe.pixel
            } else {
                0.0
            };
        match unit.look {
            _ if distance > -margin => seen.near_edge |= distance < margin,
            Look::Shape { color, .. } => {
                seen.put(Seen { color: premultiplied(color), node: Some(unit.node), near_edge: false }, 1.0);
            }
            Look::Camera(camera) => {
                let Some((extent, ..)) = self.canvases.get(&camera.canvas) else { return };
                let (center, scale) = source(camera.framing, *extent, unit.size);
                let point = center + DVec2::from_angle(camera.rotation.into()).rotate((local - half) * scale);
                let shrink = scale.max_element() / unit.least_zoom;
                let (margin, pixel) = (margin * shrink, probe.pixel * shrink);
                let on_screen = |axis: DVec2| {
                    let in_box = DVec2::from_angle(-f64::from(camera.rotation)).rotate(axis) / scale;
                    (world.transform_vector2(in_box) * probe.zoom).length()
                };
                let zoom = if camera.canvas == self.main_screen {
                    DVec2::ONE
                } else {
                    DVec2::new(on_screen(DVec2::X), on_screen(DVec2::Y))
                };
                seen.put(
                    self.canvas(camera.canvas, Probe { point, mask: camera.mask, margin, pixel, zoom }),
                    camera.opacity,
                );
            }
            Look::Nothing => {}
        }
    }
}

/// The canvas point in the middle of a camera's box, and the canvas units in a unit of that box.
fn source(framing: Framing, extent: Rect, size: DVec2) -> (DVec2, DVec2) {
    let stretched = |rect: Rect| (rect.center().as_dvec2(), rect.size().as_dvec2() / size);
    match framing {
        Framing::Whole => stretched(extent),
        Framing::Fit => (stretched(extent).0, DVec2::splat(stretched(extent).1.max_element())),
        Framing::Crop(rect) => stretched(rect),
        Framing::Centered { center, zoom } => (center.as_dvec2(), DVec2::ONE / f64::from(zoom)),
        Framing::Scrolled { top_left, zoom } => {
            (top_left.as_dvec2() + size / 2.0 / f64::from(zoom), DVec2::ONE / f64::from(zoom))
        }
        other => panic!("{other:?} is not in the reference"),
    }
}

/// Lists a subtree in tree order: in the `members` of its group if it is on that group's canvas, or else in `tops`.
fn gather(
    world: &World,
    node: NodeId,
    parent: Affine2,
    members: Option<(CanvasId, &mut Vec<Unit>)>,
    tops: &mut HashMap<CanvasId, Vec<Unit>>,
) {
    if !world.is_self_visible(node) {
        return;
    }
    let (canvas, size) = (world.canvas_of(node).unwrap(), world.size(node).unwrap());
    let transform = parent * world.transform(node).unwrap().to_affine(size);
    let look = match (world.get::<Shape>(node), world.get::<Camera>(node)) {
        (Ok(shape), _) => Look::Shape {
            color: shape.color(),
            radius: shape.radii().to_array()[0],
            ellipse: world.has::<IsEllipse>(node),
        },
        (_, Ok(camera)) => Look::Camera(*camera),
        _ => Look::Nothing,
    };
    // A node that single precision cannot map back is neither drawn nor picked.
    let is_mappable = transform.matrix2.determinant().is_normal() && transform.inverse().is_finite();
    let unit = Unit {
        node,
        key: (world.layer(node).unwrap(), world.order(node).unwrap()),
        to_local: is_mappable.then(|| transform.as_daffine2().inverse()),
        least_zoom: least_zoom(transform.matrix2.as_dmat2()),
        size: size.as_dvec2(),
        pivot: (world.has::<ScreenSized>(node) && !world.has::<Camera>(node))
            .then(|| (world.transform(node).unwrap().pivot * size).as_dvec2()),
        mask: world.mask(node).unwrap(),
        look,
        group: world.get::<Group>(node).ok().map(|group| (*group, Vec::new())),
    };
    let mut members = members.filter(|(theirs, _)| *theirs == canvas).map(|(_, members)| members);
    let is_group = unit.group.is_some();
    let list = members.as_deref_mut().unwrap_or_else(|| tops.entry(canvas).or_default());
    let index = list.len();
    list.push(unit);

    let mut own = Vec::new();
    for child in world.children(node) {
        let list = if is_group { Some(&mut own) } else { members.as_deref_mut() };
        gather(world, child, transform, list.map(|list| (canvas, list)), tops);
    }
    own.sort_by_key(|unit| unit.key);
    if let Some((_, list)) = &mut members.unwrap_or_else(|| tops.entry(canvas).or_default())[index].group {
        *list = own;
    }
}
