#!/bin/sh
# Checks that an executable does its main jobs on this machine.
# Usage: smoke.sh [EMULATOR...] PROGRAM, with absolute paths.
set -eu

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export TC_HOME=state

expect() {
  grep -q -- "$2" "$1" || { echo "smoke.sh: $1 lacks \"$2\":" >&2 && cat "$1" >&2 && exit 1; }
}

awk 'BEGIN { for (n = 1; n <= 3000; n++) print (n == 1700 ? "error: the disk is full" : "copied block " n) }' |
  tee log | "$@" pipe >piped
expect piped 'error: the disk is full'
id=$(sed -n 's/.* show \([0-9a-f]\{8,\}\).*/\1/p' piped)
"$@" show "$id" --raw | cmp - log

"$@" ci log >explained
expect explained 'error: the disk is full'

"$@" recall disk >recalled
expect recalled "$id"

printf 'def greet(name):\n    return name\n' >sample.py
"$@" outline sample.py >outlined
expect outlined 'def greet(name)'

"$@" run -- sh -c 'cat log; exit 3' >ran || echo "status $?" >>ran
expect ran 'error: the disk is full'
expect ran 'lines in full'
expect ran 'status 3'

echo "tc $("$@" --version) works"
