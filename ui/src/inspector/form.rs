//! The widgets in an inspector's rows.

use viewfinder_core::extend::Value;
use viewfinder_core::{Bundle, Color, Component, Context, Error, NodeId, Result, Unsaved};
use viewfinder_input::{Focusable, Input};

use super::fields::{Editor, Field, Path, at, fields_of, in_words, is_mixed, text_of};
use crate::binding::KeyedNodes;
use crate::text_inputs::number;
use crate::{
    Button, Checkbox, ColorButton, Dropdown, Icon, Label, Layout, Length, Number, NumberField, TextEditor,
    TextField, Theme, Ui, UiSpawn, ValueWidget, Wired,
};

const MIXED: &str = "Mixed";
const INDENT: f32 = 12.0;

pub(super) type Change<'a> = &'a dyn Fn(&mut Value) -> Result;
type Stage = fn(&mut Context, NodeId) -> Result;

/// An inspector, for the code that does not know its type.
#[derive(Clone, Copy)]
pub(super) struct Owner {
    node: NodeId,
    /// Makes a change to the tree of each thing that it shows.
    change: fn(&mut Context, NodeId, Change<'_>) -> Result,
    begin: Stage,
    commit: Stage,
    cancel: Stage,
}

impl Owner {
    pub fn new<W: ValueWidget>(node: NodeId, change: fn(&mut Context, NodeId, Change<'_>) -> Result) -> Self {
        Self { node, change, begin: W::begin_edit, commit: W::commit_edit, cancel: W::cancel_edit }
    }

    fn change_at(self, cx: &mut Context, path: &[usize], change: Change<'_>) -> Result {
        cx.consume_event();
        (self.change)(cx, self.node, &|whole| {
            path.iter().try_fold(whole, |value, &index| value.child_mut(index)).map_or(Ok(()), change)
        })
    }

    fn stage(self, cx: &mut Context, stage: Stage) -> Result {
        cx.consume_event();
        if cx.is_alive(self.node) { stage(cx, self.node) } else { Ok(()) }
    }

    /// Makes a widget's edits the inspector's, with a change at each of their steps.
    fn live<W: ValueWidget>(
        self,
        widget: W,
        path: Path,
        write: fn(&mut Value, &W::Value) -> Result,
    ) -> Wired<W> {
        widget
            .on_begin(move |cx, _| self.stage(cx, self.begin))
            .on_change(move |cx, new| self.change_at(cx, &path, &|value| write(value, new)))
            .on_commit(move |cx, _, _| self.stage(cx, self.commit))
            .on_cancel(move |cx, _| self.stage(cx, self.cancel))
    }

    /// Makes one change when a text is committed, since what is half typed may be no value yet.
    fn typed<W: ValueWidget<Value = String>>(self, widget: W, path: Path) -> Wired<W> {
        let keep = |cx: &mut Context, _: &String| {
            cx.consume_event();
            Ok(())
        };
        let commit = move |cx: &mut Context, _: &String, text: &String| {
            self.change_at(cx, &path, &|value| write_text(value, text))
        };
        widget.on_begin(keep).on_change(keep).on_cancel(keep).on_commit(commit)
    }
}

fn write_text(value: &mut Value, text: &str) -> Result {
    let float = || number::read(text, "").or_else(|| text.trim().parse().ok());
    let written = match value {
        Value::Integer(_, range) => number::read_exact(text, "").map(|number| Value::Integer(number, *range)),
        Value::F32(_) => float().map(|number| Value::F32(number as f32)),
        Value::F64(_) => float().map(Value::F64),
        _ => Some(Value::Text(text.into())),
    };
    *value =
        written.ok_or_else(|| Error::other(format!("{text:?} is not a number that this field can hold")))?;
    Ok(())
}

fn write_integer(value: &mut Value, new: i128) -> Result {
    if let Value::Integer(number, _) = value {
        *number = new;
    }
    Ok(())
}

/// On a widget in a row: what it edits.
#[derive(Clone, PartialEq)]
struct Part(Path, Editor);

impl Component for Part {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
}

#[derive(Clone, Default)]
struct Form(KeyedNodes<Field>);

impl Component for Form {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
}

fn spawn_editor(cx: &mut Context, owner: Owner, name: &str, Part(path, editor): Part) -> Result {
    fn number<T: Number>(prefix: &str, step: Option<T>) -> NumberField<T> {
        step.into_iter().fold(NumberField::new(T::default()).prefix(prefix), NumberField::step)
    }
    let label = match &editor {
        Editor::Signed(prefix, ..) | Editor::Unsigned(prefix) | Editor::F32(prefix) | Editor::F64(prefix) => {
            format!("{name} {prefix}")
        }
        Editor::Present => format!("Has {name}"),
        Editor::Add => format!("Add to {name}"),
        Editor::Remove => format!("Remove {name}"),
        Editor::Note(note) => note.clone(),
        _ => name.to_owned(),
    };
    let layout = match editor {
        Editor::Flag | Editor::Present | Editor::Add | Editor::Remove => Layout::new().shrink(false),
        Editor::Lines => Layout::new().grow().min_width(0.0).height(3.0 * cx.theme().control_height),
        _ => Layout::new().grow().min_width(0.0),
    };
    let node = cx.spawn((Part(path.clone(), editor.clone()), layout)).labelled(label.trim()).try_id()?;
    match editor {
        Editor::Flag => {
            cx.insert(node, owner.live(Checkbox::new(""), path, |value, &on| replace(value, Value::Bool(on))))
        }
        Editor::Present => cx.insert(
            node,
            owner.live(Checkbox::new(""), path, |value, &on| match value {
                Value::Option(Some(_)) if on => Ok(()),
                _ => replace(value, Value::Option(on.then(|| Box::new(Value::Blank)))),
            }),
        ),
        Editor::Signed(prefix, least, most) => cx.insert(
            node,
            owner.live(number(prefix, None).range(least..=most), path, |value, &new: &i64| {
                write_integer(value, new.into())
            }),
        ),
        Editor::Unsigned(prefix) => cx.insert(
            node,
            owner.live(number(prefix, None), path, |value, &new: &u64| write_integer(value, new.into())),
        ),
        Editor::F32(prefix) => cx.insert(
            node,
            owner.live(number(prefix, Some(0.1)), path, |value, &new| replace(value, Value::F32(new))),
        ),
        Editor::F64(prefix) => cx.insert(
            node,
            owner.live(number(prefix, Some(0.1)), path, |value, &new| replace(value, Value::F64(new))),
        ),
        Editor::Text { is_mixed } => cx.insert(
            node,
            owner.typed(TextField::new("").placeholder(if is_mixed { MIXED } else { "" }), path),
        ),
        Editor::Lines => cx.insert(node, owner.typed(TextEditor::new(""), path)),
        Editor::Color => cx.insert(
            node,
            owner.live(ColorButton::new(Color::WHITE), path, |value, &new| replace(value, Value::Color(new))),
        ),
        Editor::Choice { names, is_mixed } => {
            let options = names.iter().map(|name| in_words(name)).chain(is_mixed.then(|| MIXED.into()));
            let choose = |value: &mut Value, index: &usize| match value {
                Value::Variant(old) => match old.names().get(*index).filter(|name| **name != old.name) {
                    Some(name) => replace(value, Value::variant(name, Value::Blank)),
                    None => Ok(()),
                },
                _ => Ok(()),
            };
            cx.insert(node, owner.live(Dropdown::new(options), path, choose))
        }
        Editor::Add => {
            cx.insert(node, list_button(owner, Icon::Plus, path, |items, _| items.push(Value::Blank), 0))
        }
        Editor::Remove => {
            let (&index, list) = path.split_last().unwrap_or((&0, &[]));
            let remove =
                |items: &mut Vec<Value>, index| _ = (index < items.len()).then(|| items.remove(index));
            cx.insert(node, list_button(owner, Icon::Close, list.to_vec(), remove, index))
        }
        Editor::Note(note) => cx.insert(node, Label::new(note).muted().ellipsis()),
    }
}

fn replace(value: &mut Value, new: Value) -> Result {
    *value = new;
    Ok(())
}

fn list_button(
    owner: Owner,
    icon: Icon,
    path: Path,
    change: fn(&mut Vec<Value>, usize),
    index: usize,
) -> impl Bundle {
    Button::icon_only(icon, "").small().on_click(move |cx| {
        owner.change_at(cx, &path, &|value| {
            if let Value::List(items) = value {
                change(items, index);
            }
            Ok(())
        })
    })
}

fn spawn_row(cx: &mut Context, owner: Owner, field: &Field) -> Result<NodeId> {
    let Field { label, name, depth, editors, .. } = field;
    let (indent, height) = ((*depth).min(8) as f32 * INDENT, cx.theme().control_height);
    cx.spawn((Layout::row().gap(4.0).min_height(height).shrink(false), Unsaved)).children(|cx| {
        let (label, room) = match editors.is_empty() {
            true => (Label::new(label).bold(), Layout::row().grow()),
            false => (Label::new(label).muted(), Layout::row().width(Length::Percent(36.0)).shrink(false)),
        };
        cx.spawn(room.padding([0.0, 0.0, 0.0, indent])).children(|cx| cx.spawn(label.ellipsis()).finish())?;
        editors
            .iter()
            .try_for_each(|(path, editor)| spawn_editor(cx, owner, name, Part(path.clone(), editor.clone())))
    })
}

fn show<W: ValueWidget>(cx: &mut Context, node: NodeId, value: W::Value) -> Result {
    if cx.get::<W>(node)?.has_value(&value) || W::is_editing(cx, node) {
        return Ok(());
    }
    cx.get_mut::<W>(node).map(|widget| widget.set_value(value))
}

fn show_flag(cx: &mut Context, node: NodeId, flags: impl Iterator<Item = bool> + Clone) -> Result {
    let are_all = flags.clone().all(|on| on);
    let label = if !are_all && flags.clone().any(|on| on) { MIXED } else { "" };
    if cx.get::<Checkbox>(node)?.label() != label {
        cx.get_mut::<Checkbox>(node)?.set_label(label);
    }
    show::<Checkbox>(cx, node, are_all)
}

fn show_part(cx: &mut Context, node: NodeId, editor: &Editor, values: &[&Value]) -> Result {
    match (editor, values[0]) {
        (Editor::Flag, _) => show_flag(cx, node, values.iter().map(|it| **it == Value::Bool(true))),
        (Editor::Present, _) => show_flag(cx, node, values.iter().map(|it| it.child(0).is_some())),
        (Editor::Signed(..), &Value::Integer(number, _)) => show::<NumberField<i64>>(cx, node, number as i64),
        (Editor::Unsigned(_), &Value::Integer(number, _)) => {
            show::<NumberField<u64>>(cx, node, number as u64)
        }
        (Editor::F32(_), &Value::F32(number)) => show::<NumberField<f32>>(cx, node, number),
        (Editor::F64(_), &Value::F64(number)) => show::<NumberField<f64>>(cx, node, number),
        (Editor::Text { is_mixed }, first) => {
            show::<TextField>(cx, node, text_of(first).filter(|_| !is_mixed).unwrap_or_default())
        }
        (Editor::Lines, Value::Text(text)) => show::<TextEditor>(cx, node, text.clone()),
        (Editor::Color, &Value::Color(color)) => {
            // A needless change would have an inspector of colour buttons read them again, for ever.
            if cx.get::<ColorButton>(node)?.is_mixed != is_mixed(values) {
                cx.get_mut::<ColorButton>(node)?.set_mixed(is_mixed(values));
            }
            show::<ColorButton>(cx, node, color)
        }
        (Editor::Choice { names, is_mixed }, Value::Variant(variant)) => {
            let index = names.iter().position(|name| *name == variant.name && !is_mixed);
            show::<Dropdown>(cx, node, index.unwrap_or(names.len()))
        }
        _ => Ok(()),
    }
}

pub(super) fn layout(theme: &Theme) -> Layout {
    Layout::column().gap(theme.spacing / 2.0).min_width(7.0 * theme.control_height)
}

/// Gives an inspector the rows for these values, and shows the values in them. A row that is the same as before stays.
pub(super) fn update(cx: &mut Context, owner: Owner, values: &[Value]) -> Result {
    let focused = cx.focused().filter(|&focused| cx.is_within(focused, owner.node));
    let focused = focused.and_then(|node| Some((node, cx.get::<Part>(node).ok()?.clone())));
    let Form(mut rows) = cx.remove(owner.node).unwrap_or_default();
    let built = rows.follow(cx, owner.node, &fields_of(values), |cx, field| spawn_row(cx, owner, field));
    cx.insert(owner.node, Form(rows)).and(built)?;
    let parts =
        cx.descendants(owner.node).filter_map(|node| Some((node, cx.get::<Part>(node).ok()?.clone())));
    let parts: Vec<(NodeId, Part)> = parts.collect();
    for (node, Part(path, editor)) in &parts {
        let values: Vec<&Value> = values.iter().filter_map(|value| at(value, path)).collect();
        if !values.is_empty() {
            show_part(cx, *node, editor, &values)?;
        }
    }
    let Some((_, before)) = focused.filter(|(node, _)| !cx.is_alive(*node)) else { return Ok(()) };
    let stops = || parts.iter().filter(|(node, _)| cx.has::<Focusable>(*node));
    let same =
        stops().find(|(_, part)| *part == before).or_else(|| stops().find(|(_, part)| part.0 == before.0));
    same.map(|(node, _)| *node).map_or(Ok(()), |node| cx.set_focus(node))
}
