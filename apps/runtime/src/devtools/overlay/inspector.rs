//! The node tree, and the fields of the node that is selected in it.

use glam::Vec2;
use viewfinder_core::extend::{component_types, stages};
use viewfinder_core::internal::tools::behaviour_names;
use viewfinder_core::{Context, NodeId, Result, Shape, Sprite};
use viewfinder_input::{Input as _, Picking as _, Verdict};
use viewfinder_ui::{
    BranchToggled, Checkbox, Icon, Label, Layout, NumberField, ScrollArea, Text, Tree, TreeItem, Ui as _,
    UiSpawn as _, ValueWidget,
};

use super::component_editor::ComponentEditor;
use super::model::{Model, ToolCommand, send_command};
use super::style::{NAME_WIDTH, follow, label};
use crate::devtools::edit::{Property, pose};
use crate::session::space::position_of;
use viewfinder_core::internal::tools::short_type_name;

const MOST_ROWS: usize = 50_000;

pub(super) struct Inspector {
    tree: NodeId,
    details: NodeId,
    /// The app's node for each item of the tree.
    pub rows: Vec<NodeId>,
    /// The node that the details were built for.
    shown: Option<Option<NodeId>>,
    fields: Vec<(Property, NodeId)>,
    components: ComponentEditor,
}

/// The topmost node that a user would say is at a point, whether or not it can be clicked.
pub(super) fn node_at(app: &Context, point: Vec2) -> Option<NodeId> {
    // A box that only lays others out is not seen.
    let is_seen = |node| match app.has::<Layout>(node) {
        true => {
            app.semantics(node).is_some()
                || app.has::<Shape>(node)
                || app.has::<Sprite>(node)
                || app.has::<Text>(node)
        }
        false => component_types(app, node).any(|info| info.name() != "Group"),
    };
    let mut candidates = app.explain(point).candidates.into_iter();
    candidates
        .find(|it| it.verdict == Verdict::Hit || it.verdict == Verdict::NoCollider && is_seen(it.node))
        .map(|it| it.node)
}

fn read(app: &Context, node: NodeId, property: Property) -> Result<f64> {
    Ok(match property {
        Property::Position(axis) => pose(app, node)?[0][axis].into(),
        Property::Rotation(axis) => pose(app, node)?[1][axis].into(),
        Property::Scale(axis) => pose(app, node)?[2][axis].into(),
        Property::Size(axis) => app.size(node)?[axis].into(),
        Property::Layer => app.layer(node)?.into(),
        Property::Order => app.order(node)?.into(),
        Property::Active => app.is_self_active(node).into(),
        Property::Visible => app.is_self_visible(node).into(),
    })
}

/// The root of every scene of every stage, with what to call it.
fn scene_roots(app: &mut Context) -> Vec<(NodeId, String)> {
    let mut roots = Vec::new();
    for (index, stage) in stages(app).to_vec().into_iter().enumerate() {
        _ = app.in_stage(stage, |app| {
            let place = if index == 0 { String::new() } else { format!(" (stage {})", index + 1) };
            let base = app.persistently(|app| app.node());
            roots.extend(app.children(base).next().map(|_| (base, format!("Outside any scene{place}"))));
            for scene in app.scenes() {
                let name = Some(app.scene_name(scene)?).filter(|name| !name.is_empty()).unwrap_or("Scene");
                roots.push((app.scene_root(scene)?, format!("{name}{place}")));
            }
            Ok(())
        });
    }
    roots
}

/// Only open branches are walked. A closed one lists its first child, so that it can be opened.
fn items(app: &mut Context, model: &Model) -> (Vec<NodeId>, Vec<TreeItem>) {
    let (mut rows, mut items) = (Vec::new(), Vec::new());
    for (root, name) in scene_roots(app) {
        let mut stack = vec![(root, 0, true)];
        while let Some((node, depth, is_shown)) = stack.pop().filter(|_| rows.len() < MOST_ROWS) {
            let is_open = is_shown && model.toggled.contains(&node) != (depth == 0);
            let item = match depth {
                0 => TreeItem::new(0, &name).icon(Icon::Folder),
                _ => TreeItem::new(depth, label(app, node)),
            };
            rows.push(node);
            items.push(if is_open { item.open() } else { item }.key(node));
            let (first, most) = (stack.len(), if is_open { MOST_ROWS } else { usize::from(is_shown) });
            stack.extend(app.children(node).take(most).map(|child| (child, depth + 1, is_open)));
            stack[first..].reverse();
        }
    }
    (rows, items)
}

impl Inspector {
    pub fn spawn(cx: &mut Context) -> Self {
        let tree = Tree::new(Vec::<TreeItem>::new()).row_height(21.0);
        let tree = cx
            .spawn((
                tree.on_change(|cx, &row| send_command(cx, ToolCommand::Select(row))),
                Layout::new().grow().min_height(112.0).margin([0.0, 6.0, 0.0, 0.0]),
            ))
            .labelled("Nodes")
            .listen(|cx, branch: &BranchToggled| {
                send_command(cx, ToolCommand::SetOpen(branch.index, branch.is_open))
            })
            .id();
        let details = Layout::column().gap(5.0).padding([6.0, 8.0, 2.0, 2.0]).shrink(true).min_height(0.0);
        let details = cx.spawn((ScrollArea::vertical().pointer_only(), details)).id();
        Self {
            tree,
            details,
            rows: Vec::new(),
            shown: None,
            fields: Vec::new(),
            components: ComponentEditor::default(),
        }
    }

