// What version 0.1.0 left in a home folder goes on working. tests/fixtures/released/make.ts made it.
import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { hashOf } from "../../src/system/files.ts";
import { fakeUpstream, startGateway, step } from "../gateway/support.ts";
import { checkOutput, statsIn } from "../support/ledger.ts";
import { dataOf, log } from "../support/outputs.ts";
import { startServer } from "../support/serve.ts";
import { FIXTURES, idIn, sandbox, TC } from "../support/tc.ts";

const packed = readFileSync(join(FIXTURES, "released", "home.json.gz"));
const { ids, pinned, total, files } = JSON.parse(Buffer.from(Bun.gunzipSync(packed)));

/** That home folder at a new place, with this build where the old one was. */
function upgraded() {
  const box = sandbox();
  const moved = (text) => text.replaceAll("/home/dev", box.home);
  for (const { path, mode, base64 } of files) {
    const bytes = Buffer.from(base64, "base64");
    const isText = !/\/(?:outputs|pins|index)\//.test(path);
    box.write(join(box.home, path), isText ? moved(bytes.toString()) : bytes, { mode });
  }
  // A receipt has the hash of each file as it was left, and so of the paths in it.
  for (const { path } of files.filter((file) => file.path.includes("/receipts/"))) {
    const receipt = JSON.parse(readFileSync(join(box.home, path), "utf8"));
    for (const [file, record] of Object.entries(receipt.files)) record.after = hashOf(readFileSync(file, "utf8"));
    box.write(join(box.home, path), JSON.stringify(receipt));
  }
  mkdirSync(join(box.home, "bin"));
  symlinkSync(TC, join(box.home, "bin", "tokcut"));
  box.env.PATH = `${join(box.home, "bin")}:${box.env.PATH}`;
  return { ...box, shop: { cwd: join(box.home, "shop") }, read: (path) => readFileSync(join(box.home, path), "utf8") };
}

test("its originals come back whole", () => {
  const box = upgraded();
  const raw = (id) => box.tc(["show", id, "--raw"]).stdout;
  expect(raw(ids.check)).toBe(checkOutput(400));
  expect(raw(ids.secret)).toBe(`${log(300)}DEPLOY_TOKEN=[masked]\n`);
  expect(raw(ids.twoParts) === "waiting for the lock\n".repeat(60_000)).toBe(true);
});

test("its index of version 2 is built again, and gives the same figures and outputs", () => {
  const box = upgraded();
  const version = () => {
    using db = new Database(join(dataOf(box), "index", "index.sqlite"));
    return db.query("PRAGMA user_version").get().user_version;
  };
  expect(version()).toBe(2);
  expect(statsIn(box, ["--days", "36500"]).total).toMatchObject(total);
  expect(version()).toBeGreaterThan(2);
  const listed = (...args) => JSON.parse(box.tc([...args, "--json"], box.shop).stdout).map(({ id }) => id);
  expect(listed("list", "--stored").sort()).toEqual(Object.values(ids).sort());
  expect(listed("recall", "no price")).toEqual([ids.check]);
});

test("the dashboard marks the hidden lines of its runs, and says that their digests were not kept", async () => {
  await using server = await startServer(upgraded());
  const page = await (await fetch(`${server.links.dashboard}run?id=${ids.check}`)).text();
  expect(page).toContain("is not kept");
  expect(page).toMatch(/id="L200" class="hidden"[\s\S]*id="L401" class="shown"/);
});

test("its settings apply, and its session makes no false reference", () => {
  const box = upgraded();
  const pipe = (input, ...args) => box.tc(["pipe", "--exit-code", "1", ...args], { input, ...box.shop });
  expect(box.tc(["config", "get", "budget"])).toMatchObject({ stdout: "500\n", stderr: "" });
  expect(pipe(checkOutput(400), "--cmd", "./deploy").stdout).toBe(checkOutput(400));
  const changed = pipe(checkOutput(400, "error: item 9 has no name"), "--cmd", "./check", "--session", "one");
  expect(changed).toMatchObject({ stdout: expect.stringContaining("item 9 has no name"), stderr: "" });
});

test("its gateway's pins hold", async () => {
  using upstream = fakeUpstream();
  await using gateway = await startGateway(upgraded(), upstream);
  expect((await gateway.outputs([step("a"), step("b", "ok")]))[0]).toBe(pinned);
});

test("its hooks and shell prefix give digests, as they stand in the agents' settings", () => {
  const box = upgraded();
  const expectDigest = (text, original) => expect(box.tc(["show", idIn(text), "--raw"]).stdout).toBe(original);
  const { hooks, env } = JSON.parse(box.read(".claude/settings.json"));
  const call = {
    session_id: "s",
    cwd: box.cwd,
    transcript_path: join(box.home, "s.jsonl"),
    tool_input: { command: "./check" },
  };
  const [{ command, args }] = hooks.PostToolUse[0].hooks;
  const claude = { ...call, hook_event_name: "PostToolUse", tool_name: "Bash", tool_response: { stdout: log(410) } };
  expectDigest(box.exec([command, ...args], { input: JSON.stringify(claude) }).stdout, log(410));

  const script = Bun.JSONC.parse(box.read(".gemini/settings.json")).hooks.AfterTool[0].hooks[0].command;
  const llmContent = `<untrusted_context>\nOutput: ${log(420)}\n</untrusted_context>`;
  const gemini = {
    ...call,
    hook_event_name: "AfterTool",
    tool_name: "run_shell_command",
    tool_response: { llmContent },
  };
  const { hookSpecificOutput } = JSON.parse(box.exec(["sh", "-c", script], { input: JSON.stringify(gemini) }).stdout);
  expectDigest(readFileSync(hookSpecificOutput.tailToolCallRequest.args.file_path, "utf8"), log(420));

  box.write("check", `#!/bin/sh\ncat <<END\n${checkOutput(430)}END\nexit 3\n`, { mode: 0o755 });
  const task = box.write(join(box.temp, `claude-${process.getuid()}`, "shop", "s", "tasks", "a.output"), "");
  const failing = "true && eval ./check && pwd -P >| /dev/null";
  const run = box.exec(["sh", "-c", '"$0" "$1" >> "$2" 2>&1', env.CLAUDE_CODE_SHELL_PREFIX, failing, task]);
  expect(run.status).toBe(3);
  expectDigest(readFileSync(task, "utf8"), checkOutput(430));
});

test.each([[[]], [["claude", "gemini"]]])(
  "its set-ups are removed without a trace, after a new init of %j",
  (renewed) => {
    const box = upgraded();
    for (const agent of renewed) expect(box.tc(["init", agent]).status).toBe(0);
    for (const agent of ["claude", "gemini"]) expect(box.tc(["init", agent, "--uninstall"]).status).toBe(0);
    expect(box.read(".claude/settings.json")).toBe('{ "model": "opus" }\n');
    expect(box.read(".gemini/settings.json")).toBe('{\n  // Mine\n  "theme": "dark"\n}\n');
    expect(existsSync(join(box.home, ".claude", "tokcut-shell"))).toBe(false);
  },
);
