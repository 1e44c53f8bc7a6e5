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
  @earendil-works/pi-coding-agent@1.11.0
  "@kilocode/cli-$(node -p 'process.platform + "-" + process.arch')@7.7.9"
)
python_clients=(hermes-agent==0.19.0 mistral-vibe==3.0.2)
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

# Mistral Vibe needs Python 3.12. The two pin different versions of their libraries, so each gets an environment.
for client in "${python_clients[@]}"; do
  environment="$folder/${client%==*}"
  if [ "$(cat "$environment/installed" 2>/dev/null)" = "$client" ]; then continue; fi
  python=python3
  if ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 12))'; then
    python="$folder/python/bin/python"
    [ -x "$python" ] || micromamba create -q -y -p "$folder/python" -c conda-forge python=3.12
  fi
  "$python" -m venv --clear "$environment"
  "$environment/bin/pip" install -q "$client"
  echo "$client" >"$environment/installed"
done
