import { describe, expect, test } from "bun:test";
import { closeSync, openSync } from "node:fs";
import { join } from "node:path";
import { findTaskFile } from "../../src/frontends/agents/claude/task-file.ts";
import { expectDigestOfCheck, largeModule, noisyProject } from "../support/noisy-project.ts";

function hookIn(box) {
  const common = { session_id: "s", cwd: box.cwd, transcript_path: join(box.home, "s.jsonl"), tool_use_id: "call" };
  return (hook_event_name, tool_name, tool_input, tool_response, more = {}) => {
    const input = JSON.stringify({ ...common, hook_event_name, tool_name, tool_input, tool_response, ...more });
    const { stdout } = box.tc(["hook"], { input });
    return stdout && JSON.parse(stdout).hookSpecificOutput;
  };
}

test.each(["", "not json", "null", "{}", '{"hook_event_name":"PostToolUse","tool_name":"Bash"}'])(
  "every hook is silent and exits 0 on %p",
  (input) => {
    const box = noisyProject([]);
    for (const agent of ["claude", "codex", "gemini", "opencode", "copilot", "cline", "shell", "unknown"]) {
      expect(box.tc(["hook", agent], { input })).toMatchObject({ status: 0, stdout: "", stderr: "" });
    }
  },
);

describe("Claude Code's hook", () => {
  const box = noisyProject([]);
  const hook = hookIn(box);
  const stdout = box.exec(["./check", "400", "0"]).stdout;

  test("changes one field of a result, and says nothing before a command", () => {
    expect(hook("PreToolUse", "Bash", { command: "./check" })).toBe("");
    const { updatedToolOutput } = hook("PostToolUse", "Bash", { command: "./check" }, { stdout, later: 1 });
    expect(Object.keys(updatedToolOutput)).toEqual(["stdout", "later"]);
    expectDigestOfCheck(updatedToolOutput.stdout, 400, 0);
  });

  test("digests a fetched page, and the text among an MCP result's blocks", () => {
    const other = (session_id) => ({ session_id });
    const page = hook("PostToolUse", "WebFetch", { url: "u" }, { code: 200, result: stdout }, other("page"));
    expectDigestOfCheck(page.updatedToolOutput.result, 400, 0);
    const image = { type: "image", source: { data: "AAAA" } };
    const blocks = hook("PostToolUse", "mcp__a__b", {}, [image, { type: "text", text: stdout }], other("blocks"));
    expect(blocks.updatedToolOutput[0]).toEqual(image);
    expectDigestOfCheck(blocks.updatedToolOutput[1].text, 400, 0);
  });

  test.each(["tc show 1f2e3d4c", "cd a && '/my tools/tokcut' show 1f | cat", "TC_RAW=1 make"])(
    "leaves %p alone",
    (command) => {
      expect(hook("PostToolUse", "Bash", { command }, { stdout })).toBe("");
    },
  );

  test("does not follow an MCP server's notice to a file that the client did not save", () => {
    const path = box.write("private.log", stdout);
    const notice = `Error: result (1 characters) exceeds maximum allowed tokens. Output has been saved to ${path}.\n`;
    expect(hook("PostToolUse", "mcp__a__b", {}, notice)).toBe("");
  });
});

