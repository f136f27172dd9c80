//! The 3D transforms of all nodes, and passing their changes down the tree and on to those who care.

use glam::{Affine3A, Quat, Vec3};
use smallvec::SmallVec;
use viewfinder_core::extend::{
    Change, ChangeListId, Slot, Step, has_changes, is_ticking, keep_awake, on_reparent, take_changes,
    watch_changes,
};
use viewfinder_core::internal::schedule::set_step;
use viewfinder_core::{Context, Error, Interpolated, Keep, NodeId, Result, StageId, StateHasher};

use super::transform::Transform3d;
use super::world_transform::WorldTransform;
use crate::checks::require;

const ABSENT: u32 = u32::MAX;

/// Who keeps something that derives from places.
#[derive(Clone, Copy)]
pub(crate) enum Reader {
    Drawing,
    Physics,
}

/// What a reader has not yet heard about a node.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Pending {
    #[default]
    None,
    Moved,
    /// Its components, flags, mask or canvas changed, or it died. It may have moved too.
    Changed,
}

pub(crate) struct Place {
    pub local: Transform3d,
    /// Where it was at the start of tick `stamp`.
    before: Transform3d,
    pub world: WorldTransform,
    pub node: NodeId,
    /// Its nearest 3D ancestor, as of the last update.
    parent: Option<NodeId>,
    pub stage: StageId,
    stamp: u64,
    /// The latest tick in which it or an ancestor glided, or 0.
    pub glide_tick: u64,
    pending: [Pending; 2],
    is_read: [bool; 2],
    is_dirty: bool,
    /// It was put where it is, rather than moved there over a tick.
    has_jumped: bool,
    /// The same, for it or an ancestor that moved with it.
    pub was_teleported: bool,
    /// It is drawn between ticks without being [`Interpolated`].
    pub always_interpolates: bool,
    interpolates: bool,
    /// Something goes after it, so its stage must tick when it moves.
    is_pursued: bool,
    /// Its collider makes a moving body, unless it is told otherwise.
    pub is_follower: bool,
}

impl Place {
    /// Whether it was spawned or teleported in this tick.
    pub fn jumped_in(&self, tick: u64) -> bool {
        self.has_jumped && self.stamp == tick
    }
}

#[derive(Default)]
pub(crate) struct TransformTree {
    /// By slot.
    rows: Vec<u32>,
    all: Vec<Place>,
    dirty: Vec<NodeId>,
    /// Despawned nodes, whose removal hooks may still ask where they were.
    dying: Vec<NodeId>,
    unread: [Vec<NodeId>; 2],
    stages_to_wake: SmallVec<[StageId; 2]>,
    change_list: Option<ChangeListId>,
    changes: Vec<(Slot, Change)>,
    /// Grows when anything moves, comes or goes.
    pub revision: u64,
}

impl TransformTree {
    #[inline]
    fn row(&self, node: NodeId) -> Option<usize> {
        let row = *self.rows.get(Slot::of(node).index())? as usize;
        (self.all.get(row)?.node == node).then_some(row)
    }

    #[inline]
    pub fn find(&self, node: NodeId) -> Option<&Place> {
        self.row(node).map(|row| &self.all[row])
    }

    #[inline]
    fn find_mut(&mut self, node: NodeId) -> Option<&mut Place> {
        self.row(node).map(|row| &mut self.all[row])
    }

    #[cfg(test)]
    pub fn len(&self) -> usize {
        self.all.len()
    }

    #[inline]
    fn mark_dirty(&mut self, row: usize) {
        if !std::mem::replace(&mut self.all[row].is_dirty, true) {
            self.dirty.push(self.all[row].node);
        }
    }

    #[inline]
    fn tell(&mut self, row: usize, reader: usize, pending: Pending) {
        let place = &mut self.all[row];
        if place.is_read[reader] && place.pending[reader] != Pending::Changed {
            if place.pending[reader] == Pending::None {
                self.unread[reader].push(place.node);
            }
            place.pending[reader] = pending;
        }
    }

    /// Has a reader hear of this node from now on, starting with [`Pending::Changed`].
    pub fn announce(&mut self, node: NodeId, reader: Reader) {
        if let Some(row) = self.row(node) {
            self.all[row].is_read[reader as usize] = true;
            self.tell(row, reader as usize, Pending::Changed);
        }
    }

    /// Tells those that read a node already that it changed.
    pub fn touch(&mut self, node: NodeId) {
        if let Some(row) = self.row(node) {
            (0..2).for_each(|reader| self.tell(row, reader, Pending::Changed));
        }
    }

