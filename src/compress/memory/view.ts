// One output as memory sees it: the lines that the agent is about to get, and their hashes.
import { resolve } from "node:path";
import type { Digest, DigestOptions, PrintedLine } from "../../digest/types.ts";
import { programOf, readKindOf } from "../../shell/command.ts";
import { fileReadOf } from "../../shell/file-read.ts";

const LINE_NUMBER = /^ *(\d+)[\t→]/;
const READ_REASONS = /^(?:source|file-read)$/;
/** More lines than this would fill the session's log, and no host shows them. */
const MOST_LINES = 20_000;
const MOST_UNDIGESTED_TOKENS = 40_000;

export type Hasher = (text: string) => number;

/** Salted with the session, which is written nowhere, so that a short secret cannot be guessed from its hash. */
export function hasherFor(session: string): Hasher {
  const seed = Bun.hash.xxHash3(`lines of ${session}`);
  return (text) => Number(Bun.hash.wyhash(text, seed) >> 11n) + 1;
}

export interface Keys {
  command?: number;
  program?: number;
}

export interface View extends Keys {
  digest: Digest;
  /** The original, unless it is too large to hold. */
  text?: string;
  printed: readonly PrintedLine[];
  /** Per printed line; 0 for tc's own words and for a line that is shown only in part. */
  hashes: Float64Array;
  /** A hash of what the digest hides, if it hides anything. */
  gaps?: number;
  hash: Hasher;
  exitCode?: number;
  commandLine: string;
  isRead: boolean;
  isVerbatim: boolean;
  path?: string;
  file?: number;
  /** The number in the file of the first line, if the rest follow it. */
  firstLine?: number;
  /** Whether the command stops before the end of the file. */
  isRange: boolean;
}

export type ViewOptions = DigestOptions & { cwd?: string };

export function keysOf({ command, cwd = "" }: ViewOptions, hash: Hasher): Keys {
  const keyOf = (words: string): number => hash(`${resolve(cwd)}\n${words.trim()}`);
  return command ? { command: keyOf(command), program: keyOf(programOf(command)) } : {};
}

function linesOf(text: string): PrintedLine[] {
  const lines = text.replace(/\n$/, "").split("\n", MOST_LINES + 1);
  if (lines.length > MOST_LINES) return [];
  return lines.map((line, index) => ({ text: line, source: line, first: index + 1, last: index + 1 }));
}

function printedOf({ body, printed, hidesText }: Digest, text?: string): readonly PrintedLine[] {
  if (body === undefined) return text ? linesOf(text) : [];
  return printed ?? (hidesText ? [] : linesOf(body));
}

/** The first line's number, if every line starts with the next one. */
function numberingOf(printed: readonly PrintedLine[]): number | undefined {
  const numberOf = (line?: PrintedLine): number => Number(LINE_NUMBER.exec(line?.text ?? "")?.[1]);
  const first = numberOf(printed[0]);
  return first && printed.every((line, index) => numberOf(line) === first + index) ? first : undefined;
}

export function viewOf(digest: Digest, text: string | undefined, options: ViewOptions, hash: Hasher): View {
  const { command = "", tool = "", cwd = "", exitCode } = options;
  const printed = printedOf(digest, text);
  const isVerbatim = digest.body === undefined;
  const read = isVerbatim && !exitCode ? fileReadOf(command) : undefined;
  const isRead = isVerbatim && (READ_REASONS.test(digest.reason) || Boolean(readKindOf(command)));
  // A file's own first column may count its rows, so only numbers that a reader adds are set aside.
  const addsNumbers = read ? read.isNumbered : !command && /^read(?:_?file)?$/i.test(tool);
  const numbering = addsNumbers ? numberingOf(printed) : undefined;
  const firstLine = numbering ?? read?.firstLine;
  const contentOf = (source: string): string => (numbering ? source.replace(LINE_NUMBER, "") : source);
  return {
    ...keysOf(options, hash),
    digest: firstLine && firstLine > 1 ? { ...digest, firstLine } : digest,
    gaps: digest.hidesText ? hash(digest.gaps.join()) : undefined,
    text,
    printed,
    hashes: Float64Array.from(printed, ({ source }) => (source === undefined ? 0 : hash(contentOf(source)))),
    hash,
    exitCode,
    commandLine: command,
    isRead,
    isVerbatim,
    path: read?.path,
    file: read && hash(resolve(cwd, read.folder, read.path)),
    firstLine,
    isRange: read?.isRange ?? false,
  };
}

/** The same output with nothing hidden, unless it needs cleaning or is more than memory holds. */
export function undigested({ digest, text, exitCode, hash }: View, options: ViewOptions): View | undefined {
  if (!digest.hidesText || !text || digest.tokensBefore > MOST_UNDIGESTED_TOKENS) return undefined;
  if (text.includes("\x1b") || /\r(?!\n)/.test(text)) return undefined;
  const { tokensBefore, fidelity } = digest;
  const unhidden = { body: undefined, printed: undefined, hidesText: false, gaps: [], tokensAfter: tokensBefore };
  const whole = { ...digest, ...unhidden, fidelity: { kept: fidelity.found, found: fidelity.found } };
  return viewOf(whole, text, { ...options, exitCode }, hash);
}
