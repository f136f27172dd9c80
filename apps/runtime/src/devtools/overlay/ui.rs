//! The tools' own world: the bar, the page that is open, and what floats over the app.

use viewfinder_core::internal::tools::{Thumbnail, set_thumbnails};
use viewfinder_core::{Color, Context, NodeId, Result, Shape, World};
use viewfinder_input::Picking as _;
use viewfinder_ui::{
    Align, Anchor, Button, Icon, Justify, Label, Layout, Length, Panel, ScrollArea, Switch, Ui as _,
    ValueWidget as _,
};

use super::bar::Bar;
use super::inspector::{Inspector, node_at};
use super::marks::Marks;
use super::model::{Model, OVERLAYS, PAGES, ToolCommand, send_command};
use super::own_windows::{OwnWindow, OwnWindows};
use super::pages::{self, frame::History};
use super::sheet::{Block, Sheet};
use super::style::follow;
use super::style::{RULE, WELL, show, theme};
use crate::devtools::keys::ToolKey;
use crate::devtools::requests::Drawing;
use crate::session::Session;

const KEY_NAMES: [(ToolKey, &str); 12] = [
    (ToolKey::Pause, "Pause, or play on"),
    (ToolKey::Step, "Step one tick"),
    (ToolKey::StepBack, "Step back one tick"),
    (ToolKey::DoubleSpeed, "Double speed"),
    (ToolKey::HalfSpeed, "Half speed"),
    (ToolKey::Reset, "Reset"),
    (ToolKey::Reseed, "Reset with a new seed"),
    (ToolKey::Screenshot, "Save a screenshot"),
    (ToolKey::FullScreen, "Full screen"),
    (ToolKey::RestoreWindow, "Restore the window"),
    (ToolKey::OwnWindows, "Watch and log in windows"),
    (ToolKey::Toggle, "Close the tools"),
];

#[derive(Default)]
struct Page {
    key: Option<ToolKey>,
    panel: NodeId,
    sheet: NodeId,
    aim: Option<(NodeId, bool)>,
    switches: Vec<(ToolKey, NodeId)>,
    inspector: Option<Inspector>,
    thumbnails: Vec<Thumbnail>,
}

pub(super) struct OverlayUi {
    pub world: World,
    pub root: NodeId,
    marks: NodeId,
    page_row: NodeId,
    /// Each is a card, and what is in it. The pointer passes through them.
    watched: [NodeId; 2],
    notice: [NodeId; 2],
    bar: Bar,
    page: Page,
    own_windows: OwnWindows,
}

impl OverlayUi {
    pub fn new(app: &Context, model: &Model) -> Result<Self> {
        let size = app.screen_size();
        let mut world =
            World::builder().size(size.x, size.y).scale_factor(app.scale_factor()).threads(1).build()?;
        world.set_theme(theme())?;
        let screen = world.screen();
        world.set_background(screen, Color::TRANSPARENT)?;
        let (mut marks, mut page_row, mut watched, mut notice, mut bar) = Default::default();
        let card = || Shape::rect(0.0, 0.0, WELL.with_alpha(0.95)).rounded(8.0).border(1.0, RULE);
        let root = world.spawn(Layout::column().fill().padding(8.0).gap(8.0).align(Align::Center)).children(
            |cx| {
                marks = cx.spawn((Marks::default(), Layout::new().free())).id();
                let row = Layout::row().width(Length::FULL).grow().min_height(0.0).gap(8.0);
                page_row = cx.spawn(row.justify(Justify::End).align(Align::Start)).id();
                let outer = cx
                    .spawn((
                        card(),
                        Layout::column().width(260.0).min_width(0.0).shrink(true).padding((10.0, 6.0)),
                    ))
                    .child_of(page_row)
                    .id();
                watched = [outer, cx.spawn(Sheet::default()).name("tools-watched").child_of(outer).id()];
                let outer = cx
                    .spawn((
                        card(),
                        Layout::column()
                            .anchor(Anchor::Bottom)
                            .margin(76.0)
                            .max_width(480.0)
                            .padding((12.0, 7.0)),
                    ))
                    .id();
                notice = [outer, cx.spawn(Label::default()).name("tools-notice").child_of(outer).id()];
                bar = Bar::spawn(cx, model)?;
                Ok(())
            },
        )?;
        Ok(Self {
            world,
            root,
            marks,
            page_row,
            watched,
            notice,
            bar,
            page: Page::default(),
            own_windows: OwnWindows::default(),
        })
    }

