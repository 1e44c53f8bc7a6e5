import { expect, test } from "bun:test";
import { cpSync, existsSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describeAll, ERROR, LOG, outputOf } from "../dist/support.ts";
import { CLIENT_TIMEOUT } from "../support/clients.ts";
import { ROOT } from "../support/tc.ts";
import { bash, expectReadmeExample, idIn, MOCKED, newProject, runWithClaude } from "./support.ts";

const SOURCE = readFileSync(join(ROOT, "src/system/files.ts"), "utf8");
const MAKE = ["shell", { command: "make" }];
const READ = ["read_file", { command: "files.ts" }];

for (const sdk of MOCKED) {
  describeAll(`the adapter for ${sdk}`, () => {
    function converse(calls, options = {}, box = newProject()) {
      box.write("files.ts", SOURCE);
      const args = [sdk, JSON.stringify(calls), JSON.stringify({ tc: true, ...options })];
      return JSON.parse(outputOf(box.exec(["node", "converse.mjs", ...args])));
    }

    test("runs its README example", () => expectReadmeExample(newProject(), sdk));

    test("the model's history never changes, the application keeps the originals, and the ledger counts once", () => {
      const box = newProject();
      const { requests, kept } = converse([MAKE, ["tc_show", {}], ["tc_show", { id: "00000000" }]], {}, box);
      const [digest, original, mistake] = requests.at(-1);
      expect(digest).toContain("tc_show");
      expect([original, kept[0]]).toEqual([LOG, LOG]);
      expect(mistake).toContain("00000000");
      expect(requests).toEqual([[], [digest], [digest, original], [digest, original, mistake]]);
      expect(JSON.parse(box.tc(["list", "--json"]).stdout)).toHaveLength(1);
    });

    test("source arrives whole, and a second read refers to the first only while that is in the history", () => {
      const [first, second] = converse([READ, READ]).requests.at(-1);
      expect(first).toBe(SOURCE);
      expect(second.length).toBeLessThan(300);
      expect(converse([READ, READ], { trims: true }).requests.at(-1)).toEqual([SOURCE]);
    });

    test("a thrown error and a structured result are digested", () => {
      const box = newProject();
      const rows = Array.from({ length: 800 }, (_, id) => ({ id, status: id === 500 ? "failed" : "ok" }));
      box.write("rows.json", JSON.stringify(rows));
      const { requests } = converse(
        [
          ["shell", { command: "crash" }],
          ["shell", { command: "list" }],
        ],
        {},
        box,
      );
      const [error, list] = requests.at(-1);
      expect([error.includes(ERROR), list.includes("failed")]).toEqual([true, true]);
      expect(error.length + list.length).toBeLessThan(8000);
    });

    test("approvals are asked and obeyed as without tc", () => {
      const deploy = ["deploy", { command: "deploy" }];
      const [without, withTc] = [false, true].map((tc) =>
        converse([deploy, MAKE, deploy], { tc, approves: [false, true] }),
      );
      expect(without).toMatchObject({ asked: ["deploy", "deploy"], ran: ["shell", "deploy"] });
      expect(withTc).toMatchObject({ asked: without.asked, ran: without.ran, kept: without.kept });
      const [refusal, , approved] = withTc.requests.at(-1);
      expect([refusal, approved.length < 2000]).toEqual([without.requests.at(-1)[0], true]);
    });

    test("without its executable, the model gets the originals", () => {
      const box = newProject();
      rmSync(join(box.cwd, "node_modules/tokcut/build/out/tc"));
      expect(converse([MAKE], {}, box).requests.at(-1)).toEqual([LOG]);
    });

    if (sdk !== "openai-agents") return;
    test("an agent that is handed the conversation can fetch hidden lines", () => {
      const { requests } = converse([MAKE, ["transfer_to_second", {}], ["tc_show", { range: "1-1" }]]);
      expect(requests.at(-1).at(-1)).toBe("copied block 0\n");
    });
  });
}

