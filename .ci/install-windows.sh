#!/usr/bin/env bash
# Installs Wine, which runs the Windows build, and PowerShell, which runs install.ps1 and the hooks written for it.
set -euo pipefail
[ "$(uname -sm)" = "Linux x86_64" ] || exit 0

cache="${XDG_CACHE_HOME:-$HOME/.cache}/tokcut-test"

if ! type -P wine >/dev/null || ! type -P x86_64-w64-mingw32-gcc >/dev/null; then
  apt=(apt-get -qq -o DPkg::Lock::Timeout=600)
  if [ "$(id -u)" -ne 0 ]; then apt=(sudo "${apt[@]}"); fi
  "${apt[@]}" update
  "${apt[@]}" install -y --no-install-recommends wine wine64 gcc-mingw-w64-x86-64-win32
fi

export WINEPREFIX="$cache/wine" WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
if [ ! -f "$WINEPREFIX/ready" ]; then
  mkdir -p "$WINEPREFIX"
  wine winecfg -v win10
  # Bun takes its random bytes from a library that Wine 8 lacks.
  library="$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll"
  [ -f "$library" ] || x86_64-w64-mingw32-gcc -shared -o "$library" -x c - -ladvapi32 <<'C'
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return RtlGenRandom(data, size); }
C
  touch "$WINEPREFIX/ready"
fi

if ! PATH="$PATH:$cache/powershell/bin" type -P pwsh >/dev/null; then
  micromamba create --quiet --yes --prefix "$cache/powershell" --channel conda-forge powershell
fi
