//! From the trees of several values to the rows that edit them together.

use viewfinder_core::extend::Value;

/// Of a longer list or map only the first items are shown, and of a larger value only the first rows.
const MOST_ITEMS: usize = 100;
const MOST_ROWS: usize = 2000;

/// The way to a part of a value, by the index of each child.
pub(super) type Path = Vec<usize>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Editor {
    Flag,
    /// Whether an option has a value.
    Present,
    /// A number, with what stands before it.
    Signed(&'static str, i64, i64),
    Unsigned(&'static str),
    F32(&'static str),
    F64(&'static str),
    /// A text, or a number that no number field can show.
    Text {
        is_mixed: bool,
    },
    Lines,
    Color,
    Choice {
        names: &'static [&'static str],
        is_mixed: bool,
    },
    Add,
    Remove,
    Note(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Field {
    pub path: Path,
    pub label: String,
    /// With the labels of what it is in, for assistive tools and tests.
    pub name: String,
    pub depth: usize,
    pub editors: Vec<(Path, Editor)>,
}

pub(super) fn at<'a>(value: &'a Value, path: &[usize]) -> Option<&'a Value> {
    path.iter().try_fold(value, |value, &index| value.child(index))
}

pub(super) fn is_mixed(values: &[&Value]) -> bool {
    // NaN is not equal to itself.
    values
        .windows(2)
        .any(|pair| pair[0] != pair[1] && text_of(pair[0]).is_none_or(|a| Some(a) != text_of(pair[1])))
}

pub(super) fn text_of(value: &Value) -> Option<String> {
    match value {
        Value::Text(text) => Some(text.clone()),
        Value::Bool(flag) => Some(flag.to_string()),
        Value::Integer(number, _) => Some(number.to_string()),
        Value::F32(number) => Some(number.to_string()),
        Value::F64(number) => Some(number.to_string()),
        Value::Variant(variant) if variant.content == Value::Unit => Some(variant.name.into()),
        _ => None,
    }
}

/// `max_speed` and `MaxSpeed` both become "Max speed".
pub(super) fn in_words(name: &str) -> String {
    let (mut words, mut last) = (String::new(), ' ');
    for letter in name.chars() {
        if letter == '_' || letter.is_uppercase() && last.is_lowercase() {
            words.push(' ');
        }
        match letter {
            '_' => {}
            _ if words.is_empty() => words.extend(letter.to_uppercase()),
            _ => words.extend(letter.to_lowercase()),
        }
        last = letter;
    }
    words
}

/// The labels of a value's children, if it has any that are shown as rows.
fn child_labels(value: &Value) -> Option<Vec<String>> {
    match value {
        Value::Struct(fields) => Some(fields.iter().map(|field| in_words(&field.0)).collect()),
        Value::List(items) | Value::Tuple(items) => {
            Some((1..=items.len()).map(|it| it.to_string()).collect())
        }
        Value::Map(entries) => {
            Some(entries.iter().map(|entry| text_of(&entry.0).unwrap_or_default()).collect())
        }
        _ => None,
    }
}

fn scalar_editor(values: &[&Value], prefix: &'static str) -> Option<Editor> {
    let is_mixed = is_mixed(values);
    Some(match *values[0] {
        Value::Bool(_) => Editor::Flag,
        Value::Color(_) => Editor::Color,
        Value::Text(ref text) if text.contains(['\n', '\t']) && !is_mixed => Editor::Lines,
        Value::Integer(_, (least, most)) if !is_mixed => match (least.try_into(), most.try_into()) {
            (Ok(least), Ok(most)) => Editor::Signed(prefix, least, most),
            _ if most == u64::MAX.into() => Editor::Unsigned(prefix),
            _ => Editor::Text { is_mixed },
        },
        Value::F32(number) if number.is_finite() && !is_mixed => Editor::F32(prefix),
        Value::F64(number) if number.is_finite() && !is_mixed => Editor::F64(prefix),
        Value::Text(_) | Value::Integer(..) | Value::F32(_) | Value::F64(_) => Editor::Text { is_mixed },
        _ => return None,
    })
}

fn children<'a>(values: &[&'a Value], index: usize) -> Vec<&'a Value> {
    values.iter().filter_map(|value| value.child(index)).collect()
}

fn with(path: &[usize], index: usize) -> Path {
    [path, &[index]].concat()
}

