// One output as memory sees it: the lines that the agent is about to get, cut into passages and hashed.
import { resolve } from "node:path";
import { printedLinesOf } from "../../digest/references.ts";
import { timingPatterns, withoutTiming } from "../../digest/timing.ts";
import type { Digest, DigestOptions, PrintedLine } from "../../digest/types.ts";
import { cleanText } from "../../kernel/scanner.ts";
import { programOf } from "../../shell/command.ts";
import type { Hasher } from "./hashes.ts";
import type { CommandKeys } from "./history.ts";
import { type Section, sectionsOf } from "./sections.ts";

/** More lines than this would fill the session's log, and no host shows them. */
const MOST_LINES = 20_000;
const MOST_UNDIGESTED_TOKENS = 40_000;
const ASKS_FOR_TIMES = /bench|hyperfine|perf|profil|durations|(?:^|[\s;&|(/])time\s/i;

export type ViewOptions = DigestOptions & { cwd?: string };

/** One output before it is digested. */
export interface Output {
  /** The original, unless it is too large to hold. */
  text?: string;
  /** Whether its start was handed over while the command ran. */
  isPartlySent?: boolean;
  options: ViewOptions;
  hash: Hasher;
}

/** The original's lines, which are worked out when they are first needed. */
interface Original {
  /** Takes the timing out of lines of this output, or of another run of its command. */
  untimed(lines: readonly string[]): string[];
  lines(): readonly string[];
  untimedLines(): readonly string[];
}

export interface View extends Output, CommandKeys, Original {
  digest: Digest;
  printed: readonly PrintedLine[];
  sections: Section[];
}

export function commandKeysOf({ options, hash }: Output, digest?: Digest): CommandKeys {
  const { command: line, cwd = "" } = options;
  if (!line) return {};
  const command = digest?.command || line;
  const keyOf = (words: string): number => hash(`${resolve(cwd)}\n${words.trim()}`);
  return { commandLine: keyOf(line), command: keyOf(command), program: keyOf(programOf(command)) };
}

/** The text's lines as a terminal would show them. */
export function linesOf(text: string): string[] {
  return cleanText(Buffer.from(text)).replace(/\n$/, "").split("\n");
}

function once<Value>(make: () => Value): () => Value {
  let value: Value | undefined;
  return () => {
    value ??= make();
    return value;
  };
}

function originalOf({ text = "", options }: Output, { command, format, formats = [] }: Digest): Original {
  const asksForTimes = ASKS_FOR_TIMES.test(command || options.command || "");
  const patterns = once(() => timingPatterns([format, ...formats], options.filters));
  const untimed = (texts: readonly string[]): string[] =>
    asksForTimes ? [...texts] : withoutTiming(texts, patterns());
  const lines = once(() => linesOf(text));
  return { untimed, lines, untimedLines: once(() => untimed(lines())) };
}

/** `output` may be another view of the same output, whose lines are then used again. */
export function viewOf(output: Output & Partial<Original>, digest: Digest): View {
  const lines = printedLinesOf(digest, output.text);
  const printed = lines.length > MOST_LINES ? [] : lines;
  const view = { ...originalOf(output, digest), ...output, ...commandKeysOf(output, digest), digest, printed };
  const sections = sectionsOf(view);
  // The footer says how a file's own numbers count in the stored copy, which only works for one read.
  const firstLine = sections.length === 1 ? sections[0].firstLine : undefined;
  return { ...view, sections, digest: firstLine && firstLine > 1 ? { ...digest, firstLine } : digest };
}

/** The same output as the draft that saved too little has it: factored, but with little or nothing hidden. */
export function draftView(view: View): View | undefined {
  const { draft } = view.digest;
  return draft?.printed && viewOf(view, { ...view.digest, ...draft, draft: undefined });
}

/** The same output with nothing hidden, unless it needs cleaning or is more than memory holds. */
export function undigestedView(view: View): View | undefined {
  const { digest, text, isPartlySent } = view;
  if (!digest.hidesText || isPartlySent || !text || digest.tokensBefore > MOST_UNDIGESTED_TOKENS) return undefined;
  if (text.includes("\x1b") || /\r(?!\n)/.test(text)) return undefined;
  const { tokensBefore, fidelity } = digest;
  const unhidden = { body: undefined, printed: undefined, hidesText: false, gaps: [], tokensAfter: tokensBefore };
  return viewOf(view, { ...digest, ...unhidden, fidelity: { kept: fidelity.found, found: fidelity.found } });
}
