//! Describing an app, and running it.

use std::ffi::OsString;
use std::fmt::Display;
use std::hash::{BuildHasher as _, RandomState};
use std::process::ExitCode;
use std::rc::Rc;
use std::str::FromStr;

use glam::Vec2;
use viewfinder_core::{Context, Image, Result, Scene};
use viewfinder_render::internal::with_vsync;
use viewfinder_render::{RenderOptions, Renderer};
use viewfinder_ui::Shortcut;

use crate::app::cli::{self, Flag, FlagKind, Options};
use crate::app::settings::Settings;
use crate::devtools::keys::{ToolKey, usual_keys};
use crate::devtools::log;
use crate::devtools::overlay::Tools;
use crate::devtools::reload::Reload;
use crate::error::RunError;
use crate::session::Session;
use crate::session::headless;
use crate::session::screen::Screen;
use crate::testing::script::parse;
use crate::window;

/// An app: its window, its command line, and the loop that runs its scenes.
///
/// Every app can also run headless, play a script, and write screenshots and dumps: see `--help`.
///
/// ```no_run
/// use viewfinder::prelude::*;
///
/// fn main() -> ExitCode {
///     App::new("Boxes").size(800.0, 600.0).option::<u8>("boxes", "N", "How many boxes").run(|cx: &mut Context| {
///         for n in 0..cx.argument::<u8>("boxes").unwrap_or(3) {
///             cx.spawn((Shape::rect(80.0, 80.0, Color::ORANGE), Draggable::new())).at(100.0 * f32::from(n), 50.0);
///         }
///         Ok(())
///     })
/// }
/// ```
#[derive(Clone)]
#[must_use]
pub struct App(pub(crate) Settings);

impl std::fmt::Debug for App {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("App").field("title", &self.0.title).finish_non_exhaustive()
    }
}

impl App {
    /// An app with this window title.
    pub fn new(title: impl Into<String>) -> Self {
        Self(Settings {
            title: title.into(),
            icon: None,
            save_name: None,
            size: Vec2::new(1280.0, 720.0),
            min_size: None,
            is_resizable: true,
            vsync: true,
            frame_cap: None,
            tick_rate: 60,
            setups: Vec::new(),
            exit_hooks: Vec::new(),
            flags: Vec::new(),
            has_standard_flags: true,
            tool_keys: usual_keys(),
        })
    }

    /// The icon of its windows. macOS and Wayland show only the icon that an app was installed with.
    pub fn icon(mut self, icon: &Image) -> Self {
        self.0.icon = Some(icon.clone());
        self
    }

    /// The window's first size in logical pixels, unless `--size` is given; 1280×720 by default.
    pub fn size(mut self, width: f32, height: f32) -> Self {
        self.0.size = Vec2::new(width, height);
        self
    }

    /// The smallest that the user can make the window.
    pub fn min_size(mut self, width: f32, height: f32) -> Self {
        self.0.min_size =
            Some(Vec2::new(width, height)).filter(|size| size.is_finite() && size.min_element() >= 1.0);
        self
    }

    /// Whether the user can resize the window; true by default.
    pub fn resizable(mut self, is_resizable: bool) -> Self {
        self.0.is_resizable = is_resizable;
        self
    }

    /// Whether frames wait for the display; true by default.
    pub fn vsync(mut self, vsync: bool) -> Self {
        self.0.vsync = vsync;
        self
    }

    /// The most frames a second; 0 for no cap, which is the default. Ticks keep their own rate.
    pub fn frame_cap(mut self, frames_per_second: u32) -> Self {
        self.0.frame_cap = Some(frames_per_second).filter(|&cap| cap > 0);
        self
    }

    /// Ticks a second, from 1 to 10,000; 60 by default.
    pub fn tick_rate(mut self, ticks_per_second: u32) -> Self {
        self.0.tick_rate = ticks_per_second;
        self
    }

    /// Names its folder of [saves](crate::Saves), so that they outlast a change of its title or its program's
    /// name. By default the folder is named after both. Choose a name that no other app has.
    pub fn save_name(mut self, name: impl Into<String>) -> Self {
        self.0.save_name = Some(name.into());
        self
    }

    /// Adds code to run before the first scene, and again after a reset. What it adds outlasts scene changes.
    pub fn setup(mut self, setup: impl Fn(&mut Context) -> Result + 'static) -> Self {
        self.0.setups.push(Rc::new(setup));
        self
    }

    /// Adds code to run when the app ends, while its scenes are still loaded. To keep it from ending, listen for
    /// [`CloseRequested`](crate::CloseRequested). An error that it returns is printed, and makes the status 1.
    pub fn on_exit(mut self, hook: impl Fn(&mut Context) -> Result + 'static) -> Self {
        self.0.exit_hooks.push(Rc::new(hook));
        self
    }

    /// Gives something that the developer tools do another key, or with `None` no key.
    pub fn tool_key(mut self, tool: ToolKey, shortcut: impl Into<Option<Shortcut>>) -> Self {
        let shortcut = shortcut.into();
        self.0.tool_keys.retain(|bound| bound.0 != tool && Some(bound.1) != shortcut);
        self.0.tool_keys.extend(shortcut.map(|shortcut| (tool, shortcut)));
        self
    }

