//! Taffy over the layout tree, with answers kept between runs, and with a bound on how deep it recurses.

use std::panic::{AssertUnwindSafe, catch_unwind};

use glam::Vec2;
use taffy::{
    AvailableSpace, LayoutInput, LayoutOutput, RunMode, Size, compute_flexbox_layout, compute_grid_layout,
    compute_leaf_layout,
};
use viewfinder_core::extend::Slot;
use viewfinder_core::{Context, Error, NodeId, Result};

use super::tree::{CachedLayout, LayoutTree};
use crate::layout::style::Flow;
use crate::widget::definition::WidgetKind;

/// Containers deeper than this are put off, and answered from the bottom of the stack.
const RECURSION: usize = 24;
/// How many answers a container keeps from earlier runs.
const KEPT_ANSWERS: usize = 8;
/// How many questions one root may put off: thousands of times what the deepest tree needs.
const POSTPONEMENTS: usize = 1 << 24;
/// Measured sizes that are this close above a whole pixel are rounding errors.
const NOISE: f32 = 1.0 / 256.0;

pub(super) struct Solver<'a> {
    pub layout_tree: &'a mut LayoutTree,
    cx: &'a Context,
    depth: usize,
    /// While this has any, what is computed is worthless and is not kept.
    postponed: Vec<(Slot, LayoutInput)>,
    /// The nodes whose widget panicked or gave a size that is none.
    pub failed: Vec<NodeId>,
}

fn slot(id: taffy::NodeId) -> Slot {
    Slot(u64::from(id) as u32)
}

fn taffy_id(slot: Slot) -> taffy::NodeId {
    u64::from(slot.0).into()
}

/// Drops what cannot matter to the answer, so that more questions are equal.
fn cache_key(mut question: LayoutInput, style: &taffy::Style) -> LayoutInput {
    let LayoutInput { known_dimensions: known, available_space: available, .. } = question;
    question.available_space = available.zip_map(known, |space, known| known.map_or(space, Into::into));
    let is_relative = |side: taffy::CompactLength| side.uses_percentage();
    let bounds = [style.min_size, style.max_size].map(|size| size.map(|side| side.into_raw()));
    let mut sizes = bounds.into_iter().chain([style.size.map(|side| side.into_raw())]);
    if !sizes.any(|size| is_relative(size.width) || is_relative(size.height)) {
        question.parent_size = Size::NONE;
    }
    question
}

impl<'a> Solver<'a> {
    pub fn new(layout_tree: &'a mut LayoutTree, cx: &'a Context) -> Self {
        Self { layout_tree, cx, depth: 0, postponed: Vec::new(), failed: Vec::new() }
    }

    /// Answers a question about a root, with a stack of its own for what lies too deep.
    pub fn solve(&mut self, root: Slot, question: LayoutInput) -> Result<Vec2> {
        let mut waiting = Vec::new();
        for _ in 0..POSTPONEMENTS {
            let (slot, asked) = waiting.last().copied().unwrap_or((root, question));
            let size = self.answer(slot, asked);
            if !self.postponed.is_empty() {
                waiting.append(&mut self.postponed);
            } else if waiting.pop().is_none() {
                return Ok(Vec2::new(size.width, size.height));
            }
        }
        Err(Error::Limit { what: "the number of steps in one layout", limit: POSTPONEMENTS })
    }

    fn measure_widget(&mut self, slot: Slot, max_width: f32) -> Vec2 {
        let (cx, node, scale) = (self.cx, self.layout_tree[slot].node, self.layout_tree[slot].style.scale);
        let Ok(kind) = cx.get::<WidgetKind>(node) else { return Vec2::ZERO };
        let size = catch_unwind(AssertUnwindSafe(|| (kind.measure)(cx, node, max_width / scale)));
        match size.map(|size| size * scale) {
            Ok(size) if size.is_finite() => (size - NOISE).ceil().max(Vec2::ZERO),
            _ => {
                self.failed.push(node);
                Vec2::ZERO
            }
        }
    }

    pub fn natural_size(&mut self, slot: Slot) -> Vec2 {
        let natural =
            self.layout_tree[slot].natural.unwrap_or_else(|| self.measure_widget(slot, f32::INFINITY));
        *self.layout_tree[slot].natural.insert(natural)
    }

    fn measure(&mut self, slot: Slot, space: AvailableSpace) -> Vec2 {
        let natural = self.natural_size(slot);
        let width = match space {
            // Snapping may take away a fraction, and the text must still fit.
            AvailableSpace::Definite(width) if width + NOISE < natural.x => (width + NOISE).floor().max(0.0),
            _ => return natural,
        };
        let known = self.layout_tree[slot].narrowed.filter(|narrowed| narrowed.0 == width);
        let narrowed = known.unwrap_or_else(|| (width, self.measure_widget(slot, width)));
        self.layout_tree[slot].narrowed.insert(narrowed).1
    }

