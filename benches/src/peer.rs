//! Peers that are programs of their own, because they are dear to build or cannot share our lock file.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::row::Failure;
use crate::timer::Timer;

/// The running program of `benches/peers/NAME`. It answers each line of JSON with a line of JSON.
pub struct Peer {
    name: &'static str,
    program: Child,
    answers: BufReader<ChildStdout>,
}

impl Peer {
    /// Builds it, in `target/peers` or the folder that `PEERS_TARGET_DIR` names, and starts it.
    pub fn start(name: &'static str) -> Result<Self, Failure> {
        let benches = Path::new(env!("CARGO_MANIFEST_DIR"));
        let target =
            std::env::var_os("PEERS_TARGET_DIR").map_or(benches.join("../target/peers"), PathBuf::from);
        let mut program = Command::new("cargo")
            // Bevy asks for a newer compiler than it needs.
            .args(["run", "--release", "--locked", "--ignore-rust-version", "--manifest-path"])
            .arg(benches.join("peers").join(name).join("Cargo.toml"))
            .arg("--target-dir")
            .arg(target)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .map_err(|cause| format!("cannot run cargo to build {name}: {cause}"))?;
        let answers = BufReader::new(program.stdout.take().ok_or("the peer has no output")?);
        Ok(Self { name, program, answers })
    }

    /// Sends a request, and waits for the answer.
    pub fn ask<T: DeserializeOwned>(&mut self, request: &impl Serialize) -> Result<T, Failure> {
        let (request, mut answer) = (serde_json::to_string(request)?, String::new());
        let requests = self.program.stdin.as_mut().ok_or("the peer has no input")?;
        if writeln!(requests, "{request}").is_err() || self.answers.read_line(&mut answer)? == 0 {
            return Err(format!("{} ended with no answer; its message is above", self.name).into());
        }
        Ok(serde_json::from_str(&answer)?)
    }

    /// Nanoseconds for one iteration, of a peer that answers a number of iterations with the nanoseconds they took.
    pub fn time(&mut self, timer: &mut Timer) -> Result<f64, Failure> {
        let mut failure = None;
        let ns = timer.time_custom(self.name, |iterations| {
            let spent = self.ask(&iterations).map_err(|cause| _ = failure.get_or_insert(cause));
            spent.map_or(Duration::from_secs(iterations), Duration::from_nanos)
        });
        failure.map_or(Ok(ns), Err)
    }
}

impl Drop for Peer {
    /// Waiting closes its input, at which it ends.
    fn drop(&mut self) {
        _ = self.program.wait();
    }
}
