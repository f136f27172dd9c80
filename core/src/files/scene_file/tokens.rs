//! RON as it was written, with its comments and spacing, so that one part can change and the rest stays.

use std::fmt::Write as _;

#[derive(Clone, Copy, PartialEq)]
enum Token {
    /// Spaces, or a comment.
    Blank,
    String,
    Open,
    Close,
    Other,
}

/// The length of a quoted text, from just after its opening quote.
fn quoted_length(text: &str, quote: char) -> usize {
    let mut is_escaped = false;
    let end = text.find(|character| {
        let is_end = character == quote && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        is_end
    });
    end.map_or(text.len(), |end| end + 1)
}

fn block_comment_length(text: &str) -> usize {
    let (mut depth, mut at) = (0, 0);
    while let Some(pair) = text.as_bytes().get(at..at + 2) {
        match pair {
            b"/*" => (depth, at) = (depth + 1, at + 2),
            b"*/" if depth == 1 => return at + 2,
            b"*/" => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
    text.len()
}

fn raw_string_length(text: &str) -> Option<usize> {
    let marked = text.strip_prefix("br").or(text.strip_prefix('r'))?;
    let quoted = marked.trim_start_matches('#');
    let body = quoted.strip_prefix('"')?;
    let end = format!("\"{}", &marked[..marked.len() - quoted.len()]);
    Some(body.find(&end).map_or(text.len(), |at| text.len() - body.len() + at + end.len()))
}

fn first_token(text: &str) -> Option<(Token, usize)> {
    let first = text.chars().next()?;
    let run = |is_part: fn(char) -> bool| text.len() - text.trim_start_matches(is_part).len();
    Some(match first {
        _ if first.is_whitespace() => (Token::Blank, run(char::is_whitespace)),
        _ if text.starts_with("//") => (Token::Blank, text.find('\n').unwrap_or(text.len())),
        _ if text.starts_with("/*") => (Token::Blank, block_comment_length(text)),
        // An attribute, such as `#![enable(implicit_some)]`.
        _ if text.starts_with("#!") => (Token::Blank, text.find(']').map_or(text.len(), |at| at + 1)),
        '"' => (Token::String, 1 + quoted_length(&text[1..], '"')),
        '\'' => (Token::Other, 1 + quoted_length(&text[1..], '\'')),
        '(' | '[' | '{' => (Token::Open, 1),
        ')' | ']' | '}' => (Token::Close, 1),
        _ => match raw_string_length(text) {
            Some(length) => (Token::String, length),
            None => (Token::Other, run(|it| it.is_alphanumeric() || it == '_').max(first.len_utf8())),
        },
    })
}

/// Each token, with its offset.
fn tokens(text: &str) -> impl Iterator<Item = (Token, usize, &str)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let (token, length) = first_token(&text[at..])?;
        at += length;
        Some((token, at - length, &text[at - length..at]))
    })
}

/// The values of the strings in a text.
pub(super) fn strings(text: &str) -> impl Iterator<Item = String> {
    tokens(text).filter(|it| it.0 == Token::String).filter_map(|it| ron::from_str(it.2).ok())
}

/// A string, as RON writes it.
pub(super) fn quote(text: &str) -> String {
    ron::to_string(text).unwrap_or_default()
}

/// The text with other values in those strings for which `replace` gives one.
pub(super) fn replace_strings(text: &str, replace: impl Fn(&str) -> Option<String>) -> String {
    let replaced = |(token, _, written): (Token, usize, &str)| {
        let value = (token == Token::String).then(|| ron::from_str::<String>(written).ok()).flatten();
        value.and_then(|value| replace(&value)).map_or(written.to_owned(), |new| quote(&new))
    };
    tokens(text).map(replaced).collect()
}

/// The text with `new` in place of `old` at the start of its lines. Strings stay as they are.
pub(super) fn reindent(text: &str, old: &str, new: &str) -> String {
    let (old, new) = (format!("\n{old}"), format!("\n{new}"));
    let moved = |(token, _, written): (Token, usize, &str)| match written.rfind('\n') {
        Some(at) if token == Token::Blank => {
            written[..at].to_owned() + &written[at..].replacen(&old, &new, 1)
        }
        _ => written.to_owned(),
    };
    tokens(text).map(moved).collect()
}

