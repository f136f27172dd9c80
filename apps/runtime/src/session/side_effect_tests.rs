use std::sync::mpsc::channel;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use crate::prelude::*;

/// Stands for a server: it keeps every request that it gets.
#[derive(Clone, Default)]
struct Server(Arc<Mutex<Vec<String>>>);

impl Server {
    fn log_in(&self, password: String) -> Result<(usize, Secret<String>)> {
        let mut requests = self.0.lock().unwrap();
        requests.push(password.clone());
        match &*password {
            "hunter2" => Ok((requests.len(), Secret::new("t0ken".into()))),
            _ => Err(Error::other(format!("GET /login?password={password} was refused"))),
        }
    }

    fn requests(&self) -> Vec<String> {
        self.0.lock().unwrap().clone()
    }

    /// Shows each answer as a node's name, and the token as a label.
    fn client(&self) -> impl Fn(&mut Context) -> Result + use<> {
        let server = self.clone();
        move |cx| {
            let field = cx.spawn(TextField::new("").password()).name("Password").size(200.0, 30.0).id();
            let token = cx.spawn(TextField::new("")).name("Token").at(0.0, 100.0).size(200.0, 30.0).id();
            let server = server.clone();
            let log_in = move |cx: &mut Context| {
                let (server, password) = (server.clone(), cx.get::<TextField>(field)?.value());
                cx.side_effect(
                    move || server.log_in(password),
                    move |cx, answer| {
                        let Ok((visit, secret)) = answer else {
                            return cx.spawn(()).name("refused").finish();
                        };
                        cx.insert(token, Kept(secret))?;
                        cx.spawn(()).name(format!("visit {visit}")).finish()
                    },
                )
            };
            cx.spawn(Button::new("Log in").on_click(log_in)).at(0.0, 50.0).finish()
        }
    }
}

struct Kept(Secret<String>);

impl Component for Kept {}

fn token(app: &Harness) -> &str {
    app.world().get::<Kept>(app.find("Token")).unwrap().0.expose()
}

#[test]
fn a_rewind_and_a_replay_get_the_results_without_the_work_and_a_recording_holds_no_secret() {
    let (server, folder) = (Server::default(), tempfile::tempdir().unwrap());
    let file = folder.path().join("run.vfrec");
    let mut app = Harness::with_app(App::new("Test"), &["--record", file.to_str().unwrap()], server.client());
    app.click("Password").type_text("hunter").click("Log in").wait(2).find("refused");
    app.click("Password").tap(Key::End).type_text("2").click("Log in").wait(5);
    assert_eq!(token(app.assert_replays().rewind(4)), "t0ken");
    let hash = app.world().state_hash();
    drop(app);

    let text = std::fs::read_to_string(&file).unwrap();
    assert!(text.contains("was refused") && !text.contains("hunter") && !text.contains("t0ken"), "{text}");
    let mut again = Harness::replay(App::new("Test"), &file, server.client());
    assert_eq!((again.world().state_hash(), token(&again)), (hash, ""));
    assert_eq!(again.click("Log in").wait(1).world().find_all("refused").len(), 2);
    assert_eq!(server.requests(), ["hunter", "hunter2"]);
}

#[test]
fn a_rewind_to_between_the_start_and_the_result_gets_that_result_and_one_to_before_it_gets_none() {
    let (server, (wake, woken)) = (Server::default(), channel());
    let mut app = Harness::new(server.client());
    app.session.host_io.go_live(&app.session.world, Arc::new(move || _ = wake.send(())));
    app.click("Password").type_text("hunter2").wait(2);
    // The server is slow: frames and ticks go on meanwhile.
    let busy = server.0.lock().unwrap();
    app.click("Log in").wait(10).rewind(8).wait(4);
    assert!(app.world().find("visit 1").is_err());
    drop(busy);
    woken.recv_timeout(Duration::from_secs(60)).unwrap();
    app.frame().find("visit 1");
    app.rewind(5).find("visit 1");
    assert!(app.rewind(1).wait(20).world().find("visit 1").is_err());
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn the_exit_waits_for_side_effects_and_reports_their_failures() {
    let server = Server::default();
    let at_exit = server.clone();
    let settings = App::new("Test").on_exit(move |cx| {
        cx.find("visit 1")?;
        let server = at_exit.clone();
        cx.side_effect(move || server.log_in("goodbye".into()), |_, answer| answer.map(drop))
    });
    let mut app = Harness::with_app(settings, &[], server.client());
    app.click("Password").type_text("hunter2").click("Log in").request_close().session.finish();
    assert_eq!(server.requests(), ["hunter2", "goodbye"]);
    assert!(matches!(&app.take_faults()[..], [fault] if fault.to_string().contains("was refused")));
}

#[test]
fn a_rewind_neither_copies_again_nor_takes_the_keyboard() {
    let mut app = Harness::new(Server::default().client());
    app.click("Token").type_text("old").chord(&[Key::COMMAND, Key::KeyA]).chord(&[Key::COMMAND, Key::KeyC]);
    assert_eq!(app.wait(5).clipboard(), "old");
    app.set_clipboard("new").session.rewind_to_start().unwrap();
    assert_eq!(app.host_requests().text_area, None);
    assert_eq!(app.wait(5).rewind(0).clipboard(), "new");
}
