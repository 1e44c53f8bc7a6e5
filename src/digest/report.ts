// What a digest says about itself, beside its text.
import { GENERIC } from "./formats.ts";
import { Role, type Sheet, Worth } from "./sheet.ts";
import type { Digest, Failure, LineExplanation } from "./types.ts";

const ROLE_NAMES = [
  "no rule",
  "blank",
  "noise",
  "passed",
  "context",
  "heading",
  "kept",
  "summary",
  "finding",
  "finding's detail",
  "structure",
];

/** The format or shape that marked the most rows. */
export function mainFormat({ owners }: Sheet): string {
  const counts = new Map<string, number>();
  for (const owner of owners) if (owner && owner !== GENERIC) counts.set(owner, (counts.get(owner) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0] ?? GENERIC;
}

export function failuresOf({ findings, texts, page }: Sheet): Failure[] {
  const failures = findings.filter(({ isFailure, isRestatement }) => isFailure && !isRestatement);
  return failures.map(({ name, place, headline, messageRows, cause, head, first, last }) => {
    const message = [headline, ...messageRows.map((row) => texts[row].trim())].filter(Boolean).join("\n");
    return {
      name: name ?? texts[head].trim(),
      message,
      place,
      cause,
      lines: [page.numbers[first], page.numbers[last]],
    };
  });
}

export function summaryOf({ roles, page }: Sheet): string[] {
  return page.texts.filter((_, row) => roles[row] === Role.Summary);
}

/** Signal rows, counted before the planner may have had to retreat. */
export function signalRows({ worths }: Sheet): number[] {
  const rows: number[] = [];
  for (let row = 0; row < worths.length; row++) if (worths[row] >= Worth.Message) rows.push(row);
  return rows;
}

export function fidelityOf(signals: readonly number[], shown?: Uint8Array): Digest["fidelity"] {
  return { kept: shown ? signals.filter((row) => shown[row]).length : signals.length, found: signals.length };
}

function whyOf(sheet: Sheet, row: number, isShown: boolean): string {
  const worth = sheet.worths[row];
  const what = [sheet.owners[row], ROLE_NAMES[sheet.roles[row]], sheet.labels[row]].filter(Boolean).join(": ");
  if (isShown) return worth < Worth.Floor ? `${what}, but cheaper or clearer shown` : what;
  if (worth >= Worth.Floor) return `${what}, over the budget`;
  return worth === Worth.Repeat ? `${what}, like an earlier line` : what;
}

export function explanationOf(sheet: Sheet, shown?: Uint8Array): LineExplanation[] {
  return sheet.page.texts.map((text, row) => {
    const isShown = !shown || shown[row] === 1;
    return { line: sheet.page.numbers[row], text, shown: isShown, why: whyOf(sheet, row, isShown) };
  });
}
