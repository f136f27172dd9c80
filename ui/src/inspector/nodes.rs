//! The inspector of the registered components of nodes.

use viewfinder_core::extend::{
    Step, Value, add_step_after, component_types, component_value, set_component_value, stages,
};
use viewfinder_core::internal::tools::registered_revision;
use viewfinder_core::{Component, Context, NodeId, Result, StateHasher};

use super::form::{self, Change, Owner};
use crate::{Layout, Role, Semantics, Theme, Ui, ValueWidget, Widget};

/// The components that a [`NodeInspector`] showed at one moment. Keep those before and after an edit to undo and redo it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NodeValues {
    nodes: Vec<NodeId>,
    /// For each node, a struct with a field for each component.
    trees: Vec<Value>,
}

impl NodeValues {
    /// The registered components that all of these nodes have.
    fn read(cx: &Context, nodes: &[NodeId], only: Option<&str>) -> Self {
        let nodes: Vec<NodeId> = nodes.iter().copied().filter(|&node| cx.is_alive(node)).collect();
        let types = nodes.first().into_iter().flat_map(|&first| component_types(cx, first));
        let mut fields = vec![Vec::new(); nodes.len()];
        let names = types.filter(|info| info.is_registered()).map(|info| info.name());
        for name in names.filter(|name| only.is_none_or(|only| only == *name)) {
            // One that cannot be written, such as a mesh that code made, is not shown.
            let values: Result<Vec<_>> = nodes.iter().map(|&node| component_value(cx, node, name)).collect();
            for (fields, value) in fields.iter_mut().zip(values.unwrap_or_default()) {
                fields.push((name.to_owned().into(), value));
            }
        }
        Self { nodes, trees: fields.into_iter().map(Value::Struct).collect() }
    }

    /// Gives the nodes these components, where theirs differ. Nodes and components that are gone are passed over.
    pub fn apply(&self, cx: &mut Context) -> Result {
        for (&node, tree) in self.nodes.iter().zip(&self.trees) {
            let Value::Struct(components) = tree else { continue };
            for (name, value) in components {
                if component_value(cx, node, name).is_ok_and(|now| now != *value) {
                    set_component_value(cx, node, name, value)?;
                }
            }
        }
        Ok(())
    }
}

/// An [`Inspector`](super::Inspector) of the [registered](Context::register_component) components that some nodes all
/// have. It follows them as they change, and an edit changes them at once. Their fields that serde skips then start afresh.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct NodeInspector {
    nodes: Vec<NodeId>,
    only: Option<String>,
    values: NodeValues,
    /// Its value was set, and is still to be given to the nodes.
    is_ahead: bool,
    /// Of the components, when they were last read.
    revision: Option<u64>,
    next_nodes: Option<Vec<NodeId>>,
}

impl NodeInspector {
    /// An inspector of these nodes.
    pub fn new(nodes: impl IntoIterator<Item = NodeId>) -> Self {
        Self { nodes: nodes.into_iter().collect(), ..Self::default() }
    }

    /// Showing only the component of this name, and no heading, as for a section of its own.
    pub fn only(self, component: impl Into<String>) -> Self {
        Self { only: Some(component.into()), ..self }
    }

    /// Shows other nodes. What is being typed is first committed to those that it was typed for.
    pub fn set_nodes(&mut self, nodes: impl IntoIterator<Item = NodeId>) {
        self.next_nodes = Some(nodes.into_iter().collect());
    }

    fn change_trees(cx: &mut Context, node: NodeId, change: Change<'_>) -> Result {
        let (nodes, only) = cx.get_mut::<Self>(node).map(|it| (it.nodes.clone(), it.only.clone()))?;
        let old = NodeValues::read(cx, &nodes, only.as_deref());
        let mut new = old.clone();
        let mut shown = new
            .trees
            .iter_mut()
            .filter_map(|tree| if only.is_some() { tree.child_mut(0) } else { Some(tree) });
        shown.try_for_each(change)?;
        new.apply(cx).inspect_err(|_| _ = old.apply(cx))?;
        Self::change(cx, node, NodeValues::read(cx, &nodes, only.as_deref()))
    }

    fn revision(cx: &mut Context, node: NodeId) -> Result<u64> {
        let mut living = cx.get::<Self>(node)?.nodes.iter().copied().filter(|&node| cx.is_alive(node));
        let (first, others) = (living.next(), living.count() as u64);
        Ok(first.map_or(0, |first| registered_revision(cx, first).wrapping_add((others + 1) << 40)))
    }
}

fn follow_components(cx: &mut Context) -> Result {
    for stage in stages(cx).to_vec() {
        cx.in_stage(stage, |cx| {
            for node in cx.iter::<NodeInspector>().map(|(node, _)| node).collect::<Vec<_>>() {
                if cx.is_shown(node)
                    && Some(NodeInspector::revision(cx, node)?) != cx.get::<NodeInspector>(node)?.revision
                {
                    cx.get_mut::<NodeInspector>(node)?;
                }
            }
            Ok(())
        })?;
    }
    Ok(())
}

impl ValueWidget for NodeInspector {
    type Value = NodeValues;

    fn value(&self) -> NodeValues {
        self.values.clone()
    }

    fn set_value(&mut self, values: NodeValues) {
        (self.values, self.is_ahead) = (values, true);
    }
}

impl Widget for NodeInspector {
    fn layout(&self, theme: &Theme) -> Layout {
        form::layout(theme)
    }

    fn describe(&self, _: &Context, _: NodeId) -> Option<Semantics> {
        Some(Semantics::new(Role::Group))
    }
}

impl Component for NodeInspector {
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        add_step_after(cx, Step::Bindings, follow_components);
        cx.add_widget::<Self>(node)
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        if let Some(nodes) = cx.get_mut_quietly::<Self>(node)?.next_nodes.take() {
            if nodes != cx.get::<Self>(node)?.nodes {
                cx.commit_edits();
            }
            cx.get_mut_quietly::<Self>(node)?.nodes = nodes;
        }
        let inspector = cx.get_mut_quietly::<Self>(node)?;
        let ahead = std::mem::take(&mut inspector.is_ahead).then(|| inspector.values.clone());
        let applied = ahead.map_or(Ok(()), |values| values.apply(cx));
        let revision = Self::revision(cx, node)?;
        let Self { nodes, only, .. } = cx.get(node)?;
        let values = NodeValues::read(cx, nodes, only.as_deref());
        let shown =
            values.trees.iter().filter_map(|tree| if only.is_some() { tree.child(0) } else { Some(tree) });
        let shown: Vec<Value> = shown.cloned().collect();
        let inspector = cx.get_mut_quietly::<Self>(node)?;
        (inspector.revision, inspector.values) = (Some(revision), values);
        form::update(cx, Owner::new::<Self>(node, Self::change_trees), &shown).and(applied)
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add(self.nodes.len());
    }
}
