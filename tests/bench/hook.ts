// A hook call that changes nothing, against an empty program compiled in the same way.
// Run with `bun tests/bench/hook.ts` after `bun run build`. Runs are interleaved, and the minimum counts.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { buildExecutable } from "../../build/executable.ts";
import { largeModule } from "../support/noisy-project.ts";
import { sandbox, TC } from "../support/tc.ts";

const ROUNDS = 300;
const TARGET = 2;

const box = sandbox({ "empty.ts": "", "prices.ts": largeModule(20) });
const empty = join(box.root, "empty");
await buildExecutable(empty, undefined, join(box.cwd, "empty.ts"));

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

const fastest = {};
for (let round = 0; round < ROUNDS; round++) {
  for (const [name, event] of [["empty program", {}], ...Object.entries(events)]) {
    // Memory of an earlier round would turn the Read into a reference.
    const session_id = event.tool_response?.file ? `session-${round}` : "session";
    const stdin = Buffer.from(JSON.stringify({ session_id, cwd: box.cwd, tool_use_id: "call", ...event }));
    const start = performance.now();
    const run = Bun.spawnSync(name in events ? [TC, "hook", "claude"] : [empty], { stdin, env: box.env });
    const [wall, cpu] = [performance.now() - start, Number(run.resourceUsage.cpuTime.total) / 1000];
    const best = fastest[name] ?? { wall, cpu };
    fastest[name] = { wall: Math.min(best.wall, wall), cpu: Math.min(best.cpu, cpu) };
    if (run.stdout.length) throw new Error(`The hook changed something ${name}.`);
  }
}
rmSync(box.root, { recursive: true });

const cell = (times, kind) =>
  `${kind} ${times[kind].toFixed(2)} ms ${(times[kind] / fastest["empty program"][kind]).toFixed(2)}x`;
for (const [name, times] of Object.entries(fastest))
  console.log(name.padEnd(28), cell(times, "wall"), " ", cell(times, "cpu"));
console.log(`target: at most ${TARGET}x`);
