//! Has a node's components paint, and keeps the result if that is cheaper than painting again.

use std::panic::{AssertUnwindSafe, catch_unwind};

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::Rect;
use crate::draw::painter::Painter;
use crate::draw::picture::{Command, Item, Picture, Scope};
use crate::draw::shape::Shape;
use crate::draw::sprite::Sprite;
use crate::error::Error;
use crate::shader::components::PostEffect;
use crate::world::camera::Camera;
use crate::world::context::Context;
use crate::world::ids::{NodeId, Slot};
use crate::world::screen_sized::screen_sized_pivot;
use crate::world::store::node::flag;

/// What a node draws.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Content {
    #[default]
    Nothing,
    /// Only a [`Shape`] that is one block. It is read from the component when it is drawn.
    Shape,
    /// Only a [`Sprite`], likewise.
    Sprite,
    /// An index into the kept pictures.
    Picture(u32),
}

/// How a node that was painted again differs from before.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Difference {
    None,
    /// Only within [`Recorder::edits`].
    Edits,
    Anywhere,
}

#[derive(Default)]
pub(super) struct Recorder {
    pictures: Vec<Picture>,
    vacant: Vec<u32>,
    scratch: Vec<Item>,
    /// Where the sprite batches of the node that was painted last have changed, in its space.
    pub edits: Vec<Rect>,
    /// The components whose last `paint` panicked, by column. They are reported only when that begins.
    failing: FxHashSet<(NodeId, u16)>,
}

impl Recorder {
    #[inline]
    pub fn picture(&self, index: u32) -> &Picture {
        &self.pictures[index as usize]
    }

    /// How many pixels of the screen it reaches beyond its bounds.
    #[inline]
    pub fn reach(&self, content: Content) -> f32 {
        if let Content::Picture(index) = content { self.picture(index).reach } else { 0.0 }
    }

    /// Whether it keeps its size on screen about a point that is no longer the node's pivot.
    #[inline]
    pub fn has_old_pivot(&self, cx: &Context, slot: Slot, content: Content) -> bool {
        let Content::Picture(index) = content else { return false };
        self.picture(index).pivot.is_some_and(|pivot| Some(pivot) != screen_sized_pivot(cx, cx.tree[slot].id))
    }

    pub fn discard(&mut self, content: Content) {
        if let Content::Picture(index) = content {
            self.pictures[index as usize] = Picture::default();
            self.vacant.push(index);
        }
    }

    /// Paints a living node in place of `content`.
    #[inline]
    pub fn repaint(&mut self, cx: &mut Context, slot: Slot, content: &mut Content) -> Difference {
        let node = &cx.tree[slot];
        let mut painting = cx
            .tree
            .details(slot)
            .columns
            .iter()
            .filter(|&&column| cx.columns.all[usize::from(column)].paints());
        let simple = match (painting.next().copied(), painting.next()) {
            _ if node.has(flag::CAMERA) => None,
            (None, _) => Some(Content::Nothing),
            (only, None) if only == cx.columns.index_of::<Sprite>() => Some(Content::Sprite),
            (only, None) if only == cx.columns.index_of::<Shape>() => {
                cx.get::<Shape>(node.id).ok().and_then(|shape| shape.block(node.size)).map(|_| Content::Shape)
            }
            _ => None,
        };
        let (new, difference) = match simple {
            Some(simple) => (simple, Difference::Anywhere),
            None => {
                let picture = self.record(cx, slot);
                if matches!(*content, Content::Picture(index) if *self.picture(index).items == *self.scratch)
                {
                    self.scratch.clear();
                    return Difference::None;
                }
                let is_edited = matches!(*content, Content::Picture(index) if self.find_edits(index));
                (self.keep(picture), if is_edited { Difference::Edits } else { Difference::Anywhere })
            }
        };
        self.discard(std::mem::replace(content, new));
        difference
    }

    /// Whether `scratch` differs from a picture only by a few sprites of its batches. If so, it fills `edits`.
    fn find_edits(&mut self, picture: u32) -> bool {
        let old = &self.pictures[picture as usize].items;
        self.edits.clear();
        old.len() == self.scratch.len()
            && old.iter().zip(&self.scratch).all(|(old, new)| match (&old.command, &new.command) {
                (Command::Batch(old), Command::Batch(new)) if new.follows(old) => (new.data.upgrade())
                    .is_some_and(|data| {
                        data.edits_since(old.revision).map(|edits| self.edits.extend(edits)).is_some()
                    }),
                // What it holds is in another space.
                (Command::Scope { scope: Scope::Transform(_) | Scope::ScreenSized { .. }, .. }, _) => false,
                _ => old == new,
            })
    }

    /// Fills `scratch`, and returns the picture without those items.
    fn record(&mut self, cx: &mut Context, slot: Slot) -> Picture {
        let mut panics = SmallVec::<[(u16, Error); 1]>::new();
        let id = cx.tree[slot].id;
        let pivot = screen_sized_pivot(cx, id);
        let (items, bounds, reach) = cx.scoped(cx.scope_of(&cx.tree[slot]), |cx| {
            let (node, hooks, camera) =
                (&cx.tree[slot], cx.component_hooks(), cx.columns.index_of::<Camera>());
            let mut painter = Painter::new(cx, id, node.size, std::mem::take(&mut self.scratch));
            for &column in &cx.tree.details(slot).columns {
                if Some(column) == camera {
                    painter.push(painter.bounds(), Command::Camera(PostEffect::of(cx, id)));
                } else if cx.columns.all[usize::from(column)].paints() {
                    let (paint, start) = (hooks[usize::from(column)].paint, painter.mark());
                    let paint = || match pivot {
                        Some(at) => painter
                            .scope(Scope::ScreenSized { anchor: at, origin: at }, |it| paint(cx, id, it)),
                        None => paint(cx, id, &mut painter),
                    };
                    if let Err(panic) = catch_unwind(AssertUnwindSafe(paint)) {
                        painter.undo(start);
                        if self.failing.insert((id, column)) {
                            panics.push((column, Error::from_panic(panic.as_ref())));
                        }
                    } else if !self.failing.is_empty() {
                        self.failing.remove(&(id, column));
                    }
                }
            }
            painter.finish()
        });
        self.scratch = items;
        for (column, error) in panics {
            cx.report(id, cx.component_hooks()[usize::from(column)].name, "paint", error);
        }
        Picture { items: Box::default(), bounds, reach, pivot }
    }

    fn keep(&mut self, picture: Picture) -> Content {
        if self.scratch.is_empty() {
            return Content::Nothing;
        }
        let picture = Picture { items: self.scratch.drain(..).collect(), ..picture };
        let index = self.vacant.pop().unwrap_or_else(|| {
            self.pictures.push(Picture::default());
            self.pictures.len() as u32 - 1
        });
        self.pictures[index as usize] = picture;
        Content::Picture(index)
    }

    /// Forgets every picture, but not which components were reported.
    pub fn cleared(self) -> Self {
        Self { failing: self.failing, ..Self::default() }
    }

    pub fn trim(&mut self, cx: &Context) {
        self.scratch = Vec::new();
        self.failing.retain(|&(node, _)| cx.is_alive(node));
    }
}