    /// The app's node in a row of the inspector's tree.
    pub fn inspected(&self, row: usize) -> Option<NodeId> {
        self.page.inspector.as_ref()?.rows.get(row).copied()
    }

    fn open_page(&mut self, model: &Model) -> Result {
        self.world.despawn(std::mem::take(&mut self.page).panel);
        let Some(&(key, name)) = PAGES.iter().find(|page| Some(page.0) == model.page) else { return Ok(()) };
        let (page, frame) = (
            &mut self.page,
            Layout::column().width(384.0).max_width(Length::FULL).padding([10.0, 4.0, 10.0, 10.0]).gap(6.0),
        );
        let is_tall = matches!(key, ToolKey::InspectorPage | ToolKey::LogPage);
        let frame = if is_tall { frame.height(Length::FULL) } else { frame.max_height(Length::FULL) };
        page.key = Some(key);
        page.panel = self.world.spawn((Panel::floating(), frame)).child_of(self.page_row).children(|cx| {
            cx.spawn(Layout::row().gap(6.0).padding([0.0, 0.0, 0.0, 2.0])).children(|cx| {
                cx.spawn(Label::new(name).bold().size(14.0));
                let shortcut = model.key_of(key).map(|key| key.to_string()).unwrap_or_default();
                cx.spawn((Label::caption(shortcut), Layout::new().grow()));
                let aim = match key {
                    ToolKey::InspectorPage => Some("Pick a node"),
                    ToolKey::ExplainPage => Some("Pick a point"),
                    _ => None,
                };
                page.aim = aim.map(|label| {
                    let button = Button::new(label).icon(Icon::Search).small().pointer_only();
                    (cx.spawn(button.on_click(|cx| send_command(cx, ToolCommand::Aim))).id(), false)
                });
                let close = Button::icon_only(Icon::Close, "Close the page").pointer_only();
                cx.spawn(close.on_click(move |cx| send_command(cx, ToolCommand::Key(key))));
                Ok(())
            })?;
            if key == ToolKey::InspectorPage {
                page.inspector = Some(Inspector::spawn(cx));
                return Ok(());
            }
            for (overlay, name) in OVERLAYS.into_iter().filter(|_| key == ToolKey::OverlaysPage) {
                cx.spawn(Layout::row().justify(Justify::SpaceBetween).padding([0.0, 8.0, 0.0, 2.0]))
                    .children(|cx| {
                        let switch = Switch::new(name)
                            .on_change(move |cx, _| send_command(cx, ToolCommand::Key(overlay)));
                        page.switches.push((overlay, cx.spawn(switch).id()));
                        cx.spawn(Label::new(
                            model.key_of(overlay).map(|key| key.to_string()).unwrap_or_default(),
                        ));
                        Ok(())
                    })?;
            }
            let area = ScrollArea::vertical().pointer_only();
            let area = if key == ToolKey::LogPage { area.following_end() } else { area };
            let area = cx
                .spawn((
                    area,
                    Layout::new().spread().shrink(true).min_height(0.0).padding([0.0, 8.0, 0.0, 2.0]),
                ))
                .id();
            page.sheet = cx.spawn(Sheet::default()).name("tools-page").child_of(area).try_id()?;
            Ok(())
        })?;
        Ok(())
    }

