//! The menus, the status line and the theme switch.

use viewfinder::prelude::*;

use super::state::{Gallery, report};

pub fn build(cx: &mut Context) -> Result {
    super::group(cx, (Panel::flat(), Layout::row().padding((8.0, 6.0)).gap(12.0)), |cx| {
        cx.spawn((menus(), Layout::new().shrink(false)))
            .listen(|cx, chosen: &MenuChosen| report(cx, format!("Chose {}", chosen.label)));
        let status = Label::default().muted().ellipsis().align(TextAlign::Right);
        cx.spawn((status.bind_text(|it: &Gallery| it.status.clone()), Layout::new().grow())).name("status");
        theme_switch(cx);
        Ok(())
    })
}

fn menus() -> MenuBar {
    let command = |label: &str, key| MenuItem::new(label).shortcut(Shortcut::command(key));
    let file = [
        command("New", Key::KeyN).icon(Icon::File),
        command("Open…", Key::KeyO).icon(Icon::Folder),
        MenuItem::submenu("Open recent", ["harbour.scene", "lighthouse.scene", "title.scene"]),
        MenuItem::separator(),
        command("Save all", Key::KeyS).icon(Icon::Save),
        MenuItem::new("Revert").disabled(),
    ];
    let snap = MenuItem::new("Snapping")
        .checked_if(|it: &Gallery| it.snaps)
        .on_click(|cx| cx.service_mut::<Gallery>().map(|it| it.snaps ^= true));
    let edit = [command("Duplicate", Key::KeyD), MenuItem::separator(), snap];
    MenuBar::new().menu("File", file).menu("Edit", edit)
}

fn theme_switch(cx: &mut Context) {
    let chosen = |cx: &Context| usize::from(cx.theme().is_dark());
    let switch = RadioGroup::new(["Light", "Dark"]).segmented().with_value(chosen(cx));
    let switch =
        switch.on_change(|cx, &index| cx.set_theme(if index == 0 { Theme::light() } else { Theme::dark() }));
    cx.spawn((switch, Layout::new().shrink(false))).labelled("Theme").listen(move |cx, _: &ThemeChanged| {
        let (node, index) = (cx.node(), chosen(cx));
        cx.get_mut::<RadioGroup>(node).map(|switch| switch.set_value(index))
    });
}
