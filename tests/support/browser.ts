/** Debian's Chromium, which .ci/install-dashboard.sh installs. It can resolve no name, so it reaches only loopback. */
export async function launchBrowser(box) {
  const executablePath = Bun.which("chromium");
  if (!executablePath) throw new Error("chromium is missing: run .ci/install-dashboard.sh");
  const { chromium } = await import("playwright-core");
  const args = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
  const noBus = { DBUS_SYSTEM_BUS_ADDRESS: "disabled:", DBUS_SESSION_BUS_ADDRESS: "disabled:" };
  return chromium.launch({ executablePath, args, env: { PATH: box.env.PATH, HOME: box.home, ...noBus } });
}
