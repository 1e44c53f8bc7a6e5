// Several answers within one budget.
import { counted } from "../digest/lines.ts";
import { estimateTokens } from "../kernel/index.ts";
import { UserError } from "../system/errors.ts";
import { budgetOf, type FileOptions, languageAskedFor, READING_BUDGET } from "./request.ts";
import type { FileTarget } from "./targets.ts";

/** A smaller share shows nothing useful of a file. */
const LEAST_SHARE = 150;
const MOST_NAMED = 10;

export interface Batch<Answer> {
  content: string;
  files: Answer[];
  /** Why each of the files that are not in `files` could not be read. */
  errors: string[];
  /** The files that the budget had no room for. */
  omitted: string[];
}

/** Splits a budget evenly. What a small need leaves over goes to the larger ones. */
export function fairShares(needs: readonly number[], budget: number): number[] {
  const shares = [...needs];
  let left = budget;
  for (const [served, index] of [...needs.keys()].sort((a, b) => needs[a] - needs[b]).entries()) {
    shares[index] = Math.min(needs[index], left / (needs.length - served));
    left -= shares[index];
  }
  return shares;
}

/** Answers for each file in turn. One that cannot be read is named in its place, and does not stop the others. */
export async function inBatch<Answer extends { content: string }>(
  targets: readonly FileTarget[],
  options: FileOptions,
  answerFor: (target: FileTarget, budget: number) => Promise<Answer>,
): Promise<Batch<Answer>> {
  const budget = budgetOf(options, READING_BUDGET);
  // A wrong option is no fault of any one file.
  if (options.language) languageAskedFor(options, "", "");
  const parts: { content: string; answer?: Answer; need: number }[] = [];
  const errors: string[] = [];
  let reserved = 0;
  for (const target of targets) {
    const answer = await answerFor(target, budget).catch((error) => {
      if (!(error instanceof UserError)) throw error;
      errors.push(error.message.includes(target.path) ? error.message : `${target.path}: ${error.message}`);
      return undefined;
    });
    const content = answer?.content ?? `[${errors.at(-1)}]\n`;
    const need = estimateTokens(content);
    reserved += Math.min(need, LEAST_SHARE);
    if (answer && parts.length && reserved > budget) break;
    parts.push({ content, answer, need });
  }

  const omitted = targets.slice(parts.length).map(({ path }) => path);
  const named = `${omitted.slice(0, MOST_NAMED).join(" ")}${omitted.length > MOST_NAMED ? " …" : ""}`;
  const note = omitted.length ? `[no room for ${counted(omitted.length, "more files")}: ${named}]\n` : "";
  const needs = parts.map(({ need }) => need);
  for (const [index, share] of fairShares(needs, budget - estimateTokens(note)).entries()) {
    const part = parts[index];
    if (!part.answer || share >= part.need) continue;
    part.answer = await answerFor(targets[index], Math.max(1, share));
    part.content = part.answer.content;
  }
  const files = parts.flatMap(({ answer }) => answer ?? []);
  return { content: parts.map(({ content }) => content).join("") + note, files, errors, omitted };
}
