// Turns the lines that all of a project's passing runs print into a filter that the user can read and edit.
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { configFolder, writeConfigFile } from "../../config/edit.ts";
import { counted } from "../../digest/lines.ts";
import { steadyKey, steadyParts } from "../../digest/mark/baseline.ts";
import { frameAt } from "../../digest/mark/stack-trace.ts";
import type { LineExplanation } from "../../digest/types.ts";
import { MASK } from "../../store/secrets/rule.ts";
import { maskSecrets } from "../../store/secrets.ts";
import { UserError } from "../../system/errors.ts";
import { linesOfPassingRun } from "./summarise.ts";
import type { CiLog } from "./types.ts";

const DEFAULT_NAME = "learned";
/** Each pattern is compiled at every call in the project. */
const MOST_PATTERNS = 100;
const LONGEST_LINE = 200;
/** A shorter line, such as `Expected: true`, may well be part of a real failure. */
const FEWEST_LETTERS = 16;
const SIGNATURES = 5;
const HEADER = `# Written by \`tc filters learn\`: lines that every passing run printed, the costliest first.
# Delete a pattern to see its lines again. \`tc filters learn --reset\` removes this file.`;

interface Candidate {
  /** The line's steady parts. */
  parts: string[];
  chars: number;
  looksLikeFailure: boolean;
}

export interface Learned {
  path: string;
  patternCount: number;
}

/** Summaries stay, as do a tool's own report of a flaky test, frames and lines that announce something. */
function isLearnable({ text, why, kind }: LineExplanation): boolean {
  const isLoose = /^(?:line|context|look-alike|repeat)$/.test(kind) || /^generic: (?!summary|noise|pass)/.test(why);
  const isWarning = (kind === "head" || kind === "folded") && /warn/i.test(text);
  const isPrintable = text.length <= LONGEST_LINE && !/[^\P{Cc}\t]/u.test(text);
  const isDistinct = (text.match(/\p{L}/gu)?.length ?? 0) >= FEWEST_LETTERS && !/:\s*$/.test(text);
  return (
    (isLoose || isWarning) && isPrintable && isDistinct && !frameAt([text], 0) && !maskSecrets(text).includes(MASK)
  );
}

function candidatesIn(log: CiLog): Map<string, Candidate> {
  const candidates = new Map<string, Candidate>();
  for (const { text, kind } of linesOfPassingRun(log).filter(isLearnable)) {
    const fresh = { parts: steadyParts(text), chars: 0, looksLikeFailure: kind === "head" };
    candidates.getOrInsert(steadyKey(text), fresh).chars += text.length;
  }
  return candidates;
}

const patternOf = ({ parts }: Candidate): string =>
  `^\\s*${parts.map((part) => part.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("[\\w.,:-]+")}\\s*$`;

const tomlString = (text: string): string => (text.includes("'") ? JSON.stringify(text) : `'${text}'`);
const tomlList = (items: readonly string[]): string =>
  `[\n${items.map((item) => `  ${tomlString(item)},\n`).join("")}]`;

function filterText(kept: readonly Candidate[], logCount: number): string {
  const longestParts = kept.map(({ parts }) => parts.reduce((most, part) => (part.length > most.length ? part : most)));
  const literals = [...new Set(longestParts)].filter((part) => part.length >= 3);
  const signatures = literals.filter((_, index) => index % Math.ceil(literals.length / SIGNATURES) === 0);
  return `${HEADER}
description = "Noise learned from ${counted(logCount, "passing runs")}"

# The filter applies to an output that holds one of these.
signatures = ${tomlList(signatures)}

[[rules]]
action = "remove"
label = "also in passing runs"
match = ${tomlList(kept.map(patternOf))}
`;
}

function pathOf(name: string): string {
  if (!/^\w[\w.-]*$/.test(name))
    throw new UserError(`A filter's name has only letters, digits, ".", "_" and "-", unlike "${name}".`);
  return join(configFolder(true), "filters", `${name}.toml`);
}

/** Writes the project's filter `name`. A file that is there already may hold the user's edits, so only `replaces` does that. */
export function learnFilter(logs: Iterable<CiLog>, { name = DEFAULT_NAME, replaces = false } = {}): Learned {
  const path = pathOf(name);
  if (existsSync(path) && !replaces)
    throw new UserError(`${path} exists. Replace it with --reset, or give another --name.`);
  let common: Map<string, Candidate> | undefined;
  let logCount = 0;
  for (const log of logs) {
    const own = candidatesIn(log);
    common = new Map([...(common ?? own)].filter(([key]) => own.has(key)));
    logCount++;
  }
  const kept = [...(common?.values() ?? [])]
    .sort((a, b) => Number(b.looksLikeFailure) - Number(a.looksLikeFailure) || b.chars - a.chars)
    .slice(0, MOST_PATTERNS);
  if (!kept.length)
    throw new UserError("These logs share no line that is not hidden already. Give runs of the same job.");
  forgetFilter(name);
  writeConfigFile(path, filterText(kept, logCount));
  return { path, patternCount: kept.length };
}

/** Removes a learned filter, and returns its path if there was one. */
export function forgetFilter(name = DEFAULT_NAME): string | undefined {
  const path = pathOf(name);
  if (!existsSync(path)) return undefined;
  if (!readFileSync(path, "utf8").includes("tc filters learn"))
    throw new UserError(`${path} was not learned, so it stays.`);
  rmSync(path);
  return path;
}
