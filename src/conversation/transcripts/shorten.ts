// The two shorter forms of a result's text: digests, and ids.

import { type Decision, decide } from "../../compress/decide.ts";
import { storedEntry } from "../../compress/ledger-entry.ts";
import type { CompressOptions, CompressReason } from "../../compress/types.ts";
import { digest } from "../../digest/index.ts";
import type { Digest } from "../../digest/types.ts";
import { estimateTokens } from "../../kernel/index.ts";
import { record } from "../../store/journal.ts";
import { Spool } from "../../store/spool.ts";
import { type Passage, recordsIn, wholeOf, withContents } from "../passages.ts";
import type { Task } from "../tasks.ts";
import { ENDS_IN_FOOTER } from "../tool-results/digest-of.ts";
import { SHORTEST_BYTES } from "../tool-results/limits.ts";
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

/** More than this is no longer one line. */
const LONGEST_REMARK = 400;

/** The lines that a digest shows whatever its budget, such as a warning or a last verdict. */
function signalsOf({ summary, fidelity, printed }: Digest): string[] | undefined {
  return fidelity.found > summary.length ? printed?.filter(({ isGap }) => !isGap).map(({ text }) => text) : summary;
}

/** What stays of an old output beside its id. A failure has no such form, as one line would often lose its cause. */
function remarkOn(found: Digest): string | undefined {
  if (found.failures.length || found.reason === "stack-trace") return undefined;
  const words = signalsOf(found)
    ?.flatMap((text) => text.match(/\S.*\S|\S/g) ?? [])
    .join(" | ");
  return words === undefined || words.length > LONGEST_REMARK ? undefined : words && `[${words}]`;
}

/** The output as one line: the tool's summary, if it has one, and the id. */
async function asId(task: Task, result: ResultText, options: CompressOptions): Promise<Form | undefined> {
  if (Buffer.byteLength(task.output) < SHORTEST_BYTES || ENDS_IN_FOOTER.test(task.output)) return undefined;
  if (exitCodeOf(task, result)) return undefined;
  const plan = await planOf(task, result, options);
  if (plan.passes || plan.options.lossless) return { reason: plan.passes ?? "raw" };
  const bytes = Buffer.from(task.output);
  // Without the command, a failure is found even where it follows a file's text, as in `cat a.py; pytest`.
  const hints = result.caller?.readsFile
    ? { tool: "code" }
    : { command: undefined, query: undefined, budget: 1, trial: true };
  const found = digest(bytes, { ...plan.digest, ...hints });
  const body = remarkOn(found);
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
