//! The local nodes that follow a shared stage's.

use glam::Vec2;
use viewfinder_core::extend::{Change, Slot, take_changes};
use viewfinder_core::internal::nodes::stacking_key;
use viewfinder_core::{Context, Interpolated, Keep, NodeId, Result, Transient};

use super::ids::Ids;
use super::simulation::Simulation;
use super::status::ProxyAdded;

/// What a proxy was last given. Only changes are passed on, so that the app can hide or restack a proxy itself.
struct Link {
    node: NodeId,
    proxy: NodeId,
    parent: NodeId,
    size: Vec2,
    layer: i32,
    order: i32,
    is_visible: bool,
    is_active: bool,
    /// With the number of its latest teleport.
    #[cfg(feature = "3d")]
    place: Option<(viewfinder_game3d::Transform3d, u64)>,
}

pub(crate) struct Proxies {
    /// All proxies are under it, and the match lasts as long as it does.
    pub root: NodeId,
    /// By the slot of the shared node. `None` while they are not of the present world.
    links: Option<Vec<Option<Link>>>,
}

fn differs<T: PartialEq + Copy>(kept: &mut T, now: T) -> bool {
    std::mem::replace(kept, now) != now
}

impl Proxies {
    pub fn new(root: NodeId) -> Self {
        Self { root, links: None }
    }

    /// Whether it has yet to follow the present world.
    pub fn is_empty(&self) -> bool {
        self.links.is_none()
    }

    /// Removes all proxies, for when the shared world is replaced.
    pub fn clear(&mut self, cx: &mut Context) {
        self.links.take().into_iter().flatten().flatten().for_each(|link| _ = cx.despawn(link.proxy));
        *cx.resource_mut() = Ids::default();
    }

    pub fn follow(&mut self, cx: &mut Context, simulation: &mut Simulation) -> Result {
        if !std::mem::take(&mut simulation.was_busy) && self.links.is_some() {
            return Ok(());
        }
        let mut changes = Vec::new();
        take_changes(&mut simulation.world, simulation.changes, &mut changes);
        let shared = &*simulation.world;
        let Some(ids) = shared.resource::<Ids>() else { return Ok(()) };
        if self.links.is_none() {
            changes = shared.nodes().map(|node| (Slot::of(node), Change::ALL)).collect();
        }
        let (root, links) = (self.root, self.links.get_or_insert_default());
        let (mut restacked, mut gone) = (Vec::new(), Vec::new());
        for &(slot, change) in &changes {
            links.resize_with(links.len().max(slot.index() + 1), || None);
            let entry = ids.in_slot(slot);
            gone.extend(links[slot.index()].take_if(|link| Some(link.node) != entry.map(|entry| entry.0)));
            restacked.extend(entry.filter(|_| change.intersects(Change::RESTACKED | Change::REPARENTED)));
        }
        // Parents first.
        restacked.sort_by_key(|entry| stacking_key(shared, Slot::of(entry.0)).2);
        for (node, id) in restacked {
            let above = shared.parent(node).and_then(|parent| links.get(Slot::of(parent).index())?.as_ref());
            let parent = above.map_or(root, |link| link.proxy);
            // The app may have despawned a proxy, and then its children have none either.
            if !cx.is_alive(parent) {
                continue;
            }
            let link = match &mut links[Slot::of(node).index()] {
                Some(link) => link,
                empty => {
                    let proxy = cx.as_node(parent, |cx| {
                        cx.spawn((Interpolated, Transient)).child_of(parent).try_id()
                    })?;
                    cx.resource_mut::<Ids>().insert(proxy, id);
                    cx.send(ProxyAdded { proxy, id });
                    empty.insert(Link::new(node, proxy, parent))
                }
            };
            link.follow_stacking(cx, shared, parent)?;
        }
        for link in gone {
            cx.despawn(link.proxy);
            let ids = cx.resource_mut::<Ids>();
            if ids.id(link.proxy).is_some() {
                ids.clear_slot(Slot::of(link.proxy));
            }
        }
        for (slot, _) in changes {
            links[slot.index()].as_mut().map_or(Ok(()), |link| link.follow_box(cx, shared))?;
        }
        #[cfg(feature = "3d")]
        for (node, transform, teleport) in viewfinder_game3d::internal::own_transforms(shared) {
            if let Some(Some(link)) = links.get_mut(Slot::of(node).index())
                && link.node == node
            {
                link.follow_place(cx, transform, teleport)?;
            }
        }
        Ok(())
    }
}

impl Link {
    fn new(node: NodeId, proxy: NodeId, parent: NodeId) -> Self {
        Self {
            node,
            proxy,
            parent,
            size: Vec2::ZERO,
            layer: 0,
            order: 0,
            is_visible: true,
            is_active: true,
            #[cfg(feature = "3d")]
            place: None,
        }
    }

    fn follow_stacking(&mut self, cx: &mut Context, shared: &Context, parent: NodeId) -> Result {
        let (node, proxy) = (self.node, self.proxy);
        if !cx.is_alive(proxy) {
            return Ok(());
        }
        if differs(&mut self.parent, parent) {
            cx.set_parent(proxy, parent, Keep::Local)?;
        }
        if let Some(name) = shared.name(node).filter(|_| cx.name(proxy).is_none()) {
            cx.set_name(proxy, name)?;
        }
        if differs(&mut self.layer, shared.layer(node)?) {
            cx.set_layer(proxy, self.layer)?;
        }
        if differs(&mut self.order, shared.order(node)?) {
            cx.set_order(proxy, self.order)?;
        }
        if differs(&mut self.is_visible, shared.is_self_visible(node)) {
            cx.set_visible(proxy, self.is_visible)?;
        }
        if differs(&mut self.is_active, shared.is_self_active(node)) {
            cx.set_active(proxy, self.is_active)?;
        }
        Ok(())
    }

    fn follow_box(&mut self, cx: &mut Context, shared: &Context) -> Result {
        if !cx.is_alive(self.proxy) {
            return Ok(());
        }
        if differs(&mut self.size, shared.size(self.node)?) {
            cx.set_size(self.proxy, self.size)?;
        }
        cx.set_transform(self.proxy, shared.transform(self.node)?)
    }

    #[cfg(feature = "3d")]
    fn follow_place(
        &mut self,
        cx: &mut Context,
        transform: viewfinder_game3d::Transform3d,
        teleport: u64,
    ) -> Result {
        match self.place.replace((transform, teleport)) {
            Some(before) if before == (transform, teleport) => Ok(()),
            _ if !cx.is_alive(self.proxy) => Ok(()),
            Some((_, before)) if before == teleport => {
                viewfinder_game3d::Space3d::set_transform_3d(cx, self.proxy, transform)
            }
            _ => cx.insert(self.proxy, transform),
        }
    }
}