    fn flag(mut self, name: &str, help: &str, kind: FlagKind) -> Self {
        let name = name.trim_start_matches('-');
        self.0.flags.retain(|flag| flag.name != name);
        self.0.flags.push(Flag { name: name.to_owned(), help: help.to_owned(), kind });
        self
    }

    /// Adds the flag `--name`, which takes no value. Ask for it through [`Arguments`](crate::Arguments).
    ///
    /// Like an [option](Self::option), it takes the place of a standard flag of its name.
    pub fn switch(self, name: &str, help: &str) -> Self {
        self.flag(name, help, FlagKind::Switch)
    }

    /// Adds the flag `--name VALUE`. A value that is no `T` is a wrong call.
    pub fn option<T: FromStr<Err: Display>>(self, name: &str, value_name: &str, help: &str) -> Self {
        let check = |text: &str| text.parse::<T>().map(drop).map_err(|why| why.to_string());
        self.flag(name, help, FlagKind::Option { value_name: value_name.to_owned(), check })
    }

    /// Adds an optional argument with no flag before it, such as a file to open.
    pub fn operand(self, name: &str, help: &str) -> Self {
        self.flag(name, help, FlagKind::Operand)
    }

    /// Turns off the flags that every app has, leaving its own and `--help`.
    pub fn without_standard_flags(mut self) -> Self {
        self.0.has_standard_flags = false;
        self
    }

    /// Runs the app from this scene, with the process's arguments, until it quits. Call it on the main thread.
    ///
    /// The status is 0; or 1 if something failed, a hook included; or 2 for a wrong call or an unreadable script.
    pub fn run(self, scene: impl Into<Scene>) -> ExitCode {
        self.run_with(std::env::args_os().skip(1), scene)
    }

    /// Like [`run`](Self::run), with these arguments, which leave out the program's name.
    pub fn run_with(
        self,
        arguments: impl IntoIterator<Item = impl Into<OsString>>,
        scene: impl Into<Scene>,
    ) -> ExitCode {
        super::console::attach();
        let options = match self.parse(arguments) {
            Ok(options) => options,
            Err(error) => {
                // If this cannot be printed, there is nowhere left to say so.
                _ = error.print();
                return ExitCode::from(if error.use_stderr() { 2 } else { 0 });
            }
        };
        log::install();
        self.launch(&options, scene.into()).unwrap_or_else(|error| {
            super::console::report(&self.0.title, &error.to_string(), options.headless);
            error.exit_code()
        })
    }

    pub(crate) fn parse(
        &self,
        arguments: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> Result<Options, clap::Error> {
        let program = std::env::args_os().next().unwrap_or_default();
        let arguments = std::iter::once(program).chain(arguments.into_iter().map(Into::into));
        cli::parse(&self.0.title, &self.0.flags, self.0.has_standard_flags, Vec::from_iter(arguments))
            .and_then(|options| crate::shared::take_flags(&self.0.flags, options))
    }

    pub(crate) fn render_options(&self, options: &Options) -> RenderOptions {
        let render_options = with_vsync(RenderOptions::new(), self.0.vsync);
        let render_options = options.quality.into_iter().fold(render_options, RenderOptions::quality);
        options.device.iter().fold(render_options, RenderOptions::device)
    }

    fn launch(&self, options: &Options, scene: Scene) -> Result<ExitCode, RunError> {
        let mut script = options.script.as_deref().map(parse::read).transpose()?.unwrap_or_default();
        let event_loop = (!options.headless).then(window::run::open_event_loop).transpose()?;
        let seed = if options.headless { 0 } else { RandomState::new().hash_one(()) };
        let tools = Tools::new(&self.0, options);
        let start = |options: &Options| Session::start(&self.0, options, scene.clone(), seed);
        let (mut reload, mut session) = match &options.watch {
            Some(flags) => {
                Reload::start(options, flags, start).map(|(reload, session)| (Some(reload), session))?
            }
            None => (None, start(options)?),
        };
        if reload.as_ref().is_some_and(Reload::has_resumed) {
            script.commands.clear();
        }
        session.print_faults();
        if session.has_failed && session.world.scenes().next().is_none() {
            return Ok(ExitCode::FAILURE);
        }
        let render_options = self.render_options(options);
        let result = match event_loop {
            Some(event_loop) => window::run::run(
                event_loop,
                (&mut session, reload.as_mut()),
                &self.0,
                options,
                render_options,
                &script,
                tools,
            ),
            None => {
                let mut screen = Screen::new(Box::new(move || Renderer::new(&render_options)), tools);
                headless::run(&mut session, &mut screen, &script, options)
                    .and(screen.close().map_err(RunError::from))
            }
        };
        session.finish();
        session.print_faults();
        let has_succeeded = result.and_then(|()| reload.map_or(Ok(true), Reload::restart))?;
        Ok(if session.has_failed || !has_succeeded { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }
}
