//! The modal dialog.

use serde::{Deserialize, Serialize};
use viewfinder_core::{Bundle, Component, Context, Group, Keep, Listen, NodeId, Painter, Result};
use viewfinder_input::{BlocksGame, Collider, KeepsFocus};

use super::button::Button;
use super::label::Label;
use crate::{
    Activated, Anchor, FocusScope, Intent, Justify, Layout, Length, Popup, Role, Semantics, Theme, Ui,
    UiPainter, Widget, Wired,
};

/// A column in the middle of the stage's screen, over a scrim that keeps all input from what lies behind it.
///
/// Escape cancels it, and Enter works its primary button. To close it, despawn it, or use [`DialogButtons`].
/// It is never larger than the screen, so put content that may be long in a [`ScrollArea`](crate::ScrollArea).
///
/// ```
/// # use viewfinder_core::*;
/// # use viewfinder_ui::*;
/// # let cx = &mut *World::default();
/// cx.spawn(Dialog::new("Quit?")).children(|cx| {
///     cx.spawn(Label::new("What is not saved will be lost."));
///     cx.spawn(DialogButtons).children(|cx| {
///         cx.spawn(Button::new("Stay"));
///         cx.spawn(Button::new("Quit").primary().on_click(|cx| Ok(cx.quit())));
///         Ok(())
///     })?;
///     Ok(())
/// })?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct Dialog {
    title: String,
    uncancellable: bool,
}

/// Sent to a dialog that the user cancelled, just before it is despawned. It bubbles to the scene.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DialogCancelled {
    /// The dialog.
    pub node: NodeId,
}

/// Queued behind what a dialog's listeners must hear first.
struct Close;

struct Parts {
    scrim: NodeId,
    title: NodeId,
}

impl Component for Parts {
    const IS_PRIVATE: bool = true;
}

impl Dialog {
    /// A dialog with this title.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), uncancellable: false }
    }

    /// Escape does not cancel it.
    pub fn uncancellable(self) -> Self {
        Self { uncancellable: true, ..self }
    }

    /// Calls `handler` if the user cancels it.
    pub fn on_cancel(self, mut handler: impl FnMut(&mut Context) -> Result + 'static) -> Wired<Self> {
        Wired::new(self).with(Listen::new(move |cx: &mut Context, _: &DialogCancelled| handler(cx)))
    }

    /// From a listener on anything in a dialog: closes that dialog.
    pub fn close(cx: &mut Context) {
        cx.bubble(cx.node(), Close);
    }

    fn hear(cx: &mut Context, intent: &Intent) -> Result {
        let node = cx.node();
        if *intent == Intent::Cancel && !cx.get::<Self>(node)?.uncancellable {
            cx.bubble(node, DialogCancelled { node });
            Self::close(cx);
        } else if *intent == Intent::Activate {
            let is_default =
                |&it: &NodeId| cx.is_shown(it) && cx.get::<Button>(it).is_ok_and(Button::is_primary);
            let Some(button) = cx.descendants(node).find(is_default) else { return Ok(()) };
            cx.send_to(button, Intent::Activate);
        } else {
            return Ok(());
        }
        cx.consume_event();
        Ok(())
    }
}

impl Widget for Dialog {
    fn build(cx: &mut Context, node: NodeId) -> Result {
        let screen = cx.screen();
        let solid = || (Collider::rect(), BlocksGame, KeepsFocus);
        let scrim =
            cx.spawn((Scrim, Layout::new().fill(), solid())).on(screen).layer(Popup::LAYER).try_id()?;
        let title = cx.spawn(Label::default()).child_of(node).try_id()?;
        cx.set_parent(node, None, Keep::Local)?;
        cx.set_canvas(node, screen)?;
        cx.set_layer(node, Popup::LAYER)?;
        cx.insert(node, (Parts { scrim, title }, Group::new(), FocusScope::modal(), solid()))?;
        cx.listen(node, Self::hear)?;
        cx.listen(node, move |cx, _: &Close| {
            cx.despawn(node);
            Ok(())
        })?;
        Ok(())
    }

    fn layout(&self, theme: &Theme) -> Layout {
        let sized =
            Layout::column().width(theme.font_size * 30.0).max_width(Length::FULL).max_height(Length::FULL);
        sized
            .anchor(Anchor::Center)
            .margin(theme.spacing * 2.0)
            .padding(theme.spacing * 2.5)
            .gap(theme.spacing * 1.5)
    }

