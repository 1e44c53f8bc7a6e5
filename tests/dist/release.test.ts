// A real release, served from loopback with GitHub's paths.
import { afterAll, beforeAll, beforeEach, expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { buildExecutable } from "../../build/executable.ts";
import { hostRuntime, PLATFORMS } from "../../build/platforms.ts";
import { version } from "../../package.json";
import { ROOT, sandbox } from "../support/tc.ts";
import { describeAll, execAsync, expectToDigest, outputOf, SLOW_MS } from "./support.ts";

const release = (box, args) => box.exec([process.execPath, join(ROOT, "build", "release.ts"), ...args]);
const smoke = (box, program) => outputOf(box.exec(["sh", join(ROOT, "build", "smoke.sh"), program]));

test("the formula gets each archive's sum, and loses the platforms that a release lacks", () => {
  const names = PLATFORMS.filter((name) => name.startsWith("linux")).map((name) => `tc-${version}-${name}.tar.gz`);
  const box = sandbox(Object.fromEntries(names.map((name) => [name, name])));
  outputOf(release(box, ["--index-only", "--out", ".", "--url", "https://example.com/tc/"]));
  const formula = readFileSync(join(box.cwd, "tokcut.rb"), "utf8");
  for (const name of names.filter((name) => !name.includes("musl"))) {
    const url = `https://example.com/tc/releases/download/v${version}/${name}`;
    expect(formula).toContain(`url "${url}"\n      sha256 "${Bun.SHA256.hash(name, "hex")}"`);
  }
  expect(formula).not.toMatch(/on_macos|@[A-Z]/);
  expect(formula).toContain(`version "${version}"`);
  outputOf(release(box, ["--index-only", "--out", ".", "--url", "https://github.com/example/tc"]));
  expect(readFileSync(join(box.cwd, "tokcut.rb"), "utf8")).not.toContain('version "');
  expect(release(box, ["beos"])).toMatchObject({ status: 1, stdout: expect.stringContaining("no platform beos") });
});

describeAll("a release", () => {
  const WHOLE = (bytes) => bytes;
  let [server, origin, folder, damage] = [];

  beforeAll(() => {
    const box = sandbox();
    folder = box.cwd;
    server = Bun.serve({
      hostname: "127.0.0.1",
      port: 0,
      routes: {
        "/releases/latest/download/:name": ({ params }) =>
          Response.redirect(`/releases/download/v${version}/${params.name}`),
        [`/releases/download/v${version}/:name`]: ({ params: { name } }) =>
          new Response((name.endsWith(".gz") ? damage : WHOLE)(readFileSync(join(folder, name)))),
      },
      fetch: () => new Response("Not found", { status: 404 }),
    });
    origin = server.url.origin;
    outputOf(release(box, ["host", "--out", folder, "--url", origin]));
  }, SLOW_MS);
  beforeEach(() => {
    damage = WHOLE;
  });
  afterAll(() => server.stop());

  const curlToShell = (box, options = "") =>
    execAsync(box, ["sh", "-c", `curl -fsSL ${origin}/releases/latest/download/install.sh | sh -s -- ${options}`]);

  test.each(["", `--version ${version}`])("installs with curl | sh %s", async (options) => {
    const box = sandbox();
    expect(outputOf(await curlToShell(box, options))).toContain(`Installed tc ${version}`);
    expectToDigest(box, join(box.home, ".local/bin/tc"));
    expect(smoke(box, join(box.home, ".local/bin/tokcut"))).toBe(`tc ${version} works\n`);
  });

  test.each([
    ["corrupt", (bytes) => bytes.fill(0, 5000, 5100)],
    ["cut-off", (bytes) => bytes.subarray(0, bytes.length >> 1)],
  ])("refuses a %s archive", async (_, change) => {
    const box = sandbox();
    damage = change;
    expect(await curlToShell(box)).toMatchObject({ status: 1, stderr: expect.stringContaining("checksum") });
    expect([...readdirSync(box.home), ...readdirSync(box.temp)]).toEqual([]);
  });

  test("refuses a version that was never released", async () => {
    const { status, stderr } = await curlToShell(sandbox(), "--version 99.0.0");
    expect([status, stderr]).toEqual([1, expect.stringContaining("v99.0.0/SHA256SUMS")]);
  });

  test("passes the formula's install and test steps", async () => {
    const box = sandbox();
    const steps = await execAsync(box, ["ruby", join(import.meta.dir, "brew.rb"), join(folder, "tokcut.rb"), box.cwd]);
    expect(outputOf(steps)).toBe("installed and tested\n");
    expect(readFileSync(join(box.cwd, "etc/bash_completion.d/tc"), "utf8")).toContain("complete ");
    expect(existsSync(join(box.cwd, "share/zsh/site-functions/_tokcut"))).toBe(true);
  });
});

describeAll("the other builds", () => {
  test("bytecode, as built for another platform, passes the smoke test", async () => {
    const box = sandbox();
    await buildExecutable(join(box.cwd, "tc"), hostRuntime());
    expect(smoke(box, join(box.cwd, "tc"))).toBe(`tc ${version} works\n`);
  });
});

describeAll("linters", () => {
  const tools =
    process.env.TC_TEST_DIST ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "tokcut-test/dist");
  const actionlint = Bun.which("actionlint", { PATH: `${process.env.PATH}:${tools}/bin` });
  const findings = (argv) => sandbox().exec(argv, { cwd: ROOT });

  const ciScripts = readdirSync(join(ROOT, ".ci")).map((name) => `.ci/${name}`);

  test("shellcheck passes the scripts", () => {
    expect(findings(["shellcheck", "install.sh", "build/smoke.sh", "homebrew/check.sh", ...ciScripts])).toMatchObject({
      status: 0,
      stdout: "",
    });
  });

  test("actionlint passes the workflows", () => {
    const workflows = readdirSync(join(ROOT, ".github/workflows")).map((name) => `.github/workflows/${name}`);
    expect(findings([actionlint, ...workflows])).toMatchObject({ status: 0, stdout: "" });
  });
});
