// What each hook knows of its agent's context: what it is after, and whether it still has an earlier output.
import { describe, expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { latestRows } from "../../src/frontends/agents/transcript.ts";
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
  const output = Array.from({ length: 3000 }, (_, n) => `checked item ${n} of the catalogue`).join("\n");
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
      return noisyProject([]).tc(["hook", name], { input }).stdout.includes("item 1500 of");
    };
    expect([shows("Walk"), shows("See if 1500 is there")]).toEqual([false, true]);
  });
});

test("a transcript's rows come newest first and once each, wherever its tails are cut", () => {
  const box = noisyProject([]);
  const rows = fc.array(fc.record({ kind: fc.constantFrom("wanted", "other"), size: fc.nat(20_000) }), {
    maxLength: 12,
  });
  const holds = (specs) => {
    const all = specs.map(({ kind, size }, index) => ({ pad: "x".repeat(size), kind, index }));
    const path = box.write("rows.jsonl", `${rowsOf(...all)}{"kind":"wanted","half`);
    const found = Array.from(latestRows(path, '"wanted"'), ({ index }) => index);
    expect(found).toEqual(all.flatMap(({ kind, index }) => (kind === "wanted" ? index : [])).reverse());
  };
  fc.assert(fc.property(rows, holds), { seed: 1, numRuns: 200 });
});
