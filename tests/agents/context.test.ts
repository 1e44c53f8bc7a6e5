// What each hook knows of its agent's context: what it is after, and whether it still has an earlier output.
import { describe, expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { largeModule, noisyProject } from "../support/noisy-project.ts";

const rowsOf = (...rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");

describe("memory follows a transcript", () => {
  const append = (box, row) => box.write("rollout.jsonl", rowsOf(row), { flag: "a" });
  const said = (text) => ({ type: "response_item", payload: { text } });

  function isRemembered(between, second = "second") {
    const box = noisyProject([]);
    const read = (id) => {
      append(box, { payload: { item: { id, exit_code: 0 } } });
      const call = {
        tool_name: "Bash",
        tool_use_id: id,
        tool_input: { command: "cat a.ts" },
        tool_response: largeModule(20),
      };
      return box.tc(["hook", "codex"], {
        input: JSON.stringify({ transcript_path: join(box.cwd, "rollout.jsonl"), cwd: box.cwd, ...call }),
      }).stdout;
    };
    expect(read("first")).toBe("");
    between(box);
    return read(second) !== "";
  }

  test.each([
    ["other rows", true, (box) => append(box, said('a quoted "type":"compacted"'))],
    ["a compaction", false, (box) => append(box, { type: "compacted" })],
    [
      "a compaction long ago",
      false,
      (box) => [{ type: "compacted" }, said("x".repeat(2e6))].map((row) => append(box, row)),
    ],
    ["a rewind", false, (box) => append(box, { payload: { type: "thread_rolled_back" } })],
    ["a rewriting of the file", false, (box) => box.write("rollout.jsonl", rowsOf(said("x".repeat(500))))],
    ["a new file", false, (box) => rmSync(join(box.cwd, "rollout.jsonl"))],
  ])("after %s, an earlier read is referred to: %p", (_, expected, between) => {
    expect(isRemembered(between)).toBe(expected);
  });

  test("a call that comes twice is no repeat", () => {
    expect(isRemembered(() => {}, "first")).toBe(false);
  });
});

describe("a call's description chooses what is shown", () => {
  const word = (n) => (Bun.hash(String(n)) % 26n ** 5n).toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[digit]);
  const sentence = (n) => Array.from({ length: 4 + (n % 6) }, (_, at) => word(n * 10 + at)).join(" ");
  const output = Array.from({ length: 3000 }, (_, n) => sentence(n)).join("\n");
  const EVENTS = {
    claude: (tool_input) => ({
      hook_event_name: "PostToolUse",
      session_id: "s",
      tool_name: "Bash",
      tool_input,
      tool_response: { stdout: output },
    }),
    copilot: (toolArgs) => ({
      sessionId: "s",
      toolName: "bash",
      toolArgs,
      toolResult: { textResultForLlm: `${output}\n<shellId: 0 completed with exit code 0>` },
    }),
    kilo: (input) => ({ sessionID: "s", call: { ...input, output, exit: 0 } }),
  };
  test.each(Object.keys(EVENTS))("in %s", (name) => {
    const shows = (description) => {
      const input = JSON.stringify(EVENTS[name]({ command: "./walk", description }));
      return noisyProject([]).tc(["hook", name], { input }).stdout.includes(sentence(1500));
    };
    expect([shows("Walk"), shows(`Look for ${word(15001)}`)]).toEqual([false, true]);
  });
});
