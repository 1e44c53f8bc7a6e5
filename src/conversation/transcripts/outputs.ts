// Takes the outputs within a recorded result through the pipeline.
import { Compressor } from "../../compress/compressor.ts";
import { type Plan, planFor } from "../../compress/plan.ts";
import type { CompressOptions, CompressResult } from "../../compress/types.ts";
import type { Passage } from "../passages.ts";
import { type Task, tasksIn } from "../tasks.ts";
import { guessedQuery, isLeftAlone } from "../tool-results/digest-of.ts";
import type { ResultText } from "./thread.ts";

/** A refused call is answered with what the user said about it. */
const REFUSAL = /^(?:The user |User (?:rejected|declined|denied)|Permission (?:to|for) |\[Request interrupted)/;

export const isRefusal = (text: string): boolean => REFUSAL.test(text);

/** The outputs in a result that a hook or the gateway would have been asked to digest. */
export function outputsIn(text: string, result: ResultText): Task[] {
  const origin = result.caller?.origin;
  return origin && !isRefusal(text) ? tasksIn(text, origin, result) : [];
}

/** Claude Code gives the status of a failed command only. */
export function exitCodeOf({ exitCode }: Passage, { isError, entry, caller }: ResultText): number | undefined {
  return exitCode ?? (isError ? 1 : entry.source === "claude" && caller?.origin?.isShell ? 0 : undefined);
}

/**
 * The plan for a recorded output. It stays out of the ledger, since the model has long had it, and is not counted
 * exactly, since that could send a whole history to the provider.
 */
export async function planOf(task: Task, result: ResultText, given: CompressOptions): Promise<Plan> {
  const { caller, entry } = result;
  const { options, settings, ...plan } = await planFor({
    ...guessedQuery(caller?.said),
    command: task.command,
    exitCode: exitCodeOf(task, result),
    tool: caller?.origin?.isShell || entry.source !== "claude" ? undefined : caller?.tool,
    cwd: entry.cwd,
    ...given,
  });
  return { ...plan, options: { ...options, model: undefined }, settings: { ...settings, ledger: false } };
}

/** What the pipeline makes of an output, or nothing if no hook would have asked it. */
export async function digestOfTask(
  task: Task,
  result: ResultText,
  options: CompressOptions,
): Promise<CompressResult | undefined> {
  if (isLeftAlone(task.output, task.command) || result.caller?.origin?.fetchesBack()) return undefined;
  const pieces: Uint8Array[] = [];
  const compressor = new Compressor(await planOf(task, result, options), (bytes) => pieces.push(bytes));
  const report = await compressor.consume([Buffer.from(task.output)]);
  return { ...report, content: report.compressed ? Buffer.concat(pieces).toString() : task.output };
}
