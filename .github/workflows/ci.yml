name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  CARGO_INCREMENTAL: 0
  CARGO_PROFILE_DEV_DEBUG: false
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  # Every check, with lavapipe in place of a GPU.
  linux:
    strategy:
      fail-fast: false
      matrix:
        script: [test, check-package]
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - run: scripts/${{ matrix.script }}

  # These runners have no Vulkan, so everything is built and only what draws nothing is run.
  desktop:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy
      - run: cargo clippy --locked --workspace --exclude viewfinder-benches --all-features --all-targets -- -D warnings
      - run: >-
          cargo test --locked --all-features --no-fail-fast --lib --tests
          -p viewfinder-core -p viewfinder-input -p viewfinder-ui -p viewfinder-game3d -p viewfinder -p viewfinder-ship
      - run: cargo run --locked -p viewfinder-ship -- --package missiles --features viewfinder/gamepad --out shipped
      - run: shipped/missiles --help
