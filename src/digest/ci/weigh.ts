// Rates a job's rows by where they stand in it.
import { type Finding, Role, type Sheet, Worth } from "../sheet.ts";
import { hideBaseline } from "./baseline.ts";
import {
  doubtLoggedErrors,
  dropScatteredRows,
  raiseClosingList,
  raiseEnding,
  raiseFailuresInFull,
  raiseUnknownFailures,
} from "./context.ts";
import { CI, type JobLog } from "./index.ts";
import { Part, type Step } from "./steps.ts";

const MOST_SCRIPT_ROWS = 10;
const TITLE_WIDTH = 200;

/** Once the rules have marked the steps in focus, puts the other rows back as noise. */
export function markSteps(sheet: Sheet, { focus, texts, parts, hasLanes }: JobLog): void {
  if (sheet.options.baseline) hideBaseline(sheet, texts, sheet.options.baseline);
  const rows = focus.flatMap((step) => step.rows);
  const [inFocus, end] = [new Set(rows), rows.findLast((row) => parts[row] !== Part.Chatter) ?? 0];
  const labelOf = (row: number): string | undefined => {
    if (inFocus.has(row) && row < end) return undefined;
    if (hasLanes) return "other steps and jobs";
    return row < end ? "set-up and earlier steps" : "later steps and clean-up";
  };
  texts.forEach((text, row) => {
    const wasBlanked = sheet.page.texts[row] === "" && text.trim() !== "";
    sheet.page.texts[row] = text;
    if (!wasBlanked) return;
    sheet.roles[row] = Role.Noise;
    sheet.owners[row] = CI;
    sheet.rate(row, Worth.Noise, labelOf(row));
    // The query may ask about any step.
    if (sheet.options.query) sheet.texts[row] = text;
  });
}

/** A step's name, its script and the service's word on it. */
function raiseFrame(sheet: Sheet, { rows }: Step, { parts, texts }: JobLog, worth: number): void {
  const script = rows.filter((row) => parts[row] === Part.Script && texts[row].trim());
  const repeatsTitle = script.length === 1 && texts[rows[0]].endsWith(texts[script[0]]);
  if (!repeatsTitle)
    for (const row of script.slice(0, MOST_SCRIPT_ROWS)) sheet.raise(row, Math.min(worth, Worth.Listed) - 1);
  const marks = rows.filter((row) => parts[row] === Part.Mark);
  for (const row of marks) if (sheet.worths[row] >= Worth.Floor) sheet.raise(row, Worth.Listed - 1);
  for (const row of marks.slice(-2)) sheet.raise(row, worth);
  if (parts[rows[0]] !== Part.Title) return;
  sheet.raise(rows[0], worth);
  sheet.widths.set(rows[0], TITLE_WIDTH);
}

function weighStep(sheet: Sheet, step: Step, log: JobLog, findingsByHead: ReadonlyMap<number, Finding>): void {
  const output = step.rows.filter((row) => sheet.owners[row] !== CI);
  const findings = output.flatMap((row) => findingsByHead.get(row) ?? []);
  const hasFailed = step.outcome === "failed" || step.outcome === "last";
  const isSuspect = hasFailed || log.leadIns.has(step);
  doubtLoggedErrors(sheet, output, findings, isSuspect);
  raiseFrame(sheet, step, log, hasFailed ? Worth.Summary : Worth.Ending);
  if (step.name) for (const row of step.rows) sheet.headings.getOrInsert(row, `${step.job}\t${step.name}`);
  if (!isSuspect) return;
  dropScatteredRows(sheet, output, findings);
  raiseFailuresInFull(sheet, findings);
  raiseClosingList(sheet, findings);
  raiseUnknownFailures(sheet, output);
  raiseEnding(sheet, output, hasFailed ? Worth.Listed - 2 : Worth.Ending);
}

/** Runs after the usual rating. */
export function weighSteps(sheet: Sheet, log: JobLog): void {
  const { focus, parts, steps } = log;
  // The usual rating keeps an output's last line, which here is the runner's.
  const last = sheet.roles.findLastIndex((role) => role !== Role.Blank);
  if (sheet.owners[last] === CI) sheet.worths[last] = Worth.Noise;
  sheet.allowance = Math.min(sheet.allowance, sheet.limits.budget);
  const findingsByHead = new Map(sheet.findings.map((finding) => [finding.head, finding]));
  for (const step of focus) weighStep(sheet, step, log, findingsByHead);
  const jobs = new Set(focus.map(({ job }) => job));
  for (const row of steps.flatMap(({ job, rows }) => (jobs.has(job) ? rows : []))) {
    if (parts[row] === Part.Verdict || (parts[row] === Part.JobName && !log.hasLanes)) sheet.raise(row, Worth.Summary);
  }
}
