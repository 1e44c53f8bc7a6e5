// Cuts the lines that the agent is about to get into passages, one for each command of a chain, and hashes them.
import { resolve } from "node:path";
import type { PrintedLine } from "../../digest/types.ts";
import { readKindOf } from "../../shell/command.ts";
import type { FileRead } from "../../shell/file-read.ts";
import { commandName } from "../../store/ledger/command-name.ts";
import type { Hasher } from "./hashes.ts";
import type { Passage } from "./history.ts";
import { firstNumberOf, type Unprefixed, unprefixedOutput, unprefixedSource } from "./prefixes.ts";
import { type Stretch, stretchesOf } from "./reads.ts";
import type { Output, View } from "./view.ts";

/** A command of this many lines holds a text that may be printed back, such as a heredoc. */
const COMMAND_LINES = { fewest: 5, most: 2000 };
const LONGEST_NAME = 60;
/** The group of a line whose bare form lacks its timing. */
export const TIMED = "timed";

/** The bare form of such a line. The NUL keeps it from matching a line that never had a time. */
export const timedForm = (untimed: string): string => `${untimed}\0`;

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
type UnplacedSection = Omit<Section, "start">;

const sourcesOf = (printed: Lines): string[] => printed.map(({ source = "" }) => source);

/** 0 for tc's own words and for a line that is shown only in part. */
function hashesOf(printed: Lines, texts: readonly string[], hash: Hasher): Float64Array {
  return Float64Array.from(printed, ({ source }, index) => (source === undefined ? 0 : hash(texts[index])));
}

function bareFormsOf(printed: Lines, forms: readonly Unprefixed[], hash: Hasher): Pick<Section, "bare" | "groups"> {
  const texts = forms.map(({ text }) => text);
  const groups = forms.map(({ group }) => group);
  return { bare: groups.some(Boolean) ? hashesOf(printed, texts, hash) : undefined, groups };
}

function readSection({ options, hash }: Output, printed: Lines, command: string, read?: FileRead): UnplacedSection {
  const { tool = "", cwd = "" } = options;
  const sources = sourcesOf(printed);
  // A file's own first column may count its rows, so numbers are set aside only where the reader adds them.
  const addsNumbers = read ? read.isNumbered : !command && /^read(?:_?file)?$/i.test(tool);
  const firstNumber = addsNumbers ? firstNumberOf(sources) : undefined;
  const texts = firstNumber ? unprefixedSource(sources).map(({ text }) => text) : sources;
  return {
    kind: "read",
    name: read?.path ?? nameOf(command),
    file: read && hash(resolve(cwd, read.folder, read.path)),
    firstLine: firstNumber ?? read?.firstLine,
    isRange: read?.isRange,
    isVerbatim: true,
    exact: hashesOf(printed, texts, hash),
    ...bareFormsOf(printed, read || firstNumber ? [] : unprefixedSource(sources), hash),
  };
}

function readSections(view: UncutView, printed: Lines, part: Part, start: number): Section[] {
  const { command, hasSureStart, hasFailed } = part;
  const stretches: Stretch[] = hasFailed
    ? [{ from: 0, to: printed.length }]
    : stretchesOf(sourcesOf(printed), command, hasSureStart);
  return stretches.map(({ from, to, read }) => ({
    start: start + from,
    ...readSection(view, printed.slice(from, to), command, read),
  }));
}

function outputSection(view: UncutView, printed: Lines, command: string): UnplacedSection {
  const sources = sourcesOf(printed);
  const untimed = view.untimed(sources);
  const isVerbatim = view.digest.body === undefined;
  // A digest takes a prefix such as `web-1 | ` off its lines, and prints it as their heading.
  const originals = isVerbatim
    ? sources
    : printed.map(({ first }, index) => {
        const original = view.lines()[first - 1];
        return sources[index] && original?.endsWith(sources[index]) ? original : sources[index];
      });
  const forms = unprefixedOutput(sources).map((form, index) => {
    const prefix = originals[index] === sources[index] ? "" : (printed[index].heading ?? "");
    if (untimed[index] !== sources[index]) return { text: timedForm(prefix + untimed[index]), group: TIMED };
    return originals[index] === sources[index] ? form : { ...form, group: form.group || `under ${prefix}` };
  });
  const exact = hashesOf(printed, originals, view.hash);
  return { kind: "output", name: nameOf(command), isVerbatim, exact, ...bareFormsOf(printed, forms, view.hash) };
}

function partsOf({ digest, options, printed }: UncutView): Part[] {
  const { body, reason, parts, lineCount } = digest;
  if (parts) {
    // Only the start of the output, or a line that `echo` printed, is a sure boundary. A blank line may be the echo's.
    const isBlank = (line: number): boolean => !printed.find(({ first }) => first === line)?.text;
    return parts.map(({ command = "", lines, isSource }, index) => ({
      command,
      last: lines[1],
      isRead: isSource,
      hasSureStart: !index || (!parts[index - 1].command && !isBlank(lines[0])),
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
  return parts.flatMap((part) => {
    const start = end;
    while (end < printed.length && (part === parts.at(-1) || printed[end].first <= part.last)) end++;
    const lines = printed.slice(start, end);
    return part.isRead
      ? readSections(view, lines, part, start)
      : { start, ...outputSection(view, lines, part.command) };
  });
}
