# Tests each change, and turns a tag such as v1.2.3 into a draft release. The logic is in scripts/.
name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  CARGO_INCREMENTAL: 0
  RUSTUP_TOOLCHAIN: 1.95.0

jobs:
  linux:
    strategy:
      fail-fast: false
      matrix:
        script: [test, test-package, test-windows]
    runs-on: ubuntu-latest
    container:
      image: rust:1.95.0-bookworm
      # The sandbox's tests make namespaces, and others leave orphans that must be reaped.
      options: --privileged --init
    steps:
      - &checkout
        uses: actions/checkout@v5
        with:
          # The scripts build the first release from the history.
          fetch-depth: 0
          persist-credentials: false
      - &node
        uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: git config --global --add safe.directory "$PWD"
      - run: scripts/${{ matrix.script }}

  portable:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - *checkout
      - *node
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
      - run: scripts/test-portable

  package:
    if: github.ref_type == 'tag'
    strategy:
      fail-fast: false
      matrix:
        include:
          # The programs run on any glibc from that of the system that builds them.
          - { os: ubuntu-latest, container: "rust:1.95.0-bookworm" }
          - { os: macos-latest }
          - { os: windows-latest }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    steps:
      - *checkout
      - *node
      - run: scripts/release check "$GITHUB_REF_NAME"
      - run: git config --global --add safe.directory "$PWD"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
      - run: scripts/package
        env:
          MAINTAINER: ${{ vars.MAINTAINER }}
          APPLE_CERTIFICATE: ${{ runner.os == 'macOS' && secrets.APPLE_CERTIFICATE || '' }}
          APPLE_CERTIFICATE_PASSWORD: ${{ runner.os == 'macOS' && secrets.APPLE_CERTIFICATE_PASSWORD || '' }}
          APPLE_ID: ${{ runner.os == 'macOS' && secrets.APPLE_ID || '' }}
          APPLE_PASSWORD: ${{ runner.os == 'macOS' && secrets.APPLE_PASSWORD || '' }}
          APPLE_TEAM_ID: ${{ runner.os == 'macOS' && secrets.APPLE_TEAM_ID || '' }}
          WINDOWS_CERTIFICATE: ${{ runner.os == 'Windows' && secrets.WINDOWS_CERTIFICATE || '' }}
          WINDOWS_CERTIFICATE_PASSWORD: ${{ runner.os == 'Windows' && secrets.WINDOWS_CERTIFICATE_PASSWORD || '' }}
      - if: runner.os == 'Linux'
        run: scripts/test-package target/packages/*.deb
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ runner.os }}
          path: target/packages
          if-no-files-found: error

  release:
    needs: [linux, portable, package]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - *checkout
      - uses: actions/download-artifact@v6
        with:
          path: target/packages
          merge-multiple: true
      - run: scripts/release sums
        env:
          GPG_KEY: ${{ secrets.GPG_KEY }}
          GPG_PASSPHRASE: ${{ secrets.GPG_PASSPHRASE }}
      - run: scripts/release draft "$GITHUB_REF_NAME"
        env:
          GH_TOKEN: ${{ github.token }}