struct Rows(Vec<Field>);

impl Rows {
    /// Adds a row under another, and the rows under that.
    fn add_under(&mut self, parent: usize, values: &[&Value], path: Path, label: String) -> usize {
        let Field { name, depth, .. } = &self.0[parent];
        let name = format!("{name} {label}").trim().to_owned();
        self.0.push(Field { path: path.clone(), label, name, depth: depth + 1, editors: Vec::new() });
        let row = self.0.len() - 1;
        self.fill(row, values, path);
        row
    }

    fn add(&mut self, row: usize, path: &[usize], editor: Editor) {
        self.0[row].editors.push((path.to_vec(), editor));
    }

    /// Gives a row its editors, and adds the rows under it.
    fn fill(&mut self, row: usize, values: &[&Value], path: Path) {
        let first = values[0];
        let is_like_first = |other: &&Value| std::mem::discriminant(*other) == std::mem::discriminant(first);
        let labels = child_labels(first);
        if !values.iter().all(|other| is_like_first(other) && child_labels(other) == labels) {
            return self.add(row, &path, Editor::Note("Mixed".into()));
        }
        let is_number = |it: &Value| matches!(it, Value::Integer(..) | Value::F32(_) | Value::F64(_));
        match first {
            Value::Option(_) => {
                self.add(row, &path, Editor::Present);
                let inner = children(values, 0);
                if inner.len() == values.len() {
                    self.fill(row, &inner, with(&path, 0));
                }
            }
            Value::Variant(variant) => {
                let is_mixed = values
                    .iter()
                    .any(|it| !matches!(it, Value::Variant(other) if other.name == variant.name));
                self.add(row, &path, Editor::Choice { names: variant.names(), is_mixed });
                match variant.content {
                    _ if is_mixed => {}
                    Value::Unit | Value::Struct(_) => self.fill(row, &children(values, 0), with(&path, 0)),
                    _ => {
                        _ = self.add_under(row, &children(values, 0), with(&path, 0), in_words(variant.name))
                    }
                }
            }
            Value::Tuple(items) if items.len() <= 4 && items.iter().all(is_number) => {
                for (index, prefix) in ["X", "Y", "Z", "W"].into_iter().enumerate().take(items.len()) {
                    let editor = scalar_editor(&children(values, index), prefix);
                    editor.into_iter().for_each(|editor| self.add(row, &with(&path, index), editor));
                }
            }
            _ => match labels {
                Some(labels) => self.fill_parts(row, values, &path, labels),
                None => scalar_editor(values, "").into_iter().for_each(|editor| self.add(row, &path, editor)),
            },
        }
    }

    fn fill_parts(&mut self, row: usize, values: &[&Value], path: &[usize], labels: Vec<String>) {
        let (count, is_list) = (labels.len(), matches!(values[0], Value::List(_)));
        let mut shown = 0;
        for label in labels {
            if self.0.len() >= MOST_ROWS || shown == MOST_ITEMS && !matches!(values[0], Value::Struct(_)) {
                break;
            }
            let part = self.add_under(row, &children(values, shown), with(path, shown), label);
            if is_list {
                self.add(part, &with(path, shown), Editor::Remove);
            }
            shown += 1;
        }
        if shown < count {
            self.add(row, path, Editor::Note(format!("The first {shown} of {count}")));
        } else if is_list {
            self.add(row, path, Editor::Note(format!("{count} item{}", if count == 1 { "" } else { "s" })));
            self.add(row, path, Editor::Add);
        }
    }
}

/// The rows for these values. A struct's own fields are at depth 0.
pub(super) fn fields_of(values: &[Value]) -> Vec<Field> {
    let values: Vec<&Value> = values.iter().collect();
    let whole =
        Field { path: Path::new(), label: String::new(), name: String::new(), depth: 0, editors: Vec::new() };
    let mut rows = Rows(vec![whole]);
    if !values.is_empty() {
        rows.fill(0, &values, Path::new());
    }
    let Rows(mut rows) = rows;
    if rows[0].editors.is_empty() {
        rows.remove(0);
        rows.iter_mut().for_each(|row| row.depth -= 1);
    } else {
        let label = if matches!(values[0], Value::Variant(_)) { "Kind" } else { "Value" };
        (rows[0].label, rows[0].name) = (label.into(), label.into());
    }
    rows
}
