name: Release builds

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-latest, macos-15-intel, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.10"
      - name: Build the binary
        run: |
          rustup update stable
          cargo build --release --locked --package doorsign-cli --target-dir binary
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          args: --release --locked --out dist
          manylinux: 2_28
      - name: Try both
        run: |
          python -m pip install --no-index --find-links dist doorsign
          doorsign check --robots examples/robots.txt --urls examples/expectations.csv
          binary/release/doorsign check --robots examples/robots.txt --urls examples/expectations.csv
      - uses: actions/upload-artifact@v5
        with:
          name: doorsign-${{ matrix.os }}
          path: |
            dist/*.whl
            binary/release/doorsign
            binary/release/doorsign.exe
