//! The nodes that take part in layout, kept in step with the world.

use std::rc::Rc;

use glam::Vec2;
use rustc_hash::{FxHashMap, FxHashSet};
use taffy::LayoutInput;
use viewfinder_core::extend::{Change, Slot, placement, report_fault};
use viewfinder_core::{Component, Context, NodeId, Rect};

use super::convert::{Style, Styles};
use super::overflow::Overflow;
use crate::layout::style::{Flow, Layout, Length, MAX_LENGTH};
use crate::widget::definition::WidgetKind;
use viewfinder_core::extend::is_suppressed;

/// A node's [`Layout`], once it has been found valid.
#[derive(Clone)]
pub(super) struct Checked(pub Layout);

impl Component for Checked {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
    const IS_TRANSIENT: bool = true;
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    /// It is laid out by itself.
    Root,
    /// In this container's flow.
    In(Slot),
    /// It would be in a flow if it were shown.
    Hidden,
}

/// What a container answered, in device pixels.
#[derive(Clone)]
pub(super) struct CachedLayout {
    pub question: LayoutInput,
    pub size: taffy::Size<f32>,
    /// The run in which it was last used.
    pub run: u64,
}

/// Sizes and points are in device pixels, but for `given` and `imposed`.
#[derive(Clone)]
pub(super) struct Item {
    pub node: NodeId,
    pub style: Rc<Style>,
    pub place: Place,
    /// It has neither a layout nor a widget, so it is only placed.
    pub is_plain: bool,
    pub children: Vec<Slot>,
    /// What its widget needs when it has all the room it wants, if that was asked.
    pub natural: Option<Vec2>,
    /// What it needs in the last width that was less.
    pub narrowed: Option<(f32, Vec2)>,
    pub measured: Vec<CachedLayout>,
    pub arranged: Option<Box<CachedLayout>>,
    /// It and its ancestors wait to be arranged.
    pub is_dirty: bool,
    /// Its children's boxes are newer than their nodes'.
    pub is_unapplied: bool,
    /// In its parent, not yet snapped.
    pub origin: Vec2,
    pub size: Vec2,
    /// How far snapping moved it, which its children make up for.
    pub remainder: Vec2,
    /// The size that layout last gave the node.
    pub given: Vec2,
    /// The size that anything else last gave it.
    imposed: Vec2,
    is_relisting: bool,
}

/// A root that is sized or placed by what it is on.
#[derive(Clone)]
pub(super) struct AnchoredRoot {
    /// `None` for its canvas.
    pub host: Option<NodeId>,
    pub room: Rect,
}

#[derive(Clone, Default)]
pub(super) struct LayoutTree {
    items: Vec<Option<Box<Item>>>,
    pub styles: Styles,
    /// The revision of the scale factors that its items are for.
    pub scale_revision: u64,
    /// Slots to compare with the world, and whether their widget may measure differently.
    pub stale: Vec<(Slot, bool)>,
    relisting: Vec<Slot>,
    /// Leaves whose widget changed, with what it needed before.
    pub remeasuring: Vec<(Slot, Vec2)>,
    pub dirty_roots: Vec<Slot>,
    pub anchored_roots: FxHashMap<Slot, AnchoredRoot>,
    /// The slots that have had a guest as a child, and the guests that have been on a canvas.
    hosts: FxHashSet<Slot>,
    pub canvas_guests: FxHashSet<Slot>,
    /// Guests whose host may have another size.
    pub suspects: Vec<Slot>,
    pub run: u64,
    /// How many containers have been computed, ever.
    pub work: u64,
}
viewfinder_core::resource!(LayoutTree, Cache);

impl std::ops::Index<Slot> for LayoutTree {
    type Output = Item;

    #[inline]
    fn index(&self, slot: Slot) -> &Item {
        self.item(slot).expect("lists of children are made anew before they are used")
    }
}

impl std::ops::IndexMut<Slot> for LayoutTree {
    #[inline]
    fn index_mut(&mut self, slot: Slot) -> &mut Item {
        self.item_mut(slot).expect("lists of children are made anew before they are used")
    }
}

/// The parent, unless that is on another canvas.
pub(super) fn host_of(cx: &Context, node: NodeId) -> Option<NodeId> {
    cx.parent(node).filter(|&parent| cx.canvas_of(parent).ok() == cx.canvas_of(node).ok())
}

fn scale_of(cx: &Context, node: NodeId) -> f32 {
    cx.scale_factor_of(cx.canvas_of(node).unwrap_or_default())
}

