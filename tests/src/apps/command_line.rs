use std::process::Output;

use tempfile::TempDir;

use crate::process::{app, position, read_json, stderr};

fn run(name: &str, arguments: &str, script: &str) -> (TempDir, Output) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("input.txt"), script).unwrap();
    let output = app(name, folder.path()).args(arguments.split_whitespace()).output().unwrap();
    (folder, output)
}

#[track_caller]
fn assert_fails(output: &Output, status: i32, words: &[&str]) {
    let message = stderr(output);
    assert_eq!(output.status.code(), Some(status), "{message}");
    assert!(words.iter().all(|word| message.contains(word)) && !message.contains("panicked"), "{message}");
}

#[test]
fn a_headless_script_gives_its_dumps_and_a_screenshot_of_size_times_scale() {
    let script = "move 810 300\ndump early.json\ndown left\nmove 830 310\nup left\nwait 50";
    let flags = "--headless --script input.txt --ticks 10 --size 900x400 --scale 1.5 --screenshot a.png --dump a.json";
    let (folder, output) = run("desktop", flags, script);
    assert!(output.status.success(), "{}", stderr(&output));
    let (early, last) =
        (read_json(&folder.path().join("early.json")), read_json(&folder.path().join("a.json")));
    assert_eq!(
        (&early["tick"], &early["hovered"], &early["frames_drawn"]),
        (&0.into(), &"red".into(), &1.into())
    );
    assert_eq!(
        (&last["tick"], &last["scenes"][0], &last["frames_drawn"]),
        (&60.into(), &"desktop".into(), &2.into())
    );
    assert_eq!(
        (position(&last, "red"), &last["last_frame"]["canvases_painted"]),
        (vec![120.0, 110.0], &1.into())
    );
    assert_eq!(image::image_dimensions(folder.path().join("a.png")).unwrap(), (1350, 600));
}

#[test]
fn the_seed_decides_the_state_and_the_thread_count_does_not() {
    let hash = |flags: &str| {
        let (folder, _) =
            run("desktop", &format!("--headless --script input.txt --dump a.json {flags}"), "click red");
        read_json(&folder.path().join("a.json"))["state_hash"].clone()
    };
    let plain = hash("--threads 1");
    assert_eq!(hash("--seed 0 --threads 2"), plain);
    assert_ne!(hash("--seed 1"), plain);
}

#[test]
fn a_wrong_call_or_script_is_status_2_and_names_the_cause() {
    for (flags, words) in [
        ("--headles", &["--headless"][..]),
        ("--headless --size 0x10", &["--size", "1280x720"]),
        ("--headless --size 99999x99999", &["limit"]),
        ("--headless --scale nan", &["--scale"]),
        ("--headless --ticks -1", &["--ticks"]),
        ("--headless --script absent.txt", &["absent.txt"]),
        ("--headless --script input.txt", &["input.txt, line 2", "jump"]),
    ] {
        assert_fails(&run("desktop", flags, "wait 1\njump").1, 2, words);
    }
    assert_fails(&run("faulty", "--headless --at 300", "").1, 2, &["--at", "300"]);
}

#[test]
fn a_failure_at_run_time_is_status_1_and_names_the_cause() {
    assert_fails(
        &run("desktop", "--headless --script input.txt", "\nclick nobody").1,
        1,
        &["line 2", "nobody"],
    );
    assert_fails(&run("desktop", "--headless --device abacus", "").1, 1, &["abacus", "choose one of"]);
    assert_fails(&run("faulty", "--headless", "").1, 1, &["scene", "no tick was given"]);
    assert_fails(&run("faulty", "--headless --at 3 --ticks 5", "").1, 1, &["update", "fuse", "blown"]);
    let (folder, output) = run("desktop", "--headless --screenshot absent/a.png --dump a.json", "");
    assert_fails(&output, 1, &["absent/a.png"]);
    assert!(folder.path().join("a.json").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn no_display_no_driver_and_no_loader_each_have_their_own_remedy() {
    let (folder, output) = run("desktop", "", "");
    assert_fails(&output, 1, &["no display", "--headless"]);
    let headless_with = |variables: &[&str], value: &std::path::Path| {
        app("desktop", folder.path())
            .arg("--headless")
            .envs(variables.iter().map(|name| (name, value)))
            .output()
            .unwrap()
    };
    let no_driver =
        headless_with(&["VK_DRIVER_FILES", "VK_ICD_FILENAMES"], &folder.path().join("absent.json"));
    assert_fails(&no_driver, 1, &["driver", "mesa-vulkan-drivers"]);
    std::fs::write(folder.path().join("libvulkan.so.1"), "").unwrap();
    assert_fails(&headless_with(&["LD_LIBRARY_PATH"], folder.path()), 1, &["loader", "libvulkan1"]);
}
