// The installer's decisions, on releases whose program is a two-line script. release.test.ts installs a real one.
import { expect, test } from "bun:test";
import { existsSync, mkdirSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { hostPlatform, PLATFORMS } from "../../build/platforms.ts";
import { ROOT, sandbox } from "../support/tc.ts";
import { outputOf } from "./support.ts";

const SCRIPT = readFileSync(join(ROOT, "install.sh"), "utf8");
const RUNNABLE = { mode: 0o755 };

function setUp() {
  const box = sandbox();
  const bin = join(box.home, ".local", "bin");
  const release = (version, { platforms = [hostPlatform()], body = `echo ${version}` } = {}) => {
    const folder = join(box.root, `release ${version}`);
    mkdirSync(folder);
    const sums = platforms.map((platform) => {
      const name = `tc-${version}-${platform}.tar.gz`;
      box.write("tc", `#!/bin/sh\n${body} # ${platform}\n`, RUNNABLE);
      outputOf(box.exec(["tar", "-czf", join(folder, name), "tc"]));
      return `${Bun.SHA256.hash(readFileSync(join(folder, name)), "hex")}  ${name}\n`;
    });
    box.write(join(folder, "SHA256SUMS"), sums.join(""));
    return folder;
  };
  const install = (args, env = {}, script = SCRIPT) => box.exec(["sh", "-s", "--", ...args], { input: script, env });
  const installed = () => box.exec([join(bin, "tc")]).stdout.trim();
  return { box, bin, release, install, installed };
}

test("installs both names, upgrades and uninstalls, and leaves nothing behind", () => {
  const { box, bin, release, install, installed } = setUp();
  expect(outputOf(install(["--base-url", release("1.0.0")]))).toContain(`${bin} is not on your PATH`);
  expect(readlinkSync(join(bin, "tc"))).toBe("tokcut");
  const again = install([], { TC_BASE_URL: release("1.1.0"), TC_VERSION: "v1.1.0", PATH: `${bin}:${box.env.PATH}` });
  expect(outputOf(again)).not.toContain("PATH");
  expect(installed()).toBe("1.1.0");
  expect(readdirSync(bin).sort()).toEqual(["tc", "tokcut"]);
  outputOf(install(["--uninstall"]));
  expect([...readdirSync(bin), ...readdirSync(box.temp)]).toEqual([]);
});

test.each([
  ["my tools", "project/my tools"],
  ["~/tools/", "home/tools"],
])("takes the prefix %s", (prefix, folder) => {
  const { box, release, install } = setUp();
  outputOf(install([`--prefix=${prefix}`, `--base-url=file://${release("1.0.0")}/`]));
  expect(existsSync(join(box.root, folder, "bin", "tc"))).toBe(true);
});

test.each([
  ["Linux", "x86_64", "ldd (GNU libc) 2.36", "0", "linux-x64"],
  ["Linux", "aarch64", "musl libc (aarch64)", "0", "linux-arm64-musl"],
  ["Darwin", "x86_64", "", "0", "darwin-x64"],
  ["Darwin", "x86_64", "", "1", "darwin-arm64"],
])("picks the build for %s on %s (%s, Rosetta %s)", (system, cpu, libc, translated, platform) => {
  const { box, bin, release, install } = setUp();
  box.write("stand-ins/uname", `#!/bin/sh\n[ "$1" = -s ] && echo ${system} || echo ${cpu}\n`, RUNNABLE);
  box.write("stand-ins/ldd", `#!/bin/sh\necho '${libc}' >&2; exit 1\n`, RUNNABLE);
  box.write("stand-ins/sysctl", `#!/bin/sh\necho ${translated}\n`, RUNNABLE);
  const folder = release("1.0.0", { platforms: PLATFORMS });
  outputOf(install(["--base-url", folder], { PATH: `${box.cwd}/stand-ins:${box.env.PATH}` }));
  expect(readFileSync(join(bin, "tokcut"), "utf8")).toEndWith(`# ${platform}\n`);
});

test("a failed upgrade names its cause and keeps the old program", () => {
  const { bin, release, install, installed } = setUp();
  outputOf(install(["--base-url", release("1.0.0")]));
  for (const [args, cause] of [
    [["--base-url", release("2.0.0"), "--version", "3.0.0"], "not version 3.0.0"],
    [["--base-url", release("2.1.0", { platforms: ["plan9"] })], "has no build for"],
    [["--base-url", release("2.2.0", { body: "exit 1" })], "does not start here"],
    [["--base-url", "nowhere"], "Cannot get nowhere/SHA256SUMS"],
    [["--from-source"], "install.sh of a clone"],
    [["--prefix"], "--prefix needs a value"],
    [["--force"], "no option --force"],
    [[], "Run ./install.sh in a clone to build from source, or pass --base-url"],
  ]) {
    expect(install(args)).toMatchObject({ status: 1, stderr: expect.stringContaining(cause) });
  }
  expect(installed()).toBe("1.0.0");
  expect(readdirSync(bin).sort()).toEqual(["tc", "tokcut"]);
});

test("another tc is named, and is neither replaced nor removed", () => {
  const { box, bin, release, install, installed } = setUp();
  box.write(join(bin, "tc"), "#!/bin/sh\necho theirs\n", RUNNABLE);
  const other = box.write("sbin/tc", "#!/bin/sh\n", RUNNABLE);
  const report = outputOf(install(["--base-url", release("1.0.0")], { PATH: `${box.cwd}/sbin:${box.env.PATH}` }));
  expect(report).toContain(`${bin}/tc is another file`);
  expect(report).toContain(`another tc at ${other}`);
  outputOf(install(["--uninstall"]));
  expect(installed()).toBe("theirs");
  expect(readdirSync(bin)).toEqual(["tc"]);
});

test("a script that is cut off anywhere changes nothing", () => {
  const { box, release, install } = setUp();
  const folder = release("1.0.0");
  const end = SCRIPT.lastIndexOf("}");
  for (let cut = end; cut > 0; cut -= end - cut < 40 ? 1 : 97)
    install(["--base-url", folder], {}, SCRIPT.slice(0, cut));
  expect([...readdirSync(box.home), ...readdirSync(box.temp)]).toEqual([]);
});
