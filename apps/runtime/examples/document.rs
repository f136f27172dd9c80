//! An editor of files, with menus, a toolbar, a palette (Ctrl+Shift+P), an inspector and undo.

use serde::{Deserialize, Serialize};
use viewfinder::prelude::*;

const BRIGHTEN: Command = Command::new("Brighten").shortcut(Shortcut::command(Key::KeyB)).icon(Icon::Sun);

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
enum Beam {
    #[default]
    AllRound,
    Cone {
        degrees: u8,
    },
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Lamp {
    name: String,
    position: Vec2,
    watts: u16,
    tint: Option<Color>,
    beam: Beam,
    casts_shadows: bool,
}

impl Document for Lamp {
    const KIND: &str = "Lamps";
    const EXTENSION: &str = "lamp";

    fn from_text(text: &str) -> Result<Self> {
        serde_json::from_str(text).map_err(Error::other)
    }

    fn to_text(&self) -> Result<String> {
        serde_json::to_string_pretty(self).map_err(Error::other)
    }
}

fn main() -> ExitCode {
    App::new("Lamps").size(640.0, 400.0).run(scene)
}

fn scene(cx: &mut Context) -> Result {
    let brighten = BRIGHTEN.runs(|cx| {
        cx.service_mut::<UndoHistory<Lamp>>().map(|lamp| lamp.edit("Brighten", |lamp| lamp.watts += 20))
    });
    let brighten = brighten.enabled_if(|lamp: &UndoHistory<Lamp>| lamp.watts < 200);
    cx.spawn((DocumentKit::<Lamp>::new(), brighten, CommandPalette));
    cx.spawn(Layout::column().fill().padding(8.0).gap(8.0)).children(|cx| {
        let file = [Command::NEW, Command::OPEN, Command::SAVE, Command::SAVE_AS];
        let edit = [Command::UNDO, Command::REDO, BRIGHTEN, Command::PALETTE];
        cx.spawn(Layout::row().gap(2.0)).children(|cx| {
            cx.spawn((MenuBar::new().menu("File", file).menu("Edit", edit), Layout::new().grow()));
            [Command::SAVE].into_iter().chain(edit).for_each(|command| _ = cx.spawn(command.button()));
        });
        cx.spawn((Panel::new(), Layout::column().grow())).children(|cx| {
            let inspector = Inspector::default().bind_undoable_with(
                "Edit Lamp",
                |lamp: &Lamp| vec![lamp.clone()],
                |lamp, edited| lamp.clone_from(&edited[0]),
            );
            cx.spawn(inspector);
        });
    });
    Ok(())
}
