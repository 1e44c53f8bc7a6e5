#!/usr/bin/env bash
# Installs what tests/dist needs: the shells, Ruby for the formula, and the linters of scripts and workflows.
set -euo pipefail

folder="${TC_TEST_DIST:-${XDG_CACHE_HOME:-$HOME/.cache}/tokcut-test/dist}"

missing=()
for program in curl fish ruby shellcheck zsh; do
  type -P "$program" >/dev/null || missing+=("$program")
done
if [ "${#missing[@]}" -gt 0 ]; then
  apt=(apt-get -qq -o DPkg::Lock::Timeout=600)
  if [ "$(id -u)" -ne 0 ]; then apt=(sudo "${apt[@]}"); fi
  "${apt[@]}" update
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}"
fi

# Debian has no actionlint.
if ! PATH="$PATH:$folder/bin" type -P actionlint >/dev/null; then
  micromamba create --quiet --yes --prefix "$folder" --channel conda-forge actionlint
fi