/// A text as what lies before its value, that value, and what lies after it.
pub(super) fn trim(text: &str) -> [&str; 3] {
    let mut solid = tokens(text).filter(|it| it.0 != Token::Blank).map(|(_, at, it)| (at, at + it.len()));
    let (start, end) = solid.next().unwrap_or((text.len(), text.len()));
    let end = solid.last().map_or(end, |last| last.1);
    [&text[..start], &text[start..end], &text[end..]]
}

/// One field or element of a [`List`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Item {
    /// The spaces and comments before it.
    pub lead: String,
    /// Its name or key, with the colon and the spaces after that. An element has none.
    pub key: String,
    pub value: String,
    /// What lies before its comma.
    pub gap: String,
    /// A comment on the rest of its line.
    pub tail: String,
}

impl Item {
    pub fn name(&self) -> &str {
        tokens(&self.key).next().map_or("", |first| first.2)
    }

    /// The spaces that its line starts with, if it is the first on that line.
    pub fn indent(&self) -> Option<&str> {
        let line = self.lead.rsplit_once('\n')?.1;
        Some(&line[..line.len() - line.trim_start().len()])
    }

    /// What comes before an item that follows this one.
    pub fn next_lead(&self) -> String {
        self.indent().map_or(" ".into(), |indent| format!("\n{indent}"))
    }
}

/// One level of a struct, tuple, sequence or map.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct List {
    /// Its name, if it has one, and its opening bracket.
    pub open: String,
    pub items: Vec<Item>,
    pub has_last_comma: bool,
    /// What follows the last item, and the closing bracket.
    pub end: String,
}

/// Splits off a comment that ends the line on which a blank text starts.
fn split_tail(blank: &str) -> (&str, &str) {
    let is_comment = blank.trim_start_matches([' ', '\t']).starts_with("//");
    blank.split_at(if is_comment { blank.find('\n').unwrap_or(blank.len()) } else { 0 })
}

impl List {
    /// `None` unless the text is one such value, with nothing around it.
    pub fn parse(text: &str) -> Option<Self> {
        let mut all = tokens(text);
        let mut start = all.find(|it| it.0 == Token::Open)?.1 + 1;
        let (mut list, mut depth, mut colon) =
            (Self { open: text[..start].into(), ..Self::default() }, 0, None);
        for (token, at, written) in all {
            match (token, written) {
                (Token::Open, _) => depth += 1,
                (Token::Close, _) if depth > 0 => depth -= 1,
                (Token::Other, ":") if depth == 0 => colon = colon.or(Some(at + 1)),
                (Token::Other, ",") | (Token::Close, _) if depth == 0 => {
                    let [lead, whole, gap] = trim(&text[start..at]);
                    let (tail, rest) = if list.items.is_empty() { ("", lead) } else { split_tail(lead) };
                    list.items.last_mut().into_iter().for_each(|last| last.tail = tail.into());
                    if whole.is_empty() {
                        (list.has_last_comma, list.end) = (true, format!("{rest}{written}"));
                        return (token == Token::Close && at + 1 == text.len()).then_some(list);
                    }
                    let value = colon.take().map_or(whole, |colon| trim(&text[colon..at])[1]);
                    let key = whole[..whole.len() - value.len()].into();
                    let mut item = Item { lead: rest.into(), key, value: value.into(), ..Item::default() };
                    if token == Token::Close {
                        let (tail, rest) = split_tail(gap);
                        (item.tail, list.end) = (tail.into(), format!("{rest}{written}"));
                        list.items.push(item);
                        return (at + 1 == text.len()).then_some(list);
                    }
                    (item.gap, start) = (gap.into(), at + 1);
                    list.items.push(item);
                }
                _ => {}
            }
        }
        None
    }

