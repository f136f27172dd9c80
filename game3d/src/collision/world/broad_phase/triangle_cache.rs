//! The triangles of a static mesh around each body that stands on one, remembered for some ticks. A search of a large
//! tree waits for memory at every level, and would be half of a walker's cost. It changes no result.

use super::grid::Group;
use crate::collision::surface::Surface;
use crate::collision::tolerance::{TOUCH, TRIANGLE_CACHE_TICKS};
use crate::collision::triangle_tree::FewTriangles;
use crate::collision::world::body::Body;
use crate::collision::world::scratch::CAPACITY;

const NONE: u32 = u32::MAX;

struct Entry {
    /// The mesh's slot, and the grid's count of changes to static bodies.
    source: (u32, u32),
    triangles: FewTriangles,
}

#[derive(Default)]
pub struct TriangleCaches {
    /// By slot: its place among the entries. An entry is true for any body, so the slot's next one takes it over.
    places: Vec<u32>,
    entries: Vec<Entry>,
}

impl Clone for TriangleCaches {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl TriangleCaches {
    #[inline]
    pub fn get(&self, slot: u32, source: (u32, u32)) -> Option<&FewTriangles> {
        let entry = self.entries.get(*self.places.get(slot as usize)? as usize)?;
        (entry.source == source).then_some(&entry.triangles)
    }

    /// Spares a small world that has a mesh from allocating when a body first steps on that.
    pub fn make_room(&mut self) {
        self.places.reserve(CAPACITY.saturating_sub(self.places.len()));
        self.entries.reserve((CAPACITY / 8).saturating_sub(self.entries.len()));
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
        if self.places.len() <= slot as usize {
            self.places.resize(slot as usize + 1, NONE);
        }
        let place = self.places[slot as usize];
        if place == NONE {
            self.places[slot as usize] = self.entries.len() as u32;
            self.entries.push(entry);
        } else {
            self.entries[place as usize] = entry;
        }
    }
}
