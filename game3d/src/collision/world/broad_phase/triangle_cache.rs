//! The triangles of a static mesh around each body that stands on one, remembered for some ticks. A search of a large
//! tree waits for memory at every level, and would be half of a walker's cost. It changes no result.

use super::grid::Group;
use crate::collision::surface::Surface;
use crate::collision::tolerance::{TOUCH, TRIANGLE_CACHE_TICKS};
use crate::collision::triangle_tree::FewTriangles;
use crate::collision::world::body::Body;

struct Entry {
    /// The mesh's slot, and the grid's count of changes to static bodies.
    source: (u32, u32),
    triangles: FewTriangles,
}

/// By slot.
#[derive(Default)]
pub struct TriangleCaches(Vec<Option<Box<Entry>>>);

impl Clone for TriangleCaches {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl TriangleCaches {
    #[inline]
    pub fn get(&self, slot: u32, source: (u32, u32)) -> Option<&FewTriangles> {
        self.0.get(slot as usize)?.as_ref().filter(|it| it.source == source).map(|it| &it.triangles)
    }

    pub fn forget(&mut self, slot: u32) {
        if let Some(entry) = self.0.get_mut(slot as usize) {
            *entry = None;
        }
    }

    /// Looks further ahead, if a body is on a static mesh and is about to leave what it knows of that.
    #[inline]
    pub fn renew(&mut self, body: &Body, ground: &Body, revision: u32, dt: f32) {
        let placed = ground.placed();
        let Some(Surface::Mesh(mesh)) = placed.surface.filter(|_| ground.group == Group::Statics) else {
            return;
        };
        let (slot, source) = (body.id.slot, (ground.id.slot, revision));
        let (bounds, motion) = (body.hull.bounds().grown(3.0 * TOUCH), body.velocity * dt);
        if self
            .get(slot, source)
            .is_some_and(|it| it.region.contains(&placed.local_bounds(&bounds.swept(motion))))
        {
            return;
        }
        // Slopes, steps and snapping take it up and down by more than its velocity says.
        let mut ahead = bounds.swept(motion * TRIANGLE_CACHE_TICKS).grown(TOUCH);
        let leeway = bounds.half().y + motion.length() * TRIANGLE_CACHE_TICKS;
        (ahead.min.y, ahead.max.y) = (ahead.min.y - leeway, ahead.max.y + leeway);
        let entry = Entry { source, triangles: mesh.tree().few_in(placed.local_bounds(&ahead)) };
        if self.0.len() <= slot as usize {
            self.0.resize_with(slot as usize + 1, || None);
        }
        match &mut self.0[slot as usize] {
            Some(known) => **known = entry,
            vacant => *vacant = Some(Box::new(entry)),
        }
    }
}
