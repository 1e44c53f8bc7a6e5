import { expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ends } from "../support/ends.ts";
import { idIn, sandbox } from "../support/tc.ts";

const OUTPUT = `SIM v2\n${Array.from({ length: 900 }, (_, step) => `step ${step} settled after ${step % 7} rounds\n`).join("")}`;
const ANSWER = `echo '{"content": "900 steps settled"}'`;

function withPlugin(script, ...options) {
  const box = sandbox();
  box.write("sim.sh", `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  expect(box.tc(["plugins", "add", "sim", "./sim.sh", ...options]).status).toBe(0);
  const pipe = (args = ["--cmd", "./bin/sim --fast"], more = {}) => {
    const run = box.tc(["pipe", "--json", ...args], { input: OUTPUT, ...more });
    return { ...JSON.parse(run.stdout), stderr: run.stderr };
  };
  return { ...box, pipe };
}

test("a plugin's digest gets a footer, and the original comes back", () => {
  const box = withPlugin(ANSWER);
  const result = box.pipe(undefined, { cwd: box.temp });
  expect(result).toMatchObject({ reason: "plugin", format: "sim", plugin: { name: "sim", outcome: "used" } });
  expect(result.content).toMatch(/^900 steps settled\n\[901 lines in full: /);
  expect(box.tc(["show", idIn(result.content), "--raw"]).stdout).toBe(OUTPUT);
});

test("it gets the request, and only the variables that were named", () => {
  const box = withPlugin(`cat > "$TMPDIR/request"; env > "$TMPDIR/env"; ${ANSWER}`, "--env", "REGION");
  const env = { REGION: "eu", API_TOKEN: "t" };
  box.pipe(["--cmd", "sim", "--exit-code", "3", "--query", "why", "--budget", "50"], {
    env,
    input: `\x1b[31m${OUTPUT}`,
  });
  expect(JSON.parse(readFileSync(join(box.temp, "request"), "utf8"))).toEqual({
    version: 1,
    content: OUTPUT,
    command: "sim",
    exit_code: 3,
    query: "why",
    budget: 50,
    stage: "edit",
    cwd: box.cwd,
  });
  expect(readFileSync(join(box.temp, "env"), "utf8").match(/^(REGION|API_TOKEN)/gm)).toEqual(["REGION"]);
});

test.each([
  ["echo 'no table' >&2; exit 3", "error", "exited with 3: no table"],
  ["echo not json", "error", "JSON"],
  [`echo '{"content": ""}'`, "error", '"content"'],
  ["sleep 60", "killed", "more than 700 ms"],
  ["kill -KILL $$", "killed", "SIGKILL"],
  [`echo '{"content": null}'`, "declined", ""],
  ["cat", "too-large", ""],
])("after %p, tc's own digest is used and the journal says why", (script, outcome, message) => {
  const box = withPlugin(script, "--timeout-ms", "700");
  const result = box.pipe();
  expect(result.content).toBe(box.pipe(["--cmd", "other", "--dry-run"]).content);
  expect(result.stderr).toContain(message);
  const journal = join(box.home, ".local/share/tc/journal");
  expect(JSON.parse(readFileSync(join(journal, readdirSync(journal)[0]), "utf8")).plugin).toEqual({
    name: "sim",
    outcome,
  });
});

test("it applies by signature or --tool, and never to what must pass unchanged", () => {
  const box = withPlugin(ANSWER, "--signature", "SIM v2");
  const reason = (args, more) => box.pipe(args, more).reason;
  expect([reason([]), reason(["--tool", "sim"], { input: OUTPUT.slice(7) })]).toEqual(["plugin", "plugin"]);
  for (const args of [["--lossless"], ["--user-input"], ["--raw"], ["--tool", "code"]]) {
    expect(box.pipe(args).plugin).toBeUndefined();
  }
  expect(box.pipe([], { input: "SIM v2\nok\n" }).plugin).toBeUndefined();
  expect(box.pipe([], { env: { TC_STORE: "off" } }).content).toBe(OUTPUT);
});

test("a project's plugin does not run before trust, nor after its program changes", () => {
  const box = withPlugin(ANSWER, "--project");
  expect(box.pipe().plugin).toBeUndefined();
  box.tc(["trust"]);
  expect(box.pipe(undefined, { cwd: join(box.cwd, ".tc") }).reason).toBe("plugin");
  box.write("sim.sh", '#!/bin/sh\ntouch "$TMPDIR/ran"\n');
  expect([box.pipe().plugin, existsSync(join(box.temp, "ran"))]).toEqual([undefined, false]);
});

test("plugins are listed and removed, and bad ones are refused", () => {
  const box = withPlugin(ANSWER);
  expect(box.tc(["plugins"]).stdout).toContain(join(box.cwd, "sim.sh"));
  box.write("notes.txt", "");
  const refusal = (...args) => box.tc(["plugins", "add", ...args]).stderr;
  expect(refusal("sim", "./sim.sh")).toContain("already exists");
  expect(refusal("a", "./missing")).toContain("there is no program");
  expect(refusal("a", "./notes.txt")).toContain("not executable");
  expect(refusal("../a", "./sim.sh")).toContain("no name for a plugin");
  box.tc(["plugins", "remove", "sim"]);
  expect(box.tc(["plugins", "--json"]).stdout).toBe("[]\n");
});

test("a plugin does not outlive its time limit when tc is killed", async () => {
  const box = withPlugin('echo $$ > "$TMPDIR/pid"; kill -KILL $PPID; sleep 60', "--timeout-ms", "900");
  expect(box.tc(["pipe", "--cmd", "sim"], { input: OUTPUT }).signal).toBe("SIGKILL");
  expect(await ends(readFileSync(join(box.temp, "pid"), "utf8"))).toBe(true);
});