describeAll("the adapter for the Claude Agent SDK", () => {
  const project = () => {
    const box = newProject();
    box.write("check", "#!/bin/sh\ncat build.log; exit $1\n", { mode: 0o755 });
    box.write("files.ts", SOURCE);
    return box;
  };

  test("runs its README example", () => expectReadmeExample(newProject(), "claude-agent-sdk"), CLIENT_TIMEOUT);

  test(
    "digests passing and failing commands, refers to a repeated read, and gives a subagent the tool",
    async () => {
      const box = project();
      const read = (as) => ({ as, name: "Read", input: { file_path: join(box.cwd, "files.ts") } });
      const agent = {
        name: "Agent",
        input: { subagent_type: "checker", description: "check", prompt: "inner task", run_in_background: false },
      };
      const show = ({ inner }) => ({
        as: "shown",
        name: "mcp__tc__show",
        input: { id: idIn(inner.text), grep: "disk" },
      });
      const turns = [bash("passed", "./check 0"), read("read"), bash("again", "cat files.ts"), agent];
      const { results } = await runWithClaude(box, ["claude-agent-sdk.mjs", "tc"], turns, {
        "inner task": [bash("inner", "./check 3"), show],
      });
      for (const { text } of [results.passed, results.inner])
        expect([text.includes(ERROR), text.length < 2000]).toEqual([true, true]);
      expect(results.inner).toMatchObject({ isError: true, text: expect.stringContaining("Exit code 3") });
      expect(results.shown.text).toContain(`1701\t${ERROR}`);
      expect(results.again.text.length).toBeLessThan(300);
    },
    CLIENT_TIMEOUT,
  );

  test(
    "rules, prompts and the application's hooks work as without tc",
    async () => {
      const commands = ["./check 0", "touch yes", "touch no", "rm check"];
      async function outcome(...args) {
        const box = project();
        const { results, stdout } = await runWithClaude(
          box,
          ["claude-agent-sdk.mjs", ...args],
          commands.map((it) => bash(it, it)),
        );
        const files = ["yes", "no", "check"].filter((name) => existsSync(join(box.cwd, name)));
        return { ...JSON.parse(stdout), files, refused: commands.filter((it) => results[it].isError) };
      }
      const without = await outcome();
      expect(without).toEqual({
        asked: commands.slice(1, 3),
        hooked: commands,
        files: ["yes", "check"],
        refused: commands.slice(2),
      });
      expect(await outcome("tc")).toEqual(without);
    },
    CLIENT_TIMEOUT,
  );
});

describeAll("the adapters' types", () => {
  const tsc = (box, ...args) =>
    box.exec([process.execPath, join(ROOT, "node_modules/typescript/bin/tsc"), ...args]).stdout;

  test("fit the SDKs, in a user's program", () => {
    const flags = [
      "--noEmit",
      "--strict",
      "--skipLibCheck",
      "--module",
      "nodenext",
      "--target",
      "es2022",
      "--types",
      "node",
    ];
    const printed = tsc(newProject(), ...flags, "--listFiles", "typed.ts");
    expect([printed.includes("adapters/ai.d.ts"), printed.match(/.*error TS.*/g)]).toEqual([true, null]);
  });

  test("fit the SDKs, in their own source", () => {
    const box = newProject();
    const folder = join(box.cwd, "checkout");
    for (const path of ["src", "package.json"]) cpSync(join(ROOT, path), join(folder, path), { recursive: true });
    for (const path of ["node_modules", "build"]) symlinkSync(join(ROOT, path), join(folder, path));
    const { compilerOptions } = JSON.parse(readFileSync(join(ROOT, "tsconfig.json"), "utf8"));
    const paths = { zod: [join(box.root, "node_modules/zod")] };
    const config = {
      compilerOptions: { ...compilerOptions, paths },
      include: ["src/frontends/library/adapters", "src/assets.d.ts"],
    };
    const printed = tsc(box, "--listFiles", "--project", box.write("checkout/tsconfig.json", JSON.stringify(config)));
    expect(printed).toContain("node_modules/langchain/");
    // `npm run typecheck` answers for the files that the adapters import.
    expect(printed.match(/.*\/adapters\/.*error.*/g)).toBeNull();
  });
});
