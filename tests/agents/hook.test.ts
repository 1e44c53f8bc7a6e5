import { describe, expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { AGENTS } from "../../src/frontends/agents/index.ts";
import { expectDigestOfCheck, largeModule, noisyProject } from "../support/noisy-project.ts";
import { TC } from "../support/tc.ts";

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
    for (const agent of [...Object.keys(AGENTS), "shell", "unknown"]) {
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

  test.each(["sed -i s/a/b/ a.c && ./build", "touch a.c; ./build", "cat > a.c <<EOF\nint a;\nEOF\n./build"])(
    "a short run inside %p still counts as the last run",
    (chain) => {
      const long = Array.from(
        { length: 40 },
        (_, n) => `${Bun.hash(`a${n}`).toString(36)} needs ${Bun.hash(`b${n}`).toString(36)}\n`,
      ).join("");
      const run = (session_id, tool_use_id, command, output) => {
        hook("PreToolUse", "Bash", { command }, undefined, { session_id, tool_use_id });
        return (
          hook("PostToolUse", "Bash", { command }, { stdout: output }, { session_id, tool_use_id }).updatedToolOutput
            ?.stdout ?? output
        );
      };
      const [withChain, without] = [true, false].map((isBetween) => {
        run(chain + isBetween, "first", "./build", long);
        if (isBetween) run(chain + isBetween, "short", chain, "built\n");
        return run(chain + isBetween, "last", "./build", long);
      });
      expect(without).toContain("last run");
      expect(withChain).not.toContain("last run");
    },
  );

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
  function guarded({ file = "src/big.ts", text = largeModule(200), env = {}, input = {}, calls = [] } = {}) {
    const box = noisyProject([], { files: { [file]: text } });
    Object.assign(box.env, env);
    const rows = calls.map((input) => ({ type: "assistant", message: { content: [{ type: "tool_use", input }] } }));
    box.write(join(box.home, "s.jsonl"), rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
    const [filePath, numLines] = [join(box.cwd, file), text.split("\n").length];
    const response = { type: "text", file: { filePath, content: text, startLine: 1, numLines, totalLines: numLines } };
    const hook = hookIn(box);
    expect(hook("PreToolUse", "Read", { file_path: filePath })).toBe("");
    return hook("PostToolUse", "Read", { file_path: filePath, ...input }, response).updatedToolOutput?.file.cells[0]
      .source;
  }

  test("follows its setting, needs an outline to offer, and lets a Read that asks for all of it pass", () => {
    expect(guarded({ env: { TC_READ_GUARD: "0" } })).toBeUndefined();
    expect(guarded({ text: largeModule(60), env: { TC_READ_GUARD: "2000" } })).toContain("priceOf1");
    expect(guarded({ file: "notes.txt", text: "a line of plain words\n".repeat(4000) })).toBeUndefined();
    expect(guarded({ input: { allow_large: true } })).toBeUndefined();
  });

  const text = largeModule(200).replace("cart.address, 77)", 'cart.address, "no such region")');
  const firstLinesShown = (...calls) =>
    Array.from(guarded({ text, calls }).matchAll(/^(\d+)\texport/gm), ([, n]) => +n);

  test.each([
    [{ pattern: "\\bpriceOf12\\b" }, [73]],
    [{ command: "cd src && grep -rn 'priceOf3(\\|priceOf150' . | head -5" }, [19, 901]],
    [{ command: "/opt/bin/tokcut refs priceOf9" }, [55]],
    [{ command: 'rg -n "such region" src/' }, [463]],
    [{ command: "rg subtotal" }, []],
    [{ command: "node run.js priceOf12" }, []],
  ])("after the call %j, it shows the definitions at %j", (call, lines) => {
    expect(firstLinesShown(call)).toEqual(lines);
  });

  test("a search is forgotten after a few other calls", () => {
    expect(firstLinesShown({ pattern: "priceOf12" }, ...Array(6).fill({ command: "ls" }))).toEqual([]);
  });
});

test("a session's start writes no prefix but tc's own", () => {
  const box = noisyProject([]);
  box.env.CLAUDE_CODE_SHELL_PREFIX = join(box.cwd, "tokcut-shell");
  hookIn(box)("SessionStart");
  expect([box.env.CLAUDE_CODE_SHELL_PREFIX, join(box.home, ".claude")].filter(existsSync)).toEqual([]);
});

test("a host that drops the arguments of Claude Code's hook gets no answer, and a user still gets help", () => {
  const box = noisyProject([]);
  const env = { CLAUDE_PROJECT_DIR: box.cwd };
  // As @cursor/sdk 1.2.0 runs it.
  const script = `${TC} <<'CURSOR_HOOK_EOF'\n{"hook_event_name":"preToolUse","tool_name":"Shell"}\nCURSOR_HOOK_EOF`;
  expect(box.exec(["sh", "-c", script], { env })).toMatchObject({ status: 0, stdout: "", stderr: "" });
  expect(box.tc([], { env }).stdout).toContain("tc init");
});
