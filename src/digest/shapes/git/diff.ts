// Unified diffs. A file's header becomes one line, and its hunks stay as they are.
import { type Item, Role, type Sheet } from "../../sheet.ts";
import type { Shape } from "../index.ts";
import { commandRunning, git, hasRunTools, isAskedFor, isPlainOutput, merge, rowsFrom } from "../runs.ts";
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
const STRAY = /^(?:[-+ @\\]|index |commit |Author: |Date: |\w+ file mode |$)/;

function markHeader(sheet: Sheet, { first, headerEnd, path, isGit }: FileDiff): void {
  const rows = rowsFrom(first, headerEnd);
  const texts = rows.map((row) => sheet.texts[row]);
  const sides = texts.filter((text) => /^(?:---|\+\+\+) /.test(text));
  if (!isGit && sheet.options.lossless) return;
  // Blob hashes and modification times stand nowhere else.
  const isDropped = (text: string): boolean => !sheet.options.lossless && text.startsWith("index ");
  if (!isGit || texts.some(isDropped)) sheet.shortened.add(first);
  const details = texts
    .slice(1)
    .filter((text) => !sides.includes(text) && !isDropped(text) && text !== `rename to ${path}`);
  const title = isGit ? path : sides.map(sideOf).join(" ");
  merge(sheet, rows, `diff ${title}${details.length ? ` (${details.join(", ")})` : ""}`);
}

function hunkItems({ first, last }: Hunk, header: Item | undefined, weight: number): Item[] {
  const size = last - first < LONGEST_WHOLE_HUNK ? LONGEST_WHOLE_HUNK : ROWS_PER_PIECE;
  const items: Item[] = [];
  for (let start = first; start <= last; start += size) {
    const rows = rowsFrom(start, Math.min(start + size - 1, last));
    items.push({
      rows,
      path: header?.path,
      parent: items[0] ?? header,
      unit: items.length ? undefined : "hunks",
      weight,
    });
  }
  return items;
}

function markFile(sheet: Sheet, file: FileDiff, repeats: ReadonlyMap<Hunk, string>, commit?: Item): void {
  const { first, headerEnd, last, path, hunks } = file;
  sheet.claim(first, last, NAME);
  if (!path) {
    for (const hunk of hunks) sheet.items.push(...hunkItems(hunk, undefined, 1));
    return;
  }
  markHeader(sheet, file);
  if (sheet.options.lossless) return;
  const header: Item = { rows: rowsFrom(first, headerEnd), path, parent: commit, weight: 0 };
  sheet.items.push(header);
  const generated = generatedKind(sheet, file);
  if (generated || !hunks.length) Object.assign(header, { unit: "files", weight: sheet.page.isComplete ? 2 : 0.3 });
  if (generated) {
    sheet.items.push({ rows: rowsFrom(headerEnd + 1, last), path, foldedAs: generated });
    return;
  }
  const isDeleted = header.rows.some((row) => sheet.texts[row] === "+++ /dev/null");
  const weight = (isDeleted ? 0.3 : 1) * Math.min(commit?.weight ?? 1, 1);
  for (const hunk of hunks) {
    for (const item of hunkItems(hunk, header, weight * (changesOnlyBlankLines(sheet, hunk) ? BLANK_WEIGHT : 1)))
      sheet.items.push(Object.assign(item, { foldedAs: repeats.get(hunk) }));
  }
  if (hunks.length && hunks.every((hunk) => repeats.has(hunk)) && !sheet.forms.get(first)?.endsWith(")"))
    Object.assign(header, { foldedAs: repeats.get(hunks[0]), count: 0 });
  for (let row = headerEnd + 1; row <= last; row++)
    if (sheet.texts[row].length > LONGEST_LINE) sheet.widths.set(row, LONGEST_LINE / 2);
}

/** The rows of a sifted diff that have lost their hunk. Only a query brings them back. */
function markStrays(sheet: Sheet, from: number): void {
  for (let row = from; row < sheet.size; row++) {
    if (sheet.roles[row] === Role.Structured || !STRAY.test(sheet.texts[row])) continue;
    sheet.claim(row, row, NAME);
    sheet.widths.set(row, LONGEST_LINE / 2);
    sheet.items.push({ rows: [row], weight: 0 });
  }
}

export const diff: Shape = {
  name: NAME,
  mark(sheet: Sheet): void {
    const opensAsDiff = /^(?:diff -|commit [0-9a-f]{7}|From [0-9a-f]{40} )/.test(sheet.texts[0] ?? "");
    const isWanted = opensAsDiff || isAskedFor(sheet, PRINTS_A_DIFF);
    if (!isWanted && !(isPlainOutput(sheet) && sheet.texts.some((text) => text.startsWith("diff --git ")))) return;
    // Test runners and formatters print `---` and `+++` too, but no `diff` row before them.
    const takesBare = isWanted && !hasRunTools(sheet);
    const files = readDiffs(sheet).filter(({ first }) => takesBare || sheet.texts[first].startsWith("diff "));
    const written = sheet.options.lossless ? [] : files.filter((file) => !generatedKind(sheet, file));
    const repeats = repeatedEdits(
      sheet,
      written.flatMap(({ hunks }) => hunks),
    );
    const commits = sheet.items.filter(({ unit }) => unit === "commits");
    let next = 0;
    for (const file of files) {
      while (commits[next]?.rows[0] < file.first) next++;
      markFile(sheet, file, repeats, commits[next - 1]);
    }
    if (files.length && !sheet.page.isComplete) markStrays(sheet, files[0].first);
  },
};
