// One output through each interface that users call. Every call gets text that is not stored yet.
import { closeSync, copyFileSync, openSync, readFileSync, statSync, writeSync } from "node:fs";
import { join } from "node:path";
import { compress } from "../../src/compress/index.ts";
import { TC } from "../support/tc.ts";

let stamp = 100_000;

/** Changes the file's first few digits, and with them its content hash. */
function renew(file) {
  const fd = openSync(file, "r+");
  const start = Bun.mmap(file).subarray(0, 4000);
  const places = [...start.keys()].filter(
    (at) => start[at] >= 49 && start[at] <= 57 && !(start[at - 1] >= 48 && start[at - 1] <= 57),
  );
  const letters = [...start.keys()].filter((at) => start[at] >= 97 && start[at] <= 122);
  [...(stamp++).toString(9)].forEach((digit, index) => {
    if (places.length > 6) writeSync(fd, `${Number(digit) + 1}`, places.at(-1 - index));
    else writeSync(fd, "abcdefghi"[digit], letters[index]);
  });
  closeSync(fd);
}

/** Runs a program on the file as its standard input. */
export function spawned(box, argv, file, options = {}) {
  const run = Bun.spawnSync(argv, { cwd: box.cwd, env: box.env, stdin: file ? Bun.file(file) : "ignore", ...options });
  if (run.exitCode !== (options.status ?? 0) && !options.timeout) throw new Error(`${argv.join(" ")}: ${run.stderr}`);
  return run;
}

function hookEvent(box, file, command) {
  const size = statSync(file).size;
  const stdout = Buffer.from(Bun.mmap(file).subarray(0, 30_000)).toString();
  const persisted = size > 30_000 ? { persistedOutputPath: file, persistedOutputSize: size } : {};
  const call = { tool_name: "Bash", tool_input: { command }, tool_use_id: `call-${stamp}`, cwd: box.cwd };
  const tool_response = { stdout, stderr: "", interrupted: false, ...persisted };
  return box.write(
    "event.json",
    JSON.stringify({ hook_event_name: "PostToolUse", session_id: `s${stamp}`, ...call, tool_response }),
  );
}

/** The calls that start a process. `prefix` is what Claude Code's shell prefix runs after a failure. */
export function commandCalls(box, file, command) {
  const prepare = () => renew(file);
  const task = box.write(
    join(box.temp, `claude-${process.getuid()}`, "project", "session", "tasks", "task.output"),
    "",
  );
  const script = `true && eval '${command}' < /dev/null && pwd -P >| cwd`;
  return {
    pipe: { prepare, run: () => spawned(box, [TC, "pipe", "--cmd", command], file) },
    run: { prepare, run: () => spawned(box, [TC, "run", "--cmd", command, "cat", file]) },
    hook: {
      prepare: () => prepare() ?? hookEvent(box, file, command),
      run: (event) => spawned(box, [TC, "hook", "claude"], event),
    },
    prefix: {
      prepare: () => prepare() ?? copyFileSync(file, task) ?? openSync(task, "a"),
      run: (fd) => {
        spawned(box, [TC, "hook", "shell", "2", script], undefined, { stdio: ["ignore", "ignore", "ignore", fd] });
        closeSync(fd);
      },
    },
  };
}

/** The calls to a process that is already running. */
export function warmCalls({ mcp, server }, file, command) {
  const prepare = () => renew(file) ?? readFileSync(file);
  const query = new URLSearchParams({ command });
  return {
    MCP: { prepare: () => prepare().toString(), run: (content) => mcp.call("compress", { content, command }) },
    HTTP: { prepare, run: async (body) => (await server.fetch(`/compress?${query}`, { method: "POST", body })).json() },
    library: { prepare, run: (bytes) => compress(bytes, { command }) },
  };
}
