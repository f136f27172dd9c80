//! The command line that every app has.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::{OsStringValueParser, TypedValueParser as _};
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use glam::Vec2;
use viewfinder_core::Quality;

use crate::app::arguments::ArgumentValues;
use crate::limits;
use crate::shared::NetworkOptions;

/// One of an app's own flags.
#[derive(Clone, Debug)]
pub(crate) struct Flag {
    pub name: String,
    pub help: String,
    pub kind: FlagKind,
}

#[derive(Clone, Debug)]
pub(crate) enum FlagKind {
    Switch,
    Option { value_name: String, check: fn(&str) -> Result<(), String> },
    Operand,
}

impl Flag {
    /// Kept apart from the standard flags' ids.
    fn id(&self) -> String {
        format!("app:{}", self.name)
    }

    fn to_arg(&self) -> Arg {
        let arg = Arg::new(self.id()).help(&self.help);
        match &self.kind {
            FlagKind::Switch => arg.long(&self.name).action(ArgAction::SetTrue),
            FlagKind::Operand => arg.value_name(&self.name).value_parser(OsStringValueParser::new()),
            &FlagKind::Option { ref value_name, check } => {
                let checked = move |value: OsString| check(&value.to_string_lossy()).map(|()| value);
                let arg = arg.long(&self.name).value_name(value_name).allow_negative_numbers(true);
                arg.value_parser(OsStringValueParser::new().try_map(checked))
            }
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    pub headless: bool,
    pub dev: bool,
    /// Whether the developer tools can be turned on. A shipped app must not lose its state to a stray key.
    pub has_tools: bool,
    pub script: Option<PathBuf>,
    pub ticks: Option<u64>,
    pub seed: Option<u64>,
    pub size: Option<Vec2>,
    pub scale: Option<f32>,
    pub screenshot: Option<PathBuf>,
    pub dump: Option<PathBuf>,
    pub record: Option<PathBuf>,
    pub replay: Option<PathBuf>,
    pub load_game: Option<PathBuf>,
    /// With `--watch`, the flags that it has for cargo.
    pub watch: Option<String>,
    pub saves: Option<PathBuf>,
    pub device: Option<String>,
    pub quality: Option<Quality>,
    pub threads: Option<usize>,
    pub arguments: ArgumentValues,
    pub network: NetworkOptions,
}

fn parse_size(text: &str) -> Result<Vec2, String> {
    let side = |side: &str| side.trim().parse::<u32>().ok().filter(|&side| side > 0).map(|side| side as f32);
    let sides = text.split_once(['x', 'X', '×']).and_then(|(width, height)| side(width).zip(side(height)));
    sides.map(Vec2::from).ok_or_else(|| "give a width and a height above zero, as in 1280x720".to_owned())
}

fn parse_scale(text: &str) -> Result<f32, String> {
    let scale = text.parse().ok().filter(|scale| (0.25..=8.0).contains(scale));
    scale.ok_or_else(|| "give a number from 0.25 to 8, as in 1.5".to_owned())
}

fn parse_quality(text: &str) -> Result<Quality, String> {
    match text {
        "low" => Ok(Quality::Low),
        "medium" => Ok(Quality::Medium),
        "high" => Ok(Quality::High),
        _ => Err("give low, medium or high".to_owned()),
    }
}

fn standard_args() -> Vec<Arg> {
    let option = |name: &'static str, value: &'static str, help: &'static str| {
        Arg::new(name).long(name).value_name(value).help(help).allow_negative_numbers(true)
    };
    let file = |name, value, help| option(name, value, help).value_parser(value_parser!(PathBuf));
    let switch = |name: &'static str, help: &'static str| {
        Arg::new(name).long(name).help(help).action(ArgAction::SetTrue)
    };
    vec![
        switch("headless", "Draw offscreen with simulated time; alone, draw one frame and exit"),
        #[cfg(feature = "devtools")]
        switch("dev", "Start with the developer tools on; F12 turns them off and on"),
        file("script", "FILE", "Play input from a script; when headless, exit at its end"),
        option("ticks", "N", "Run N ticks, after the script if any, then exit")
            .value_parser(value_parser!(u64).range(..=limits::TICKS)),
        option("seed", "N", "The random seed; 0 by default when headless").value_parser(value_parser!(u64)),
        option("size", "WxH", "The screen's size in logical pixels").value_parser(parse_size),
        option("scale", "F", "Device pixels for each logical one").value_parser(parse_scale),
        file("screenshot", "FILE.png", "Write the last frame on exit"),
        file("dump", "FILE.json", "Write the state on exit"),
        file("record", "FILE", "Write the seed and all input to a file, as the run goes"),
        file("replay", "FILE", "Play a recording first, and check that the state comes out the same"),
        file("load-game", "FILE", "Start from a saved game"),
        #[cfg(feature = "devtools")]
        option(
            "watch",
            "CARGO FLAGS",
            "Build the app again when its source changes, and go on in the new one",
        )
        .num_args(0..=1)
        .require_equals(true)
        .default_missing_value(""),
        file("saves", "FOLDER", "Keep saves in this folder; when headless they are otherwise kept in memory"),
        option("device", "NAME", "Use the GPU whose name contains NAME"),
        option("quality", "low|medium|high", "How finely 3D is drawn; by default it follows the device")
            .value_parser(parse_quality),
        option("threads", "N", "The number of worker threads")
            .value_parser(value_parser!(u64).range(1..=limits::THREADS)),
    ]
}

/// `arguments` starts with the program's name. An app's own flag takes the place of a standard one of its name.
pub(crate) fn parse(
    title: &str,
    flags: &[Flag],
    has_standard_flags: bool,
    arguments: Vec<OsString>,
) -> Result<Options, clap::Error> {
    let is_taken = |name: Option<&str>| {
        flags.iter().any(|flag| Some(&*flag.name) == name && !matches!(flag.kind, FlagKind::Operand))
    };
    let is_kept = |arg: &Arg| has_standard_flags && !is_taken(arg.get_long());
    let command = Command::new(title.to_owned())
        .about(title.to_owned())
        .args_override_self(true)
        .disable_help_flag(is_taken(Some("help")));
    let command =
        command.args(flags.iter().map(Flag::to_arg)).args(standard_args().into_iter().filter(is_kept));
    let matches = command.try_get_matches_from(arguments)?;

    fn value<T: Clone + Send + Sync + 'static>(matches: &ArgMatches, id: &str) -> Option<T> {
        matches.try_get_one(id).ok().flatten().cloned()
    }
    let given = flags.iter().filter_map(|flag| {
        let value = match flag.kind {
            FlagKind::Switch => value(&matches, &flag.id()).filter(|&on: &bool| on).map(|_| OsString::new()),
            _ => value(&matches, &flag.id()),
        };
        Some((flag.name.clone(), value?))
    });
    let dev = value(&matches, "dev").unwrap_or(false);
    Ok(Options {
        headless: value(&matches, "headless").unwrap_or(false),
        dev,
        has_tools: dev || cfg!(debug_assertions),
        script: value(&matches, "script"),
        ticks: value(&matches, "ticks"),
        seed: value(&matches, "seed"),
        size: value(&matches, "size"),
        scale: value(&matches, "scale"),
        screenshot: value(&matches, "screenshot"),
        dump: value(&matches, "dump"),
        record: value(&matches, "record"),
        replay: value(&matches, "replay"),
        load_game: value(&matches, "load-game"),
        watch: value(&matches, "watch"),
        saves: value(&matches, "saves"),
        device: value(&matches, "device"),
        quality: value(&matches, "quality"),
        threads: value::<u64>(&matches, "threads").map(|threads| threads as usize),
        arguments: ArgumentValues(given.collect()),
        network: NetworkOptions::default(),
    })
}

#[cfg(test)]
mod tests {
    use crate::App;

    #[test]
    fn an_apps_flag_takes_the_place_of_a_standard_one_and_an_operand_does_not() {
        let app = App::new("Test").switch("help", "").option::<String>("size", "S", "").operand("script", "");
        let options = app.parse(["--help", "--size", "huge", "--script", "a.txt", "b.lua"]).unwrap();
        assert_eq!((options.size, options.script), (None, Some("a.txt".into())));
        let given: Vec<_> = options.arguments.0.into_values().collect();
        assert_eq!(given, ["", "b.lua", "huge"]);
    }
}
