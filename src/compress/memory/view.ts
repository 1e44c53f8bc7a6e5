// One output as memory sees it: the lines that the agent is about to get, cut into passages and hashed.
import { resolve } from "node:path";
import { printedLinesOf } from "../../digest/references.ts";
import { timedFormats, withoutTiming } from "../../digest/timing.ts";
import type { Digest, DigestOptions, PrintedLine } from "../../digest/types.ts";
import { programOf, readKindOf } from "../../shell/command.ts";
import { fileReadOf } from "../../shell/file-read.ts";
import { commandName } from "../../store/ledger/command-name.ts";
import type { Hasher } from "./hashes.ts";
import type { CommandKeys, Passage } from "./history.ts";
import { firstNumberOf, unprefixedOutput, unprefixedSource } from "./prefixes.ts";

/** More lines than this would fill the session's log, and no host shows them. */
const MOST_LINES = 20_000;
const MOST_UNDIGESTED_TOKENS = 40_000;
/** A command of this many lines holds a text that may be printed back, such as a heredoc. */
const FEWEST_COMMAND_LINES = 5;
const LONGEST_NAME = 60;
const ASKS_FOR_TIMES = /bench|hyperfine|perf|profil|durations|(?:^|[\s;&|(/])time\s/i;
/** The group of a line whose bare form lacks its timing. */
export const TIMED = "timed";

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

/** A passage of the output at hand. */
export interface Section extends Passage {
  kind: "read" | "output";
  /** The index of its first line among the printed lines. */
  start: number;
  /** Each line's prefix group: see `Unprefixed`. */
  groups: string[];
  /** Whether the read stops before the end of the file. */
  isRange?: boolean;
}

export interface View extends Output, CommandKeys {
  digest: Digest;
  printed: readonly PrintedLine[];
  sections: Section[];
  /** Takes the timing out of lines of this output, or of another run of its command. */
  untimed(lines: readonly string[]): string[];
}

export function commandKeysOf({ options, hash }: Output, _digest?: Digest): CommandKeys {
  const { command: line, cwd = "" } = options;
  if (!line) return {};
  const command = line;
  const folder = [resolve(cwd), ...(line.match(/(?<![\w-])(?:cd|pushd) +[^\s;&|]+/g) ?? [])].join("\n");
  const keyOf = (words: string): number => hash(`${folder}\n${words.trim()}`);
  return { commandLine: keyOf(line), command: keyOf(command), program: keyOf(programOf(command)) };
}

const nameOf = (command: string): string => commandName(command).slice(0, LONGEST_NAME);

/** The command's own text, if it is long enough to be printed back. */
export function commandPassageOf({ options: { command = "" }, hash }: Output): Passage[] {
  const lines = command.split("\n", MOST_LINES);
  if (lines.length < FEWEST_COMMAND_LINES) return [];
  return [{ kind: "command", name: nameOf(command), isVerbatim: true, exact: Float64Array.from(lines, hash) }];
}

type Lines = readonly PrintedLine[];
type SectionHashes = Pick<Section, "exact" | "bare" | "groups">;

/** 0 for tc's own words and for a line that is shown only in part. */
function hashesOf(printed: Lines, texts: readonly string[], hash: Hasher): Float64Array {
  return Float64Array.from(printed, ({ source }, index) => (source === undefined ? 0 : hash(texts[index])));
}

function withBareForms(printed: Lines, forms: { text: string; group: string }[], hash: Hasher): SectionHashes {
  const sources = printed.map(({ source = "" }) => source);
  const texts = forms.map(({ text }) => text);
  const groups = forms.map(({ group }) => group);
  const bare = groups.some(Boolean) ? hashesOf(printed, texts, hash) : undefined;
  return { exact: hashesOf(printed, sources, hash), bare, groups };
}

function readSection({ options, hash }: Output, printed: Lines, command: string): Omit<Section, "start"> {
  const { tool = "", cwd = "", exitCode } = options;
  const sources = printed.map(({ source = "" }) => source);
  const read = exitCode ? undefined : fileReadOf(command);
  // A file's own first column may count its rows, so numbers are set aside only where the reader adds them.
  const addsNumbers = read ? read.isNumbered : !command && /^read(?:_?file)?$/i.test(tool);
  const firstNumber = addsNumbers ? firstNumberOf(sources) : undefined;
  const texts = firstNumber ? unprefixedSource(sources).map(({ text }) => text) : sources;
  const hashes =
    read || firstNumber
      ? { exact: hashesOf(printed, texts, hash), groups: [] }
      : withBareForms(printed, unprefixedSource(sources), hash);
  return {
    kind: "read",
    name: read?.path ?? nameOf(command),
    file: read && hash(resolve(cwd, read.folder, read.path)),
    firstLine: firstNumber ?? read?.firstLine,
    isRange: read?.isRange,
    isVerbatim: true,
    ...hashes,
  };
}

function outputSection(view: Omit<View, "sections">, printed: Lines, command: string): Omit<Section, "start"> {
  const sources = printed.map(({ source = "" }) => source);
  const untimed = view.untimed(sources);
  // The mark keeps a line that had a time from matching one that had none.
  const forms = unprefixedOutput(sources).map((form, index) =>
    untimed[index] === sources[index] ? form : { text: `${untimed[index]}\0`, group: TIMED },
  );
  const isVerbatim = view.digest.body === undefined;
  return { kind: "output", name: nameOf(command), isVerbatim, ...withBareForms(printed, forms, view.hash) };
}

function isRead({ body, reason }: Digest, command: string): boolean {
  return body === undefined && (reason === "source" || reason === "file-read" || Boolean(readKindOf(command)));
}

export function viewOf(output: Output, digest: Digest): View {
  const { command = "", filters } = output.options;
  const lines = printedLinesOf(digest, output.text);
  const printed = lines.length > MOST_LINES ? [] : lines;
  const untimed = (texts: readonly string[]): string[] =>
    ASKS_FOR_TIMES.test(command) ? [...texts] : withoutTiming(texts, timedFormats(digest.format, filters));
  const view = { ...output, ...commandKeysOf(output, digest), digest, printed, untimed };
  const section = isRead(digest, command)
    ? readSection(output, printed, command)
    : outputSection(view, printed, command);
  const { firstLine } = section;
  return {
    ...view,
    digest: firstLine && firstLine > 1 ? { ...digest, firstLine } : digest,
    sections: [{ ...section, start: 0 }],
  };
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