describe("Claude Code's transcript", () => {
  const rowsOf = (...rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");
  const prompt = (uuid, parentUuid) => ({ parentUuid, promptId: uuid, uuid, type: "user" });

  test.each([
    ["follows the first", "first", true],
    ["replaces the first, as after a rewind", null, false],
  ])("when a prompt %s", (_, parent, isRemembered) => {
    const box = noisyProject([]);
    const response = {
      type: "text",
      file: { filePath: "/a.ts", content: largeModule(20), startLine: 1, numLines: 120, totalLines: 120 },
    };
    const readUnder = (prompt_id) =>
      hookIn(box)("PostToolUse", "Read", {}, response, { prompt_id, tool_use_id: prompt_id });
    expect(readUnder("first")).toBe("");
    box.write(join(box.home, "s.jsonl"), rowsOf(prompt("first", null), prompt("second", parent)));
    expect(readUnder("second") !== "").toBe(isRemembered);
  });

  test("the agent's last words choose what is shown, and a full context shortens it", () => {
    const word = (n) => (Bun.hash(String(n)) % 26n ** 5n).toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[digit]);
    const sentence = (n) => Array.from({ length: 4 + (n % 6) }, (_, at) => word(n * 10 + at)).join(" ");
    const stdout = Array.from({ length: 3000 }, (_, n) => sentence(n)).join("\n");
    const digestAfter = (text, input_tokens) => {
      const box = noisyProject([]);
      box.write(
        join(box.home, "s.jsonl"),
        rowsOf({ type: "assistant", message: { content: [{ type: "text", text }], usage: { input_tokens } } }),
      );
      const more = { context_window: { context_window_size: 200_000 } };
      return hookIn(box)("PostToolUse", "Bash", { command: "./walk" }, { stdout }, more).updatedToolOutput.stdout;
    };
    const [plain, asked] = [digestAfter("Next.", 10), digestAfter(`Where is ${word(15001)}?`, 10)];
    expect([plain.includes(sentence(1500)), asked.includes(sentence(1500))]).toEqual([false, true]);
    expect(digestAfter("Next.", 195_000).length).toBeLessThan(plain.length);
  });
});

describe("the read guard", () => {
  function offers(settings, { file = "src/big.ts", text = largeModule(200), env = {} } = {}) {
    const box = noisyProject([], { files: { [file]: text } });
    Object.assign(box.env, env);
    box.write(".claude/settings.json", JSON.stringify(settings).replaceAll("$PROJECT", box.cwd));
    return hookIn(box)("PreToolUse", "Read", { file_path: join(box.cwd, file) }).permissionDecision === "deny";
  }

  test.each([
    "Read",
    "*",
    "Read(*.ts)",
    "Read(./src/**)",
    "Read(/src/big.ts)",
    "Read(src)",
    "Read(/$PROJECT/src/*)",
    "Read(../project/src/*)",
  ])("stands back for the rule %s", (rule) =>
    expect([offers({ permissions: { deny: [rule] } }), offers({ permissions: { ask: [rule] } })]).toEqual([
      false,
      false,
    ]),
  );

  test("stands back for another hook on Read, but not for unrelated rules", () => {
    const hooksOn = (matcher) => ({ hooks: { PreToolUse: [{ matcher, hooks: [{ type: "command", command: "x" }] }] } });
    expect([offers(hooksOn("Edit|Read")), offers(hooksOn("Bash"))]).toEqual([false, true]);
    expect(offers({ permissions: { deny: ["Read(./.env)", "Read(~/.ssh/**)", "Edit(src/**)", "Bash(cat *)"] } })).toBe(
      true,
    );
  });

  test("follows its setting, and needs an outline to offer", () => {
    expect(offers({}, { env: { TC_READ_GUARD: "0" } })).toBe(false);
    expect(offers({}, { text: largeModule(60), env: { TC_READ_GUARD: "2000" } })).toBe(true);
    expect(offers({}, { file: "notes.txt", text: "a line of plain words\n".repeat(4000) })).toBe(false);
  });
});

test("without /proc, a task's file is found from its descriptor", () => {
  const box = noisyProject([]);
  const [, own] = ["other", "own"].map((task) => box.write(`claude-501/-app/s1/tasks/${task}.output`, ""));
  const fd = openSync(own, "a");
  process.env.CLAUDE_CODE_TMPDIR = box.cwd;
  expect(findTaskFile(fd, "s1")).toBe(own);
  delete process.env.CLAUDE_CODE_TMPDIR;
  closeSync(fd);
});
