//! The part of a document that is seen: scrolling, and the places of text, caret and selection.
//!
//! Blocks follow each other downward, or on a single line along its direction. The scroll position is a block and
//! a distance into it, so a better guess of some other block's extent never moves what is seen.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec2;
use viewfinder_core::{Color, Rect};

use super::blocks::{Blocks, Setting, Shaped};
use super::document::Document;
use super::places::{caret_at_x, locate, nearest_row};
use super::selection::Caret;
use crate::text::engine::TextEngine;
use crate::text::layout::TextLayout;
use crate::text::paragraph::is_right_to_left;
use crate::text::rows::Row;
use crate::text::style::{TextAlign, TextStyle};

pub(crate) const CARET_WIDTH: f32 = 1.0;
/// More blocks than this fit in view only if they are made of characters with no width.
const MAX_VISIBLE_BLOCKS: usize = 48;
/// How many bytes at the start of a single line are searched for the letter that gives its direction.
const DIRECTION_BYTES: usize = 1024;

/// A block in view.
#[derive(Clone, Debug)]
struct Placed {
    index: usize,
    start: usize,
    origin: Vec2,
    shaped: Arc<Shaped>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct View {
    pub(super) blocks: Blocks,
    pub(super) setting: Setting,
    pub(super) size: Vec2,
    style: TextStyle,
    first: usize,
    /// How much of the first block in view has scrolled out.
    hidden: f32,
    placed: Vec<Placed>,
}

/// A view with what it needs to shape more of its document.
pub(crate) struct Viewing<'a> {
    pub(super) view: &'a mut View,
    pub(super) document: &'a mut Document,
    engine: &'a mut TextEngine,
}