    /// Writes its brackets round these items, whose values `value` writes.
    pub fn write_with<'a>(
        &self,
        out: &mut String,
        items: impl ExactSizeIterator<Item = &'a Item>,
        mut value: impl FnMut(&mut String, usize, &Item),
    ) {
        let (count, mut is_in_comment) = (items.len(), false);
        // An item may have been moved away from the line end that closed its comment.
        let resume = |is_in_comment: bool, next: &str| {
            if is_in_comment && !next.starts_with('\n') { "\n" } else { "" }
        };
        out.push_str(&self.open);
        for (index, item) in items.enumerate() {
            _ = write!(out, "{}{}", resume(is_in_comment, &item.lead), item.lead);
            value(out, index, item);
            let comma = if index + 1 < count || self.has_last_comma { "," } else { "" };
            _ = write!(out, "{}{comma}{}", item.gap, item.tail);
            is_in_comment = !item.tail.is_empty();
        }
        _ = write!(out, "{}{}", resume(is_in_comment, &self.end), self.end);
    }

    pub fn to_text(&self) -> String {
        let mut text = String::new();
        self.write_with(&mut text, self.items.iter(), |out, _, item| {
            _ = write!(out, "{}{}", item.key, item.value)
        });
        text
    }

    /// An empty sequence whose items will each have a line, for a field that is indented this far.
    pub fn empty(indent: Option<&str>) -> Self {
        let end = indent.map_or("]".into(), |indent| format!("\n{indent}]"));
        Self { open: "[".into(), items: Vec::new(), has_last_comma: indent.is_some(), end }
    }

    /// What comes before a first item.
    pub fn first_lead(&self) -> String {
        let indent = self.end[..self.end.len() - 1].rsplit_once('\n').map(|(_, line)| line);
        indent.filter(|it| it.trim().is_empty()).map_or(String::new(), |indent| format!("\n{indent}    "))
    }

    /// Adds an item that is laid out like the others.
    pub fn insert(&mut self, at: usize, key: String, value: String) {
        let mut lead = self.items.last().map_or_else(|| self.first_lead(), Item::next_lead);
        // A comment just before the closing bracket is about the item that was the last.
        if at == self.items.len()
            && !self.has_last_comma
            && !self.end.contains('\n')
            && let Some(last) = self.items.last_mut()
        {
            let comment = self.end[..self.end.len() - 1].trim_end().len();
            last.gap.extend(self.end.drain(..comment));
        }
        self.has_last_comma &= !self.items.is_empty() || !lead.is_empty();
        if let Some(first) = self.items.first_mut().filter(|first| at == 0 && first.lead.is_empty()) {
            std::mem::swap(&mut lead, &mut first.lead);
        }
        self.items.insert(at, Item { lead, key, value, ..Item::default() });
    }

    pub fn remove(&mut self, at: usize) {
        let old = self.items.remove(at);
        if let Some(next) = self.items.get_mut(at).filter(|next| old.lead.is_empty() && next.lead == " ") {
            next.lead.clear();
        }
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.items.iter().position(|item| item.name() == name)
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.find(name).map(|at| &*self.items[at].value)
    }

    fn has_keys(&self) -> bool {
        self.items.iter().all(|item| !item.key.is_empty())
    }
}

/// Deeper values are replaced whole. No reader goes so deep.
const DEEPEST: usize = 128;
/// The longest sequence whose elements are found again by their content.
const MOST_MATCHED: usize = 1024;

fn is_same_scalar(old: &str, new: &str) -> bool {
    let is_fraction = old.contains('.') || new.contains('.');
    old == new || is_fraction && old.parse::<f64>().is_ok_and(|old| new.parse() == Ok(old))
}

/// The two as lists of one kind, if they are.
fn comparable(old: &str, new: &str) -> Option<(List, List)> {
    let old = List::parse(old)?;
    // A component that has only its defaults is written as its name.
    let bare = || (old.open == format!("{new}(")).then(|| List { open: old.open.clone(), ..List::default() });
    let new = List::parse(new).or_else(bare)?;
    (old.open == new.open || new.open == "(" && old.open.ends_with('(') && old.has_keys())
        .then_some((old, new))
}

