// Plays the agent's part in a route, with a scratch store so that the user's ledger stays true.
import { closeSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { join, sep } from "node:path";
import { withParents } from "../../../system/files.ts";
import { launchOf } from "../../../system/launch.ts";
import { IS_WINDOWS } from "../../../system/windows.ts";
import type { Place, Sample, SelfTest } from "../types.ts";

const TIME_LIMIT_MS = 20_000;
const SESSION = "doctor";
const FAILURE = "error: the last step failed";

interface SpawnOptions {
  cwd: string;
  env: Record<string, string | undefined>;
  timeout: number;
  stderr: "ignore";
}

export function sampleIn(folder: string): Sample {
  const steps = Array.from({ length: 600 }, (_, index) => `checked step ${index + 1} in ${index % 7} ms\n`);
  const text = `${steps.join("")}${FAILURE}\n`;
  writeFileSync(join(folder, "sample.txt"), text);
  const [name, script] = IS_WINDOWS
    ? ["check.cmd", "@type sample.txt\r\n@exit /b 3\r\n"]
    : ["check", "#!/bin/sh\ncat sample.txt\nexit 3\n"];
  writeFileSync(join(folder, name), script, { mode: 0o700 });
  return { text, folder, command: `.${sep}${name}` };
}

/** Default settings, since the user's own may rightly leave the sample alone. */
function optionsFor({ folder }: Sample, extra: object = {}): SpawnOptions {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("TC_"));
  const env = { ...Object.fromEntries(inherited), TC_HOME: join(folder, "state"), ...extra };
  return { cwd: folder, env, timeout: TIME_LIMIT_MS, stderr: "ignore" };
}

/** Throws unless the route gives a digest that keeps the failure, and whose id brings the original back. */
export function runSelfTest({ argv, event, env, resultFile }: SelfTest, sample: Sample, { program }: Place): void {
  // Laid out as Claude Code's task files are, which is where the shell prefix looks.
  const printed = join(sample.folder, `claude-${process.getuid?.()}`, "project", SESSION, "tasks", "printed.output");
  const stdout = withParents(printed, (path) => openSync(path, "w"));
  const session = { CLAUDE_CODE_TMPDIR: sample.folder, CLAUDE_CODE_SESSION_ID: SESSION };
  const stdin = Buffer.from(JSON.stringify(event ?? {}));
  try {
    Bun.spawnSync({ ...launchOf(argv), ...optionsFor(sample, { ...session, ...env }), stdin, stdout });
  } finally {
    closeSync(stdout);
  }
  const output = readFileSync(printed, "utf8");
  const received = output && resultFile ? readFileSync(resultFile(output), "utf8") : output;
  const id = / show ([0-9a-f]+) /.exec(received)?.[1];
  if (!id || !received.includes(FAILURE)) throw new Error("a long output came back without a digest");
  const original = Bun.spawnSync([program, "show", id, "--raw"], optionsFor(sample)).stdout.toString();
  if (original.trimEnd() !== sample.text.trimEnd()) throw new Error("`tc show` did not return the original");
}

/** Throws unless `tc mcp` starts and has a tool to get originals back. */
export async function greetServer({ program }: Place, sample: Sample): Promise<void> {
  const server = Bun.spawn([program, "mcp"], { ...optionsFor(sample), stdin: "pipe" });
  const clientInfo = { name: "tc doctor", version: "1" };
  const messages = [
    { id: 1, method: "initialize", params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo } },
    { method: "notifications/initialized" },
    { id: 2, method: "tools/list" },
  ];
  try {
    server.stdin.write(messages.map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`).join(""));
    let answers = "";
    for await (const chunk of server.stdout) {
      answers += Buffer.from(chunk);
      if (answers.includes('"name":"show"')) return;
    }
    throw new Error("it did not list its tools");
  } finally {
    server.kill();
  }
}
