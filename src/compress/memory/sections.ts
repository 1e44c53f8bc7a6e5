// Cuts the lines that the agent is about to get into passages, one for each command of a chain, and hashes them.
import { resolve } from "node:path";
import type { PrintedLine } from "../../digest/types.ts";
import { readKindOf } from "../../shell/command.ts";
import { fileReadOf } from "../../shell/file-read.ts";
import { commandName } from "../../store/ledger/command-name.ts";
import type { Hasher } from "./hashes.ts";
import type { Passage } from "./history.ts";
import { firstNumberOf, unprefixedOutput, unprefixedSource } from "./prefixes.ts";
import type { Output, View } from "./view.ts";

/** A command of this many lines holds a text that may be printed back, such as a heredoc. */
const COMMAND_LINES = { fewest: 5, most: 2000 };
const LONGEST_NAME = 60;
/** The group of a line whose bare form lacks its timing. */
export const TIMED = "timed";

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

type UncutView = Omit<View, "sections">;

/** One command's share of the output, which ends with the original's line `last`. */
interface Part {
  command: string;
  last: number;
  isRead: boolean;
  /** Whether its first line is surely the first that the command printed. */
  hasSureStart: boolean;
  hasFailed?: boolean;
}

const nameOf = (command: string): string => commandName(command).slice(0, LONGEST_NAME);

/** The command's own text, if it is long enough to be printed back. */
export function commandPassageOf({ options: { command = "" }, hash }: Output): Passage[] {
  const lines = command.split("\n", COMMAND_LINES.most);
  if (lines.length < COMMAND_LINES.fewest) return [];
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

function readSection({ options, hash }: Output, printed: Lines, part: Part): Omit<Section, "start"> {
  const { tool = "", cwd = "" } = options;
  const { command, hasSureStart } = part;
  const sources = printed.map(({ source = "" }) => source);
  const read = part.hasFailed ? undefined : fileReadOf(command);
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
    firstLine: firstNumber ?? (hasSureStart ? read?.firstLine : undefined),
    isRange: read?.isRange,
    isVerbatim: true,
    ...hashes,
  };
}

function outputSection(view: UncutView, printed: Lines, command: string): Omit<Section, "start"> {
  const sources = printed.map(({ source = "" }) => source);
  const untimed = view.untimed(sources);
  // The mark keeps a line that had a time from matching one that had none.
  const forms = unprefixedOutput(sources).map((form, index) =>
    untimed[index] === sources[index] ? form : { text: `${untimed[index]}\0`, group: TIMED },
  );
  const isVerbatim = view.digest.body === undefined;
  return { kind: "output", name: nameOf(command), isVerbatim, ...withBareForms(printed, forms, view.hash) };
}

function partsOf({ digest, options }: UncutView): Part[] {
  const { body, reason, parts, lineCount } = digest;
  if (parts) {
    // Only the start of the output, or a line that `echo` printed, is a sure boundary.
    return parts.map(({ command = "", lines, isSource }, index) => ({
      command,
      last: lines[1],
      isRead: isSource,
      hasSureStart: !parts[index - 1]?.command,
    }));
  }
  const { command = "", exitCode } = options;
  const isRead = body === undefined && (reason === "source" || reason === "file-read" || Boolean(readKindOf(command)));
  const own = isRead ? command : digest.command || command;
  return [{ command: own, last: lineCount, isRead, hasSureStart: true, hasFailed: Boolean(exitCode) }];
}

export function sectionsOf(view: UncutView): Section[] {
  const { printed } = view;
  const parts = partsOf(view);
  let end = 0;
  return parts.map((part) => {
    const start = end;
    while (end < printed.length && (part === parts.at(-1) || printed[end].first <= part.last)) end++;
    const lines = printed.slice(start, end);
    return { start, ...(part.isRead ? readSection(view, lines, part) : outputSection(view, lines, part.command)) };
  });
}
