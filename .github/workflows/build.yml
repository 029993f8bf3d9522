name: Build

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  # Every check, on the oldest Node that Hemline supports. Many of them need Linux.
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: '20'
          cache: npm
      - uses: actions/setup-python@v6
        with:
          python-version: '3.11'
      - name: Install the tools, and make room for the Python environments
        run: |
          npm install --global npm@11
          sudo apt-get update
          sudo apt-get install --yes clang libclang-rt-dev
          sudo rm -rf /usr/local/lib/android /usr/share/dotnet
          echo "$CONDA/condabin" >> "$GITHUB_PATH"
          echo "HEMLINE_CHROMIUM=$(command -v google-chrome)" >> "$GITHUB_ENV"
      - run: npm test

  app:
    strategy:
      fail-fast: false
      matrix:
        # The oldest that are kept up, since an addon needs a C library as new as its builder's.
        os: [ubuntu-24.04, windows-2022, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    env:
      DISPLAY_WRAPPER:
        ${{ startsWith(matrix.os, 'ubuntu') && 'xvfb-run --auto-servernum' || 'env' }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      # electron-builder needs Node 22.12 or later.
      - uses: actions/setup-node@v5
        with:
          node-version: '24'
          cache: npm
      - uses: actions/setup-python@v6
        with:
          python-version: '3.11'
      - name: Install a display and FUSE
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes libfuse2t64 xvfb
      - run: npm run build
      - run: npx --no install-electron
      # AppArmor keeps its restriction, as on a user's Ubuntu. This is the remedy that Hemline prints.
      - name: Allow Chromium's sandbox in the checkout
        if: runner.os == 'Linux'
        run: |
          sudo chown root node_modules/electron/dist/chrome-sandbox
          sudo chmod 4755 node_modules/electron/dist/chrome-sandbox

      - name: Test the library and the addon
        env:
          # These need the binding, which the macOS app may lack.
          EXCLUDED: ${{ runner.os == 'macOS' && 'test/app/engines/**' || 'test/package/**' }}
        run:
          npx vitest run --config=test/vitest.config.ts --exclude="$EXCLUDED" test/app test/native
          test/promises
      - name: Convert in a real window
        env:
          HEMLINE_REQUIRE_ELECTRON: '1'
        run: $DISPLAY_WRAPPER npx vitest run --config=test/vitest.config.ts real-window

      - name: Build the installers
        env:
          # The signature is ad hoc, so a pull request has no secret to reach.
          CSC_FOR_PULL_REQUEST: 'true'
        run:
          npm run installers --
          "--config.extraMetadata.homepage=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"

      - name: Install the deb
        if: runner.os == 'Linux'
        run: |
          sudo apt-get install --yes ./installers/*.deb
          echo "HEMLINE_APP=/usr/bin/hemline" >> "$GITHUB_ENV"
      - name: Run the Windows installer
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          $installer = Get-Item installers/Hemline-*.exe
          Start-Process $installer.FullName -ArgumentList '/S', '/D=C:\Hemline' -Wait
          'HEMLINE_APP=C:\Hemline\resources\bin\hemline.cmd' >> $env:GITHUB_ENV
      - name: Copy the app from the dmg
        if: runner.os == 'macOS'
        run: |
          hdiutil attach installers/*.dmg -nobrowse -mountpoint "$RUNNER_TEMP/image"
          ditto "$RUNNER_TEMP/image/Hemline.app" /Applications/Hemline.app
          hdiutil detach "$RUNNER_TEMP/image"
          echo "HEMLINE_APP=/Applications/Hemline.app/Contents/Resources/bin/hemline" >> "$GITHUB_ENV"

      # On Linux and Windows these fail unless a command and the window each run an op on tfjs-node-gpu.
      - name: Test the installed app
        run: |
          test -f "$HEMLINE_APP"
          $DISPLAY_WRAPPER npx vitest run --config=test/package/vitest.config.ts
      - name: Test the AppImage
        if: runner.os == 'Linux'
        run: |
          HEMLINE_APP=$(realpath installers/*.AppImage)
          export HEMLINE_APP
          $DISPLAY_WRAPPER npx vitest run --config=test/package/vitest.config.ts

      - uses: actions/upload-artifact@v4
        with:
          name: hemline-${{ runner.os }}
          path: |
            installers/*.AppImage
            installers/*.deb
            installers/*.dmg
            installers/*.exe
          if-no-files-found: error
          compression-level: 0
