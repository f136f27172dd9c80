//! The benchmark program behind `scripts/bench`.

use std::process::ExitCode;

use viewfinder_benches::memory::CountingAllocator;

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

fn main() -> ExitCode {
    viewfinder_benches::run(std::env::args().skip(1))
}
