//! The benchmark program behind `scripts/bench`.

use std::process::ExitCode;

fn main() -> ExitCode {
    viewfinder_benches::run(std::env::args().skip(1))
}
