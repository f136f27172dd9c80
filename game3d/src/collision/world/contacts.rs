//! Which bodies touch, and how that differs from the tick before.

use glam::Vec3;

use super::body::{Body, BodyId};
use super::scratch::Scratch;
use super::store::Store;

const NONE: u32 = u32::MAX;

/// How a contact stands to the tick before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ContactPhase {
    /// It began in this tick.
    Enter,
    /// It goes on.
    Stay,
    /// It has ended. The rest of the event is as it last was.
    Exit,
}

/// Two bodies that hit each other in a tick or ended it within 2 mm, or a trigger and a body in it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContactEvent {
    /// Whether it began, goes on or ended.
    pub phase: ContactPhase,
    /// The two bodies. On an exit either may have been removed.
    pub bodies: [BodyId; 2],
    /// Their user data.
    pub user_data: [u64; 2],
    /// Whether one of them is a trigger.
    pub is_trigger: bool,
    /// When they hit, as a share of the tick; 1 if they only touch at its end.
    pub time: f32,
    /// Where they touch.
    pub point: Vec3,
    /// The unit normal, from the second body to the first.
    pub normal: Vec3,
    /// How deep they overlap.
    pub depth: f32,
    /// The first body's velocity less the second's, just before they hit.
    pub relative_velocity: Vec3,
}

impl ContactEvent {
    /// The same event with the bodies the other way round.
    pub fn flipped(self) -> Self {
        let ([a, b], [data_a, data_b]) = (self.bodies, self.user_data);
        let (normal, relative_velocity) = (-self.normal, -self.relative_velocity);
        Self { bodies: [b, a], user_data: [data_b, data_a], normal, relative_velocity, ..self }
    }

    /// A touch at the end of the tick, as the two now move.
    #[inline]
    pub(super) fn new(a: &Body, b: &Body, point: Vec3, normal: Vec3, gap: f32) -> Self {
        Self {
            phase: ContactPhase::Enter,
            bodies: [a.id, b.id],
            user_data: [a.settings.user_data, b.settings.user_data],
            is_trigger: a.settings.trigger || b.settings.trigger,
            time: 1.0,
            point,
            normal,
            depth: (-gap).max(0.0),
            relative_velocity: (a.velocity - b.velocity).into(),
        }
    }
}

/// A moving body that a kinematic one has pinned against something, and is now inside of or has passed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Crush {
    /// The body that is pinned.
    pub body: BodyId,
    /// The kinematic body.
    pub by: BodyId,
    /// The user data of `body`, and of `by`.
    pub user_data: [u64; 2],
}

#[derive(Clone, Copy)]
struct Link {
    event: ContactEvent,
    /// The next link of each of the two bodies.
    next: [u32; 2],
    /// The following tick has it too.
    renewed: bool,
}

/// One tick's contacts, threaded into a list for each body.
#[derive(Clone, Default)]
struct Table {
    links: Scratch<Link>,
    /// By slot: the first link, and how many there are.
    heads: Vec<(u32, u32)>,
}

impl Table {
    #[inline]
    fn of(&self, slot: u32) -> impl Iterator<Item = (usize, &Link)> {
        let mut at = self.heads.get(slot as usize).map_or(NONE, |head| head.0) as usize;
        std::iter::from_fn(move || {
            let link = self.links.get(at)?;
            let next = link.next[usize::from(link.event.bodies[1].slot == slot)];
            Some((std::mem::replace(&mut at, next as usize), link))
        })
    }

    #[inline]
    fn find(&self, [a, b]: [BodyId; 2]) -> Option<usize> {
        // The ground's list is as long as the crowd on it.
        let count = |id: BodyId| self.heads[id.slot as usize].1;
        let mut shorter = self.of(if count(a) <= count(b) { a.slot } else { b.slot });
        shorter.find(|(_, link)| link.event.bodies == [a, b] || link.event.bodies == [b, a]).map(|(at, _)| at)
    }

    #[inline]
    fn push(&mut self, event: ContactEvent) {
        let at = self.links.len() as u32;
        let mut thread = |id: BodyId| {
            let head = &mut self.heads[id.slot as usize];
            head.1 += 1;
            std::mem::replace(&mut head.0, at)
        };
        let next = [thread(event.bodies[0]), thread(event.bodies[1])];
        self.links.push(Link { event, next, renewed: false });
    }
}