impl LayoutTree {
    #[inline]
    pub fn item(&self, slot: Slot) -> Option<&Item> {
        self.items.get(slot.index())?.as_deref()
    }

    #[inline]
    fn item_mut(&mut self, slot: Slot) -> Option<&mut Item> {
        self.items.get_mut(slot.index())?.as_deref_mut()
    }

    /// Forgets the answers that were for another scale factor.
    pub fn rescale(&mut self, cx: &Context) {
        for index in 0..self.items.len() {
            let Some(item) = &mut self.items[index] else { continue };
            let scale = scale_of(cx, item.node);
            if scale == item.style.scale {
                continue;
            }
            item.style = self.styles.share(item.style.layout.clone(), item.style.outer, scale);
            (item.natural, item.narrowed) = (None, None);
            self.invalidate(Slot(index as u32));
        }
    }

    /// Notes a change in the world. The sizes that layout itself gave are passed over.
    pub fn note(&mut self, cx: &Context, slot: Slot, change: Change) {
        if change.intersects(Change::CHILDREN) {
            self.relist(slot);
        }
        if change.intersects(Change::RESIZED) && self.hosts.contains(&slot) {
            let children = placement(cx, slot).into_iter().flat_map(|host| cx.children(host.node));
            self.suspects.extend(children.map(Slot::of));
        }
        let resized = |item: &Item| cx.size(item.node).ok() != Some(item.given);
        if change.intersects(Change::RESTACKED)
            || change.intersects(Change::RESIZED) && self.item(slot).is_some_and(resized)
        {
            self.stale.push((slot, false));
        }
    }

    fn relist(&mut self, slot: Slot) {
        let container = self.item_mut(slot).filter(|item| item.style.layout.flow.is_some());
        if container.is_some_and(|item| !std::mem::replace(&mut item.is_relisting, true)) {
            self.relisting.push(slot);
        }
    }

    /// Has an item and its ancestors arranged again.
    pub fn invalidate(&mut self, mut slot: Slot) {
        let mut is_first = true;
        while let Some(item) = self.item_mut(slot) {
            if std::mem::replace(&mut item.is_dirty, true) && !is_first {
                return;
            }
            is_first = false;
            item.measured.clear();
            item.arranged = None;
            match item.place {
                Place::In(parent) => slot = parent,
                Place::Root => return self.dirty_roots.push(slot),
                Place::Hidden => return,
            }
        }
    }

    /// Compares all that is stale with the world.
    pub fn catch_up(&mut self, cx: &mut Context) {
        // A container adds its children only when its flow changes, so this ends.
        let mut next = 0;
        while let Some(&(slot, is_touched)) = self.stale.get(next) {
            self.compare(cx, slot, is_touched);
            next += 1;
        }
        self.stale.clear();
        while let Some(slot) = self.relisting.pop() {
            let Some(item) = self.item_mut(slot) else { continue };
            item.is_relisting = false;
            let node = item.node;
            let is_member = |child: &Slot| self.item(*child).is_some_and(|it| it.place == Place::In(slot));
            let children: Vec<Slot> = cx.children(node).map(Slot::of).filter(is_member).collect();
            if children != self[slot].children {
                self[slot].children = children;
                self.invalidate(slot);
            }
        }
    }

    fn forget(&mut self, slot: Slot) {
        if let Some(item) = self.items.get_mut(slot.index()).and_then(Option::take) {
            self.anchored_roots.remove(&slot);
            self.stale.extend(item.children.iter().map(|&child| (child, false)));
            if let Place::In(parent) = item.place {
                self.relist(parent);
            }
        }
    }

