name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  api:
    runs-on: ubuntu-latest
    steps:
    - uses: actions/checkout@v4
      with:
        fetch-depth: 0 # The comparison below reads the base branch.
    - uses: dtolnay/rust-toolchain@stable
    - uses: Swatinem/rust-cache@v2
    - name: The generated files are fresh
      run: cargo xtask generate --check
    - name: No change breaks the API
      if: github.event_name == 'pull_request'
      run: cargo xtask generate --check --against "origin/$GITHUB_BASE_REF"
    - run: cargo test