impl View {
    /// Brings the view up to date with the document, and with this size and style.
    pub fn open<'a>(
        &'a mut self,
        document: &'a mut Document,
        engine: &'a mut TextEngine,
        size: Vec2,
        style: &TextStyle,
    ) -> Viewing<'a> {
        self.size = size.max(Vec2::ZERO);
        self.style = *style;
        let multiline = document.rules().multiline;
        let align = if multiline { style.align } else { TextAlign::Start };
        let style = TextStyle { wrap: true, max_lines: u32::MAX, align, color: Color::WHITE, ..*style };
        let wrap_width = multiline.then_some((self.size.x - CARET_WIDTH).max(0.0));
        let setting = Setting { style, wrap_width, rtl: self.setting.rtl, fonts: engine.generation() };
        let mut viewing = Viewing { view: self, document, engine };
        viewing.sync_with(setting);
        viewing
    }

    /// Whether it was last opened with this style, in whatever colour.
    pub fn is_styled(&self, style: &TextStyle) -> bool {
        self.style.color(style.color) == *style
    }

    /// How far a point is beyond the view toward the text's end, or if negative toward its start.
    pub fn overshoot(&self, point: Vec2) -> f32 {
        self.along(point - point.min(self.size).max(Vec2::ZERO))
    }

    /// The part of a vector that points toward the text's end.
    fn along(&self, vector: Vec2) -> f32 {
        match self.setting.wrap_width {
            Some(_) => vector.y,
            None if self.setting.rtl => -vector.x,
            None => vector.x,
        }
    }

    /// Each block in view, and where its origin is.
    pub fn layouts(&self) -> impl Iterator<Item = (&TextLayout, Vec2)> {
        self.placed.iter().map(|placed| (&placed.shaped.layout, placed.origin))
    }

    /// Each row of the blocks in view, with the byte and the point that its own count from.
    pub fn rows(&self) -> impl Iterator<Item = (&Row, usize, Vec2)> {
        self.placed.iter().flat_map(|it| it.shaped.rows.iter().map(|row| (row, it.start, it.origin)))
    }

    /// How far it has scrolled and how long the whole is. Both are guesses where blocks have not been seen.
    pub fn scroll_extents(&self) -> (f64, f64) {
        let sum =
            |range: Range<usize>| self.blocks.list[range].iter().map(|b| f64::from(b.extent)).sum::<f64>();
        (sum(0..self.first) + f64::from(self.hidden), sum(0..self.blocks.list.len()))
    }

    /// The caret's rectangle, if its block is in view. While text is composed it is the composition's own.
    pub fn caret_rect(&self, document: &Document) -> Option<Rect> {
        let (index, caret) = self.shown_caret(document);
        let placed = self.placed.iter().find(|placed| placed.index == index)?;
        Some(self.caret_in(&placed.shaped, caret).translated(placed.origin))
    }

    /// What is in view of the selection.
    pub fn selection_rects(&self, document: &Document) -> Vec<Rect> {
        let range = document.selection().range();
        self.placed.iter().flat_map(|placed| self.rects_in(placed, range.clone())).collect()
    }

    /// What is in view of the text being composed: of all of it, and of the clause being converted.
    pub fn preedit_rects(&self, document: &Document) -> [Vec<Rect>; 2] {
        let at = document.selection().caret.byte;
        let placed = self.placed.iter().find(|placed| placed.index == self.blocks.index_at(at));
        let (Some(preedit), Some(placed)) = (document.preedit(), placed) else { return Default::default() };
        [0..preedit.text.len(), preedit.cursor.clone()]
            .map(|part| self.rects_in(placed, at + part.start..at + part.end))
    }

    /// The caret nearest to a point. Beyond the view it is as far as the blocks in view reach.
    pub fn caret_at(&self, point: Vec2) -> Caret {
        let reached = |placed: &&Placed| match self.setting.wrap_width {
            Some(_) => point.y >= placed.origin.y,
            None if self.setting.rtl => point.x <= placed.origin.x + placed.shaped.rows[0].edge_x(usize::MAX),
            None => point.x >= placed.origin.x,
        };
        let Some(placed) = self.placed.iter().rfind(reached).or(self.placed.first()) else {
            return Caret::default();
        };
        let local = point - placed.origin;
        let caret = caret_at_x(nearest_row(&placed.shaped.rows, local.y), local.x);
        Caret { byte: placed.start + caret.byte, ..caret }
    }

    /// The block that shows a caret, and the caret in that block's bytes.
    pub(super) fn block_of(&self, document: &Document, caret: Caret) -> (usize, Caret) {
        let mut index = self.blocks.index_at(caret.byte);
        let continues = index > 0
            && self.blocks.list[index].start == caret.byte
            && document.text().as_bytes()[caret.byte - 1] != b'\n';
        index -= usize::from(continues && caret.upstream);
        (index, Caret { byte: caret.byte - self.blocks.list[index].start, ..caret })
    }

    fn shown_caret(&self, document: &Document) -> (usize, Caret) {
        let caret = document.selection().caret;
        let Some(preedit) = document.preedit() else { return self.block_of(document, caret) };
        let (index, caret) = self.block_of(document, Caret::before(caret.byte));
        (index, Caret { byte: caret.byte + preedit.cursor.end, upstream: preedit.cursor.end > 0 })
    }

    pub(super) fn caret_in(&self, shaped: &Shaped, caret: Caret) -> Rect {
        let (row, edge) = locate(&shaped.rows, caret);
        let row = &shaped.rows[row];
        // Spaces hang beyond a wrapped line's end, and the caret must not follow them out of sight.
        let x = self.setting.wrap_width.map_or(row.edge_x(edge), |width| row.edge_x(edge).clamp(0.0, width));
        Rect::new(x, row.top, CARET_WIDTH, row.height)
    }

    fn rects_in(&self, placed: &Placed, range: Range<usize>) -> Vec<Rect> {
        let mut rects = Vec::new();
        if range.is_empty() {
            return rects;
        }
        let inside = |byte: usize| range.contains(&(placed.start + byte));
        let rows = &placed.shaped.rows;
        for (number, row) in rows.iter().enumerate() {
            let top = placed.origin.y + row.top;
            if self.setting.wrap_width.is_some() && (top + row.height < 0.0 || top > self.size.y) {
                continue;
            }
            let mut push = |left: f32, right: f32| {
                rects.push(Rect::new(placed.origin.x + left, top, right - left, row.height));
            };
            for cells in row.cells.chunk_by(|a, b| inside(a.bytes.start) == inside(b.bytes.start)) {
                if inside(cells[0].bytes.start) {
                    push(cells[0].left, cells[cells.len() - 1].right);
                }
            }
            // A selected line break shows as a little more, so that empty lines are seen to be selected.
            let block_end = self.blocks.bytes(placed.index).len();
            let has_break = rows.get(number + 1).map_or(block_end, |next| next.bytes.start) > row.bytes.end;
            if has_break && inside(row.bytes.end) {
                let (left, right, more) = (row.edge_x(0), row.edge_x(usize::MAX), row.height / 4.0);
                if row.rtl { push(left - more, left) } else { push(right, right + more) }
            }
        }
        rects
    }

    /// The length of the view in the direction that it scrolls.
    fn span(&self) -> f32 {
        if self.setting.wrap_width.is_some() { self.size.y } else { (self.size.x - CARET_WIDTH).max(0.0) }
    }
}

