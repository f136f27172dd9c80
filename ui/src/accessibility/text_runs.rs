//! A text input's content as AccessKit's text runs, by which a screen reader reads it and follows its caret.

use std::ops::Range;

use accesskit::{Action, Affine, Node, Role, TextDirection, TextPosition, TextSelection};
use unicode_segmentation::UnicodeSegmentation as _;
use viewfinder_core::{Component, Context, NodeId, Rect};

use crate::editing::selection::{Caret, Selection};
use crate::widget::semantics::access_id;

/// Assistive tools get this much of a text, since all of that is copied at every update of their tree.
pub(crate) const DESCRIBED_BYTES: usize = 64 << 10;
/// AccessKit counts a run's characters, and a character's bytes, in one byte each.
const MOST: usize = u8::MAX as usize;
const DOT: &str = "•";

/// Where a character is drawn, in its node's space.
#[derive(Clone, Copy)]
pub(crate) struct CharacterBox {
    pub byte: usize,
    pub rect: Rect,
    pub is_right_to_left: bool,
    /// Whether a line starts with it, also one that was only wrapped.
    pub starts_line: bool,
}

#[derive(Default)]
pub(crate) struct TextContent<'a> {
    pub text: &'a str,
    /// A password, of which tools get a dot for each character.
    pub is_masked: bool,
    pub selection: Option<Selection>,
    /// Those that are laid out, in the order of their bytes.
    pub boxes: Vec<CharacterBox>,
}

/// Reads the content of one of our own text inputs.
#[derive(Clone)]
pub(crate) struct TextSource(pub fn(&Context, NodeId) -> Option<TextContent<'_>>);

impl Component for TextSource {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
}

/// A place in a text as a tool names it: the byte at which a run starts, and a count of characters from there.
pub(crate) type RunPosition = (usize, usize);

/// A stretch of one line, in one direction.
#[derive(Default)]
struct Run {
    start: usize,
    characters: Vec<Range<usize>>,
    rects: Vec<Rect>,
    is_right_to_left: bool,
    continues_line: bool,
}

/// The runs of a text input, which become the children of `described`. Its selection is set too.
pub(super) fn text_runs(cx: &Context, node: NodeId, described: &mut Node) -> Vec<(accesskit::NodeId, Node)> {
    let role = described.role();
    let is_input =
        matches!(role, Role::TextInput | Role::MultilineTextInput | Role::SearchInput | Role::PasswordInput);
    // Of an app's own widget only the value is known.
    let value = described.value().filter(|_| is_input && !cx.has::<TextSource>(node)).map(str::to_owned);
    let own = value.as_deref().map(|text| TextContent {
        text,
        is_masked: role == Role::PasswordInput,
        ..Default::default()
    });
    let Some(content) = own.or_else(|| content_of(cx, node)) else { return Vec::new() };

    let part = content.described_part();
    let runs = content.split(part.clone());
    let id = |run: &Run| run_id(node, run.start);
    let words = content.text[part.clone()].unicode_word_indices().map(|word| part.start + word.0);
    let words: Vec<usize> = words.filter(|_| !content.is_masked).collect();
    let transform = to_screen(cx, node, described);
    let mut nodes = Vec::with_capacity(runs.len());
    for (index, run) in runs.iter().enumerate() {
        let mut run_node = run.describe(&content, &words);
        if run.continues_line {
            run_node.set_previous_on_line(id(&runs[index - 1]));
        }
        if let Some(next) = runs.get(index + 1).filter(|next| next.continues_line) {
            run_node.set_next_on_line(id(next));
        }
        transform.into_iter().for_each(|transform| run_node.set_transform(transform));
        described.push_child(id(run));
        nodes.push((id(run), run_node));
    }
    if let Some(Selection { anchor, caret }) = content.selection {
        let position = |caret: Caret| {
            // At a wrap the caret may be at the end of the upper line.
            let stays_above = caret.upstream && !content.text[..caret.byte].ends_with('\n');
            let is_reached = |run: &Run| run.start + usize::from(stays_above) <= caret.byte;
            let run = &runs[runs.partition_point(is_reached).saturating_sub(1)];
            let character_index = run.characters.partition_point(|bytes| bytes.end <= caret.byte);
            TextPosition { node: id(run), character_index }
        };
        let focus = position(caret);
        let anchor = if anchor == caret.byte { focus } else { position(Caret::before(anchor)) };
        described.set_text_selection(TextSelection { anchor, focus });
        described.add_action(Action::SetTextSelection);
    }
    nodes
}

fn content_of(cx: &Context, node: NodeId) -> Option<TextContent<'_>> {
    cx.get::<TextSource>(node).ok()?.0(cx, node)
}

/// The upper half of a node's id is its generation, which is odd. A run has its start there, as an even number.
fn run_id(node: NodeId, start: usize) -> accesskit::NodeId {
    accesskit::NodeId((access_id(node).0 & u64::from(u32::MAX)) | ((start as u64 + 1) << 33))
}

