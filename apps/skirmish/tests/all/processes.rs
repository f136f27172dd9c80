//! Real processes, which save, load and play on the loopback address.

use std::io::{BufRead as _, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

/// It writes its dump to `name` in the folder.
fn game(folder: &Path, name: &str, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_skirmish"));
    command.current_dir(folder).args(["--headless", "--quality", "low", "--dump", name]);
    command.args(arguments.split(' '));
    command
}

fn read_dump(folder: &Path, name: &str) -> Value {
    serde_json::from_slice(&std::fs::read(folder.join(name)).unwrap()).unwrap()
}

#[track_caller]
fn run(folder: &Path, name: &str, arguments: &str) -> Value {
    let output = game(folder, name, arguments).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    read_dump(folder, name)
}

fn units(dump: &Value) -> usize {
    dump["nodes"].as_array().unwrap().iter().filter(|node| node["name"] == "unit").count()
}

#[test]
fn a_scripted_match_that_is_saved_and_loaded_in_a_new_process_ends_as_the_straight_run() {
    let folder = TempDir::new().unwrap();
    let folder = folder.path();
    // The army is selected and sent to the bridge, where it is fighting when the game is saved.
    let before = "key-down KeyX\nkey-up KeyX\nwait 780\nsave-game saved\n";
    let after = "key-down KeyH\nkey-up KeyH\nwait 300\n";
    std::fs::write(folder.join("whole"), [before, after].concat()).unwrap();
    std::fs::write(folder.join("rest"), after).unwrap();
    let straight = run(folder, "straight", "--scenario battle --units 52 --script whole");
    let loaded = run(folder, "loaded", "--load-game saved --script rest");
    assert_eq!(straight["shared"]["tick"], 1080);
    assert!(units(&straight) < 52, "some have fallen");
    assert_eq!((&loaded["shared"], &loaded["state_hash"]), (&straight["shared"], &straight["state_hash"]));
}

/// Ends the host also when the test fails, since it would wait for ever.
struct Host(Child);

impl Drop for Host {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[test]
fn a_wrong_code_exits_with_1_and_then_two_processes_play_to_the_same_hash() {
    let folder = TempDir::new().unwrap();
    let (folder, battle) = (folder.path(), "--scenario battle --units 52 --ticks 300");
    let mut host = game(folder, "host", &format!("{battle} --host 127.0.0.1:0 --code sesame"));
    let mut host = Host(host.stderr(Stdio::piped()).spawn().unwrap());
    let mut lines = BufReader::new(host.0.stderr.take().unwrap()).lines().map(Result::unwrap);
    let address = lines.find_map(|line| Some(line.strip_prefix("hosting on ")?.to_owned())).unwrap();

    let refused = game(folder, "stranger", &format!("--join {address} --code guess")).output().unwrap();
    let is_told = String::from_utf8_lossy(&refused.stderr).contains("the code");
    assert!(refused.status.code() == Some(1) && is_told, "{refused:?}");
    let guest =
        run(folder, "guest", &format!("{battle} --join {address} --code sesame --size 900x600 --seed 7"));
    assert!(host.0.wait().unwrap().success(), "{:?}", Vec::from_iter(lines));
    assert_eq!((&guest["shared"]["tick"], &guest["shared"]["players"]), (&300.into(), &2.into()));
    assert_eq!(guest["shared"], read_dump(folder, "host")["shared"]);
    let is_marching =
        |node: &&Value| node["name"] == "unit" && node["position"][0].as_f64().unwrap().abs() < 35.0;
    let marching = guest["nodes"].as_array().unwrap().iter().filter(is_marching);
    let (blue, red): (Vec<_>, Vec<_>) = marching.partition(|node| node["position"][0].as_f64() < Some(0.0));
    assert!(blue.len() > 10 && red.len() > 10, "each peer's computer has sent its army to the bridge");
}
