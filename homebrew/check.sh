#!/usr/bin/env bash
# Checks a release's formula under the real Homebrew: install, test, audit --strict, and an upgrade, after which an
# agent's hooks must still work. All of it happens in a scratch folder. docs/install.md says what it needs.
# Usage: check.sh CLONE_OF_HOMEBREW RELEASE_FOLDER
set -euo pipefail
[ $# -eq 2 ] || { echo "Usage: $0 CLONE_OF_HOMEBREW RELEASE_FOLDER" >&2 && exit 2; }

scratch=$(cd "$(mktemp -d)" && pwd -P)
trap 'rm -rf "$scratch"' EXIT
prefix=$scratch/brew
formula=local/tokcut/tokcut

export HOME=$scratch/home HOMEBREW_NO_AUTO_UPDATE=1 HOMEBREW_NO_ANALYTICS=1 HOMEBREW_NO_INSTALL_FROM_API=1
unset TC_HOME CLAUDE_CONFIG_DIR XDG_CONFIG_HOME XDG_DATA_HOME XDG_CACHE_HOME
mkdir "$HOME"
git clone --quiet "$1" "$prefix"
# The formula depends on nothing, so an empty core tap will do.
git init --quiet "$prefix/Library/Taps/homebrew/homebrew-core"
tap=$prefix/Library/Taps/local/homebrew-tokcut
git init --quiet "$tap"
mkdir "$tap/Formula"
release=$(cd "$2" && pwd)
file=$tap/Formula/tokcut.rb
cp "$release/tokcut.rb" "$file"
cd "$HOME"

# Homebrew's bin stays off the PATH, which is when only the Cellar's own path leads to tc.
brew() {
  echo "+ brew $*"
  "$prefix/bin/brew" "$@"
}

brew --version
brew audit --strict --skip-style "$formula"

# The release is not published yet, so its archives go into a folder with the path of their address.
downloads=$(sed -n 's|^ *url "https*://\(.*\)/.*|\1|p' "$file" | sort -u)
mkdir -p "$scratch/web/$downloads"
cp "$release"/tc-*.tar.gz "$scratch/web/$downloads"
sed "s|url \"https*://|url \"file://$scratch/web/|" "$release/tokcut.rb" | tee "$scratch/local.rb" >"$file"
brew install "$formula"
brew test "$formula"

"$prefix/bin/tc" init claude
old_keg=$(cd "$prefix/opt/tokcut" && pwd -P)
awk '{ print } /^  license / { print "  revision 1" }' "$scratch/local.rb" >"$file"
brew upgrade "$formula"
brew cleanup "$formula"
[ ! -e "$old_keg" ] || { echo "The upgrade left $old_keg in place." >&2 && exit 1; }
if grep -r /Cellar/ "$HOME/.claude"; then exit 1; fi
"$prefix/bin/tc" doctor

echo "The formula passes, and the hooks work after an upgrade."
