#!/usr/bin/env bash
# Installs the agent clients that tests/e2e drives, and the programs that their sandboxes need.
set -euo pipefail

clients=(
  @anthropic-ai/claude-code@2.1.358
  @openai/codex@0.177.4
  @google/gemini-cli@0.72.0
  opencode-ai@1.19.5
  @github/copilot@1.0.102
  cline@3.0.76
)
folder="${TC_TEST_CLIENTS:-${XDG_CACHE_HOME:-$HOME/.cache}/tokcut-test/clients}"

missing=()
for pair in bwrap:bubblewrap socat:socat ip:iproute2 unshare:util-linux zsh:zsh rg:ripgrep; do
  PATH="$PATH:/usr/sbin" type -P "${pair%:*}" >/dev/null || missing+=("${pair#*:}")
done
if [ "${#missing[@]}" -gt 0 ]; then
  apt=(apt-get -qq -o DPkg::Lock::Timeout=600)
  if [ "$(id -u)" -ne 0 ]; then apt=(sudo "${apt[@]}"); fi
  "${apt[@]}" update
  "${apt[@]}" install -y "${missing[@]}"
fi

if [ "$(cat "$folder/installed" 2>/dev/null)" != "${clients[*]}" ]; then
  mkdir -p "$folder"
  # The tests start the binaries in the per-platform packages, which need no install script.
  npm install --prefix "$folder" --ignore-scripts --no-audit --no-fund --loglevel error --save-exact "${clients[@]}"
  echo "${clients[*]}" >"$folder/installed"
fi
