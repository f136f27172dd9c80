//! The command line.

use std::path::PathBuf;

pub const USAGE: &str = "usage: scripts/bench [FILTER] [--all] [--json FILE] [--chart FILE.svg] [--list]\n\
    Runs the benchmarks whose names contain FILTER, or all of them.\n\
    --all adds the rows whose peers are built apart, in benches/peers.";

#[derive(Debug, Default, PartialEq)]
pub struct Options {
    pub filter: Option<String>,
    pub json: Option<PathBuf>,
    pub chart: Option<PathBuf>,
    pub all: bool,
    pub list: bool,
    pub help: bool,
}

impl Options {
    pub fn parse(mut arguments: impl Iterator<Item = String>) -> Result<Self, String> {
        let mut options = Self::default();
        while let Some(argument) = arguments.next() {
            match argument.as_str() {
                "--json" => options.json = Some(arguments.next().ok_or("--json needs a file name")?.into()),
                "--chart" => {
                    options.chart = Some(arguments.next().ok_or("--chart needs a file name")?.into())
                }
                "--all" => options.all = true,
                "--list" => options.list = true,
                "--help" | "-h" => options.help = true,
                flag if flag.starts_with("--") => return Err(format!("there is no flag {flag}")),
                _ if options.filter.is_some() => {
                    return Err(format!("{argument} is a second filter; give one"));
                }
                _ => options.filter = Some(argument),
            }
        }
        Ok(options)
    }

    pub fn selects(&self, name: &str) -> bool {
        self.filter.as_deref().is_none_or(|filter| name.contains(filter))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Result<Options, String> {
        Options::parse(line.split_whitespace().map(String::from))
    }

    #[test]
    fn filter_and_json_come_in_either_order() {
        let options = parse("sweep --json a.json").unwrap();
        assert_eq!(options, parse("--json a.json sweep").unwrap());
        assert!(options.selects("sweep-box") && !options.selects("pick-1m"));
    }

    #[test]
    fn wrong_calls_are_refused() {
        for line in ["--json", "--fast", "pick sweep"] {
            assert!(parse(line).is_err(), "{line}");
        }
    }
}
