//! One binary that runs any of the apps, for the tests that need a process: `test-app NAME [ARGS]`.

mod catalog;
#[allow(dead_code)]
#[path = "../../apps/runtime/examples/displays.rs"]
mod displays;
mod keyboard;
mod monkey;
mod posed;
mod soak;
#[allow(dead_code)]
#[path = "../../apps/runtime/examples/two_players.rs"]
mod two_players;

use viewfinder::prelude::*;

fn main() -> ExitCode {
    let mut arguments = std::env::args_os().skip(1);
    let (app, scene) = match arguments.next().unwrap_or_default().to_str().unwrap_or_default() {
        "soak" => return soak::run(arguments),
        "two-players" => (App::new("Two players").match_flags(), two_players::game.into()),
        "displays" => (App::new("Displays").size(640.0, 400.0), displays::scene.into()),
        "confined" => (App::new("Confined").size(400.0, 300.0), confined.into()),
        "form" => (App::new("Form").on_exit(print_form), form.into()),
        "keyboard" => (App::new("Keyboard"), keyboard::scene.into()),
        "saver" => (App::new("Key Saver"), Scene::from(|cx: &mut Context| Ok(cx.save_bindings()?))),
        "stubborn" => (App::new("Stubborn").on_exit(say_goodbye), stubborn.into()),
        "faulty" => (App::new("Faulty").option::<u8>("at", "TICK", "When to fail"), faulty.into()),
        name => catalog::find(name)
            .or_else(|| posed::find(name))
            .unwrap_or_else(|| panic!("there is no app {name:?}")),
    };
    app.run_with(arguments, scene)
}

fn say_goodbye(cx: &mut Context) -> Result {
    println!("goodbye after {} refusals", cx.find_all("refusal").len());
    Ok(())
}

/// Refuses the first request to close.
fn stubborn(cx: &mut Context) -> Result {
    cx.spawn(()).listen(|cx, request: &CloseRequested| {
        request.refuse();
        cx.set_background(cx.screen(), Color::rgb(200, 0, 0))?;
        cx.spawn(()).name("refusal");
        cx.despawn(cx.node());
        Ok(())
    });
    Ok(())
}

/// Confines the pointer, and opens a second window where no monitor is.
fn confined(cx: &mut Context) -> Result {
    cx.set_pointer_confined(true);
    cx.spawn(Display::new("far").title("Far").placed_at(5000.0, 200.0)).size(300.0, 200.0).finish()
}

fn faulty(cx: &mut Context) -> Result {
    let at = cx.argument::<u8>("at").ok_or(Error::other("no tick was given"))?;
    cx.spawn(())
        .name("fuse")
        .update(move |cx| if cx.ticks() < at.into() { Ok(()) } else { Err(Error::other("blown")) });
    Ok(())
}

/// A field above an editor. The screen turns green once the editor ends in an exclamation mark.
fn form(cx: &mut Context) -> Result {
    cx.spawn(TextField::default()).name("title").at(20.0, 20.0);
    let body = TextEditor::default().on_change(|cx, text| match text.ends_with('!') {
        true => cx.set_background(cx.screen(), Color::rgb(0, 200, 0)),
        false => Ok(()),
    });
    cx.spawn(body).name("body").at(20.0, 60.0);
    Ok(())
}

fn print_form(cx: &mut Context) -> Result {
    let (title, body) = (cx.get::<TextField>(cx.find("title")?)?, cx.get::<TextEditor>(cx.find("body")?)?);
    print!("{}|{}", title.text(), body.text());
    Ok(())
}
