//! The bar along the top: a button for each window, the layout's menu and the theme.

use viewfinder::prelude::*;

use crate::catalog::{Catalog, Entry};
use crate::layout;

/// Four corners of a frame around a dot.
struct Logo;

impl Component for Logo {
    fn paint(&self, painter: &mut Painter) {
        let (theme, center) = (painter.theme(), painter.bounds().center());
        painter.rounded_rect(painter.bounds(), 7.0, Fill::vertical(theme.accent.lighter(0.2), theme.accent));
        for way in Rect::from_center(Vec2::ZERO, Vec2::splat(2.0)).corners() {
            let corner = [vec2(6.5, 3.0), vec2(6.5, 6.5), vec2(3.0, 6.5)].map(|point| center + point * way);
            painter.stroke_path(&Path::polyline(corner), Stroke::new(1.6, theme.on_accent).round());
        }
        painter.circle(center, 2.2, theme.on_accent);
    }
}

pub fn build(cx: &mut Context, all: Catalog) -> Result {
    cx.spawn(Layout::row().height(48.0).padding((12.0, 0.0)).gap(10.0)).children(|cx| {
        cx.spawn(Logo).size(24.0, 24.0);
        cx.spawn((Label::heading("Viewfinder"), Layout::new().shrink(false)));
        cx.spawn((menu(all), Layout::new().shrink(false)));
        let strip = Layout::row().grow().gap(2.0).height(40.0).padding((4.0, 0.0));
        cx.spawn((ScrollArea::horizontal(), strip))
            .children(|cx| all.entries().try_for_each(|it| opener(cx, it)))?;
        let switch = Button::icon_only(Icon::Sun, "Switch theme")
            .on_click(|cx| cx.set_theme(if cx.theme().is_dark() { Theme::light() } else { Theme::dark() }));
        cx.spawn((switch, Tooltip::new("Switch between light and dark"))).listen(|cx, _: &ThemeChanged| {
            let icon = if cx.theme().is_dark() { Icon::Sun } else { Icon::Moon };
            cx.get_mut::<Button>(cx.node()).map(|button| button.set_icon(icon))
        });
        Ok(())
    })?;
    Ok(())
}

fn opener(cx: &mut Context, entry: Entry) -> Result {
    let button = Button::new(entry.title).icon(entry.icon).plain();
    let name = format!("open-{}", entry.title.to_lowercase().replace(' ', "-"));
    cx.spawn(button.on_click(move |cx| cx.open_window(entry.window))).name(name).finish()
}

fn menu(all: Catalog) -> MenuBar {
    let each = move |act: fn(&mut Context, NodeId) -> Result| {
        move |cx: &mut Context| {
            all.entries().try_for_each(|entry| match cx.window_state(entry.window)? {
                WindowState::Closed => Ok(()),
                _ => act(cx, entry.window),
            })
        }
    };
    let items = [
        MenuItem::new("Reset layout").icon(Icon::Refresh).on_click(move |cx| layout::reset(cx, all)),
        MenuItem::separator(),
        MenuItem::new("Float all").icon(Icon::Restore).on_click(each(Context::float_window)),
        MenuItem::new("Minimise all").icon(Icon::Minus).on_click(each(Context::minimize_window)),
        MenuItem::new("Close all").icon(Icon::Close).on_click(each(Context::close_window)),
    ];
    let help = [
        "Drag a tab or a title bar to float or dock its window",
        "Double-click it to maximise",
        "Click a game to give it the keys",
        "F10 opens the menus",
        "F6 goes to the next window, and the arrows move it",
        "Shift and an arrow resizes it; Ctrl and an arrow docks it",
    ];
    let windows = all
        .entries()
        .map(|it| MenuItem::new(it.title).icon(it.icon).on_click(move |cx| cx.open_window(it.window)));
    let items = std::iter::once(MenuItem::submenu("Open", windows)).chain(items);
    MenuBar::new().menu("Layout", items).menu("Help", help)
}
