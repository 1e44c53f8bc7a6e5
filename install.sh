#!/bin/sh
# Installs tc and tokcut for one user, from a release or from the clone that holds this file.
# The braces make the shell read the whole script before it runs any of it, so a cut-off copy does nothing.
{
set -eu

# The release script fills this in, from build/address.ts.
project_url=''

usage() {
  cat <<'TEXT'
Usage: install.sh [OPTION]...
  --prefix DIR     Install in DIR/bin (TC_PREFIX; default ~/.local)
  --version X.Y.Z  Install this release (TC_VERSION; default the latest)
  --base-url URL   The URL or folder that holds a release's files (TC_BASE_URL)
  --from-source    Build the clone that holds this script, with Bun or npm
  --uninstall      Remove tc and tokcut from DIR/bin
TEXT
}

say() { printf '%s\n' "$*"; }
has() { command -v "$1" >/dev/null 2>&1; }
fail() {
  printf 'install.sh: %s\n' "$*" >&2
  exit 1
}

read_options() {
  prefix=${TC_PREFIX:-} version=${TC_VERSION:-} base_url=${TC_BASE_URL:-} action=install
  while [ $# -gt 0 ]; do
    option=$1
    shift
    case $option in
      --*=*) value=${option#*=} option=${option%%=*} ;;
      --prefix | --version | --base-url)
        [ $# -gt 0 ] || fail "$option needs a value."
        value=$1
        shift
        ;;
    esac
    case $option in
      --prefix) prefix=$value ;;
      --version) version=$value ;;
      --base-url) base_url=$value ;;
      --from-source) action=build ;;
      --uninstall) action=uninstall ;;
      -h | --help) action=help ;;
      *) fail "There is no option $option. See --help." ;;
    esac
  done
  version=${version#v}
  [ "$version" != latest ] || version=''
}

find_bin_folder() {
  # No shell expands the ~ in --prefix=~/tools.
  case ${prefix:=\~/.local} in
    \~ | \~/*) prefix=${HOME:?is not set, so pass --prefix}${prefix#\~} ;;
    /*) ;;
    *) prefix=$PWD/${prefix#./} ;;
  esac
  bin=${prefix%/}/bin
}

# Prints the folder of this script if that is a clone. A piped script has none.
find_clone() {
  if [ -f "$0" ] && [ -f "$(dirname -- "$0")/build/executable.ts" ]; then
    (CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
  fi
}

find_platform() {
  case $(uname -m) in
    x86_64 | amd64) cpu=x64 ;;
    aarch64 | arm64) cpu=arm64 ;;
    *) fail "There is no build for $(uname -m) processors." ;;
  esac
  case $(uname -s) in
    Darwin)
      # A shell under Rosetta reports x86_64.
      [ "$(sysctl -n sysctl.proc_translated 2>/dev/null)" != 1 ] || cpu=arm64
      platform=darwin-$cpu
      ;;
    Linux)
      platform=linux-$cpu
      case $(ldd --version 2>&1) in *musl*) platform=$platform-musl ;; esac
      ;;
    *) fail "This script is for Linux and macOS, not $(uname -s). On Windows, use install.ps1." ;;
  esac
}

fetch() {
  case $base_url in
    http://* | https://*)
      if has curl; then
        curl -fsSL -o "$scratch/$1" "$base_url/$1"
      elif has wget; then
        wget -q -O "$scratch/$1" "$base_url/$1"
      else
        fail "Downloading needs curl or wget."
      fi
      ;;
    *) cp -- "${base_url#file://}/$1" "$scratch/$1" ;;
  esac || fail "Cannot get $base_url/$1. Nothing was changed."
}

sha256_of() {
  if has sha256sum; then
    sha256sum <"$1"
  elif has shasum; then
    shasum -a 256 <"$1"
  else
    fail "Checking the download needs sha256sum or shasum."
  fi
}

download() {
  if [ -n "$base_url" ]; then
    base_url=${base_url%/}
  elif [ -z "$project_url" ]; then
    fail "This copy has no address to download from. Run ./install.sh in a clone to build from source, or pass --base-url with the URL or folder of a release."
  elif [ -n "$version" ]; then
    base_url=$project_url/releases/download/v$version
  else
    base_url=$project_url/releases/latest/download
  fi
  find_platform
  fetch SHA256SUMS
  archive=''
  while read -r sum name; do
    case $name in
      */*) ;;
      tc-*-"$platform".tar.gz) archive=$name expected=$sum ;;
    esac
  done <"$scratch/SHA256SUMS"
  [ -n "$archive" ] || fail "$base_url has no build for $platform."
  [ -z "$version" ] || [ "$archive" = "tc-$version-$platform.tar.gz" ] || fail "$base_url has $archive, not version $version."
  fetch "$archive"
  actual=$(sha256_of "$scratch/$archive")
  [ "${actual%% *}" = "$expected" ] || fail "The checksum of $archive is wrong. Nothing was changed."
  tar -xzf "$scratch/$archive" -C "$scratch" tc || fail "Cannot unpack $archive. Nothing was changed."
  program=$scratch/tc
}

