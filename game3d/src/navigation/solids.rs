//! A collision world as the level to bake, and meshes that are made with no nodes.

use std::sync::Arc;

use glam::Vec3;
use rustc_hash::FxHashSet;
use viewfinder_core::{NodeId, Result};

use super::bake::{Baker, Solids};
use super::mesh::{Graph, NavMesh};
use super::surface::NavSurface;
use crate::collision::{Bounds3d, CollisionWorld};

/// The static bodies on some layers.
pub struct StaticBodies<'a> {
    pub world: Option<&'a CollisionWorld>,
    pub layers: u32,
    pub except: &'a FxHashSet<NodeId>,
}

impl Solids for StaticBodies<'_> {
    fn bounds(&self) -> Option<Bounds3d> {
        self.world?.static_bounds(self.layers)
    }

    fn triangles(&self, bounds: Bounds3d, visit: &mut dyn FnMut(Option<u64>, [Vec3; 3])) {
        let (Some(world), mut last, mut number) = (self.world, None, 0) else { return };
        world.static_triangles(bounds, self.layers, |body, corners| {
            number += u64::from(last.replace(body.id()) != Some(body.id()));
            if !self.except.contains(&body.node()) {
                visit(body.shape().is_solid().then_some(number), corners);
            }
        });
    }
}

impl NavMesh {
    /// The mesh of a grid or of polygons, with no world. A surface of colliders gives an empty one.
    pub fn new(surface: &NavSurface) -> Result<Self> {
        Self::from_bodies(surface, &CollisionWorld::new())
    }

    /// The mesh of a surface whose colliders are the static bodies of a collision world.
    pub fn from_bodies(surface: &NavSurface, bodies: &CollisionWorld) -> Result<Self> {
        let solids =
            StaticBodies { world: Some(bodies), layers: surface.layers, except: &FxHashSet::default() };
        let mut baker = Baker::default();
        baker.update(surface, &[], &solids, None)?;
        Ok(Self(Arc::new(Graph::new(surface, baker.tiles(), &[]))))
    }
}