    pub fn refresh(&mut self, cx: &mut Context, model: &Model, app: &mut Context) -> Result {
        let selected = model.selected.filter(|&node| app.is_alive(node));
        let items;
        (self.rows, items) = self::items(app, model);
        if cx.get::<Tree>(self.tree)?.items() != items {
            *cx.get_mut::<Tree>(self.tree)?.items_mut() = items;
        }
        let row = self.rows.iter().position(|&node| Some(node) == selected);
        if cx.get::<Tree>(self.tree)?.value() != row {
            cx.get_mut::<Tree>(self.tree)?.set_value(row);
        }
        if self.shown.replace(selected) != Some(selected) {
            self.fields.clear();
            cx.despawn_children(self.details);
            let body = cx.spawn(Layout::column().gap(5.0).shrink(false)).child_of(self.details);
            body.children(|cx| self.build(cx, app, selected))?;
        }
        for &(property, field) in &self.fields {
            let Some(value) = selected.and_then(|node| read(app, node, property).ok()) else { continue };
            match property {
                Property::Active | Property::Visible => follow::<Checkbox>(cx, field, value != 0.0)?,
                _ if cx.focused() == Some(field) => {}
                // Adding zero turns −0 into 0.
                _ => follow::<NumberField>(cx, field, (value * 100.0).round() / 100.0 + 0.0)?,
            }
        }
        self.components.refresh(cx, self.details, app, selected.unwrap_or_default())
    }

    fn build(&mut self, cx: &mut Context, app: &Context, selected: Option<NodeId>) -> Result {
        let Some(node) =
            selected.filter(|&node| app.scene_of(node).and_then(|it| app.scene_root(it)).ok() != Some(node))
        else {
            return cx.spawn(Label::caption("Choose a node above, or pick one in the app.")).finish();
        };
        cx.spawn(Layout::row().gap(10.0)).children(|cx| {
            cx.spawn((Label::new(label(app, node)).bold().size(14.0).ellipsis(), Layout::new().grow()));
            for (name, property) in [("Active", Property::Active), ("Visible", Property::Visible)] {
                let edit = move |cx: &mut Context, &on: &bool| {
                    send_command(cx, ToolCommand::Edit(property, on.into()))
                };
                self.fields.push((property, cx.spawn(Checkbox::new(name).on_change(edit)).id()));
            }
            Ok(())
        })?;
        let components = component_types(app, node).map(|info| info.name().to_owned());
        let behaviours = behaviour_names(app, node).map(|name| short_type_name(name).to_owned());
        let tags = app.tags(node).map(|tag| format!("#{tag}"));
        cx.spawn(Label::caption(components.chain(behaviours).chain(tags).collect::<Vec<_>>().join(" · ")));

        let is_3d = position_of(app, node).is_some();
        let axes = |property: fn(usize) -> Property| -> Vec<_> {
            (0..2 + usize::from(is_3d)).map(|axis| (["X", "Y", "Z"][axis], property(axis))).collect()
        };
        self.row(cx, "Position", &axes(Property::Position), if is_3d { 0.05 } else { 1.0 })?;
        let angles = if is_3d { axes(Property::Rotation) } else { vec![("Z", Property::Rotation(2))] };
        self.row(cx, "Rotation", &angles, 1.0)?;
        self.row(cx, "Scale", &axes(Property::Scale), 0.02)?;
        if !is_3d {
            self.row(cx, "Size", &[("W", Property::Size(0)), ("H", Property::Size(1))], 1.0)?;
            self.row(cx, "Stacking", &[("Layer", Property::Layer), ("Order", Property::Order)], 1.0)?;
        }
        Ok(())
    }

    fn row(&mut self, cx: &mut Context, name: &str, fields: &[(&str, Property)], step: f64) -> Result {
        let row = cx.spawn(Layout::row().gap(5.0)).children(|cx| {
            cx.spawn((Label::new(name).muted(), Layout::new().width(NAME_WIDTH).shrink(false)));
            for &(prefix, property) in fields {
                let field = NumberField::new(0.0).prefix(prefix).step(step);
                let field = match property {
                    Property::Rotation(_) => field.unit("°"),
                    Property::Size(_) => field.range(0.0..=f32::MAX.into()),
                    Property::Layer | Property::Order => field.decimals(0),
                    _ => field,
                };
                let field =
                    field.on_change(move |cx, &value| send_command(cx, ToolCommand::Edit(property, value)));
                let field = cx.spawn((field, Layout::new().grow().min_width(0.0)));
                self.fields.push((property, field.labelled(format!("{name} {prefix}")).id()));
            }
            Ok(())
        });
        row.map(drop)
    }
}
