#!/usr/bin/env bash
# Installs the agent SDKs that tests/adapters runs.
set -euo pipefail

packages=(
  @anthropic-ai/claude-agent-sdk@0.3.358
  @langchain/core@1.5.1
  @openai/agents@0.20.0
  @types/node@22.20.8
  ai@7.1.21
  langchain@1.6.7
  zod@4.6.7
)
folder="${TC_TEST_SDKS:-${XDG_CACHE_HOME:-$HOME/.cache}/tokcut-test/sdks}"

if [ "$(cat "$folder/installed" 2>/dev/null)" != "${packages[*]}" ]; then
  mkdir -p "$folder"
  npm install --prefix "$folder" --ignore-scripts --no-audit --no-fund --loglevel error --save-exact "${packages[@]}"
  echo "${packages[*]}" >"$folder/installed"
fi
