#!/usr/bin/env bash
# Installs SQLite 3.39, which macOS 13 has. Debian's is newer, so without micromamba its test is skipped.
set -euo pipefail

folder="${TC_TEST_SQLITE:-${XDG_CACHE_HOME:-$HOME/.cache}/tokcut-test/sqlite}"

if [ ! -e "$folder/lib/libsqlite3.so" ] && type -P micromamba >/dev/null; then
  micromamba create --quiet --yes --prefix "$folder" --channel conda-forge libsqlite=3.39.2
fi
