<#
.SYNOPSIS
Installs tc and tokcut for one user of Windows, from a release or from the clone that holds this file.
.PARAMETER Prefix
Install in PREFIX\bin (TC_PREFIX; default ~\.local).
.PARAMETER Version
Install this release (TC_VERSION; default the latest).
.PARAMETER BaseUrl
The URL or folder that holds a release's files (TC_BASE_URL).
.PARAMETER FromSource
Build the clone that holds this script, with npm or Bun.
.PARAMETER Uninstall
Remove tc and tokcut from PREFIX\bin.
#>
[CmdletBinding()]
param(
  [string] $Prefix = $env:TC_PREFIX,
  [string] $Version = $env:TC_VERSION,
  [string] $BaseUrl = $env:TC_BASE_URL,
  [switch] $FromSource,
  [switch] $Uninstall
)

# In one block, a cut-off copy does nothing, and `irm URL | iex` leaves no function or setting in the user's session.
& {
  $ErrorActionPreference = 'Stop'
  # Drawing progress makes Windows PowerShell's downloads many times slower.
  $ProgressPreference = 'SilentlyContinue'

  # The release script fills this in, from build/address.ts.
  $projectUrl = ''
  # Windows on Arm runs this build too.
  $platform = 'windows-x64'

  $Version = $Version -replace '^v' -replace '^latest$'
  if (-not $Prefix) { $Prefix = Join-Path $HOME '.local' }
  $bin = Join-Path $ExecutionContext.SessionState.Path.GetUnresolvedProviderPathFromPSPath($Prefix) 'bin'
  $tokcut = Join-Path $bin 'tokcut.exe'
  $tc = Join-Path $bin 'tc.exe'
  $isClone = $PSScriptRoot -and (Test-Path -LiteralPath (Join-Path $PSScriptRoot 'build/executable.ts'))

  function Get-Sum($path) { (Get-FileHash -LiteralPath $path -Algorithm SHA256).Hash }

  function Get-ReleaseFile($source, $name) {
    $target = Join-Path $scratch $name
    try {
      if ($source -match '^https?://') { (New-Object Net.WebClient).DownloadFile("$source/$name", $target) }
      else { Copy-Item -LiteralPath (Join-Path $source $name) -Destination $target }
    } catch {
      throw "Cannot get $source/$name. Nothing was changed."
    }
    $target
  }

  function Get-Release {
    if ($BaseUrl) { $source = $BaseUrl.TrimEnd('/') }
    elseif (-not $projectUrl) {
      throw 'This copy has no address to download from. Run install.ps1 in a clone to build from source, or pass -BaseUrl with the URL or folder of a release.'
    }
    elseif ($Version) { $source = "$projectUrl/releases/download/v$Version" }
    else { $source = "$projectUrl/releases/latest/download" }
    if ($source -like 'file://*') { $source = ([Uri] $source).LocalPath }

    $sums = Get-Content -Raw -LiteralPath (Get-ReleaseFile $source 'SHA256SUMS')
    if ("$sums" -notmatch "(?m)^(\w+)\s+(tc-[\w.+-]+-$platform\.zip)\s*$") { throw "$source has no build for $platform." }
    $expected, $name = $Matches[1], $Matches[2]
    if ($Version -and $name -ne "tc-$Version-$platform.zip") { throw "$source has $name, not version $Version." }
    $archive = Get-ReleaseFile $source $name
    if ((Get-Sum $archive) -ne $expected) { throw "The checksum of $name is wrong. Nothing was changed." }
    Add-Type -AssemblyName System.IO.Compression.FileSystem
    [IO.Compression.ZipFile]::ExtractToDirectory($archive, $scratch)
    Join-Path $scratch 'tc.exe'
  }

  function Build-Clone {
    if (-not $isClone) { throw 'To build from source, run the install.ps1 of a clone.' }
    if ($Version) { throw "-Version picks a release. To build $Version from source, check out its tag." }
    $tool = Get-Command npm, bun -CommandType Application -ErrorAction Ignore | Select-Object -First 1
    if (-not $tool) { throw 'Building needs Bun, or Node.js 20 with npm.' }
    Write-Host "Building tc in $PSScriptRoot"
    Push-Location -LiteralPath $PSScriptRoot
    try {
      $options = if ($tool.Name -like 'npm*') { '--include=dev', '--no-audit', '--no-fund' }
      & $tool install --no-save $options | Out-Host
      if (-not $LASTEXITCODE) { & $tool run --silent build | Out-Host }
      if ($LASTEXITCODE) { throw 'The build failed. Nothing was installed.' }
    } finally {
      Pop-Location
    }
    Join-Path $PSScriptRoot 'build/out/tc.exe'
  }

  # tc.exe is a second name of tokcut.exe. Any other tc.exe belongs to someone else.
  function Test-OurTc { (Test-Path -LiteralPath $tc) -and (Test-Path -LiteralPath $tokcut) -and (Get-Sum $tc) -eq (Get-Sum $tokcut) }

  # Windows lets a running program be renamed, but not replaced or deleted.
  function Move-Aside($path) {
    if (Test-Path -LiteralPath $path) { [IO.File]::Move($path, (Join-Path $bin "tokcut-$([Guid]::NewGuid()).old")) }
  }

  function Remove-Leftovers {
    Get-ChildItem -LiteralPath $bin -ErrorAction Ignore |
      Where-Object Name -Match '^tokcut-[\da-f-]{36}\.(old|exe)$' |
      Remove-Item -ErrorAction Ignore
  }

  function Install-Program($program) {
    $staged = Join-Path $bin "tokcut-$([Guid]::NewGuid()).exe"
    try {
      [void] [IO.Directory]::CreateDirectory($bin)
      [IO.File]::Copy($program, $staged)
    } catch {
      throw "Cannot write to $bin. Choose another folder with -Prefix."
    }
    $installed = try { & $staged --version } catch { $null }
    if (-not $installed -or $LASTEXITCODE) { throw 'The program does not start here. Nothing was changed.' }

    if (Test-OurTc) { Move-Aside $tc }
    Move-Aside $tokcut
    [IO.File]::Move($staged, $tokcut)
    if (Test-Path -LiteralPath $tc) { return "Installed tc $installed as $tokcut. $tc is another file, and was left alone." }
    try { [void] (New-Item -ItemType HardLink -Path $tc -Value $tokcut) } catch { [IO.File]::Copy($tokcut, $tc) }
    "Installed tc $installed in $bin, as tc and tokcut."
  }

  $scratch = Join-Path ([IO.Path]::GetTempPath()) "tc-install-$([Guid]::NewGuid())"
  try {
    if ($Uninstall) {
      if (-not (Test-Path -LiteralPath $tokcut)) { return "tc is not installed in $bin." }
      if (Test-OurTc) { Move-Aside $tc }
      Move-Aside $tokcut
      return "Removed tc from $bin. Settings, stored outputs and agents' hooks were kept: see docs/install.md."
    }
    [void] [IO.Directory]::CreateDirectory($scratch)
    $builds = $FromSource -or ($isClone -and -not $BaseUrl -and -not $projectUrl)
    Install-Program $(if ($builds) { Build-Clone } else { Get-Release })
    if (($env:PATH -split [IO.Path]::PathSeparator).TrimEnd('\', '/') -notcontains $bin) {
      "$bin is not on your PATH. Add it to Path in `"Edit environment variables for your account`", and open a new terminal."
    }
  } finally {
    Remove-Leftovers
    Remove-Item -LiteralPath $scratch -Recurse -Force -ErrorAction Ignore
  }
}
