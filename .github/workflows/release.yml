# Pushing a tag such as v1.2.0 builds the downloads, tests them on the real systems, and publishes
# them with the workbench. Started by hand on a branch, it builds and tests but publishes nothing.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    runs-on: ubuntu-latest
    container: debian:13
    steps:
      - run: |
          apt-get update
          apt-get install -y --no-install-recommends bzip2 ca-certificates git make
      - uses: actions/checkout@v4
      - name: Check that the tag is hilo's version
        if: github.ref_type == 'tag'
        run: grep -F "HILO_VERSION \"${GITHUB_REF_NAME#v}\"" include/hilo/base.h
      - uses: mamba-org/setup-micromamba@v2
        with: {init-shell: none}
      - run: make setup dist
      - uses: actions/upload-artifact@v4
        with: {name: downloads, path: build/dist/hilo-*, if-no-files-found: error}
      - uses: actions/upload-artifact@v4
        with: {name: workbench, path: build/web/index.html, if-no-files-found: error}

  test:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - {target: windows-x86_64, runner: windows-latest, executable: hilo.exe}
          - {target: macos-arm64, runner: macos-latest, executable: hilo}
          - {target: macos-x86_64, runner: macos-15-intel, executable: hilo}
          - {target: linux-x86_64, runner: ubuntu-latest, executable: hilo}
          - {target: linux-arm64, runner: ubuntu-24.04-arm, executable: hilo}
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
      HILO: unpacked/${{ matrix.executable }}
      PYTHONUTF8: 1
    steps:
      - name: Keep the test programs' bytes
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with: {name: downloads, path: downloads}
      - uses: actions/setup-python@v5
        with: {python-version: "3.12"}
      - name: Unpack the download
        run: |
          case $TARGET in
            windows-*) unzip -q downloads/hilo-*-"$TARGET".zip ;;
            *) tar -x -z -f downloads/hilo-*-"$TARGET".tar.gz ;;
          esac
          mv hilo-*-"$TARGET" unpacked
      - if: runner.os == 'macOS' && runner.arch == 'ARM64'
        run: codesign --verify --verbose "$HILO"
      - run: '"$HILO" test unpacked/examples'
      - run: python -m pip install pytest
      - run: python -m pytest -q tests/programs tests/platform

  homebrew:
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v4
      - run: make setup run
      - run: make install PREFIX="$PWD/installed"
      - run: installed/bin/hilo test examples
      - name: Check that the library exports only its own names
        run: |
          nm -g -U -j installed/lib/libhilo.a | grep '^_' > names
          test "$(grep -c -v '^_hilo_' names)" = 0

  release:
    if: github.ref_type == 'tag'
    needs: [test, homebrew]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with: {name: downloads, path: downloads}
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          gh release create "$GITHUB_REF_NAME" downloads/* --verify-tag \
            --title "hilo ${GITHUB_REF_NAME#v}" \
            --notes "In each download, docs/installing.md says how to start and CHANGELOG.md says what is new."

  page:
    needs: release
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/download-artifact@v4
        with: {name: workbench, path: site}
      - uses: actions/upload-pages-artifact@v3
        with: {path: site}
      - id: deploy
        uses: actions/deploy-pages@v4