    fn leaf(&mut self, slot: Slot, question: LayoutInput) -> Size<f32> {
        if let Size { width: Some(width), height: Some(height) } = question.known_dimensions {
            return Size { width, height };
        }
        let style = std::rc::Rc::clone(&self.layout_tree[slot].style);
        let measure = |_, space: Size<AvailableSpace>| {
            let size = self.measure(slot, space.width);
            Size { width: size.x, height: size.y }
        };
        compute_leaf_layout(question, &style.taffy, |_, _| 0.0, measure).size
    }

    fn answer(&mut self, slot: Slot, question: LayoutInput) -> Size<f32> {
        let run = self.layout_tree.run;
        let item = &mut self.layout_tree[slot];
        let is_final = question.run_mode == RunMode::PerformLayout;
        if item.children.is_empty() {
            item.is_dirty = false;
            return self.leaf(slot, question);
        }
        let question = cache_key(question, &item.style.taffy);
        let known = match is_final {
            true => item.arranged.as_deref_mut().filter(|answer| answer.question == question),
            false => item.measured.iter_mut().find(|answer| answer.question == question),
        };
        if let Some(answer) = known {
            answer.run = run;
            return answer.size;
        }
        if self.depth == RECURSION && self.postponed.last().is_none_or(|last| last.0 != slot) {
            self.postponed.push((slot, question));
        }
        if !self.postponed.is_empty() {
            return Size::ZERO;
        }
        if is_final {
            item.arranged = None;
        }
        let is_grid = item.style.layout.flow == Some(Flow::Grid);
        self.depth += 1;
        self.layout_tree.work += 1;
        let size = match is_grid {
            true => compute_grid_layout(self, taffy_id(slot), question).size,
            false => compute_flexbox_layout(self, taffy_id(slot), question).size,
        };
        self.depth -= 1;
        if self.postponed.is_empty() {
            let (item, answer) = (&mut self.layout_tree[slot], CachedLayout { question, size, run });
            if is_final {
                (item.arranged, item.is_dirty, item.is_unapplied) = (Some(Box::new(answer)), false, true);
            } else {
                if item.measured.len() >= KEPT_ANSWERS {
                    item.measured.retain(|answer| answer.run == run);
                }
                item.measured.push(answer);
            }
        }
        size
    }

    fn style(&self, id: taffy::NodeId) -> &taffy::Style {
        &self.layout_tree[slot(id)].style.taffy
    }
}

pub(super) struct Children<'a>(std::slice::Iter<'a, Slot>);

impl Iterator for Children<'_> {
    type Item = taffy::NodeId;

    fn next(&mut self) -> Option<taffy::NodeId> {
        self.0.next().copied().map(taffy_id)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl taffy::TraversePartialTree for Solver<'_> {
    type ChildIter<'a>
        = Children<'a>
    where
        Self: 'a;

    fn child_ids(&self, parent: taffy::NodeId) -> Children<'_> {
        Children(self.layout_tree[slot(parent)].children.iter())
    }

    fn child_count(&self, parent: taffy::NodeId) -> usize {
        self.layout_tree[slot(parent)].children.len()
    }

    fn get_child_id(&self, parent: taffy::NodeId, index: usize) -> taffy::NodeId {
        taffy_id(self.layout_tree[slot(parent)].children[index])
    }
}

impl taffy::LayoutPartialTree for Solver<'_> {
    type CoreContainerStyle<'a>
        = &'a taffy::Style
    where
        Self: 'a;
    type CustomIdent = String;

    fn get_core_container_style(&self, id: taffy::NodeId) -> &taffy::Style {
        self.style(id)
    }

    fn set_unrounded_layout(&mut self, id: taffy::NodeId, layout: &taffy::Layout) {
        let item = &mut self.layout_tree[slot(id)];
        item.origin = Vec2::new(layout.location.x, layout.location.y);
        item.size = Vec2::new(layout.size.width, layout.size.height);
    }

    fn compute_child_layout(&mut self, id: taffy::NodeId, question: LayoutInput) -> LayoutOutput {
        LayoutOutput::from_outer_size(self.answer(slot(id), question))
    }
}

impl taffy::LayoutFlexboxContainer for Solver<'_> {
    type FlexboxContainerStyle<'a>
        = &'a taffy::Style
    where
        Self: 'a;
    type FlexboxItemStyle<'a>
        = &'a taffy::Style
    where
        Self: 'a;

    fn get_flexbox_container_style(&self, id: taffy::NodeId) -> &taffy::Style {
        self.style(id)
    }

    fn get_flexbox_child_style(&self, id: taffy::NodeId) -> &taffy::Style {
        self.style(id)
    }
}

impl taffy::LayoutGridContainer for Solver<'_> {
    type GridContainerStyle<'a>
        = &'a taffy::Style
    where
        Self: 'a;
    type GridItemStyle<'a>
        = &'a taffy::Style
    where
        Self: 'a;

    fn get_grid_container_style(&self, id: taffy::NodeId) -> &taffy::Style {
        self.style(id)
    }

    fn get_grid_child_style(&self, id: taffy::NodeId) -> &taffy::Style {
        self.style(id)
    }
}
