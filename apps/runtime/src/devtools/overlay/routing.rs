//! Decides whether an event is for the tools or for the app.

use std::collections::BTreeSet;

use viewfinder_core::internal::displays::DisplayId;
use viewfinder_core::{Context, Display, World};
use viewfinder_input::internal::{is_typing, source_display};
use viewfinder_input::{
    Input as _, InputEvent, Key, Keystroke, Modifiers, MouseButton, Picking as _, TouchPhase, dispatch,
};
use viewfinder_ui::Shortcut;

use super::model::Model;
use crate::devtools::keys::ToolKey;

pub(super) enum Route {
    App,
    /// The tools have had it, or it is to be dropped.
    Taken,
    Pressed(ToolKey),
    Released(ToolKey),
    /// A press has chosen the model's point.
    Aimed,
}

#[derive(Default)]
pub(super) struct Router {
    held: BTreeSet<Key>,
    /// The keys that the app did not see go down, and what each did.
    taken: Vec<(Key, Option<ToolKey>)>,
    /// The buttons that are down, and whether each is the tools'.
    buttons: Vec<(MouseButton, bool)>,
    fingers: BTreeSet<u64>,
    mouse: Option<glam::Vec2>,
    pub is_over_tools: bool,
}

impl Router {
    /// `tools` is their world, while they are on.
    pub fn route(
        &mut self,
        event: &InputEvent,
        display: &DisplayId,
        app: &Context,
        mut tools: Option<&mut World>,
        model: &mut Model,
    ) -> Route {
        let name = if display.is_of_overlay { &display.name } else { Display::MAIN };
        if let Some(tools) = tools.as_deref_mut().filter(|it| it.display(name) != Some(source_display(it))) {
            dispatch(tools, &InputEvent::Display(name.to_owned()));
        }
        // They lie over the main window only, and fill their own.
        let is_theirs = |tools: &Option<&mut World>, point| {
            display.is_of_overlay
                || display.is_main() && tools.as_ref().is_some_and(|it| it.pick(point).is_some())
        };
        let held = self.held.iter().fold(Modifiers::NONE, |all, &key| all.with(Modifiers::of(key)));
        if let Some(stroke) = event.keystroke(held) {
            return self.press(stroke, event, app, tools, model);
        }
        let has_focus = tools.as_ref().is_some_and(|tools| tools.focused().is_some());
        let (is_for_tools, is_for_app) = match *event {
            InputEvent::KeyUp(key) => {
                self.held.remove(&key);
                tools.into_iter().for_each(|tools| dispatch(tools, event));
                let taken =
                    self.taken.iter().position(|taken| taken.0 == key).map(|at| self.taken.remove(at).1);
                return taken.map_or(Route::App, |tool| tool.map_or(Route::Taken, Route::Released));
            }
            InputEvent::Text(_) | InputEvent::Preedit(..) | InputEvent::Paste(_) => {
                // A key that was rebound to the tools also types.
                (has_focus, !has_focus && !self.taken.iter().any(|taken| taken.1.is_some()))
            }
            InputEvent::MouseMoved(point) => {
                self.mouse = display.is_main().then_some(point);
                let is_over = || is_theirs(&tools, point);
                self.is_over_tools = self.buttons.first().map_or_else(is_over, |held| held.1);
                if model.is_aiming && !self.is_over_tools {
                    model.point = self.mouse;
                }
                let is_in_sight = display.is_main() || display.is_of_overlay;
                (
                    is_in_sight && (self.is_over_tools || self.buttons.is_empty()),
                    !self.is_over_tools && !model.is_aiming,
                )
            }
            InputEvent::MouseDown(button) => {
                // The tools may have come or gone under a pointer that stood still.
                if let Some((tools, point)) =
                    tools.as_deref_mut().zip(self.mouse).filter(|_| self.buttons.is_empty())
                {
                    dispatch(tools, &InputEvent::MouseMoved(point));
                    self.is_over_tools = tools.pick(point).is_some();
                }
                self.is_over_tools &= tools.is_some();
                self.buttons.retain(|held| held.0 != button);
                self.buttons.push((button, self.is_over_tools || model.is_aiming));
                if !self.is_over_tools {
                    tools.iter_mut().for_each(|tools| _ = tools.set_focus(None));
                    if model.is_aiming {
                        model.point = self.mouse;
                        return Route::Aimed;
                    }
                }
                (self.is_over_tools, !self.is_over_tools)
            }
            InputEvent::MouseUp(button) => {
                let is_taken = self.buttons.contains(&(button, true));
                self.buttons.retain(|held| held.0 != button);
                (is_taken, !is_taken)
            }
            InputEvent::Wheel(_) | InputEvent::WheelPixels(_) | InputEvent::Magnify(_) => {
                let is_taken = self.is_over_tools && tools.is_some();
                (is_taken, !is_taken)
            }
            InputEvent::Touch(finger, phase, point) => {
                if phase == TouchPhase::Down && is_theirs(&tools, point) {
                    self.fingers.insert(finger);
                }
                let is_over = matches!(phase, TouchPhase::Up | TouchPhase::Cancel);
                let is_taken =
                    if is_over { self.fingers.remove(&finger) } else { self.fingers.contains(&finger) };
                (is_taken, !is_taken)
            }
            InputEvent::FocusLost => {
                *self = Self { mouse: self.mouse, ..Self::default() };
                (true, true)
            }
            InputEvent::Resized(..)
            | InputEvent::Moved(_)
            | InputEvent::MouseLeft
            | InputEvent::Message(..)
                if display.is_of_overlay =>
            {
                (true, false)
            }
            InputEvent::FocusGained | InputEvent::MouseLeft | InputEvent::ModifiersChanged(_) => (true, true),
            _ => (false, true),
        };
        tools.into_iter().filter(|_| is_for_tools).for_each(|tools| dispatch(tools, event));
        if is_for_app { Route::App } else { Route::Taken }
    }

