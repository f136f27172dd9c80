//! The inspector's rows for the components that the app registered: one for each field.

use viewfinder_core::extend::{Field, component_fields, component_types};
use viewfinder_core::internal::files::{parse_ron, write_ron};
use viewfinder_core::{Context, NodeId, Result};
use viewfinder_input::Input as _;
use viewfinder_ui::{Checkbox, Label, Layout, NumberField, Separator, TextField, UiSpawn as _, ValueWidget};

use super::model::{ToolCommand, send_command};
use super::style::{NAME_WIDTH, follow};

/// A longer value is neither shown nor edited.
const MOST_BYTES: usize = 1000;

#[derive(Clone, Copy, PartialEq)]
enum Editor {
    Flag,
    Whole,
    Fraction,
    /// A string, shown without its quotes.
    Words,
    /// Anything else, as a scene file has it.
    Text,
    TooLong,
}

impl Editor {
    fn for_value(value: &str) -> Self {
        match value {
            "true" | "false" => Self::Flag,
            // Wider numbers may not fit a number field's `f64`.
            _ if value.parse::<i32>().is_ok() => Self::Whole,
            _ if value.contains('.') && value.parse::<f64>().is_ok() => Self::Fraction,
            _ if value.len() > MOST_BYTES => Self::TooLong,
            _ if parse_ron::<String>(value).is_ok_and(|it| !it.contains(char::is_control)) => Self::Words,
            _ => Self::Text,
        }
    }
}

#[derive(Clone, PartialEq)]
struct Row {
    component: String,
    field: String,
    editor: Editor,
}

#[derive(Default)]
pub(super) struct ComponentEditor {
    rows: Vec<Row>,
    widgets: Vec<NodeId>,
    /// Of the tools' world.
    list: NodeId,
}

impl ComponentEditor {
    /// Shows the fields of the app's node under `parent`, which is a node of the tools.
    pub fn refresh(&mut self, cx: &mut Context, parent: NodeId, app: &Context, node: NodeId) -> Result {
        let (mut rows, mut values) = (Vec::new(), Vec::new());
        for component in component_types(app, node).filter(|info| info.is_from_app()).map(|info| info.name())
        {
            for Field { name, value, .. } in component_fields(app, node, component).unwrap_or_default() {
                rows.push(Row {
                    component: component.to_owned(),
                    field: name,
                    editor: Editor::for_value(&value),
                });
                values.push(value);
            }
        }
        if rows != self.rows || !rows.is_empty() && !cx.is_alive(self.list) {
            _ = cx.despawn(self.list);
            self.rows = rows;
            let list = cx.spawn(Layout::column().gap(5.0).shrink(false));
            self.list = list.child_of(parent).children(|cx| self.build(cx));
        }
        for ((row, &widget), value) in self.rows.iter().zip(&self.widgets).zip(values) {
            match row.editor {
                Editor::Flag => follow::<Checkbox>(cx, widget, value == "true")?,
                Editor::TooLong => {}
                _ if cx.focused() == Some(widget) => {}
                Editor::Words => follow::<TextField>(cx, widget, parse_ron(&value)?)?,
                Editor::Text => follow::<TextField>(cx, widget, value)?,
                _ => follow::<NumberField>(cx, widget, value.parse().unwrap_or_default())?,
            }
        }
        Ok(())
    }

    fn build(&mut self, cx: &mut Context) {
        self.widgets.clear();
        for rows in self.rows.chunk_by(|a, b| a.component == b.component) {
            cx.spawn((Separator::new(), Layout::new().margin((0.0, 3.0))));
            cx.spawn((Label::new(&rows[0].component).bold(), Layout::new().shrink(false)));
            for row in rows {
                cx.spawn(Layout::row().gap(5.0).shrink(false)).children(|cx| {
                    let name = if row.field.is_empty() { "value" } else { &row.field };
                    cx.spawn((
                        Label::new(name).muted().ellipsis(),
                        Layout::new().width(NAME_WIDTH).shrink(false),
                    ))
                    .tooltip(name);
                    self.widgets.push(spawn_editor(cx, row.clone(), format!("{} {name}", row.component)));
                });
            }
        }
    }
}

fn spawn_editor(cx: &mut Context, Row { component, field, editor }: Row, label: String) -> NodeId {
    let set = move |cx: &mut Context, value| {
        send_command(cx, ToolCommand::SetField(component.clone(), field.clone(), value))
    };
    let widget = cx.spawn(Layout::new().grow().min_width(0.0));
    match editor {
        Editor::Flag => widget
            .with(Checkbox::new("").on_change(move |cx, on| set(cx, on.to_string())))
            .labelled(label)
            .id(),
        Editor::Whole | Editor::Fraction => {
            let number = NumberField::new(0.0);
            let number = if editor == Editor::Whole { number.decimals(0) } else { number.step(0.1) };
            widget.with(number.on_change(move |cx, it: &f64| set(cx, it.to_string()))).labelled(label).id()
        }
        Editor::Words => widget
            .with(TextField::new("").on_submit(move |cx, text| set(cx, write_ron(text)?)))
            .labelled(label)
            .id(),
        Editor::Text => widget
            .with(TextField::new("").on_submit(move |cx, text| set(cx, text.to_owned())))
            .labelled(label)
            .id(),
        Editor::TooLong => widget.with(Label::caption("Too long to show")).id(),
    }
}
