#!/usr/bin/env bash
# Installs Chromium, which drives the dashboard's tests, and promtool, which checks the metrics.
set -euo pipefail

folder="${TC_TEST_PROMTOOL:-${XDG_CACHE_HOME:-$HOME/.cache}/tokcut-test/promtool}"
apt=(apt-get -qq -o DPkg::Lock::Timeout=600)
as_root=()
if [ "$(id -u)" -ne 0 ]; then as_root=(sudo); fi

if type -P chromium >/dev/null && [ -x "$folder/promtool" ]; then exit 0; fi
"${as_root[@]}" "${apt[@]}" update
"${as_root[@]}" "${apt[@]}" install -y --no-install-recommends chromium fonts-dejavu-core fonts-inter

# Installing the package would also start a Prometheus server, so only unpack it.
mkdir -p "$folder"
cd "$folder"
# Debian 12 has promtool inside the server's package, and later releases in one of its own.
package=prometheus
if [ -n "$(apt-cache madison promtool)" ]; then package=promtool; fi
"${apt[@]}" download "$package"
dpkg-deb --fsys-tarfile ./*.deb | tar -x --strip-components 3 ./usr/bin/promtool
rm ./*.deb
