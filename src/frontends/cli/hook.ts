// What agents call. It runs for every tool call, so main.ts comes here without parsing options.
import { fstatSync } from "node:fs";
import { answerHook } from "../agents/index.ts";
import { readAll, STDIN, STDOUT, write } from "./io.ts";

async function answerEvent(name: string): Promise<void> {
  const event = JSON.parse(readAll(STDIN).toString());
  const reply = await answerHook(name, event);
  if (reply) write(STDOUT, `${JSON.stringify(reply)}\n`);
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