build() {
  [ -n "$clone" ] || fail "To build from source, run the install.sh of a clone."
  [ -z "$version" ] || fail "--version picks a release. To build $version from source, check out its tag."
  say "Building tc in $clone"
  # Installing the dependencies also builds. Bun's and npm's own words are progress, not this script's result.
  if has npm; then
    (cd "$clone" && npm install --include=dev --no-save --no-audit --no-fund && npm run --silent build) >&2
  elif has bun; then
    (cd "$clone" && bun install --no-save && bun run --silent build) >&2
  else
    fail "Building needs Bun, or Node.js 20 with npm."
  fi || fail "The build failed. Nothing was installed."
  program=$clone/build/out/tc
}

# The program is the file tokcut, and tc is a link to it. Any other tc belongs to someone else.
is_our_link() { [ "$(readlink "$bin/tc")" = tokcut ]; }

put_in_place() {
  { mkdir -p "$bin" && [ -w "$bin" ]; } || fail "Cannot write to $bin. Choose another folder with --prefix."
  [ ! -d "$bin/tokcut" ] || fail "$bin/tokcut is a folder. Nothing was changed."
  # A rename within one folder is atomic, and leaves a running tc alone.
  staged=$(mktemp "$bin/.tokcut.XXXXXX")
  cp "$program" "$staged"
  chmod 755 "$staged"
  installed=$("$staged" --version </dev/null) ||
    fail "The program does not start here (on Alpine it needs: apk add libstdc++). Nothing was changed."
  mv -f "$staged" "$bin/tokcut"
  [ -e "$bin/tc" ] || [ -L "$bin/tc" ] || ln -s tokcut "$bin/tc"
}

report() {
  if is_our_link; then
    say "Installed tc $installed in $bin, as tc and tokcut."
  else
    say "Installed tc $installed as $bin/tokcut. $bin/tc is another file, and was left alone."
  fi
  # iproute2's tc is in sbin, which is on the PATH of some shells only.
  say "$PATH:/usr/sbin:/sbin" | tr : '\n' | while IFS= read -r folder; do
    if [ -x "$folder/tc" ] && [ "$(readlink "$folder/tc")" != tokcut ] && [ "$folder" != "$bin" ]; then
      say "There is another tc at $folder/tc. The name tokcut always means this program."
      break
    fi
  done
  case :$PATH: in
    *:"$bin":* | *:"$bin"/:*) ;;
    *) say "$bin is not on your PATH. Add this to your shell's profile: export PATH=\"$bin:\$PATH\"" ;;
  esac
}

uninstall() {
  if is_our_link; then rm "$bin/tc"; fi
  if [ -e "$bin/tokcut" ]; then
    rm "$bin/tokcut"
    say "Removed tc from $bin. Settings, stored outputs and agents' hooks were kept: see docs/install.md."
  else
    say "tc is not installed in $bin."
  fi
}

install() {
  staged='' scratch=$(mktemp -d) clone=$(find_clone)
  trap 'rm -rf "$scratch" ${staged:+"$staged"}' EXIT
  trap 'exit 1' HUP INT TERM
  if [ "$action" = build ] || { [ -n "$clone" ] && [ -z "$base_url$project_url" ]; }; then build; else download; fi
  put_in_place
  report
}

read_options "$@"
case $action in
  help) usage ;;
  uninstall) find_bin_folder; uninstall ;;
  *) find_bin_folder; install ;;
esac
exit
}
