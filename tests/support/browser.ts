/** Debian's Chromium, which .ci/install-dashboard.sh installs. It can resolve no name, so it reaches only loopback. */
export async function launchBrowser() {
  const executablePath = Bun.which("chromium");
  if (!executablePath) throw new Error("chromium is missing: run .ci/install-dashboard.sh");
  const { chromium } = await import("playwright-core");
  const args = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
  return chromium.launch({ executablePath, args });
}
