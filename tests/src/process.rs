//! Running an app as a process.

use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;

/// A command for one of the apps of `test-app`, under the validation layer, with no display and `folder` as its home.
pub fn app(name: &str, folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_test-app"));
    command.arg(name).current_dir(folder).env("VIEWFINDER_VALIDATE", "1").env("HOME", folder);
    for variable in [
        "DISPLAY",
        "WAYLAND_DISPLAY",
        "WAYLAND_SOCKET",
        "XDG_DATA_HOME",
        "XDG_CONFIG_HOME",
        "DBUS_SESSION_BUS_ADDRESS",
    ] {
        command.env_remove(variable);
    }
    // A shader cache in each new home would only be filled and thrown away.
    command.env("MESA_SHADER_CACHE_DISABLE", "true");
    command
}

pub fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

pub fn read_json(path: &Path) -> Value {
    serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap()
}

/// The position of the first node of this name in a dump.
#[track_caller]
pub fn position(dump: &Value, name: &str) -> Vec<f64> {
    let node = dump["nodes"].as_array().unwrap().iter().find(|node| node["name"] == name);
    serde_json::from_value(node.unwrap_or_else(|| panic!("the dump has no {name}"))["position"].clone())
        .unwrap()
}
