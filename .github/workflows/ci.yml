name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  run:
    # The image has a C compiler, npm, Maven, Java 17, and Chrome with its driver. Steps do not run as root.
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Make room for the models and the build
        run: sudo rm -rf /usr/local/lib/android /usr/share/dotnet
      - name: Allow the user namespaces that the browser's sandbox needs
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - name: Install Rust
        run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - uses: Swatinem/rust-cache@v2
      - name: Keep the models
        uses: actions/cache@v4
        with:
          path: ~/.cache/huggingface/hub
          # A cache never changes under its key: raise the number when the tests need another model.
          key: models-1
      - run: .ci/run

  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    steps:
      - name: Keep the line endings of the fixtures and snapshots
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Install Rust
        run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: Swatinem/rust-cache@v2
      - name: Keep the models
        uses: actions/cache@v4
        with:
          path: ~/.cache/huggingface/hub
          key: default-models-1-${{ runner.os }}
      - run: cargo test --locked --no-fail-fast
