//! Opens the event loop, and runs an app in it.

use std::sync::Arc;

use viewfinder_render::RenderOptions;
use winit::event_loop::EventLoop;

use super::driver::{Driver, UserEvent};
use super::macos;
use crate::app::cli::Options;
use crate::app::settings::Settings;
use crate::devtools::overlay::Tools;
use crate::devtools::reload::Reload;
use crate::error::RunError;
use crate::session::Session;
use crate::testing::script::command::Script;

pub(crate) fn open_event_loop() -> Result<EventLoop<UserEvent>, RunError> {
    let mut builder = EventLoop::with_user_event();
    macos::remove_default_menu(&mut builder);
    builder.build().map_err(|why| {
        if matches!(why, winit::error::EventLoopError::RecreationAttempt) {
            return RunError::Failed(
                "a process can run only one app in a window; change its scene instead".into(),
            );
        }
        // winit puts a place in its own source before the cause.
        let why = why.to_string();
        let why = why.rsplit_once(": ").map_or(&*why, |(_, cause)| cause).trim_end_matches('.');
        RunError::Failed(format!(
            "there is no display to open a window on ({why}); run it on a desktop, or pass --headless"
        ))
    })
}

pub(crate) fn run(
    event_loop: EventLoop<UserEvent>,
    (session, reload): (&mut Session, Option<&mut Reload>),
    settings: &Settings,
    options: &Options,
    render_options: RenderOptions,
    script: &Script,
    tools: Tools,
) -> Result<(), RunError> {
    #[cfg(feature = "gamepad")]
    {
        let proxy = event_loop.create_proxy();
        super::gamepad::listen(move |event| proxy.send_event(UserEvent::Pad(event)).is_ok());
    }
    #[cfg(target_os = "macos")]
    {
        let proxy = event_loop.create_proxy();
        macos::ask_before_quitting(move || _ = proxy.send_event(UserEvent::Quit).is_ok());
    }
    #[cfg(feature = "midi-input")]
    {
        let proxy = std::sync::Mutex::new(event_loop.create_proxy());
        super::midi::listen(move |event| {
            _ = proxy.lock().map(|it| it.send_event(UserEvent::Pad(event)).is_ok())
        });
    }
    let proxy = std::sync::Mutex::new(event_loop.create_proxy());
    let wake = move || _ = proxy.lock().map(|proxy| proxy.send_event(UserEvent::Files).is_ok());
    let wake = Arc::new(wake);
    reload.iter().for_each(|reload| reload.watch(wake.clone()));
    session.host_io.go_live(&session.world, wake);
    session.clipboard = super::clipboard::open(event_loop.owned_display_handle());
    let proxy = event_loop.create_proxy();
    let mut driver = Driver::new(proxy, session, settings, options, render_options, script, tools);
    driver.reload = reload;
    event_loop
        .run_app(&mut driver)
        .map_err(|why| RunError::Failed(format!("the window system failed: {why}")))?;
    driver.result
}