pub(crate) fn run_position(position: TextPosition) -> Option<RunPosition> {
    let start = (position.node.0 >> 33).checked_sub(1)?;
    Some((start as usize, position.character_index))
}

/// The byte at a position, unless the text has changed so that there is none.
pub(crate) fn byte_at(cx: &Context, node: NodeId, (start, count): RunPosition) -> Option<usize> {
    let rest = content_of(cx, node)?.text.get(start..)?;
    Some(start + characters(rest).take(count.min(MOST)).map(str::len).sum::<usize>())
}

/// Graphemes, but for one that is too long for AccessKit, which goes by its code points.
fn characters(text: &str) -> impl Iterator<Item = &str> {
    text.graphemes(true).flat_map(|grapheme| grapheme.split_inclusive(move |_| grapheme.len() > MOST))
}

/// From a node's space to that of its bounds. A node that is turned is taken to fill them.
fn to_screen(cx: &Context, node: NodeId, described: &Node) -> Option<Affine> {
    let (bounds, size) =
        (described.bounds()?, cx.size(node).ok().filter(|size| size.min_element() > 0.0)?.as_dvec2());
    Some(Affine::new([bounds.width() / size.x, 0.0, 0.0, bounds.height() / size.y, bounds.x0, bounds.y0]))
}

pub(super) fn to_access(rect: Rect) -> accesskit::Rect {
    accesskit::Rect::new(rect.min.x.into(), rect.min.y.into(), rect.max.x.into(), rect.max.y.into())
}

impl TextContent<'_> {
    /// Of a long text, the part around the caret. It moves in large steps, since each looks like an edit to a tool.
    fn described_part(&self) -> Range<usize> {
        let caret =
            self.selection.filter(|_| self.text.len() > DESCRIBED_BYTES).map_or(0, |it| it.caret.byte);
        let step = DESCRIBED_BYTES / 2;
        let start = caret.saturating_sub(step / 2) / step * step;
        self.text.floor_char_boundary(start)..self.text.floor_char_boundary(start + DESCRIBED_BYTES)
    }

    fn box_at(&self, byte: usize) -> Option<CharacterBox> {
        self.boxes.binary_search_by_key(&byte, |found| found.byte).ok().map(|index| self.boxes[index])
    }

    /// There is always a run, and an empty one after a line break at the end.
    fn split(&self, part: Range<usize>) -> Vec<Run> {
        let (mut runs, mut byte, mut is_after_break) = (Vec::<Run>::new(), part.start, true);
        for character in characters(&self.text[part]) {
            let found = self.box_at(byte);
            let starts_line = is_after_break || found.is_some_and(|found| found.starts_line);
            let is_right_to_left = found.is_some_and(|found| found.is_right_to_left);
            let turns = |run: &Run| found.is_some() && run.is_right_to_left != is_right_to_left;
            if starts_line || runs.last().is_some_and(|run| run.characters.len() == MOST || turns(run)) {
                runs.push(Run {
                    start: byte,
                    is_right_to_left,
                    continues_line: !starts_line,
                    ..Run::default()
                });
            }
            if let Some(run) = runs.last_mut() {
                run.characters.push(byte..byte + character.len());
                run.rects.extend(found.map(|found| found.rect));
            }
            (byte, is_after_break) = (byte + character.len(), character.ends_with('\n'));
        }
        if is_after_break {
            let rects = self.box_at(byte).map(|found| found.rect).into_iter().collect();
            runs.push(Run { start: byte, rects, ..Run::default() });
        }
        runs
    }
}

impl Run {
    /// `words` are the bytes at which words start, in order.
    fn describe(&self, content: &TextContent<'_>, words: &[usize]) -> Node {
        let mut node = Node::new(Role::TextRun);
        let shown = |bytes: &Range<usize>| if content.is_masked { DOT } else { &content.text[bytes.clone()] };
        node.set_value(self.characters.iter().map(shown).collect::<String>());
        node.set_character_lengths(
            self.characters.iter().map(|it| shown(it).len() as u8).collect::<Vec<_>>(),
        );
        let starts =
            self.characters.iter().enumerate().filter(|(_, it)| words.binary_search(&it.start).is_ok());
        node.set_word_starts(starts.map(|(index, _)| index as u8).collect::<Vec<_>>());
        node.set_text_direction(if self.is_right_to_left {
            TextDirection::RightToLeft
        } else {
            TextDirection::LeftToRight
        });

        // Text that is far out of view has not been laid out.
        let bounds = self.rects.iter().copied().reduce(|all, rect| all.union(rect));
        if let Some(bounds) = bounds.filter(|_| self.rects.len() >= self.characters.len()) {
            let rects = &self.rects[..self.characters.len()];
            let offset = |rect: &Rect| {
                if self.is_right_to_left { bounds.max.x - rect.max.x } else { rect.min.x - bounds.min.x }
            };
            node.set_bounds(to_access(bounds));
            node.set_character_positions(rects.iter().map(offset).collect::<Vec<_>>());
            node.set_character_widths(rects.iter().map(|rect| rect.width()).collect::<Vec<_>>());
        }
        node
    }
}