#[derive(Clone, Default)]
pub struct Contacts {
    now: Table,
    before: Table,
    ended: Scratch<ContactEvent>,
    /// The pairs in which a body that moves must wake the other: those that touch, or have just parted.
    mover_pairs: Scratch<[u32; 2]>,
    pub crushes: Scratch<Crush>,
}

impl Contacts {
    /// Starts a tick's list.
    pub fn begin(&mut self, slots: usize) {
        std::mem::swap(&mut self.now, &mut self.before);
        if self.now.links.len() * 8 > slots {
            self.now.heads.clear();
        } else {
            for id in self.now.links.iter().flat_map(|link| link.event.bodies) {
                self.now.heads[id.slot as usize] = (NONE, 0);
            }
        }
        self.now.links.clear();
        self.now.heads.resize(slots, (NONE, 0));
        self.before.heads.resize(slots, (NONE, 0));
        self.ended.clear();
        self.mover_pairs.clear();
    }

    /// A pair is reported once: by its first event, with its greatest depth.
    #[inline(always)]
    pub fn add(&mut self, mut event: ContactEvent) {
        if let Some(at) = self.now.find(event.bodies) {
            let known = &mut self.now.links[at].event;
            known.depth = known.depth.max(event.depth);
            return;
        }
        if let Some(at) = self.before.find(event.bodies) {
            (self.before.links[at].renewed, event.phase) = (true, ContactPhase::Stay);
        }
        self.now.push(event);
    }

    /// As [`Self::add`], for two moving bodies.
    pub fn add_movers(&mut self, event: ContactEvent) {
        self.mover_pairs.push(event.bodies.map(|id| id.slot));
        self.add(event);
    }

    pub fn mover_pairs(&self) -> &[[u32; 2]] {
        &self.mover_pairs
    }

    pub fn existed(&self, bodies: [BodyId; 2]) -> bool {
        self.before.find(bodies).is_some()
    }

    /// Ends the contacts that were not added again, but for those of sleepers, which nobody looked at.
    pub fn finish(&mut self, store: &Store) {
        let sleeps = |id: BodyId| store.find(id).is_some_and(|body| !body.awake);
        for &Link { event, .. } in self.before.links.iter().filter(|link| !link.renewed) {
            if event.bodies.into_iter().all(sleeps) {
                let relative_velocity = Vec3::ZERO;
                self.now.push(ContactEvent {
                    phase: ContactPhase::Stay,
                    time: 1.0,
                    relative_velocity,
                    ..event
                });
            } else {
                self.mover_pairs.extend((!event.is_trigger).then_some(event.bodies.map(|id| id.slot)));
                self.ended.push(ContactEvent { phase: ContactPhase::Exit, ..event });
            }
        }
    }

    pub fn events(&self) -> impl Iterator<Item = &ContactEvent> {
        self.ended.iter().chain(self.now.links.iter().map(|link| &link.event))
    }

    /// A body's present contacts, each with that body first.
    #[inline]
    pub fn of(&self, id: BodyId) -> impl Iterator<Item = ContactEvent> {
        let events = self.now.of(id.slot).map(|(_, link)| &link.event);
        let own = events.filter(move |event| event.bodies.contains(&id));
        own.map(move |&event| if event.bodies[0] == id { event } else { event.flipped() })
    }

    /// Wakes the moving bodies that touch this one.
    pub fn wake_partners(&self, store: &mut Store, slot: u32) {
        for (_, Link { event, .. }) in self.now.of(slot).filter(|(_, link)| !link.event.is_trigger) {
            let other = event.bodies[usize::from(event.bodies[0].slot == slot)].slot;
            if store[other].is_mover() {
                store.wake(other);
            }
        }
    }

    /// A body is reported once in a tick.
    pub fn crush(&mut self, body: &mut Body, by: BodyId, by_data: u64) {
        if !std::mem::replace(&mut body.crushed, true) {
            self.crushes.push(Crush { body: body.id, by, user_data: [body.settings.user_data, by_data] });
        }
    }
}
