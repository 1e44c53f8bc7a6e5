# Builds each executable on its own platform, since only there can Bun compile ahead of time, and smoke-tests
# the archive. A tag such as v1.2.3 also publishes the release.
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
    name: ${{ matrix.platform }}
    runs-on: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x64, runner: ubuntu-24.04 }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm }
          - { platform: linux-x64-musl, runner: ubuntu-24.04 }
          - { platform: linux-arm64-musl, runner: ubuntu-24.04-arm }
          - { platform: darwin-x64, runner: macos-15-intel }
          - { platform: darwin-arm64, runner: macos-15 }
          - { platform: windows-x64, runner: windows-2025 }
    env:
      PLATFORM: ${{ matrix.platform }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 22

      - name: Build
        if: ${{ !endsWith(matrix.platform, 'musl') }}
        run: |
          npm ci
          npm run release -- "$PLATFORM" --out release
      - name: Install and smoke-test
        if: ${{ !endsWith(matrix.platform, 'musl') && runner.os != 'Windows' }}
        run: |
          sh release/install.sh --base-url release --prefix "$RUNNER_TEMP/tc"
          sh build/smoke.sh "$RUNNER_TEMP/tc/bin/tc"
      # macOS on Arm kills a program whose signature does not match its contents.
      - name: Check the signature
        if: runner.os == 'macOS'
        run: codesign --verify --strict --verbose=2 "$RUNNER_TEMP/tc/bin/tokcut"
      - name: Check the formula under Homebrew
        if: runner.os == 'macOS'
        run: |
          npm run release -- --index-only --out release --url "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
          homebrew/check.sh "$(brew --repository)" release
      - name: Install with Windows PowerShell and smoke-test
        if: runner.os == 'Windows'
        run: |
          PSModulePath='' powershell -NoProfile -ExecutionPolicy Bypass -File release/install.ps1 -BaseUrl release -Prefix installed
          sh build/smoke.sh "$PWD/installed/bin/tc.exe"

      # JavaScript actions do not run in an Alpine job container on Arm, so only these steps use one.
      - name: Build, install and smoke-test on Alpine
        if: endsWith(matrix.platform, 'musl')
        run: |
          docker run --rm -e PLATFORM -v "$PWD:/source" -w /source node:22-alpine sh -ec '
            npm ci
            npm run release -- "$PLATFORM" --out release
            sh release/install.sh --base-url release --prefix /opt/tc
            sh build/smoke.sh /opt/tc/bin/tc'

      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.platform }}
          path: release/tc-*
          if-no-files-found: error

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - name: Check that the tag is the package's version
        run: test "$GITHUB_REF_NAME" = "v$(jq -r .version package.json)"
      - uses: actions/download-artifact@v8
        with:
          path: release
          merge-multiple: true
      - name: Write the sums, the installers and the formula
        run: |
          npm ci
          npm run release -- --index-only --out release --url "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes release/*
