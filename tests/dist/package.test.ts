import { describe, expect, test } from "bun:test";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { addSdks, expectReadmeExample, MOCKED } from "../adapters/support.ts";
import { ROOT, sandbox } from "../support/tc.ts";
import { describeAll, ERROR, expectToDigest, LOG, outputOf, SLOW_MS } from "./support.ts";

const TYPED = `import { type CompressResult, compress, outline, show } from "tokcut";
const digest: CompressResult = await compress("text", { stage: "debug" });
export const text: string = await show(digest.id ?? "", { range: [1, 2] });
export const line: number = (await outline("a.py")).definitions[0].start;
// @ts-expect-error
await compress("text", { stage: "nap" });
`;

const newProject = () =>
  sandbox({
    "package.json": '{ "type": "module" }',
    "build.log": LOG,
    "main.mjs": readFileSync(join(import.meta.dir, "consumer.mjs")),
    "typed.ts": TYPED,
  });

function expectLibrary(box, runtime) {
  const { digest, ...rest } = JSON.parse(outputOf(box.exec([runtime, "main.mjs"])));
  expect(digest).toMatchObject({ compressed: true, content: expect.stringContaining(ERROR) });
  expect(digest.content).toContain(`fetch(${digest.id})`);
  expect(rest).toEqual({
    fromBytes: digest.content,
    unchanged: ["", "\ufeffé\r\n\ud83d"],
    original: LOG,
    found: `1701\t${ERROR}\n`,
    end: "copied block 2999\n",
    names: ["greet"],
    searched: "build.log",
    used: true,
    lines: 1,
    missing: ["greet_nobody"],
    isUserError: true,
  });
}

function expectTypes(box) {
  const tsc = [process.execPath, join(ROOT, "node_modules/typescript/bin/tsc")];
  const checked = box.exec([...tsc, "--noEmit", "--strict", "--module", "nodenext", "--target", "es2022", "typed.ts"]);
  expect(checked).toMatchObject({ status: 0, stdout: "" });
}

describe("the library, linked from this checkout", () => {
  const linked = () => {
    const box = newProject();
    mkdirSync(join(box.cwd, "node_modules"));
    symlinkSync(ROOT, join(box.cwd, "node_modules", "tokcut"));
    return box;
  };
  test("works under Bun", () => expectLibrary(linked(), process.execPath));
  test.if(Bun.which("node") !== null)("works under Node", () => expectLibrary(linked(), "node"));
  test("has types that need neither Bun's nor Node's", () => expectTypes(linked()));
});

describeAll("the package, installed outside the checkout", () => {
  // The real environment has the registry's settings and the cache, but an outer `npm test` must not show through.
  const outer = Object.entries(process.env).filter(([name]) => !name.startsWith("npm_") && name !== "TC_HOME");
  const PATH = process.env.PATH.split(":").filter((folder) => !folder.includes("node_modules"));
  const env = { ...Object.fromEntries(outer), HOME: homedir(), PATH: PATH.join(":") };
  const npm = (box, args, cwd) =>
    outputOf(box.exec(["npm", ...args, "--prefer-offline", "--no-audit", "--no-fund"], { env, cwd }));

  async function expectInstalled(box) {
    for (const name of ["tc", "tokcut"]) expectToDigest(box, join(box.cwd, "node_modules", ".bin", name));
    expectLibrary(box, "node");
    expectLibrary(box, process.execPath);
    expectTypes(box);
    // The SDKs are optional peers, which npm leaves to the user.
    expect(
      ["ai", "langchain", "@openai", "@anthropic-ai"].filter((name) => existsSync(join(box.cwd, "node_modules", name))),
    ).toEqual([]);
    addSdks(box);
    for (const adapter of [...MOCKED, "claude-agent-sdk"]) await expectReadmeExample(box, adapter);
  }

  test(
    "from npm pack",
    async () => {
      const box = newProject();
      npm(box, ["pack", "--pack-destination", box.temp], ROOT);
      const tarball = readdirSync(box.temp).find((name) => name.endsWith(".tgz"));
      npm(box, ["install", "--ignore-scripts", join(box.temp, tarball)]);
      await expectInstalled(box);
    },
    SLOW_MS,
  );

  test(
    "from a git URL",
    async () => {
      const box = newProject();
      const clone = join(box.root, "clone");
      const isSource = (path) => !/^\/(?:\.git|node_modules|tests|build\/out)$/.test(path.slice(ROOT.length));
      cpSync(ROOT, clone, { recursive: true, filter: isSource });
      const commit = "git init -q && git add -A && git -c user.name=test -c user.email=test@example.com commit -qm all";
      outputOf(box.exec(["sh", "-c", commit], { cwd: clone }));
      npm(box, ["install", `git+file://${clone}`]);
      expect(existsSync(join(box.cwd, "node_modules", "bun"))).toBe(false);
      await expectInstalled(box);
    },
    SLOW_MS,
  );
});
