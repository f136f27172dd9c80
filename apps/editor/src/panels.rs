//! The docked windows, their first layout, and remembering the user's.

use serde::{Deserialize, Serialize};
use viewfinder::prelude::*;

use crate::tools::Tools;
use crate::{assets, icons, inspector, outline, view};

pub const VIEW_COUNTS: [(Command, usize); 3] = [
    (Command::new("One View").shortcut(Shortcut::command(Key::Digit1)), 1),
    (Command::new("Two Views").shortcut(Shortcut::command(Key::Digit2)), 2),
    (Command::new("Four Views").shortcut(Shortcut::command(Key::Digit4)), 4),
];
pub const OUTLINE: Command = Command::new("Show the Outline").icon(icons::OUTLINE);
pub const INSPECTOR: Command = Command::new("Show the Inspector").icon(Icon::Settings);
pub const ASSETS: Command = Command::new("Show the Assets").icon(Icon::Folder);
pub const RESET: Command = Command::new("Reset the Layout");
pub const THEME: Command = Command::new("Switch the Theme").icon(Icon::Moon);

#[derive(Clone, Copy)]
struct Panels {
    outline: NodeId,
    inspector: NodeId,
    assets: NodeId,
    views: [NodeId; view::COUNT],
}

impl Service for Panels {}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Preferences {
    windows: Option<Arrangement>,
    tools: Tools,
    is_light: bool,
}

impl Save for Preferences {
    const NAME: &str = "preferences";
}

fn spawn_panel(
    cx: &mut Context,
    title: &str,
    icon: Icon,
    padding: f32,
    build: impl Fn(&mut Context) -> Result + 'static,
) -> NodeId {
    cx.spawn(FloatingWindow::new(build).title(title).icon(icon).padding(padding).closed()).id()
}

pub fn install(cx: &mut Context) -> Result {
    let panels = Panels {
        outline: spawn_panel(cx, "Outline", icons::OUTLINE, 0.0, outline::build),
        inspector: spawn_panel(cx, "Inspector", Icon::Settings, 8.0, inspector::build),
        assets: spawn_panel(cx, "Assets", Icon::Folder, 0.0, assets::build),
        views: std::array::from_fn(|index| {
            spawn_panel(cx, &format!("View {}", index + 1), Icon::Eye, 0.0, move |cx| view::build(cx, index))
        }),
    };
    cx.add_service(panels)?;
    for (command, window) in
        [(OUTLINE, panels.outline), (INSPECTOR, panels.inspector), (ASSETS, panels.assets)]
    {
        cx.spawn(command.runs(move |cx| cx.open_window(window)));
    }
    for (command, count) in VIEW_COUNTS {
        cx.spawn(command.runs(move |cx| show_views(cx, count)));
    }
    cx.spawn((RESET.runs(reset), THEME.runs(|cx| set_light(cx, cx.theme().is_dark()))));

    reset(cx)?;
    let Preferences { windows, tools, is_light } = cx.saved();
    // If it is refused, the first layout stays.
    _ = windows.map(|windows| cx.restore_arrangement(&windows));
    *cx.service_mut()? = tools;
    set_light(cx, is_light)
}

pub fn remember(cx: &mut Context) -> Result {
    let (windows, tools) = (Some(cx.arrangement()), *cx.service::<Tools>()?);
    // Preferences that cannot be kept, as when a newer version wrote the file, are no reason to fail.
    _ = cx.save(&Preferences { windows, tools, is_light: !cx.theme().is_dark() });
    Ok(())
}

fn set_light(cx: &mut Context, is_light: bool) -> Result {
    cx.set_theme(if is_light { Theme::light() } else { Theme::dark() })
}

fn reset(cx: &mut Context) -> Result {
    let Panels { outline, inspector, assets, views } = *cx.service()?;
    views.into_iter().chain([outline, inspector, assets]).try_for_each(|window| cx.close_window(window))?;
    cx.dock_window(views[0], Dock::Center)?;
    cx.dock_window(assets, Dock::Edge(Arrow::Down, 0.27))?;
    cx.dock_window(outline, Dock::Edge(Arrow::Left, 0.23))?;
    cx.dock_window(inspector, Dock::Edge(Arrow::Right, 0.28))?;
    show_views(cx, 1)
}

fn show_views(cx: &mut Context, count: usize) -> Result {
    let [first, others @ ..] = cx.service::<Panels>()?.views;
    others.into_iter().try_for_each(|window| cx.close_window(window))?;
    if cx.window_state(first)? != WindowState::Docked {
        cx.dock_window(first, Dock::Center)?;
    }
    let places = [(first, Arrow::Right), (first, Arrow::Down), (others[0], Arrow::Down)];
    for (window, (beside, side)) in others.into_iter().zip(places).take(count - 1) {
        cx.dock_window(window, Dock::Beside(beside, side, 0.5))?;
    }
    cx.open_window(first)
}

/// Opens a window as a tab beside the active view's.
pub fn dock_over_view(cx: &mut Context, window: NodeId) -> Result {
    let view = cx.service::<Panels>()?.views[view::active(cx)?];
    let is_docked = cx.window_state(view)? == WindowState::Docked;
    cx.dock_window(window, if is_docked { Dock::With(view) } else { Dock::Center })?;
    cx.open_window(window)
}
