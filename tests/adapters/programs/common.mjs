// What the three SDKs' programs share. Each exports `mock(calls)`, whose model makes those calls one by one, and
// `converse(calls, options)`, which runs an agent on them. A request is given as the texts of its tool results.
import { readFileSync } from "node:fs";
import * as z from "zod";

export const input = z.object({ command: z.string() });

/** The tools that have run. */
export const ran = [];

export function execute(name, { command }) {
  ran.push(name);
  if (command === "crash") throw new Error(readFileSync("build.log", "utf8"));
  if (command === "list") return JSON.parse(readFileSync("rows.json", "utf8"));
  return readFileSync(name === "read_file" ? command : "build.log", "utf8");
}

export const TOOLS = ["shell", "read_file", "deploy"];

/** The call that follows these results. `tc_show` asks for the output that the first of them names. */
export function nextCall(calls, results, made) {
  const [name, args] = calls[made] ?? [];
  const id = results[0]?.match(/ id=([0-9a-f]+)/)?.[1];
  return name && { id: `call_${made}`, name, args: name === "tc_show" ? { id, ...args } : args };
}

/** Leaves out the oldest call and its result once there are two, as an application that trims its history does. */
export function trimmed(messages, isResult) {
  const results = messages.filter(isResult);
  return results.length < 2 ? messages : [messages[0], ...messages.slice(messages.indexOf(results[0]) + 1)];
}
