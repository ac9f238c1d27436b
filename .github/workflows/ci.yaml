name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
    - uses: actions/checkout@v4
      with:
        fetch-depth: 0 # The checks read the base branch and the released commit.
    - uses: dtolnay/rust-toolchain@master
      with:
        toolchain: "1.95" # The compiler's messages are pinned in tests/ui.
        components: clippy, rustfmt
    - uses: Swatinem/rust-cache@v2
    - uses: actions/cache@v4
      with:
        path: ~/.cache/kindsmith-semver-checks-*
        key: semver-checks-${{ runner.os }}-${{ hashFiles('.ci/install-tools') }}
    - uses: mamba-org/setup-micromamba@v2
    - name: Stop a breaking API change
      if: github.event_name == 'pull_request'
      run: cargo xtask generate --check --against "origin/$GITHUB_BASE_REF"
    - run: .ci/run
      shell: bash -el {0}
