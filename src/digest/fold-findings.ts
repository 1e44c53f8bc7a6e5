// Findings with one cause are shown once, and a note names the others.
import { estimateTokens } from "../kernel/index.ts";
import { hasTimestamp } from "./lines.ts";
import { listFindings } from "./names.ts";
import { type Finding, Role, type Sheet, Worth } from "./sheet.ts";

/** Past this many failures that differ only in values, the rest are named without theirs. */
const MOST_VARIANTS = 30;
/** A log repeats one event with new ids, so fewer of those tell the story. */
const MOST_LOGGED_VARIANTS = 6;
const NOTE_CHARS = 1200;
const VALUES = /'[^']*'|"[^"]*"|`[^`]*`|‘[^’]*’|\S*\d\S*/g;

function hide(sheet: Sheet, finding: Finding, representative: Finding): void {
  finding.foldedInto = representative;
  for (let row = finding.first; row <= finding.last; row++) sheet.rate(row, Worth.Repeat);
}

function fold(sheet: Sheet, [shown, ...others]: Finding[], relation: string, chars: number): void {
  if (!others.length) return;
  for (const finding of others) hide(sheet, finding, shown);
  const count = others.reduce((sum, { head }) => sum + sheet.page.weights[head], sheet.page.weights[shown.head] - 1);
  const names = listFindings(sheet, others, chars, shown);
  const last = others[others.length - 1];
  const text = names
    ? `${relation}: ${names}`
    : `${count} more ${relation}, last at line ${sheet.page.numbers[last.head]}`;
  const earlier = sheet.notes.get(shown.head);
  sheet.notes.set(shown.head, {
    text: earlier ? `${earlier.text}; ${text}` : text,
    first: shown.first,
    last: shown.last,
  });
}

function kindOf(sheet: Sheet, finding: Finding): string {
  if (hasTimestamp(sheet.texts[finding.head]))
    return `${sheet.folds.templates[finding.head]} ${finding.origin ?? finding.place}`;
  return finding.kind ?? finding.cause.replace(VALUES, "");
}

/** A runner names a failure as it happens, again with its details, and again at the end. Once is enough. */
function hideMentions(sheet: Sheet, failures: Finding[]): Finding[] {
  const isDetailed = (finding: Finding): boolean => finding.messageRows.length + finding.frameCount > 0;
  const byLastWord = Map.groupBy(failures.filter(isDetailed), ({ name }) => name?.match(/\w+\W*$/)?.[0]);
  return failures.filter((mention) => {
    const name = mention.name;
    if (!name || isDetailed(mention)) return true;
    const message = mention.headline.replace(/\.{3}$/, "").trim();
    const detailed = byLastWord.get(name.match(/\w+\W*$/)?.[0])?.find((other) => {
      const [full, dotted] = [other.name ?? "", name.replaceAll("::", ".")];
      const isSameTest = full.endsWith(name) || dotted.endsWith(full);
      return isSameTest && other.format === mention.format && (!message || other.cause.includes(message));
    });
    if (detailed) hide(sheet, mention, detailed);
    return !detailed;
  });
}

/** Folding a one-line finding saves nothing unless its message is longer than its name. */
function isWorthFolding(sheet: Sheet, group: Finding[]): boolean {
  const [{ head, first, last, cause }] = group;
  if (!cause) return group.every((finding) => sheet.texts[finding.head] === sheet.texts[head]);
  return last > first || cause.length > 20 || group.length > 3;
}

function foldFailures(sheet: Sheet, all: Finding[]): void {
  const causes = Map.groupBy(hideMentions(sheet, all), (finding) => `${finding.cause}\n${finding.origin}`);
  const distinct: Finding[] = [];
  for (const group of causes.values()) {
    const isFolded = isWorthFolding(sheet, group);
    if (isFolded) fold(sheet, group, group[0].name ? "same failure" : "same error", Number.POSITIVE_INFINITY);
    distinct.push(...(isFolded ? group.slice(0, 1) : group));
  }
  if (distinct.length <= MOST_LOGGED_VARIANTS) return;
  for (const variants of Map.groupBy(distinct, (finding) => kindOf(sheet, finding)).values()) {
    const isLogged = hasTimestamp(sheet.texts[variants[0].head]);
    if (variants.length <= (isLogged ? MOST_LOGGED_VARIANTS * 2 : MOST_VARIANTS) || !variants[0].cause) continue;
    const isRoutine = ({ head }: Finding): boolean => !sheet.notes.has(head) || isLogged;
    const routine = variants.filter(isRoutine).filter(({ head }) => !isLogged || !sheet.folds.rarities[head]);
    fold(sheet, routine.slice(isLogged ? 2 : MOST_VARIANTS / 3), "similar", Number.POSITIVE_INFINITY);
  }
}

function foldWarnings(sheet: Sheet, warnings: Finding[], hasFailures: boolean): void {
  // Warnings that fail the run are what the reader came for.
  if (!hasFailures && sheet.options.exitCode) sheet.allowance = Math.max(sheet.allowance, sheet.limits.budget * 1.5);
  const causes = [...Map.groupBy(warnings, (finding) => finding.cause).values()];
  const tokens = causes.reduce((sum, [{ cause }]) => sum + estimateTokens(cause) + 15, 0);
  const fits = tokens < sheet.allowance * (hasFailures ? 0.25 : 0.5);
  const groups = fits ? causes : [...Map.groupBy(warnings, (finding) => kindOf(sheet, finding)).values()];
  const chars = Math.min(NOTE_CHARS, (sheet.allowance * (hasFailures ? 0.4 : 1)) / groups.length);
  for (const group of groups) {
    const isSame = group.every(({ cause }) => cause === group[0].cause);
    fold(sheet, group, isSame ? "same" : "similar", chars);
    const [{ first, last, head }] = group;
    if (groups.length <= 4) continue;
    for (let row = first; row <= last; row++)
      if (row !== head) sheet.worths[row] = Math.min(sheet.worths[row], Worth.Aside);
  }
}

/** A tool may count each file or package in turn. Those that counted no failure are ordinary lines. */
function thinSummaries(sheet: Sheet): void {
  const rows: number[] = [];
  for (let row = 0; row < sheet.size; row++) if (sheet.roles[row] === Role.Summary) rows.push(row);
  if (rows.length <= 16) return;
  for (const row of rows.slice(0, -10)) {
    if (/\b[1-9]\d* (?:fail|err)|(?:fail|err)\w*[:=] ?[1-9]|FAIL/i.test(sheet.texts[row]))
      sheet.rate(row, Worth.Ending);
    else sheet.roles[row] = Role.Unknown;
  }
}

export function foldFindings(sheet: Sheet): void {
  const failures = sheet.findings.filter((finding) => finding.isFailure);
  const warnings = sheet.findings.filter((finding) => !finding.isFailure);
  if (failures.length) foldFailures(sheet, failures);
  if (warnings.length) foldWarnings(sheet, warnings, failures.length > 0);
  thinSummaries(sheet);
}
