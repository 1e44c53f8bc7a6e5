#!/usr/bin/env bash
# Installs MCP's conformance suite and the reference servers that tests/mcp puts behind the proxy.
set -euo pipefail

packages=(
  @modelcontextprotocol/conformance@0.1.16
  @modelcontextprotocol/server-everything@2026.8.31
  @modelcontextprotocol/server-filesystem@2026.8.31
)
folder="${TC_TEST_MCP:-${XDG_CACHE_HOME:-$HOME/.cache}/tokcut-test/mcp}"

if [ "$(cat "$folder/installed" 2>/dev/null)" != "${packages[*]}" ]; then
  mkdir -p "$folder"
  npm install --prefix "$folder" --ignore-scripts --no-audit --no-fund --save-exact "${packages[@]}"
  echo "${packages[*]}" >"$folder/installed"
fi
