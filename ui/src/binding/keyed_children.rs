//! Children that follow a collection.

use std::fmt::Debug;
use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};
use viewfinder_core::{Bundle, Context, Error, NodeId, Result};

use super::source::Bindable;
use super::watch::Watch;

/// The children that were built for keys.
#[derive(Clone)]
pub(crate) struct KeyedNodes<K>(FxHashMap<K, NodeId>);

impl<K> Default for KeyedNodes<K> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<K: Clone + Debug + Eq + Hash> KeyedNodes<K> {
    pub fn get(&self, key: &K) -> Option<NodeId> {
        self.0.get(key).copied()
    }

    /// Gives `parent` a child for each key, in their order and after its other children.
    pub fn follow(
        &mut self,
        cx: &mut Context,
        parent: NodeId,
        keys: &[K],
        mut build: impl FnMut(&mut Context, &K) -> Result<NodeId>,
    ) -> Result {
        let mut wanted = FxHashSet::default();
        if let Some(twice) = keys.iter().find(|&key| !wanted.insert(key)) {
            return Err(Error::other(format!("the key {twice:?} is given to two children")));
        }
        let gone: FxHashSet<NodeId> =
            self.0.extract_if(|key, _| !wanted.contains(key)).map(|it| it.1).collect();
        for child in cx.children(parent).filter(|child| gone.contains(child)).collect::<Vec<_>>() {
            cx.despawn(child);
        }
        let mut nodes = Vec::with_capacity(keys.len());
        for key in keys {
            let known = self.get(key).filter(|&node| cx.parent(node) == Some(parent));
            let node = known.map_or_else(|| cx.within(parent, |cx| build(cx, key)), Ok)?;
            if cx.parent(node) != Some(parent) {
                let why = "must be the node that was spawned for it";
                return Err(Error::Invalid { what: "what is built for a key", why });
            }
            self.0.insert(key.clone(), node);
            nodes.push(node);
        }
        let now: Vec<NodeId> = cx.children(parent).collect();
        let in_place = now.iter().rev().zip(nodes.iter().rev()).take_while(|(a, b)| a == b).count();
        if in_place == nodes.len() {
            return Ok(());
        }
        let first = now.len() - nodes.len();
        let keyed: FxHashSet<&NodeId> = nodes.iter().collect();
        let are_last = now[first..].iter().all(|child| keyed.contains(child));
        let kept = now[first..].iter().zip(&nodes).take_while(|(a, b)| are_last && a == b).count();
        nodes[kept..].iter().try_for_each(|&node| cx.set_child_index(node, now.len() - 1))
    }
}

/// A bundle that gives its node one child for each key of a collection, after any other children.
///
/// A child is built once, when its key comes, and despawned when that goes. In between it is only moved, so it keeps its
/// focus, its scroll position and what is being typed in it. Let it show its item through bindings of its own.
///
/// ```
/// # use viewfinder_core::*;
/// # use viewfinder_ui::*;
/// struct Layers(Vec<u32>);
/// impl Service for Layers {}
///
/// let mut cx = World::default();
/// cx.add_service(Layers(vec![7, 8]))?;
/// let rows = KeyedChildren::new(|it: &Layers| it.0.clone(), |cx, id| cx.spawn(Label::new(format!("Layer {id}"))).try_id());
/// let column = cx.spawn((Layout::column(), rows)).id();
/// cx.settle();
/// let seventh = cx.find_widget(None, "Layer 7")?;
/// cx.service_mut::<Layers>()?.0.reverse();
/// cx.settle();
/// assert_eq!(cx.children(column).last(), Some(seventh));
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug)]
#[must_use]
pub struct KeyedChildren(Watch);

impl KeyedChildren {
    /// Follows the `keys` of [a service or a component](Bindable). `build` spawns the child for one, and returns it.
    pub fn new<S: Bindable<K>, K, Key: Clone + Debug + Eq + Hash + 'static>(
        keys: impl Fn(&S) -> Vec<Key> + 'static,
        mut build: impl FnMut(&mut Context, &Key) -> Result<NodeId> + 'static,
    ) -> Self {
        let mut nodes = KeyedNodes::default();
        Self(Watch::new(keys, move |cx, keys| nodes.follow(cx, cx.node(), keys, &mut build)))
    }
}

impl Bundle for KeyedChildren {
    fn attach(self, cx: &mut Context, node: NodeId) -> Result {
        self.0.attach(cx, node)
    }
}

#[cfg(test)]
mod tests {
    use viewfinder_core::{Random, Service};

    use super::*;
    use crate::testing::TestUi;

    struct Ids(Vec<u32>);
    impl Service for Ids {}

    fn column() -> TestUi {
        TestUi::new(|cx| {
            cx.add_service(Ids(Vec::new()))?;
            let build = |cx: &mut Context, id: &u32| cx.spawn(()).name(id.to_string()).try_id();
            let column = cx.spawn(KeyedChildren::new(|it: &Ids| it.0.clone(), build)).name("column").id();
            cx.spawn(()).name("title").child_of(column).finish()
        })
    }

    #[test]
    fn children_follow_random_collections_and_a_key_that_stays_keeps_its_node() -> Result {
        let (mut ui, mut random, mut before) = (column(), Random::new(3), FxHashMap::default());
        for _ in 0..200 {
            let mut ids: Vec<u32> = (0..8).filter(|_| random.range(0..4) > 0).collect();
            if let Some(last) = ids.len().checked_sub(1) {
                ids.swap(random.range(0..last + 1), random.range(0..last + 1));
            }
            ui.service_mut::<Ids>()?.0.clone_from(&ids);
            let column = ui.node("column");
            let names: Vec<_> = ui.children(column).filter_map(|child| ui.name(child)).collect();
            assert_eq!(names[0], "title");
            assert_eq!(names[1..], ids.iter().map(u32::to_string).collect::<Vec<_>>());
            let now: FxHashMap<u32, NodeId> = ids.into_iter().zip(ui.children(column).skip(1)).collect();
            assert!(now.iter().all(|(id, node)| before.get(id).is_none_or(|old| old == node)));
            before = now;
        }
        Ok(())
    }

    #[test]
    fn a_key_that_comes_twice_is_named_and_changes_nothing() -> Result {
        let mut ui = column();
        ui.service_mut::<Ids>()?.0 = vec![4, 4];
        ui.settle();
        assert!(ui.take_faults()[0].to_string().contains("the key 4") && ui.find("4").is_err());
        Ok(())
    }
}