    pub fn has_pending(&self, reader: Reader) -> bool {
        !self.unread[reader as usize].is_empty()
    }

    pub fn take_pending(&mut self, reader: Reader, pending: &mut Vec<(NodeId, Pending)>) {
        let mut unread = std::mem::take(&mut self.unread[reader as usize]);
        pending.clear();
        pending.extend(unread.drain(..).map(|node| {
            let heard = self.find_mut(node).map(|place| std::mem::take(&mut place.pending[reader as usize]));
            (node, heard.unwrap_or(Pending::Changed))
        }));
        self.unread[reader as usize] = unread;
    }

    #[inline]
    fn parent_row(&self, cx: &Context, node: NodeId) -> Option<usize> {
        match self.find(node) {
            Some(place) if !cx.is_alive(node) => self.row(place.parent?),
            _ => cx.ancestors(node).find_map(|above| self.row(above)),
        }
    }

    #[inline]
    fn lineage(&self, cx: &Context, row: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(row), move |&row| self.parent_row(cx, self.all[row].node))
    }

    /// A node's world transform as of now: the same bits that the next update will store.
    #[inline]
    pub fn world_transform(&self, cx: &Context, node: NodeId) -> WorldTransform {
        let Some(row) = self.row(node).or_else(|| self.parent_row(cx, node)) else {
            return WorldTransform::IDENTITY;
        };
        if self.dirty.is_empty() {
            return self.all[row].world;
        }
        let rows: SmallVec<[usize; 16]> = self.lineage(cx, row).collect();
        let Some(highest) = rows.iter().rposition(|&row| self.all[row].is_dirty) else {
            return self.all[row].world;
        };
        let above = rows.get(highest + 1).map(|&row| self.all[row].world);
        let stale = rows[..=highest].iter().rev();
        stale
            .fold(above, |above, &row| Some(WorldTransform::of(above.as_ref(), &self.all[row].local)))
            .unwrap_or(WorldTransform::IDENTITY)
    }

    /// The world transform of the space that a node's own transform is in; `None` if that is the world.
    #[inline]
    pub fn parent_world_transform(&self, cx: &Context, node: NodeId) -> Option<WorldTransform> {
        self.parent_row(cx, node).map(|row| self.world_transform(cx, self.all[row].node))
    }

    /// Where a node is drawn, this far through tick `now`.
    pub fn drawn(&self, place: &Place, now: u64, fraction: f32) -> WorldTransform {
        if place.glide_tick != now || now == 0 || fraction >= 1.0 {
            return place.world;
        }
        let (mut gliding, mut above) = (SmallVec::<[&Place; 16]>::new(), Some(place));
        while let Some(place) = above.filter(|place| place.glide_tick == now) {
            gliding.push(place);
            above = place.parent.and_then(|parent| self.find(parent));
        }
        let blend = |above: Option<WorldTransform>, place: &&Place| {
            let is_moving = place.interpolates && place.stamp == now;
            let local = if is_moving { place.before.lerp(&place.local, fraction) } else { place.local };
            Some(WorldTransform::of(above.as_ref(), &local))
        };
        gliding.iter().rev().fold(above.map(|place| place.world), blend).unwrap_or(place.world)
    }

    fn recompute(&mut self, cx: &Context, row: usize, is_top: bool) {
        let node = self.all[row].node;
        let parent = self.parent_row(cx, node).map(|row| &self.all[row]);
        let world = WorldTransform::of(parent.map(|parent| &parent.world), &self.all[row].local);
        let above = parent.map(|parent| (parent.node, parent.glide_tick, parent.was_teleported && !is_top));
        let place = &mut self.all[row];
        place.interpolates = !place.has_jumped && (place.always_interpolates || cx.has::<Interpolated>(node));
        place.glide_tick =
            above.map_or(0, |above| above.1).max(if place.interpolates { place.stamp } else { 0 });
        place.was_teleported = (place.is_dirty && place.has_jumped) || above.is_some_and(|above| above.2);
        (place.world, place.parent, place.is_dirty) = (world, above.map(|above| above.0), false);
        self.alert_pursuers(row);
        (0..2).for_each(|reader| self.tell(row, reader, Pending::Moved));
    }

    #[inline]
    fn alert_pursuers(&mut self, row: usize) {
        let stage = self.all.get(row).filter(|place| place.is_pursued).map(|place| place.stage);
        self.stages_to_wake.extend(stage.filter(|stage| !self.stages_to_wake.contains(stage)));
    }

    fn update(&mut self, cx: &Context) {
        self.revision += 1;
        for index in 0..self.dirty.len() {
            let Some(row) = self.row(self.dirty[index]).filter(|&row| self.all[row].is_dirty) else {
                continue;
            };
            let top = self.lineage(cx, row).filter(|&row| self.all[row].is_dirty).last().unwrap_or(row);
            self.recompute(cx, top, true);
            for below in cx.descendants(self.all[top].node) {
                if let Some(row) = self.row(below) {
                    self.recompute(cx, row, false);
                }
            }
            // A despawned node is no longer among its ancestor's descendants.
            if self.all[row].is_dirty {
                self.recompute(cx, row, true);
            }
        }
        self.dirty.clear();
        for index in 0..self.changes.len() {
            let row = self.rows.get(self.changes[index].0.index()).map_or(usize::MAX, |&row| row as usize);
            let Some(node) = self.all.get(row).map(|place| place.node) else { continue };
            (0..2).for_each(|reader| self.tell(row, reader, Pending::Changed));
            if !cx.is_alive(node) {
                self.dying.push(node);
                self.alert_pursuers(row);
            }
        }
        self.changes.clear();
    }

    fn remove(&mut self, node: NodeId) {
        let Some(row) = self.row(node) else { return };
        self.all.swap_remove(row);
        if let Some(moved) = self.all.get(row) {
            self.rows[Slot::of(moved.node).index()] = row as u32;
        }
        self.rows[Slot::of(node).index()] = ABSENT;
    }
}

