// install.ps1 under PowerShell for Linux, on releases whose tc.exe is a two-line script.
import { expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { version as packageVersion } from "../../package.json";
import { ROOT, sandbox } from "../support/tc.ts";
import { describeWine, PWSH } from "../support/wine.ts";
import { execAsync, outputOf } from "./support.ts";

const SCRIPT = readFileSync(join(ROOT, "install.ps1"), "utf8");
const POWERSHELL = [PWSH, "-NoProfile", "-NonInteractive"];
const OFFLINE = { POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off" };

function setUp() {
  const box = sandbox({ "install.ps1": SCRIPT });
  const bin = join(box.home, ".local", "bin");
  const release = (version, { platform = "windows-x64", body = `echo ${version}`, sum = "" } = {}) => {
    const [folder, name] = [join(box.root, `release [${version}]`), `tc-${version}-${platform}.zip`];
    const archive = zipSync({ "tc.exe": [Buffer.from(`#!/bin/sh\n${body}\n`), { os: 3, attrs: 0o100755 << 16 }] });
    box.write(join(folder, name), archive);
    box.write(join(folder, "SHA256SUMS"), `${sum || Bun.SHA256.hash(archive, "hex")}  ${name}\n`);
    return folder;
  };
  const install = (args, env = {}) =>
    box.exec([...POWERSHELL, "-File", "install.ps1", ...args], { env: { ...OFFLINE, ...env } });
  const installed = () => box.exec([join(bin, "tc.exe")]).stdout.trim();
  return { box, bin, release, install, installed };
}

describeWine("install.ps1", () => {
  test("installs both names, upgrades and uninstalls, and leaves nothing behind", () => {
    const { box, bin, release, install, installed } = setUp();
    expect(outputOf(install(["-BaseUrl", release("1.0.0")]))).toContain(`${bin} is not on your PATH`);
    const again = install([], { TC_BASE_URL: release("1.1.0"), TC_VERSION: "v1.1.0", PATH: `${bin}:${box.env.PATH}` });
    expect(outputOf(again)).not.toContain("PATH");
    expect([installed(), ...readdirSync(bin).sort()]).toEqual(["1.1.0", "tc.exe", "tokcut.exe"]);
    outputOf(install(["-Uninstall"]));
    expect([...readdirSync(bin), ...readdirSync(box.temp).filter((name) => name.startsWith("tc-"))]).toEqual([]);
  });

  test("a failed upgrade names its cause and keeps the old program", () => {
    const { bin, release, install, installed } = setUp();
    outputOf(install(["-BaseUrl", release("1.0.0")]));
    for (const [args, cause] of [
      [["-BaseUrl", release("2.0.0"), "-Version", "3.0.0"], "3.0.0"],
      [["-BaseUrl", release("2.1.0", { platform: "plan9" })], "windows-x64"],
      [["-BaseUrl", release("2.2.0", { body: "exit 1" })], "does not start here"],
      [["-BaseUrl", release("2.3.0", { sum: "abc" })], "The checksum"],
      [["-BaseUrl", "nowhere"], "Cannot get nowhere/SHA256SUMS"],
      [["-FromSource"], "install.ps1 of a clone"],
      [[], "has no address"],
    ]) {
      const { status, stderr } = install(args);
      expect([status, Bun.stripANSI(stderr).split("~\n").at(-1)]).toEqual([1, expect.stringContaining(cause)]);
    }
    expect([installed(), ...readdirSync(bin).sort()]).toEqual(["1.0.0", "tc.exe", "tokcut.exe"]);
  });

  test("another tc is neither replaced nor removed", () => {
    const { box, bin, release, install, installed } = setUp();
    box.write(join(bin, "tc.exe"), "#!/bin/sh\necho theirs\n", { mode: 0o755 });
    expect(outputOf(install(["-BaseUrl", release("1.0.0")]))).toContain("is another file");
    outputOf(install(["-Uninstall"]));
    expect([installed(), ...readdirSync(bin)]).toEqual(["theirs", "tc.exe"]);
  });

  test("builds a clone", () => {
    const { box, install, installed } = setUp();
    box.write("build/executable.ts", "");
    box.write("build/out/tc.exe", "#!/bin/sh\ncat calls\n", { mode: 0o755 });
    box.write("stand-ins/npm", '#!/bin/sh\necho "$*" >> calls\n', { mode: 0o755 });
    outputOf(install([], { PATH: `${box.cwd}/stand-ins:${box.env.PATH}` }));
    expect(installed()).toBe("install --no-save --include=dev --no-audit --no-fund\nrun --silent build");
  });

  test("a release's copy installs with irm | iex, into a prefix with a space", async () => {
    const { box, release } = setUp();
    const folder = release(packageVersion);
    const routes = {
      "/releases/latest/download/:name": ({ params }) =>
        new Response(Bun.file(join(folder, params.name)), { headers: { "content-type": "application/octet-stream" } }),
    };
    await using server = Bun.serve({ hostname: "127.0.0.1", port: 0, routes });
    const { origin } = server.url;
    outputOf(
      box.exec([process.execPath, join(ROOT, "build/release.ts"), "--index-only", "--out", folder, "--url", origin]),
    );
    const command = `irm ${origin}/releases/latest/download/install.ps1 | iex`;
    outputOf(await execAsync(box, [...POWERSHELL, "-Command", command], { ...OFFLINE, TC_PREFIX: "my tools" }));
    expect(existsSync(join(box.cwd, "my tools/bin/tc.exe"))).toBe(true);
  });
});
