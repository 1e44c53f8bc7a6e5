// Promise 4: the output that passes byte for byte, whatever a digest could save.
import { chainOf } from "../shell/chain.ts";
import { asksForHelp, readKindOf } from "../shell/command.ts";
import { limitsOf } from "./limits.ts";
import type { MarkedPart } from "./mark/index.ts";
import type { ScannedLines } from "./scan/scanned-lines.ts";
import type { DigestOptions, Reason } from "./types.ts";

const LONE_TRACE_TOKENS = 2000;
const SAMPLED_LINES = 120;
const LINE_NUMBER = /^\s*\d+[\t→]/;
const DECLARATION =
  /^\s*(?:#!\/|#include\s*[<"]|#define |import [\w{*("']|from [\w.]+ import |package [\w.]+;?$|using [\w.]+;|use [\w:]+.*;$|(?:export |pub |async |default |public |private |protected |static )*(?:def \w|func [\w(]|fn \w|function\*? ?\w*\(|(?:class|struct|interface|enum|impl|module|trait) [A-Z]|(?:const|let|var|type) \w+.*=)|(?:public|private|static) .*[{;]$|(?:if|for|while) .*(?:[{:]|then|do)$|return\b)/;
const STATEMENT = /[;{}(),:[\]]\s*$|^\s*(?:\/\/|\/?\*|# |"""|@\w|end$|fi$|done$|[\w.[\]]+ (?:[-+:]?=) )/;
const ONLY_IN_OUTPUT = /^(?:diff --git |@@ -\d|Traceback |={5,} |\s+at .*:\d+|\S+:\d+[:-]|\s*\d+ \||\s+# \S+:\d+:in )/;

/** A hunk whose changed words are told apart by colour alone, as by `git diff --color-words`. */
const COLOURED_WORDS =
  /\x1b\[36m@@ -[^\n]*\n(?:(?!\x1b\[(?:1|33|36)m)[^\n]*\n){0,8}?(?!\x1b\[[\d;]*m[-+])[^\n]*\x1b\[3[12]m/;

export const isDeclaration = (line: string): boolean => DECLARATION.test(line);

export function isCodeLike(text: string): boolean {
  const line = text.replace(LINE_NUMBER, "");
  return DECLARATION.test(line) || STATEMENT.test(line) || /^\s*\d+\t/.test(text);
}

/** Whether the first bytes are not text. Logs with a stray NUL or bell still count as text. */
function isBinary(head: Uint8Array): boolean {
  const sample = head.subarray(0, 1024);
  let controls = 0;
  for (let at = 0; at < sample.length; at++) if (sample[at] < 7 || (sample[at] > 13 && sample[at] < 27)) controls++;
  return controls * 50 > sample.length;
}

/** Both ends must read as code, so that a tool which quotes source before its verdict is not taken for it. */
function isSourceCode(texts: readonly string[]): boolean {
  const reads = (sample: readonly string[], declarationsNeeded: number): boolean => {
    let [lines, declarations, statements] = [0, 0, 0];
    for (const text of sample) {
      const line = text.slice(0, 300).replace(LINE_NUMBER, "");
      if (!line.trim()) continue;
      if (ONLY_IN_OUTPUT.test(line)) return false;
      lines++;
      if (DECLARATION.test(line)) declarations++;
      else if (STATEMENT.test(line)) statements++;
      if (lines === 40 && declarations + statements < 4 && !sample[0].match(/^\s*(?:"""|\/\*)/)) return false;
    }
    return declarations >= declarationsNeeded && (declarations + statements) * 2 > lines;
  };
  if (texts.length <= SAMPLED_LINES * 2) return reads(texts, 3);
  return reads([...texts.slice(0, SAMPLED_LINES), ...texts.slice(-SAMPLED_LINES)], 3);
}

/** Whether lines end in a bare CR, as in an old Mac file. Read as redrawn progress, all but the last would vanish. */
function hasBareReturns(head: Uint8Array): boolean {
  if (head[0] === 13 || head.subarray(0, -1).includes(10) || head.includes(27) || !head.includes(13)) return false;
  const lines = new TextDecoder().decode(head).trim().split("\r");
  // A meter redraws the same words with other numbers.
  const wordings = new Set(lines.slice(0, -1).map((line) => line.replace(/[^\p{L}%]+|[kKMG]i?B/gu, "")));
  return wordings.size > 2 || wordings.has("");
}

/** What a command reads, unless it is a chain that also runs something. That is split into parts instead. */
const readKindOfAll = (command: string): ReturnType<typeof readKindOf> =>
  chainOf(command) ? undefined : readKindOf(command);

/** What is known before any output. */
export function untouchedByRequest({ userInput, tool, command = "" }: DigestOptions): Reason | undefined {
  if (userInput) return "user-input";
  if (tool?.toLowerCase() === "code" || readKindOfAll(command) === "exact") return "source";
  return /--color-words|--word-diff=color/.test(command) ? "source" : undefined;
}

export function untouchedByStart(head: Uint8Array): Reason | undefined {
  if (isBinary(head)) return "binary";
  const hasColouredWords = head.includes(27) && COLOURED_WORDS.test(new TextDecoder().decode(head));
  return hasColouredWords || hasBareReturns(head) ? "source" : undefined;
}

export function untouchedByContent(lines: ScannedLines, options: DigestOptions): Reason | undefined {
  const { command = "", tool = "" } = options;
  if (lines.totalTokens <= limitsOf({ ...options, stage: "edit" }).ceiling) {
    if (readKindOfAll(command) || (!command && /^read(?:_?file)?$/i.test(tool))) return "file-read";
    if (asksForHelp(command)) return "help";
  }
  // A chain's reads would make all of it look like source, so its parts are asked one by one.
  const isChainWithReads = chainOf(command)?.some(({ kind }) => kind === "read");
  return lines.isComplete && !options.exitCode && !isChainWithReads && isSourceCode(lines.texts) ? "source" : undefined;
}

/** Whether the output is little but one exception, with its causes. */
export function isLoneTrace({ part, findings, formats, texts }: MarkedPart): boolean {
  if (part.lines.totalTokens >= LONE_TRACE_TOKENS || formats.some(({ shape }) => shape === "test-report")) return false;
  const traces = findings.filter((finding) => finding.frameCount > 0);
  if (!traces.length || findings.length > 4) return false;
  const span = traces[traces.length - 1].last - traces[0].first + 1;
  return texts.length - span <= Math.max(6, span / 5);
}
