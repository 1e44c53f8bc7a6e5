/**
 * Plugins: users' programs that digest output which no filter can describe. A plugin gets one JSON
 * request on standard input, answers with one JSON object, and runs confined. The caller keeps the
 * promises: it stores the original, adds the footer, and uses its own digest if the plugin fails.
 */

import { isTable } from "../../config/kinds.ts";
import { namesCommand } from "../../shell/command.ts";
import { runConfined } from "../../system/confined.ts";
import { messageOf } from "../../system/errors.ts";
import type { Plugin } from "./spec.ts";

const MAX_ANSWER_BYTES = 32 << 20;
const DEFAULT_TIMEOUT_MS = 5000;
const DEFAULT_MEMORY_MB = 1024;
const MAX_FILE_MB = 64;

export interface PluginRequest {
  /** The output, without terminal controls. */
  content: string;
  command?: string;
  exit_code?: number;
  query?: string;
  budget: number;
  stage: string;
  cwd: string;
}

export type PluginAnswer =
  { outcome: "ok"; content: string } | { outcome: "declined" } | { outcome: "error" | "killed"; why: string };

export function appliesTo(
  { commands = [], signatures = [] }: Plugin,
  { command = "", content }: PluginRequest,
): boolean {
  return namesCommand(commands, command) || signatures.some((signature) => content.includes(signature));
}

function readAnswer(stdout: string): PluginAnswer {
  const answer: unknown = JSON.parse(stdout);
  const content = isTable(answer) ? answer.content : undefined;
  if (typeof content === "string" && content.trim()) return { outcome: "ok", content };
  if (content === null) return { outcome: "declined" };
  return { outcome: "error", why: 'its answer has no "content" that is text or null' };
}

/** Asks a plugin for its digest. It never throws. */
export async function askPlugin(plugin: Plugin, request: PluginRequest): Promise<PluginAnswer> {
  const timeoutMs = plugin.timeout_ms ?? DEFAULT_TIMEOUT_MS;
  try {
    const { exitCode, signal, killed, stdout, stderr } = await runConfined(plugin.run, {
      cwd: plugin.folder,
      input: JSON.stringify({ version: 1, ...request }),
      timeoutMs,
      // Several threads may work for the whole time.
      cpuSeconds: (4 * timeoutMs) / 1000,
      memoryMb: plugin.memory_mb ?? DEFAULT_MEMORY_MB,
      fileMb: MAX_FILE_MB,
      maxOutputBytes: MAX_ANSWER_BYTES,
      passEnv: plugin.env,
      // A __pycache__ in .tc would count as a change, and end the project's trust.
      env: { PYTHONDONTWRITEBYTECODE: "1" },
    });
    if (killed === "timeout") return { outcome: "killed", why: `it ran for more than ${timeoutMs} ms` };
    if (killed) return { outcome: "killed", why: "it printed more than 32 MB" };
    if (signal) return { outcome: "killed", why: `it was ended by ${signal}` };
    if (exitCode === 0) return readAnswer(stdout.toString());
    const lastWords = stderr.toString().trim().split("\n").at(-1)?.slice(0, 200);
    return { outcome: "error", why: `it exited with ${exitCode}${lastWords ? `: ${lastWords}` : ""}` };
  } catch (error) {
    return { outcome: "error", why: messageOf(error) };
  }
}
