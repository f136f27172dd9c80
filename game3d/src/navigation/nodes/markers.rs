//! Where a stage's areas and links are in the world.

use glam::{Affine2, Vec2, Vec3, Vec3Swizzles};
use viewfinder_core::{Context, NodeId, Rect, Result};

use crate::Space3d;
use crate::navigation::area::{NavArea, PlacedArea};
use crate::navigation::link::NavLink;
use crate::navigation::point::NavPoint;
use crate::navigation::surface::check_corners;
use crate::simd::Affine3A;

#[derive(Clone, PartialEq)]
enum Frame {
    Space(Affine3A),
    /// The node's transform, its pivot's place and its size.
    Flat(Affine2, Vec2, Vec2),
}

impl Frame {
    fn of(cx: &Context, node: NodeId) -> Result<Self> {
        Ok(match cx.is_3d(node) {
            true => Self::Space(cx.world_transform_3d(node)?.into()),
            false => Self::Flat(cx.world_transform(node)?, cx.world_position(node)?, cx.size(node)?),
        })
    }

    fn to_world(&self, point: Vec3) -> Vec3 {
        match self {
            Self::Space(transform) => transform.transform_point3(point),
            Self::Flat(transform, pivot, _) => {
                (pivot + transform.transform_vector2(point.xz())).to_3d().with_y(point.y)
            }
        }
    }

    /// `None` for an area that was made invalid, whose hook reports it, or that is beyond every mesh.
    fn place(&self, area: &NavArea) -> Option<PlacedArea> {
        area.check().ok()?;
        let to_world = |corner: Vec2| self.to_world(corner.to_3d()).xz();
        let corners: Vec<Vec2> = match (&area.corners, self) {
            (Some(corners), _) => corners.iter().copied().map(to_world).collect(),
            (None, Self::Space(_)) => Rect::new(-0.5, -0.5, 1.0, 1.0).corners().map(to_world).into(),
            (None, Self::Flat(transform, _, size)) => {
                Rect::from_size(*size).corners().map(|corner| transform.transform_point2(corner)).into()
            }
        };
        check_corners(corners.iter()).ok()?;
        let half = |height: f32| [-0.5, 0.5].map(|share| self.to_world(Vec3::Y * height * share).y);
        let [a, b] = area.height.map_or([f32::NEG_INFINITY, f32::INFINITY], half);
        Some(PlacedArea { corners, heights: [a.min(b), a.max(b)], cost: area.cost })
    }
}

#[derive(Clone, Default)]
pub struct Markers {
    sources: Vec<(NavArea, Frame)>,
    pub areas: Vec<PlacedArea>,
    pub links: Vec<NavLink>,
}

impl Markers {
    /// Whether they are still as the current stage has them.
    pub fn are_current(&self, cx: &Context) -> bool {
        areas(cx).eq(self.sources.iter().map(|(area, frame)| (area, frame.clone())))
            && links(cx).eq(self.links.iter().copied())
    }

    pub fn of(cx: &Context) -> Self {
        let sources: Vec<_> = areas(cx).map(|(area, frame)| (area.clone(), frame)).collect();
        let areas = sources.iter().filter_map(|(area, frame)| frame.place(area)).collect();
        Self { sources, areas, links: links(cx).collect() }
    }
}

fn areas(cx: &Context) -> impl Iterator<Item = (&NavArea, Frame)> {
    cx.iter::<NavArea>().filter_map(|(node, area)| Some((area, Frame::of(cx, node).ok()?)))
}

fn links(cx: &Context) -> impl Iterator<Item = NavLink> {
    cx.iter::<NavLink>().filter_map(|(node, link)| {
        let frame = Frame::of(cx, node).ok()?;
        Some(NavLink { from: frame.to_world(link.from), to: frame.to_world(link.to), ..*link })
            .filter(|it| it.check().is_ok())
    })
}
