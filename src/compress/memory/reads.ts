// Tells which file each stretch of a read comes from, where one command prints several.
import { cutAtEchoes } from "../../digest/split/chain.ts";
import { type ReadStep, stepsOf } from "../../shell/chain.ts";
import { type FileRead, fileReadOf } from "../../shell/file-read.ts";
import { unprefixedSource } from "./prefixes.ts";

const OWN_READ = /^(?:\S*\/)?(?:tc|tokcut) (?:read|symbol|search|refs) /;
/** The file of `tc read`, which prints no title above a single one. The MCP tool's arguments come as JSON. */
const OWN_PATH = /^\S+ read (?:'\{.*?"path":"([^"\\]+)"|'([^{'][^':]*)|([^-\s'][^\s:]*))/;
/** What `tc read`, `tc symbol` and `tc search` print above a file's lines, such as `[src/a.ts:12-18 total]`. */
const TITLE = /^\[(.+?):\d+(?:-\d+)?[ \]]/;
const FEWEST_NUMBERED_LINES = 5;

/** The lines from index `from` up to `to`, and where they come from if that is sure. */
export interface Stretch {
  from: number;
  to: number;
  read?: FileRead;
}

const unplaced = (read?: FileRead): FileRead | undefined => read && { ...read, firstLine: undefined };

/** The stretches of consecutive numbers in one of tc's own answers. `path` is the file until a title names another. */
function numberedStretches(lines: readonly string[], path?: string): Stretch[] {
  const groups = unprefixedSource(lines).map(({ group }) => group);
  const stretches: Stretch[] = [];
  for (let [from, to] = [0, 1]; from < lines.length; from = to++) {
    if (!groups[from]) path = TITLE.exec(lines[from])?.[1] ?? path;
    while (groups[from] && groups[to] === groups[from]) to++;
    if (path && to - from >= FEWEST_NUMBERED_LINES)
      stretches.push({ from, to, read: { path, folder: "", isRange: true, isNumbered: true } });
  }
  return stretches;
}

/** Reads with nothing between them can be told apart only if each printed all the lines that it asked for. */
function adjacentReads(lines: readonly string[], first: number, steps: readonly ReadStep[]): Stretch[] {
  if (steps.length === 1) return [{ from: first, to: first + lines.length, read: fileReadOf(steps[0].command) }];
  const total = steps.reduce((sum, { mostLines }) => sum + (mostLines ?? Number.NaN), 0);
  if (total !== lines.length) return [];
  let to = first;
  return steps.map(({ command, mostLines = 0 }) => {
    to += mostLines;
    return { from: to - mostLines, to, read: fileReadOf(command) };
  });
}

function chainStretches(lines: readonly string[], command: string): Stretch[] {
  return cutAtEchoes(lines, stepsOf(command)).flatMap(({ first, end, steps }) => {
    if (!steps.length || !steps.every((step) => step.kind === "read")) return [];
    const stretches = adjacentReads(lines.slice(first, end), first, steps);
    // A blank line after an echoed one may be the echo's or the file's.
    return first && !lines[first]
      ? stretches.map((stretch) => ({ ...stretch, read: unplaced(stretch.read) }))
      : stretches;
  });
}

/** The lines in stretches, with none left out. Without `hasSureStart`, the first may be another command's. */
export function stretchesOf(lines: readonly string[], command: string, hasSureStart: boolean): Stretch[] {
  const own = OWN_READ.test(command);
  const [, inJson, quoted = inJson, path = quoted] = OWN_PATH.exec(command) ?? [];
  const read = own ? undefined : fileReadOf(command);
  if (read) return [{ from: 0, to: lines.length, read: hasSureStart ? read : unplaced(read) }];
  const known = own ? numberedStretches(lines, path) : hasSureStart ? chainStretches(lines, command) : [];
  const bounds = [0, ...known.flatMap(({ from, to }) => [from, to]), lines.length];
  return bounds
    .slice(1)
    .map((to, index) => (index % 2 ? known[(index - 1) / 2] : { from: bounds[index], to }))
    .filter(({ from, to }) => from < to);
}