    fn press(
        &mut self,
        stroke: Keystroke,
        event: &InputEvent,
        app: &Context,
        tools: Option<&mut World>,
        model: &mut Model,
    ) -> Route {
        let (key, logical) = (stroke.key, stroke.logical());
        let is_repeat = !self.held.insert(key);
        if Modifiers::of(logical) != Modifiers::NONE {
            tools.into_iter().for_each(|tools| dispatch(tools, event));
            return Route::App;
        }
        let route = match self.taken.iter().find(|taken| taken.0 == key) {
            Some(&(_, Some(step @ (ToolKey::Step | ToolKey::StepBack)))) => return Route::Pressed(step),
            Some((_, Some(_))) => return Route::Taken,
            None if is_repeat => return Route::App,
            _ => {
                let focus = tools.as_deref().filter(|tools| tools.focused().is_some());
                // Home, End and Enter mean something to a tree or a switch as well.
                let is_free = match focus {
                    Some(tools) => !is_typing(tools) && (Key::F1..=Key::F24).contains(&logical),
                    None => !is_typing(app),
                };
                let mut pressed = stroke.chords().map(|(key, held)| Shortcut::new(key).with(held));
                let bound =
                    pressed.find_map(|pressed| Some(model.keys.iter().rfind(|bound| bound.1 == pressed)?.0));
                match bound.filter(|&tool| {
                    is_free && (tools.is_some() || matches!(tool, ToolKey::Toggle | ToolKey::OwnWindows))
                }) {
                    Some(tool) => Route::Pressed(tool),
                    None if logical == Key::Escape && std::mem::take(&mut model.is_aiming) => Route::Taken,
                    None if focus.is_none() => return Route::App,
                    None => {
                        if let Some(tools) = tools {
                            dispatch(tools, event);
                            (logical == Key::Escape).then(|| tools.set_focus(None));
                        }
                        Route::Taken
                    }
                }
            }
        };
        if !is_repeat {
            self.taken.push((key, if let Route::Pressed(tool) = route { Some(tool) } else { None }));
        }
        route
    }
}