    fn describe(&self, _: &Context, _: NodeId) -> Option<Semantics> {
        Some(Semantics::new(Role::Dialog).with_label(&self.title).with(accesskit::Node::set_modal))
    }
}

impl Component for Dialog {
    fn attached(cx: &mut Context, node: NodeId) -> Result {
        cx.add_widget::<Self>(node)
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        let (text, label) = (cx.get::<Self>(node)?.title.clone(), cx.get::<Parts>(node)?.title);
        if cx.set_visible(label, !text.is_empty()).is_ok() {
            let size = (cx.theme().font_size * 1.15).round();
            cx.insert(label, Label::heading(text).size(size))?;
        }
        Ok(())
    }

    fn detached(cx: &mut Context, node: NodeId) -> Result {
        let scrim = cx.get::<Parts>(node)?.scrim;
        cx.despawn(scrim);
        Ok(())
    }

    fn paint(&self, painter: &mut Painter<'_>) {
        painter.floating(painter.bounds(), painter.theme().panel_radius + 2.0);
    }
}

struct Scrim;

impl Component for Scrim {
    fn paint(&self, painter: &mut Painter<'_>) {
        painter.rect(painter.bounds(), painter.theme().scrim);
    }
}

/// The row at the foot of a [`Dialog`]. Each button in it closes the dialog, after its own handler has run.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct DialogButtons;

impl Bundle for DialogButtons {
    fn attach(self, cx: &mut Context, node: NodeId) -> Result {
        let gap = cx.theme().spacing;
        cx.insert(node, Layout::row().justify(Justify::End).wrap().gap(gap).margin([gap, 0.0, 0.0, 0.0]))?;
        cx.listen_while_enabled(node, |cx, _: &Activated| {
            Dialog::close(cx);
            Ok(())
        })
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;
    use viewfinder_input::{Input, Key};

    use super::*;
    use crate::Slider;
    use crate::testing::Bench;

    struct Outcome(&'static str);

    fn ask(cx: &mut Context) -> Result {
        let tell = |outcome| {
            move |cx: &mut Context| {
                cx.send(Outcome(outcome));
                Ok(())
            }
        };
        let dialog = cx.spawn(Dialog::new("Sure?").on_cancel(tell("cancelled"))).name("dialog").id();
        cx.spawn(Slider::default()).child_of(dialog);
        let buttons = cx.spawn(DialogButtons).child_of(dialog).id();
        cx.spawn(Button::new("No").on_click(tell("no"))).child_of(buttons);
        cx.spawn(Button::new("Yes").primary().on_click(tell("yes"))).child_of(buttons);
        Ok(())
    }

    fn asking() -> Bench {
        let mut ui = Bench::new(|cx| cx.spawn(Button::new("Ask").on_click(ask)).try_id());
        ui.record_as(|outcome: &Outcome| outcome.0);
        ui
    }

    #[test]
    fn it_lies_in_the_middle_and_nothing_behind_it_can_be_clicked() {
        let mut ui = asking();
        let behind = ui.point("Ask");
        ui.click("Ask");
        assert_eq!(ui.bounds("dialog").center().x, 400.0);
        ui.click_at(behind);
        assert_eq!(ui.find_all("dialog").len(), 1);
        ui.resize(vec2(300.0, 400.0), 1.0).unwrap();
        assert_eq!(ui.bounds("dialog").width(), 268.0);
        ui.click("No");
        assert_eq!((ui.heard::<&str>(), ui.nodes().count()), (vec!["no"], 1));
    }

    #[test]
    fn long_content_scrolls_and_leaves_the_buttons_in_reach() {
        let mut ui = Bench::new(|cx| {
            cx.spawn(Dialog::new("Terms")).children(|cx| {
                let area = cx.spawn(crate::ScrollArea::vertical()).id();
                cx.spawn(Label::new("word ".repeat(2000))).child_of(area);
                cx.spawn(Button::new("Agree").on_click(|cx| {
                    Dialog::close(cx);
                    Ok(())
                }))
                .finish()
            })
        });
        ui.click("Agree");
        assert!(!ui.shows("Terms"));
    }

    #[test]
    fn keys_alone_answer_it_and_the_focus_comes_back() {
        let mut ui = asking();
        ui.keys(&[Key::Tab, Key::Enter, Key::Escape]);
        ui.keys(&[Key::Enter, Key::Enter]);
        ui.keys(&[Key::Enter, Key::Tab, Key::Space]);
        assert_eq!(ui.heard::<&str>(), ["cancelled", "yes", "no"]);
        assert_eq!(Some(ui.node("Ask")), ui.focused());
    }
}
