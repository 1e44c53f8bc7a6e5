// A hook call that changes nothing, against an empty program.
// Run with `bun tests/bench/hook.ts` after `bun run build`. Runs are interleaved, and the minimum counts.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { largeModule } from "../support/noisy-project.ts";
import { sandbox, TC } from "../support/tc.ts";
import { emptyProgram, fastest, printTable } from "./measure.ts";

const ROUNDS = 300;

const box = sandbox({ "prices.ts": largeModule(20) });
const empty = await emptyProgram(box);

const file_path = join(box.cwd, "prices.ts");
const before = (tool_name, tool_input) => ({ hook_event_name: "PreToolUse", tool_name, tool_input });
const after = (tool_name, tool_input, tool_response) => ({
  hook_event_name: "PostToolUse",
  tool_name,
  tool_input,
  tool_response,
});
const file = { filePath: file_path, content: largeModule(20), startLine: 1, numLines: 120, totalLines: 120 };
const events = {
  "before a command": before("Bash", { command: "git status" }),
  "after a short output": after("Bash", { command: "git status" }, { stdout: "nothing to commit" }),
  "before a Read": before("Read", { file_path }),
  "after a first Read of 6 KB": after("Read", { file_path }, { type: "text", file }),
};

let round = 0;
const calls = Object.entries(events).map(([name, event]) => {
  // Memory of an earlier round would turn the Read into a reference.
  const session = () => (event.tool_response?.file ? `session-${round++}` : "session");
  const prepare = () =>
    Buffer.from(JSON.stringify({ session_id: session(), cwd: box.cwd, tool_use_id: "call", ...event }));
  const run = (stdin) => {
    const { stdout } = Bun.spawnSync([TC, "hook", "claude"], { stdin, env: box.env });
    if (stdout.length) throw new Error(`The hook changed something ${name}.`);
  };
  return [name, { prepare, run }];
});
const floor = { run: () => Bun.spawnSync([empty], { stdin: Buffer.from("{}"), env: box.env }) };
const times = await fastest({ "empty program": floor, ...Object.fromEntries(calls) }, ROUNDS);
rmSync(box.root, { recursive: true });

const rows = Object.entries(times).map(([call, ms]) => ({ call, ms, ratio: ms / times["empty program"] }));
printTable("Hook calls that change nothing", rows);
