//! Ties windows and dock spaces into the world.

use viewfinder_core::extend::{Step, add_step_after};
use viewfinder_core::internal::schedule::set_step;
use viewfinder_core::{Component, Context, Error, Group, NodeId, Result, StageQuit, StateHasher};
use viewfinder_input::{BlocksGame, FocusIn, Input, PressWithin};

use super::api::Windows;
use super::content::{ContentFocused, NextWindowWanted};
use super::dock_space::DockSpace;
use super::dock_tree::Entry;
use super::parts::update_grid;
use super::presence::raise;
use super::window::{FloatingWindow, Presence};
use super::workspace::{MOST_WINDOWS, Workspace, note_change, rearrange, windows};
use super::{arrange, chrome, content};
use crate::camera_widgets::ShownBy;
use crate::containers::DividerMoved;
use crate::{Align, FocusScope, Layout, Role, Semantics, Theme, ThemeChanged, Ui, ViewChanged, Widget};

fn start_arranging(cx: &mut Context) {
    set_step(cx, Step::Windows, arrange::run);
    add_step_after(cx, Step::Transforms, arrange::notice_changes_by_code);
    rearrange(cx);
}

impl Widget for FloatingWindow {
    fn build(cx: &mut Context, node: NodeId) -> Result {
        let parts = chrome::spawn_parts(cx, node)?;
        cx.get_mut_quietly::<Self>(node)?.parts = parts;
        cx.insert(node, (Group::new(), FocusScope::new(), BlocksGame, ShownBy(parts.view)))?;
        cx.listen(node, move |cx, press: &PressWithin| {
            // A press inside has chosen a stage already, which may be one within this window's game.
            if !press.is_through_camera {
                cx.stage_resource_mut::<Workspace>().pending_focus = Some(node);
            }
            raise(cx, node)
        })?;
        cx.listen(node, move |cx, _: &FocusIn| raise(cx, node))?;
        cx.listen(node, move |cx, _: &ContentFocused| {
            // The focus may have moved on since.
            let holds_it = cx
                .focused()
                .zip(cx.get::<Self>(node)?.content())
                .is_some_and(|(it, root)| cx.is_within(it, root));
            if holds_it { raise(cx, node) } else { Ok(()) }
        })?;
        cx.listen(node, |cx, _: &NextWindowWanted| chrome::focus_next(cx))?;
        cx.listen(node, |cx, _: &ThemeChanged| Self::changed(cx, cx.node()))?;
        cx.listen(parts.view, move |cx, _: &ViewChanged| update_grid(cx, node))?;
        cx.listen(node, move |cx, quit: &StageQuit| {
            if cx.get::<Self>(node)?.stage() == Some(quit.stage) { cx.close_window(node) } else { Ok(()) }
        })?;
        let is_closed = cx.get::<Self>(node)?.place.presence == Presence::Closed;
        if is_closed { Ok(()) } else { content::open(cx, node, None) }
    }

    fn layout(&self, _: &Theme) -> Layout {
        Layout::new().free()
    }

    fn describe(&self, _: &Context, _: NodeId) -> Option<Semantics> {
        Some(Semantics::new(Role::Window).with_label(&self.title))
    }
}

impl Component for FloatingWindow {
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);

    fn validate(&self) -> Result {
        self.padding.map_or(Ok(()), |padding| Layout::new().padding(padding).check())?;
        let mut sides = [self.min_size, self.min_content_size].into_iter().flat_map(|size| size.to_array());
        match sides.all(|side| (0.0..=100_000.0).contains(&side)) {
            true => Ok(()),
            false => Err(Error::Invalid { what: "a window's least size", why: "must be from 0 to 100,000" }),
        }
    }

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        if cx.has::<ShownBy>(node) {
            return Err(Error::Invalid { what: "a node", why: "can be made a window only once" });
        }
        if windows(cx).len() >= MOST_WINDOWS {
            return Err(Error::Limit { what: "the number of a stage's windows", limit: MOST_WINDOWS });
        }
        // It may be a clone of one that is in use.
        let window = cx.get_mut_quietly::<Self>(node)?;
        (window.content, window.given, window.own_display) = (None, None, None);
        cx.add_widget::<Self>(node)?;
        cx.stage_resource_mut::<Workspace>().windows.push(node);
        start_arranging(cx);
        Ok(())
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        cx.get_mut_quietly::<Self>(node)?.forget_appearance();
        Self::resized(cx, node)
    }

    fn resized(cx: &mut Context, _: NodeId) -> Result {
        rearrange(cx);
        Ok(())
    }

    fn detached(cx: &mut Context, node: NodeId) -> Result {
        cx.stage_resource_mut::<Workspace>().windows.retain(|&other| other != node);
        note_change(cx);
        cx.despawn_children(node);
        cx.get::<Self>(node)?.own_display.into_iter().for_each(|own| _ = cx.despawn(own.node));
        content::close(cx, node)
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        let rect = self.place.rect.unwrap_or_default();
        hasher.add_floats([rect.min, rect.max, self.place.overhang].into_iter().flat_map(|it| it.to_array()));
        hasher.add((&self.title, self.place.presence as u8, std::mem::discriminant(&self.place.form)));
    }
}

impl Widget for DockSpace {
    fn build(cx: &mut Context, node: NodeId) -> Result {
        cx.stage_resource_mut::<Workspace>().spaces.push(node);
        start_arranging(cx);
        cx.listen(node, move |cx, moved: &DividerMoved| {
            let scale = cx.scale_factor();
            let space = cx.get_mut_quietly::<Self>(node)?;
            space.tree.move_divider(space.desk, scale, moved.id, moved.share);
            note_change(cx);
            Ok(())
        })?;
        Ok(())
    }

    fn layout(&self, _: &Theme) -> Layout {
        Layout::new().grow().align_self(Align::Stretch)
    }
}

impl Component for DockSpace {
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        cx.add_widget::<Self>(node)
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        let is_left_alone =
            cx.parent(node).is_none() && !cx.has::<Layout>(node) && cx.size(node)? == glam::Vec2::ZERO;
        cx.insert(node, is_left_alone.then(|| Layout::new().fill()))
    }

    fn detached(cx: &mut Context, node: NodeId) -> Result {
        cx.stage_resource_mut::<Workspace>().spaces.retain(|&other| other != node);
        note_change(cx);
        Ok(())
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        for entry in &self.tree.0 {
            match entry {
                Entry::Split(it) => hasher.add((it.is_column, it.share.to_bits(), it.span.map(f32::to_bits))),
                Entry::Pane(pane) => hasher.add(pane),
            }
        }
    }
}