/// Whether two values have the same in all the fields that both have.
fn agree(old: &str, new: &str, depth: usize) -> bool {
    let Some((old, new)) = comparable(old, new).filter(|_| depth < DEEPEST) else {
        return is_same_scalar(old, new);
    };
    let (is_keyed, mut items) = (old.has_keys() && new.has_keys(), new.items.iter().enumerate());
    items.all(|(at, item)| match if is_keyed { old.find(item.name()) } else { Some(at) } {
        Some(at) => old.items.get(at).is_some_and(|old| agree(&old.value, &item.value, depth + 1)),
        None => true,
    })
}

/// For each new element, the old one that it was.
fn match_elements(old: &List, new: &List, by_content: bool, depth: usize) -> Vec<Option<usize>> {
    let mut free: Vec<usize> = (0..old.items.len()).collect();
    if !by_content || free.len().max(new.items.len()) > MOST_MATCHED {
        return (0..new.items.len()).map(|at| free.get(at).copied()).collect();
    }
    let mut take = |item: &Item| {
        free.iter().position(|&at| agree(&old.items[at].value, &item.value, depth)).map(|at| free.remove(at))
    };
    let mut found: Vec<_> = new.items.iter().map(&mut take).collect();
    // As many are left on each side, so those were edited.
    if old.items.len() == new.items.len() {
        found.iter_mut().filter(|it| it.is_none()).zip(free).for_each(|(found, at)| *found = Some(at));
    }
    found
}

/// A value that means `new`, and looks as much like `old` as it can. Fields that only `old` has stay if they are `kept`.
pub(super) fn rewrite(old: &str, new: &str, kept: &[String]) -> String {
    rewrite_at(old, new, kept, 0)
}

fn rewrite_at(old: &str, new: &str, kept: &[String], depth: usize) -> String {
    if is_same_scalar(old, new) {
        return old.into();
    }
    let is_wrapped = old.starts_with("Some(") && !new.starts_with("Some(") && new != "None";
    if let Some([inner]) = is_wrapped.then(|| List::parse(old)).flatten().as_ref().map(|it| &it.items[..]) {
        return format!("Some({})", rewrite_at(&inner.value, new, kept, depth + 1));
    }
    let Some((mut list, wanted)) = comparable(old, new).filter(|_| depth < DEEPEST) else {
        return new.into();
    };
    let (old, is_bare) = (list.clone(), !new.ends_with([')', ']', '}']));
    let update = |old: &Item, new: &Item| rewrite_at(&old.value, &new.value, kept, depth + 1);
    if old.open.ends_with('(') && old.has_keys() && wanted.has_keys() {
        for (at, item) in old.items.iter().enumerate().rev() {
            match wanted.find(item.name()) {
                Some(new) => list.items[at].value = update(item, &wanted.items[new]),
                None if kept.iter().any(|name| name == item.name()) => {}
                None => list.remove(at),
            }
        }
        for item in wanted.items.iter().filter(|item| old.find(item.name()).is_none()) {
            list.insert(list.items.len(), item.key.clone(), item.value.clone());
        }
    } else {
        let is_map = old.open.ends_with('{');
        let by_key: std::collections::HashMap<_, _> = old.items.iter().map(Item::name).zip(0..).collect();
        let matches = match is_map {
            true => wanted.items.iter().map(|item| by_key.get(item.name()).copied()).collect(),
            false => match_elements(&old, &wanted, old.open.ends_with('[') && !kept.is_empty(), depth),
        };
        list.items.truncate(wanted.items.len());
        for (at, (item, before)) in wanted.items.iter().zip(matches).enumerate() {
            let value = before.map_or_else(|| item.value.clone(), |before| update(&old.items[before], item));
            match list.items.get_mut(at) {
                Some(place) => (place.key, place.value) = (item.key.clone(), value),
                None => list.insert(at, item.key.clone(), value),
            }
        }
    }
    if is_bare && list.items.is_empty() { new.into() } else { list.to_text() }
}
