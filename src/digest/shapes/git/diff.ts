// Unified diffs. A file's header becomes one line, and its hunks stay as they are.
import { Flag } from "../../../kernel/scanner.ts";
import { rowsFrom } from "../../lines.ts";
import type { Unit } from "../../unit.ts";
import type { Claim, Shape, ShapeInput } from "../index.ts";
import { commandRunning, entryOf, git, hasRunTools, isAskedFor, isPlainOutput } from "../runs.ts";
import { changesOnlyBlankLines, generatedKind, repeatedEdits } from "./diff-folds.ts";
import { type FileDiff, type Hunk, readDiffs, sideOf } from "./diff-reader.ts";

const NAME = "diff";
const PRINTS_A_DIFF = commandRunning(
  `(?:gh pr |glab mr |hg |svn |jj )?diff|${git("diff|diff-tree|show|log|stash|format-patch|status|whatchanged")}`,
);
/** A longer hunk, such as a new file, may be shown in part past the ceiling. */
const LONGEST_WHOLE_HUNK = 150;
const ROWS_PER_PIECE = 50;
/** Such hunks are short, so past the ceiling they would otherwise be the first to be shown. */
const BLANK_WEIGHT = 0.05;
const LONGEST_LINE = 4000;
const OPENS_A_FILE = /^(?:diff |--- .*\t\d{4}-)/;
const STRAY = /^(?:[-+ @\\]|index |commit |Author: |Date: |\w+ file mode |$)/;

function headerOf(
  { texts, options }: ShapeInput,
  { first, headerEnd, path, isGit }: FileDiff,
): { text?: string; isShortened?: boolean } {
  const header = texts.slice(first, headerEnd + 1);
  const sides = header.filter((text) => /^(?:---|\+\+\+) /.test(text));
  if (!isGit && options.lossless) return {};
  // Blob hashes and modification times stand nowhere else.
  const isDropped = (text: string): boolean => !options.lossless && text.startsWith("index ");
  const details = header
    .slice(1)
    .filter((text) => !sides.includes(text) && !isDropped(text) && text !== `rename to ${path}`);
  const title = isGit ? path : sides.map(sideOf).join(" ");
  const text = `diff ${title}${details.length ? ` (${details.join(", ")})` : ""}`;
  return { text, isShortened: !isGit || header.some(isDropped) };
}

function hunkEntries(
  input: ShapeInput,
  { first, last }: Hunk,
  weight: number,
  header?: Unit,
  foldedAs?: string,
): Unit[] {
  const { texts, lines, options } = input;
  const endsInCrLf = (row: number): boolean => (lines.flags[row] & Flag.EndsInCrLf) !== 0;
  const size = last - first < LONGEST_WHOLE_HUNK ? LONGEST_WHOLE_HUNK : ROWS_PER_PIECE;
  const units: Unit[] = [];
  for (let start = first; start <= last; start += size) {
    const rows = rowsFrom(start, Math.min(start + size - 1, last));
    // A line's end may be all that changed. Where git's own `@@` line has one too, it is only the terminal's.
    const keepsLineEnds = !endsInCrLf(first) && rows.some(endsInCrLf);
    const unit = entryOf(NAME, rows, {
      forms: keepsLineEnds ? rows.map((row) => (endsInCrLf(row) ? `${texts[row]}\r` : undefined)) : undefined,
      width: !options.lossless && rows.some((row) => texts[row].length > LONGEST_LINE) ? LONGEST_LINE / 2 : undefined,
      path: header?.entry?.path,
      parent: units[0] ?? header,
      counts: units.length ? undefined : "hunks",
      weight,
      foldedAs,
    });
    units.push(unit);
  }
  return units;
}

function fileEntries(input: ShapeInput, file: FileDiff, repeats: ReadonlyMap<Hunk, string>, commit?: Unit): Unit[] {
  const { first, headerEnd, last, path, hunks } = file;
  if (!path) return hunks.flatMap((hunk) => hunkEntries(input, hunk, 1));
  const rows = rowsFrom(first, headerEnd);
  const title = { ...headerOf(input, file), path, parent: commit };
  const generated = input.options.lossless ? undefined : generatedKind(input, file);
  if (generated || !hunks.length) {
    const header = entryOf(NAME, rows, { ...title, counts: "files", weight: input.lines.isComplete ? 2 : 0.3 });
    return hunks.length
      ? [header, entryOf(NAME, rowsFrom(headerEnd + 1, last), { path, foldedAs: generated })]
      : [header];
  }
  // A header that says more than the path, such as a rename, stays even if all of the file's hunks fold.
  const saysMore = title.text?.endsWith(")");
  const foldedAs = hunks.every((hunk) => repeats.has(hunk)) && !saysMore ? repeats.get(hunks[0]) : undefined;
  const header = entryOf(NAME, rows, { ...title, weight: saysMore ? 0.1 : 0, foldedAs, count: 0 });
  const isDeleted = rows.some((row) => input.texts[row] === "+++ /dev/null");
  const weight = (isDeleted ? 0.3 : 1) * Math.min(Math.exp(commit?.prior ?? 0), 1);
  const weightOf = (hunk: Hunk): number => weight * (changesOnlyBlankLines(input, hunk) ? BLANK_WEIGHT : 1);
  return [header, ...hunks.flatMap((hunk) => hunkEntries(input, hunk, weightOf(hunk), header, repeats.get(hunk)))];
}

/** The rows of a sampled diff that have lost their hunk. Only a query brings them back. */
function strayEntries(input: ShapeInput, units: readonly Unit[]): Unit[] {
  const taken = new Set(units.flatMap(({ rows }) => rows));
  return rowsFrom(units[0].id, input.texts.length - 1)
    .filter((row) => !taken.has(row) && input.isFree(row) && STRAY.test(input.texts[row]))
    .map((row) => entryOf(NAME, [row], { weight: 0.001, width: LONGEST_LINE / 2 }));
}

export const diff: Shape = {
  name: NAME,
  read(input: ShapeInput): Claim | undefined {
    const opensAsDiff = /^(?:diff -|commit [0-9a-f]{7}|From [0-9a-f]{40} )/.test(input.texts[0] ?? "");
    const isWanted = opensAsDiff || isAskedFor(input, PRINTS_A_DIFF);
    if (!isWanted && !(isPlainOutput(input) && input.texts.some((text) => text.startsWith("diff --git "))))
      return undefined;
    // Test runners and formatters print `---` and `+++` too, but no `diff` row before them, and no file's time.
    const takesBare = isWanted && !hasRunTools(input);
    const files = readDiffs(input).filter(({ first }) => takesBare || OPENS_A_FILE.test(input.texts[first]));
    const written = input.options.lossless ? [] : files.filter((file) => !generatedKind(input, file));
    const repeats = repeatedEdits(
      input,
      written.flatMap(({ hunks }) => hunks),
    );
    const commits = [...new Set(input.claimed)].filter((unit): unit is Unit => unit?.entry?.counts === "commits");
    let next = 0;
    const units = files.flatMap((file) => {
      while (commits[next]?.id < file.first) next++;
      return fileEntries(input, file, repeats, commits[next - 1]);
    });
    return { units: units.length && !input.lines.isComplete ? [...units, ...strayEntries(input, units)] : units };
  },
};
