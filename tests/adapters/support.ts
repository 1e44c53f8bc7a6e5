// A user's project with the SDKs that .ci/install-sdks.sh installs, and programs to run in it.
import { expect } from "bun:test";
import { cpSync, readFileSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { ERROR, LOG, outputOf } from "../dist/support.ts";
import { spawnOffline } from "../support/offline.ts";
import { scriptedModel } from "../support/scripted-model.ts";
import { ROOT, sandbox, TC } from "../support/tc.ts";

const CACHE = process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache");
const SDKS = join(process.env.TC_TEST_SDKS ?? join(CACHE, "tokcut-test", "sdks"), "node_modules");

/** The SDKs that have a mock model. Each has a program of this name in programs/. */
export const MOCKED = ["ai", "langchain", "openai-agents"];

export const idIn = (digest) => digest.match(/ id=([0-9a-f]{8,})/)?.[1];

/** Puts the SDKs above the project, where both it and the package find them. */
export function addSdks(box) {
  symlinkSync(SDKS, join(box.root, "node_modules"));
  cpSync(join(import.meta.dir, "programs"), box.cwd, { recursive: true });
  box.write("build.log", LOG);
  return box;
}

/** With the built package copied in, since a link would make it look for the SDKs in this checkout. */
export function newProject() {
  const box = addSdks(sandbox({ "package.json": '{ "type": "module" }' }));
  const folder = join(box.cwd, "node_modules", "tokcut");
  for (const path of ["package.json", "build/out/library"])
    cpSync(join(ROOT, path), join(folder, path), { recursive: true });
  symlinkSync(TC, join(folder, "build/out/tc"));
  return box;
}

/** Runs a Node program with the Claude Agent SDK against the scripted model, and returns what that received. */
export async function runWithClaude(box, args, turns, subagents = {}) {
  using model = scriptedModel(turns, subagents);
  const env = {
    ...box.env,
    SHELL: "/bin/bash",
    ANTHROPIC_BASE_URL: model.url,
    ANTHROPIC_API_KEY: "dummy-key",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  };
  const child = spawnOffline(["node", ...args], { url: model.url, cwd: box.cwd, env });
  const [status, stdout, stderr] = await Promise.all([child.exited, child.stdout.text(), child.stderr.text()]);
  return { results: model.results, stdout: outputOf({ status, stdout, stderr }) };
}

export const bash = (as, command) => ({ as, name: "Bash", input: { command } });

/** Runs the README's example for an adapter, and checks that the model got a digest and then the hidden lines. */
export async function expectReadmeExample(box, adapter) {
  const blocks = readFileSync(join(ROOT, "README.md"), "utf8").matchAll(/```js\n(.*?)```/gs);
  const [, example] = blocks.find(([, code]) => code.includes(`"tokcut/${adapter}"`));
  let received: string[];
  if (MOCKED.includes(adapter)) {
    const given = `import { mock } from "./${adapter}.mjs";
      const { model, tools, requests } = mock([["shell", { command: "make" }], ["tc_show", { range: "2-3" }]]);`;
    box.write(
      "example.mjs",
      `${given}\nconst prompt = "go";\n${example}\nconsole.log(JSON.stringify(requests().at(-1)));`,
    );
    received = JSON.parse(outputOf(box.exec(["node", "example.mjs"])));
  } else {
    box.write("example.mjs", `const prompt = "go";\n${example}`);
    const show = ({ 0: { text } }) => ({ name: "mcp__tc__show", input: { id: idIn(text), range: "2-3" } });
    const { results } = await runWithClaude(
      box,
      ["example.mjs"],
      [bash(0, "cat build.log | sort -s -k9; false"), show],
    );
    received = [results[0].text, results[1].text];
  }
  expect(received[0]).toContain(ERROR);
  expect(received[0].length).toBeLessThan(2000);
  expect(received[1]).toContain("copied block 1\ncopied block 2");
}
