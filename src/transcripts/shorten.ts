// The two shorter forms of a result's text: digests, and ids.

import { SHORTEST_BYTES } from "../agents/hooks/limits.ts";
import { ENDS_IN_FOOTER } from "../agents/hooks/output.ts";
import { type Decision, decide } from "../compress/decide.ts";
import { storedEntry } from "../compress/ledger-entry.ts";
import type { CompressOptions, CompressReason } from "../compress/types.ts";
import { digest } from "../digest/index.ts";
import type { Digest, Failure } from "../digest/types.ts";
import { type Passage, recordsIn, wholeOf, withContents } from "../gateway/passages.ts";
import type { Task } from "../gateway/result.ts";
import { estimateTokens } from "../kernel/index.ts";
import { record, Spool } from "../store/index.ts";
import { digestOfTask, exitCodeOf, isRefusal, outputsIn, planOf } from "./outputs.ts";
import type { ResultText } from "./thread.ts";

export type Tier = "digest" | "id";

export interface Shortened {
  text: string;
  /** What became of each output in it that did not simply stay. */
  outcomes: (Tier | "not-stored")[];
}

interface Form {
  content?: string;
  reason: CompressReason;
}

/** Failures that take more characters than this to name read better as a digest. */
const LONGEST_NAMING = 600;

function naming({ name, message, place }: Failure): string {
  const words = message.includes(name) ? message : name.includes(message) ? name : `${name}: ${message}`;
  return place && !words.includes(place) ? `${words} (${place})` : words;
}

/** What stays of an old output, or nothing if that would leave out why it failed. */
function remarkOn({ failures, summary, fidelity, reason }: Digest, hasFailed: boolean): string | undefined {
  if (!failures.length && (hasFailed || reason === "stack-trace" || fidelity.found > summary.length)) return undefined;
  const named = failures.length ? [`failures: ${[...new Set(failures.map(naming))].join("; ")}`] : [];
  const words = [...named, ...summary.map((line) => line.trim())].join(" | ").replace(/\s*\n\s*/g, " / ");
  return words.length > LONGEST_NAMING ? undefined : words && `[${words}]`;
}

/** The output as its id, after its failures and the tool's summary if it has any. */
async function asId(task: Task, result: ResultText, options: CompressOptions): Promise<Form | undefined> {
  if (Buffer.byteLength(task.output) < SHORTEST_BYTES || ENDS_IN_FOOTER.test(task.output)) return undefined;
  const plan = await planOf(task, result, options);
  if (plan.passes || plan.options.lossless) return { reason: plan.passes ?? "raw" };
  const bytes = Buffer.from(task.output);
  // Without the command, a failure is found even where it follows a file's text, as in `cat a.py; pytest`.
  const hints = result.caller?.readsFile ? { tool: "code" } : { command: undefined, trial: true };
  const found = digest(bytes, { ...plan.digest, ...hints });
  const body = remarkOn(found, Boolean(exitCodeOf(task, result)));
  if (body === undefined) return undefined;
  const original = new Spool({ keepSecrets: plan.store.keepSecrets, dryRun: options.dryRun });
  let decision: Decision;
  try {
    await original.write(bytes);
    const stub = { ...found, body, hidesText: true, tokensAfter: estimateTokens(body) };
    decision = await decide(stub, original, plan.options);
  } catch {
    return { reason: "not-stored" };
  } finally {
    original.close();
  }
  const { content, storedAs, report } = decision;
  if (storedAs && !options.dryRun) record(storedEntry(storedAs, found.lineCount, plan.options));
  return { reason: report.reason, content: content && Buffer.from(content).toString().trimEnd().replace("\n", " ") };
}

/** An id can also stand for a file that was read, which a digest never may. */
function oldOutputsIn(text: string, result: ResultText, digestible: Task[]): Task[] {
  const script = result.caller?.origin?.script;
  if (result.caller?.readsFile) return isRefusal(text) ? [] : [wholeOf(text)];
  if (!script) return digestible;
  const records = recordsIn(text);
  const all = records.length || !script.onlyRunsCommands ? records : [wholeOf(text)];
  return all.map((passage) => digestible.find(({ start }) => start === passage.start) ?? passage);
}

/** A result's text in a tier's form. An output that cannot take that form takes the next longer one. */
export async function shorten(
  text: string,
  result: ResultText,
  tier: Tier,
  options: CompressOptions,
): Promise<Shortened> {
  const digestible = outputsIn(text, result);
  const changes: [Passage, string][] = [];
  const outcomes: Shortened["outcomes"] = [];
  for (const task of tier === "id" ? oldOutputsIn(text, result, digestible) : digestible) {
    const stub = tier === "id" ? await asId(task, result, options).catch(() => undefined) : undefined;
    const made = !stub?.content && digestible.includes(task) ? await digestOfTask(task, result, options) : undefined;
    const content = stub?.content ?? (made?.compressed ? made.content : undefined);
    if (content !== undefined) {
      changes.push([task, content]);
      outcomes.push(stub?.content ? "id" : "digest");
    } else if (stub?.reason === "not-stored" || made?.reason === "not-stored") outcomes.push("not-stored");
  }
  return { text: withContents(text, changes), outcomes };
}
