// What agents call. It runs for every tool call, so main.ts comes here without parsing options.
import { fstatSync } from "node:fs";
import { answerHook } from "../agents/index.ts";
import { readAll, STDIN, STDOUT, write } from "./io.ts";

async function answerEvent(name: string): Promise<void> {
  // PowerShell may put a byte order mark before the event, and may read the reply in a legacy code page.
  const event = JSON.parse(readAll(STDIN).toString().trimStart());
  const reply = await answerHook(name, event);
  if (!reply) return;
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  write(STDOUT, `${JSON.stringify(reply).replace(/[\u0080-\uffff]/g, escaped)}\n`);
}

/** Whether a hook's event waits on standard input. */
export function hasHookEvent(): boolean {
  return !fstatSync(STDIN).isCharacterDevice() && readAll(STDIN).includes('"hook_event_name"');
}

/** Answers one call. Whatever goes wrong, it is silent and exits 0: other statuses can block the agent's tool. */
export async function hook([name = "claude", ...args]: string[]): Promise<number> {
  try {
    if (name === "shell") await (await import("../agents/claude/shell.ts")).digestFinished(Number(args[0]), args[1]);
    else await answerEvent(name);
  } catch (error) {
    if (process.env.TC_DEBUG) console.error(error);
  }
  return 0;
}