#[inline]
pub(crate) fn place(cx: &Context, node: NodeId) -> Option<&Place> {
    cx.resource::<TransformTree>()?.find(node)
}

#[inline]
pub(crate) fn world_transform(cx: &Context, node: NodeId) -> WorldTransform {
    cx.resource::<TransformTree>().map_or(WorldTransform::IDENTITY, |places| places.world_transform(cx, node))
}

#[inline]
pub(crate) fn parent_world_transform(cx: &Context, node: NodeId) -> Option<WorldTransform> {
    cx.resource::<TransformTree>()?.parent_world_transform(cx, node)
}

/// The node's place. It becomes a 3D node, at its parent's origin, if it was none.
pub(crate) fn ensure(cx: &mut Context, node: NodeId) -> Result<&mut Place> {
    if !cx.is_alive(node) {
        return Err(Error::StaleNode(node));
    }
    if place(cx, node).is_none() {
        add(cx, node)?;
    }
    cx.resource_mut::<TransformTree>().find_mut(node).ok_or(Error::StaleNode(node))
}

/// Whether `node` may go after `quarry`.
pub(crate) fn check_pursuit(cx: &Context, node: NodeId, quarry: NodeId) -> Result {
    let is_together = cx.stage_of(node)? == cx.stage_of(quarry)?;
    require(is_together, "a node that another goes after", "must be in the same stage")
}

/// Has the stage tick whenever `quarry` has moved or gone.
pub(crate) fn pursue(cx: &mut Context, node: NodeId, quarry: NodeId) -> Result {
    check_pursuit(cx, node, quarry)?;
    ensure(cx, quarry)?.is_pursued = true;
    Ok(())
}

#[cold]
fn add(cx: &mut Context, node: NodeId) -> Result {
    if cx.scene_root(cx.scene_of(node)?)? == node {
        return Err(Error::Invalid {
            what: "a scene's root",
            why: "has no place in 3D; spawn a node instead",
        });
    }
    if cx.resource_mut::<TransformTree>().change_list.is_none() {
        cx.resource_mut::<TransformTree>().change_list =
            Some(watch_changes(cx, Change::RESTACKED | Change::REGROUPED));
        set_step(cx, Step::Transforms3d, settle);
        on_reparent(cx, reparent);
    }
    let place = Place {
        local: Transform3d::IDENTITY,
        before: Transform3d::IDENTITY,
        world: WorldTransform::IDENTITY,
        node,
        parent: None,
        stage: cx.stage_of(node)?,
        stamp: cx.ticks(),
        glide_tick: 0,
        pending: [Pending::None; 2],
        is_read: [false; 2],
        is_dirty: false,
        has_jumped: true,
        was_teleported: true,
        always_interpolates: false,
        interpolates: false,
        is_pursued: false,
        is_follower: false,
    };
    let (places, slot) = (cx.resource_mut::<TransformTree>(), Slot::of(node).index());
    if slot >= places.rows.len() {
        places.rows.resize(slot + 1, ABSENT);
    }
    // The slot's last node may have gone so lately that its place is still here.
    places.alert_pursuers(places.rows[slot] as usize);
    match places.all.get_mut(places.rows[slot] as usize) {
        Some(old) => *old = place,
        None => {
            places.rows[slot] = places.all.len() as u32;
            places.all.push(place);
        }
    }
    places.mark_dirty(places.rows[slot] as usize);
    Ok(())
}

