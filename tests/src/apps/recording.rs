//! `--record` and `--replay`, in processes of their own.

use std::path::Path;
use std::process::Output;

use crate::process::{app, read_json, stderr};

fn desktop(folder: &Path, arguments: &str) -> Output {
    app("desktop", folder)
        .args(["--headless", "--size", "320x200"])
        .args(arguments.split(' '))
        .output()
        .unwrap()
}

#[test]
fn a_cut_off_recording_says_so_a_wrong_hash_fails_and_a_stranger_is_a_wrong_call() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, write) =
        (folder.path(), |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap());
    write("script", "move 10 10\nwait 5\nmove 20 20\nwait 5");
    assert!(desktop(folder, "--script script --record whole").status.success());
    let text = std::fs::read_to_string(folder.join("whole")).unwrap();

    write("cut", &text[..text.find("\n10 ").unwrap() + 6]);
    let output = desktop(folder, "--replay cut --dump dump.json");
    assert!(output.status.success() && stderr(&output).contains("cut is cut off"), "{output:?}");
    assert_eq!(read_json(&folder.join("dump.json"))["tick"], 5);

    write("wrong", &text.replace("10 end", "10 hash 0000000000000001\n10 end"));
    let output = desktop(folder, "--replay wrong");
    assert!(output.status.code() == Some(1) && stderr(&output).contains("at tick 10"), "{output:?}");

    let output = desktop(folder, "--replay script");
    assert!(
        output.status.code() == Some(2) && stderr(&output).contains("no Viewfinder recording"),
        "{output:?}"
    );
}

#[test]
fn a_recording_that_cannot_be_written_is_an_error_and_the_app_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    let output = desktop(folder.path(), "--record missing/run --ticks 9 --dump dump.json");
    assert!(
        output.status.code() == Some(1) && stderr(&output).contains("cannot write missing/run"),
        "{output:?}"
    );
    assert_eq!(read_json(&folder.path().join("dump.json"))["tick"], 9);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_during_a_recording_is_an_error_and_the_app_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    let output = desktop(folder.path(), "--record /dev/full --ticks 9 --dump dump.json");
    assert!(
        output.status.code() == Some(1) && stderr(&output).contains("cannot write /dev/full"),
        "{output:?}"
    );
    assert_eq!(read_json(&folder.path().join("dump.json"))["tick"], 9);
}

/// Runs `desktop` where no file can grow past so many blocks, as on a disk that fills up. Its dump is its output.
#[cfg(target_os = "linux")]
fn desktop_with_room(folder: &Path, blocks: u32, arguments: &str) -> (Output, serde_json::Value) {
    let line = format!(
        "trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" desktop --headless --size 320x200 --dump /dev/stdout {arguments}"
    );
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", &line, env!("CARGO_BIN_EXE_test-app")]).current_dir(folder).env("HOME", folder);
    let output = shell.env("MESA_SHADER_CACHE_DISABLE", "true").output().unwrap();
    let dump = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
    (output, dump)
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_leaves_an_older_recording_whole() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("run"), "older").unwrap();
    let (output, dump) = desktop_with_room(folder.path(), 0, "--record run --ticks 9");
    assert!(output.status.code() == Some(1) && stderr(&output).contains("cannot write run"), "{output:?}");
    assert_eq!(dump["tick"], 9);
    assert_eq!(std::fs::read_to_string(folder.path().join("run")).unwrap(), "older");
    let names = std::fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().file_name());
    assert_eq!(names.filter(|name| name.to_string_lossy().starts_with("run")).count(), 1);
}

#[cfg(target_os = "linux")]
#[test]
fn a_disk_that_fills_in_mid_run_leaves_a_recording_that_replays_up_to_there() {
    let folder = tempfile::tempdir().unwrap();
    let script: String = (0..200).map(|x| format!("move {x} 10\nwait 1\n")).collect();
    std::fs::write(folder.path().join("script"), script).unwrap();
    let (output, dump) = desktop_with_room(folder.path(), 4, "--script script --record run");
    assert!(output.status.code() == Some(1) && stderr(&output).contains("replays up to there"), "{output:?}");
    assert_eq!(dump["tick"], 200);

    let output = desktop(folder.path(), "--replay run --dump dump.json");
    assert!(output.status.success(), "{output:?}");
    assert!((1..200).contains(&read_json(&folder.path().join("dump.json"))["tick"].as_u64().unwrap()));
}