    /// Brings up to date what must keep up with every frame of the app.
    pub fn follow(&mut self, model: &Model, app: &World, history: &History) -> Result {
        if (self.world.screen_size(), self.world.scale_factor()) != (app.screen_size(), app.scale_factor()) {
            self.world.resize(app.screen_size(), app.scale_factor())?;
        }
        let chosen = match model.page {
            Some(ToolKey::InspectorPage) if model.is_aiming => {
                model.point.and_then(|point| node_at(app, point))
            }
            Some(ToolKey::InspectorPage) => model.selected.filter(|&node| app.is_alive(node)),
            Some(ToolKey::ExplainPage) => model.point.and_then(|point| app.pick(point)).map(|hit| hit.node),
            _ => None,
        };
        let cx = &mut self.world;
        show(cx, self.marks, Marks::of(app, model, chosen, &history.damage))?;
        let is_apart = model.own_windows.contains(&OwnWindow::Watch);
        let apart = is_apart.then(|| match model.watched.is_empty() {
            true => vec![Block::Note("Nothing yet. What the app gives to watch! appears here.".into())],
            false => pages::log::watched(model),
        });
        self.own_windows.show(cx, OwnWindow::Watch, apart)?;
        cx.set_active(self.watched[0], !model.watched.is_empty() && !is_apart)?;
        show(cx, self.watched[1], Sheet(pages::log::watched(model)))
    }

    /// Brings up to date what is read, rather than watched.
    pub fn refresh(
        &mut self,
        model: &Model,
        session: &mut Session,
        history: &History,
        drawing: Drawing<'_>,
    ) -> Result {
        if self.page.key != model.page {
            self.open_page(model)?;
        }
        let (cx, page) = (&mut *self.world, &mut self.page);
        self.bar.refresh(cx, model, session)?;
        let log = model.own_windows.contains(&OwnWindow::Log).then(pages::log::blocks);
        self.own_windows.show(cx, OwnWindow::Log, log)?;
        cx.set_active(self.notice[0], model.notice.is_some())?;
        if let Some((text, _)) = &model.notice
            && cx.get::<Label>(self.notice[1])?.text() != *text
        {
            cx.get_mut::<Label>(self.notice[1])?.set_text(text);
        }
        if let Some((button, was_aiming)) = &mut page.aim
            && std::mem::replace(was_aiming, model.is_aiming) != model.is_aiming
        {
            cx.get_mut::<Button>(*button)?.set_selected(model.is_aiming);
        }
        for &(overlay, switch) in &page.switches {
            follow::<Switch>(cx, switch, model.shows(overlay))?;
        }
        if let Some(inspector) = &mut page.inspector {
            inspector.refresh(cx, model, &mut session.world)?;
        }
        let app = &mut session.world;
        let blocks = match page.key {
            Some(ToolKey::LogPage) => pages::log::blocks(),
            Some(ToolKey::FramePage) => history.blocks(),
            Some(ToolKey::WorldPage) => pages::world::blocks(app),
            Some(ToolKey::MemoryPage) => pages::memory::blocks(session, &drawing),
            Some(ToolKey::InputPage) => pages::input::blocks(session),
            Some(ToolKey::CamerasPage) => pages::cameras::blocks(app, &mut page.thumbnails)?,
            Some(ToolKey::ExplainPage) => {
                pages::explain::blocks(app, model.point.map(|at| app.explain(at)).as_ref())
            }
            Some(ToolKey::OverlaysPage) => {
                let keys = KEY_NAMES
                    .iter()
                    .filter_map(|&(tool, name)| Some(Block::row(name, "", model.key_of(tool)?)));
                [Block::heading("Keys")].into_iter().chain(keys).collect()
            }
            _ => Vec::new(),
        };
        set_thumbnails(drawing.compositor, &page.thumbnails);
        if cx.is_alive(page.sheet) { show(cx, page.sheet, Sheet(blocks)) } else { Ok(()) }
    }
}