impl Viewing<'_> {
    pub fn document(&mut self) -> &mut Document {
        self.document
    }

    pub fn view(&self) -> &View {
        self.view
    }

    /// Catches up with edits of the document.
    pub fn sync(&mut self) {
        self.sync_with(self.view.setting);
    }

    /// Scrolls toward the end. Returns whether anything moved.
    pub fn scroll_by(&mut self, distance: f32) -> bool {
        let before = (self.view.first, self.view.hidden);
        if distance.is_finite() {
            self.view.hidden += distance;
        }
        self.place();
        before != (self.view.first, self.view.hidden)
    }

    /// Scrolls to a share of the way, from 0 to 1.
    pub fn scroll_to_share(&mut self, share: f64) {
        let view = &mut *self.view;
        let mut distance = share * (view.scroll_extents().1 - f64::from(view.span()));
        view.first = 0;
        while view.first + 1 < view.blocks.list.len()
            && distance > f64::from(view.blocks.list[view.first].extent)
        {
            distance -= f64::from(view.blocks.list[view.first].extent);
            view.first += 1;
        }
        view.hidden = distance as f32;
        if share >= 1.0 {
            self.view.first = self.view.blocks.list.len() - 1;
            self.view.hidden = self.extent(self.view.first);
        }
        self.place();
    }

    /// Scrolls as little as shows the caret.
    pub fn reveal_caret(&mut self) {
        self.sync();
        let (index, caret) = self.view.shown_caret(self.document);
        if self.view.caret_rect(self.document).is_none() {
            // Come at the block from the side where the view was, so that the caret ends at the near edge.
            let shaped = self.shape(index);
            let (rect, row) = (self.view.caret_in(&shaped, caret), &shaped.rows[0]);
            let along = match self.view.setting.wrap_width {
                Some(_) => rect.center().y,
                None if row.rtl => row.edge_x(usize::MAX) - rect.min.x,
                None => rect.min.x,
            };
            self.view.hidden = along - if index > self.view.first { self.view.span() } else { 0.0 };
            self.view.first = index;
            self.place_through(index);
        }
        let Some(rect) = self.view.caret_rect(self.document) else { return };
        let excess = (rect.max - self.view.size).max(Vec2::ZERO).min(rect.min);
        self.view.hidden += self.view.along(excess);
        self.place_through(index);
    }

    pub(super) fn shape(&mut self, index: usize) -> Arc<Shaped> {
        self.view.blocks.shape(index, self.document, &self.view.setting, self.engine)
    }

    fn extent(&mut self, index: usize) -> f32 {
        self.shape(index);
        self.view.blocks.list[index].extent
    }

    fn sync_with(&mut self, mut setting: Setting) {
        let untouched = self.document.take_untouched();
        let (view, text) = (&mut *self.view, self.document.text());
        if let Some(untouched) = untouched {
            let stale = view.blocks.touched(untouched);
            if stale.contains(&view.first) {
                view.hidden +=
                    view.blocks.list[stale.start..view.first].iter().map(|b| b.extent).sum::<f32>();
                view.first = stale.start;
            }
            let count = view.blocks.recut(stale.clone(), text, &setting);
            if view.first >= stale.end {
                view.first = view.first + count - stale.len();
            }
        }
        let rules = self.document.rules();
        let start = self.document.preedit().filter(|_| text.is_empty()).map_or(text, |preedit| &preedit.text);
        let start = &start[..start.floor_char_boundary(DIRECTION_BYTES)];
        setting.rtl = !rules.multiline && !rules.masked && is_right_to_left(start);

        if setting != view.setting {
            let share = view.hidden / view.blocks.list[view.first].extent;
            view.setting = setting;
            for index in 0..view.blocks.list.len() {
                let extent = setting.guess_extent(&text[view.blocks.bytes(index)]);
                let block = &mut view.blocks.list[index];
                (block.extent, block.shaped) = (extent, None);
            }
            self.view.hidden = if share.is_finite() { share * self.extent(self.view.first) } else { 0.0 };
        }
        self.place();
    }

    fn place(&mut self) {
        self.place_through(0);
    }

    /// Keeps the scroll position within the text, and shapes what is in view, at least up to block `through`.
    fn place_through(&mut self, through: usize) {
        self.find_first();
        let end = self.fill(through);
        let slack = self.view.span() - end;
        let reached_end =
            self.view.placed.last().is_some_and(|last| last.index + 1 == self.view.blocks.list.len());
        if slack > 0.0 && reached_end {
            self.view.hidden -= slack;
            self.find_first();
            let slack = self.view.span() - self.fill(through);
            self.view.align_short_line(slack);
        }
        let view = &mut *self.view;
        // The neighbours are kept, since the next scroll is likely to need them.
        let kept = view.first.saturating_sub(1)..view.first + view.placed.len() + 1;
        for (index, block) in view.blocks.list.iter_mut().enumerate() {
            if block.shaped.is_some() && !kept.contains(&index) {
                block.shaped = None;
            }
        }
    }

    /// Moves to the block that the distance scrolled leads into. Far blocks are passed by their guessed extents.
    fn find_first(&mut self) {
        let mut budget = MAX_VISIBLE_BLOCKS / 4;
        let mut extent = |viewing: &mut Self, index: usize, distance: f32| {
            let guess = viewing.view.blocks.list[index].extent;
            if budget == 0 || distance > 2.0 * guess + viewing.view.span() {
                return guess;
            }
            budget -= 1;
            viewing.extent(index)
        };
        while self.view.hidden < 0.0 && self.view.first > 0 {
            self.view.first -= 1;
            self.view.hidden += extent(self, self.view.first, -self.view.hidden);
        }
        loop {
            let passed = extent(self, self.view.first, self.view.hidden);
            if self.view.hidden <= passed || self.view.first + 1 == self.view.blocks.list.len() {
                self.view.hidden = self.view.hidden.min(passed).max(0.0);
                return;
            }
            self.view.hidden -= passed;
            self.view.first += 1;
        }
    }

    /// Places blocks from the first in view on, and returns where the last ends.
    fn fill(&mut self, through: usize) -> f32 {
        self.view.placed.clear();
        let mut along = -self.view.hidden;
        for index in (self.view.first..self.view.blocks.list.len()).take(MAX_VISIBLE_BLOCKS) {
            let shaped = self.shape(index);
            let view = &mut *self.view;
            let origin = match view.setting.wrap_width {
                Some(_) => Vec2::new(0.0, along),
                None => {
                    let row = &shaped.rows[0];
                    let x = if row.rtl { view.span() - along - row.edge_x(usize::MAX) } else { along };
                    Vec2::new(x, (view.size.y - row.height) / 2.0)
                }
            };
            let block = &view.blocks.list[index];
            view.placed.push(Placed { index, start: block.start, origin, shaped });
            along += block.extent;
            if along > view.span() && index >= through {
                break;
            }
        }
        along
    }
}

impl View {
    /// Moves a single line that is shorter than the view to where its style wants it.
    fn align_short_line(&mut self, slack: f32) {
        if self.setting.wrap_width.is_some() {
            return;
        }
        let share = match (self.style.align, self.setting.rtl) {
            (TextAlign::Center, _) => 0.5,
            (TextAlign::End, _) | (TextAlign::Right, false) | (TextAlign::Left, true) => 1.0,
            _ => 0.0,
        };
        for placed in &mut self.placed {
            placed.origin.x += slack.max(0.0) * if self.setting.rtl { -share } else { share };
        }
    }
}