    fn compare(&mut self, cx: &mut Context, slot: Slot, is_touched: bool) {
        let Some(placed) = placement(cx, slot) else { return self.forget(slot) };
        let node = placed.node;
        if self.item(slot).is_some_and(|item| item.node != node) {
            self.forget(slot);
        }
        let host = host_of(cx, node);
        let container = host.and_then(|host| self.item(Slot::of(host)).filter(|item| item.node == host));
        let outer = container.and_then(|item| item.style.layout.flow);
        let is_plain = !cx.has::<Checked>(node) && !cx.has::<WidgetKind>(node);
        if is_plain && outer.is_none() {
            return self.forget(slot);
        }
        let imposed = match self.item(slot) {
            Some(item) if item.given == placed.size && !is_plain => item.imposed,
            _ => placed.size,
        };
        let mut layout = resolve(cx, node, imposed, is_plain);
        let scrolls = |it: &Overflow| it.axes[usize::from(outer != Some(Flow::Row))];
        if host.is_some_and(|host| cx.get(host).is_ok_and(scrolls)) {
            layout.shrink = Some(false);
        }
        let outer = outer.filter(|_| layout.anchor.is_none() && layout.free != Some(true));
        let place = match host.filter(|_| outer.is_some()) {
            Some(host) if cx.is_self_active(node) && cx.is_self_visible(node) && !is_suppressed(cx, node) => {
                Place::In(Slot::of(host))
            }
            Some(_) => Place::Hidden,
            None => Place::Root,
        };
        let is_relative = |length| matches!(length, Some(Length::Percent(_)));
        if place == Place::Root && (layout.anchor.is_some() || layout.lengths().into_iter().any(is_relative))
        {
            self.anchored_roots.entry(slot).or_insert(AnchoredRoot { host, room: Rect::ZERO }).host = host;
            self.suspects.push(slot);
            match host {
                Some(host) => self.hosts.insert(Slot::of(host)),
                None => self.canvas_guests.insert(slot),
            };
        } else if !self.anchored_roots.is_empty() {
            self.anchored_roots.remove(&slot);
        }
        self.update(cx, node, layout.placed_in(outer), outer, place);
        let item = &mut self[slot];
        let was_resized = std::mem::replace(&mut item.given, placed.size) != placed.size;
        (item.imposed, item.is_plain) = (imposed, is_plain);
        let (natural, narrowed) =
            if is_touched { (item.natural.take(), item.narrowed.take()) } else { (None, None) };
        if was_resized || narrowed.is_some() {
            self.invalidate(slot);
        } else if let Some(before) = natural {
            self.remeasuring.push((slot, before));
        }
    }

    fn update(&mut self, cx: &Context, node: NodeId, layout: Layout, outer: Option<Flow>, place: Place) {
        let slot = Slot::of(node);
        let scale = scale_of(cx, node);
        let is_same = |it: &Item| it.place == place && it.style.is(&layout, outer, scale);
        if self.item(slot).is_some_and(is_same) {
            return;
        }
        let flow = layout.flow;
        let style = self.styles.share(layout, outer, scale);
        if self.items.len() <= slot.index() {
            self.items.resize_with(slot.index() + 1, || None);
        }
        let old_flow = self.item(slot).and_then(|item| item.style.layout.flow);
        let item = self.items[slot.index()].get_or_insert_with(|| Box::new(Item::new(node, &style)));
        if std::mem::replace(&mut item.style, style).scale != scale {
            (item.natural, item.narrowed) = (None, None);
        }
        let old_place = std::mem::replace(&mut item.place, place);
        if old_flow != flow {
            item.children.clear();
            self.stale.extend(cx.children(node).map(|child| (Slot::of(child), false)));
            self.relist(slot);
        }
        for end in [old_place, place] {
            if let (Place::In(parent), true) = (end, old_place != place) {
                self.relist(parent);
            }
        }
        self.invalidate(slot);
    }
}

/// The node's own layout, over its imposed size, over its widget's layout.
fn resolve(cx: &mut Context, node: NodeId, imposed: Vec2, is_plain: bool) -> Layout {
    let imposed = imposed.min(Vec2::splat(MAX_LENGTH));
    if is_plain {
        return Layout::new().size(imposed.x, imposed.y).shrink(false);
    }
    let side = |units: f32| (units > 0.0).then_some(Length::Units(units));
    let sized = Layout { width: side(imposed.x), height: side(imposed.y), ..Layout::new() };
    let mut base = cx.get::<WidgetKind>(node).map(|kind| (kind.layout)(cx, node)).unwrap_or_default();
    if let Err(error) = base.check() {
        report_fault(cx, node, "Widget", "layout", error);
        base = Layout::new();
    }
    match cx.get::<Checked>(node) {
        Ok(own) => own.0.clone().or(sized).or(base),
        Err(_) => sized.or(base),
    }
}

impl Item {
    /// A container with nothing in its flow is never arranged, but may have been scrolled.
    pub fn is_emptied(&self) -> bool {
        self.children.is_empty() && self.style.layout.flow.is_some()
    }

    fn new(node: NodeId, style: &Rc<Style>) -> Self {
        Self {
            node,
            style: Rc::clone(style),
            place: Place::Hidden,
            is_plain: false,
            children: Vec::new(),
            natural: None,
            narrowed: None,
            measured: Vec::new(),
            arranged: None,
            is_dirty: false,
            is_unapplied: false,
            origin: Vec2::ZERO,
            size: Vec2::ZERO,
            remainder: Vec2::ZERO,
            given: Vec2::ZERO,
            imposed: Vec2::ZERO,
            is_relisting: false,
        }
    }
}