/// Changes a node's own transform. With `jumps` it is not drawn on its way there, nor swept.
#[inline]
pub(crate) fn change(
    cx: &mut Context,
    node: NodeId,
    jumps: bool,
    edit: impl FnOnce(Transform3d) -> Transform3d,
) -> Result {
    if !cx.is_alive(node) {
        return Err(Error::StaleNode(node));
    }
    let (stage, now) = (cx.stage(), is_ticking(cx).then(|| cx.ticks()));
    let places = cx.resource_mut::<TransformTree>();
    let Some(row) = places.row(node) else {
        let local = edit(Transform3d::IDENTITY).checked()?;
        ensure(cx, node)?.local = local;
        return Ok(());
    };
    let place = &mut places.all[row];
    let local = edit(place.local).checked()?;
    if local == place.local && !jumps {
        return Ok(());
    }
    match now.filter(|_| place.stage == stage) {
        Some(now) if jumps => (place.stamp, place.has_jumped) = (now, true),
        Some(now) if place.stamp != now => {
            (place.stamp, place.has_jumped, place.before) = (now, false, place.local)
        }
        Some(_) => {}
        None => place.has_jumped = true,
    }
    place.local = local;
    places.mark_dirty(row);
    Ok(())
}

/// Puts a node at a position and rotation in the world, and keeps its scale.
#[inline]
pub(crate) fn set_world_pose(
    cx: &mut Context,
    node: NodeId,
    position: Vec3,
    rotation: Quat,
    jumps: bool,
) -> Result {
    let (position, rotation) = match parent_world_transform(cx, node) {
        Some(parent) => (parent.to_local(position)?, parent.rotation.inverse() * rotation),
        None => (position, rotation),
    };
    change(cx, node, jumps, |local| Transform3d { position, rotation, ..local })
}

/// Brings every place up to date. It costs what changed.
pub(crate) fn refresh(cx: &mut Context) {
    let Some(places) = cx.resource::<TransformTree>() else { return };
    let Some(change_list) =
        places.change_list.filter(|&change_list| !places.dirty.is_empty() || has_changes(cx, change_list))
    else {
        return;
    };
    let mut places = std::mem::take(cx.resource_mut::<TransformTree>());
    take_changes(cx, change_list, &mut places.changes);
    places.update(cx);
    places.stages_to_wake.drain(..).for_each(|stage| keep_awake(cx, stage));
    *cx.resource_mut() = places;
}

fn settle(cx: &mut Context) {
    refresh(cx);
    let places = cx.resource_mut::<TransformTree>();
    while let Some(node) = places.dying.pop() {
        places.remove(node);
    }
}

fn reparent(cx: &mut Context, node: NodeId, parent: Option<NodeId>, keep: Keep) {
    let from = parent_world_transform(cx, node).unwrap_or(WorldTransform::IDENTITY).affine;
    let to = parent.map_or(Affine3A::IDENTITY, |parent| world_transform(cx, parent).affine);
    // A node that is not 3D passes its parent's space on, so the topmost 3D nodes under it are the ones that change.
    let (mut open, mut topmost) =
        (SmallVec::<[NodeId; 8]>::from_slice(&[node]), SmallVec::<[NodeId; 8]>::new());
    while let Some(node) = open.pop() {
        if place(cx, node).is_some() { topmost.push(node) } else { open.extend(cx.children(node)) }
    }
    for node in topmost {
        // Under a parent scaled to nothing there is no place to keep, and it keeps its own transform.
        _ = change(cx, node, true, |local| {
            let kept = || Transform3d::from_affine(to.inverse() * from * local.to_affine()).checked().ok();
            (keep == Keep::World && from != to).then(kept).flatten().unwrap_or(local)
        });
    }
}

viewfinder_core::resource!(TransformTree, State, hash);

fn hash(places: &TransformTree, cx: &Context, hasher: &mut StateHasher) {
    let by_slot = places.rows.iter().filter_map(|&row| places.all.get(row as usize));
    for Place { node, local, .. } in by_slot.filter(|place| cx.is_alive(place.node)) {
        hasher.add(node);
        hasher.add_floats(local.position.to_array().into_iter().chain(local.scale.to_array()));
        hasher.add_floats(local.rotation.to_array());
    }
}
