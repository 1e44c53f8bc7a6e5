// Claude Code's hook against an empty program: calls that change nothing, and real outputs of about 10 KB.
// Run with `bun tests/bench/hook.ts [TC]` after `bun run build`. Runs are interleaved, and medians count.
import { readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { largeModule } from "../support/noisy-project.ts";
import { FIXTURES, sandbox, TC } from "../support/tc.ts";
import { emptyProgram, printTable, quantile } from "./measure.ts";

const ROUNDS = Number(process.env.ROUNDS ?? 200);
const OUTPUTS = {
  "pip-install": "pip install -r requirements.txt",
  "git-log-patch": "git log -p -3",
  "node-test-tap": "node --test 2>&1 | tail -400",
  "make-gcc-errors": "cd native && make -k; true",
  "kubectl-describe-pods": "kubectl describe pods",
};

const box = sandbox();
// Written in one piece, as the empty program is, so that the system caches both alike.
const program = box.write(join(box.root, "bin", "tokcut"), readFileSync(process.argv[2] ?? TC), { mode: 0o755 });
box.env.PATH = `${dirname(program)}:/usr/bin:/bin`;
const empty = await emptyProgram(box);
const reply = { type: "assistant", message: { content: [{ type: "text", text: "I will run the checks now." }] } };
const transcript_path = box.write("session.jsonl", `${JSON.stringify(reply)}\n`.repeat(5000));

const after = (tool_name, tool_input, tool_response) => ({
  hook_event_name: "PostToolUse",
  tool_name,
  tool_input,
  tool_response,
});
const file = { filePath: "/a.ts", content: largeModule(20), startLine: 1, numLines: 120, totalLines: 120 };
const events = {
  "before a command": () => ({ hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: "ls" } }),
  "after a short output": () => after("Bash", { command: "git status" }, { stdout: "nothing to commit" }),
  "after a first Read of 6 KB": () => after("Read", { file_path: file.filePath }, { type: "text", file }),
};
for (const [name, command] of Object.entries(OUTPUTS)) {
  const text = readFileSync(join(FIXTURES, "tools", `${name}.txt`), "utf8");
  // A new text each time, so that each is stored.
  events[`after ${name}`] = (round) => after("Bash", { command }, { stdout: `${text}round ${round}\n` });
}

const runs = {};
function measure(name, argv, event) {
  const stdin = Buffer.from(JSON.stringify(event));
  const start = performance.now();
  const { resourceUsage, stdout } = Bun.spawnSync(argv, { stdin, cwd: box.cwd, env: box.env });
  runs[name] ??= { wall: [], cpu: [], changed: stdout.length > 0 };
  runs[name].wall.push(performance.now() - start);
  runs[name].cpu.push(Number(resourceUsage.cpuTime.total) / 1000);
}

for (let round = 0; round < ROUNDS; round++) {
  measure("empty program", [empty], {});
  // Memory of an earlier round would turn each output into a reference.
  const common = { session_id: `session-${round}`, transcript_path, cwd: box.cwd };
  for (const [name, event] of Object.entries(events)) {
    const call = { ...common, tool_use_id: name, ...event(round) };
    const before = Buffer.from(JSON.stringify({ ...call, hook_event_name: "PreToolUse" }));
    Bun.spawnSync([program, "hook"], { stdin: before, env: box.env });
    measure(name, [program, "hook", "claude"], call);
  }
}
rmSync(box.root, { recursive: true });

const ratio = (name, kind) => quantile(runs[name][kind], 0.5) / quantile(runs["empty program"][kind], 0.5);
const rows = Object.entries(runs).map(([call, { wall, cpu, changed }]) => ({
  call,
  digested: changed ? "yes" : "no",
  "wall ms": quantile(wall, 0.5),
  "wall ratio": ratio(call, "wall"),
  "CPU ms": quantile(cpu, 0.5),
  "CPU ratio": ratio(call, "cpu"),
}));
printTable("Claude Code's hook", rows);
