// What holds for the report of any test runner.
import type { Format } from "../../formats/schema.ts";
import { countsFailure } from "../alarms.ts";
import { GENERIC } from "../formats.ts";
import { indentOf } from "../lines.ts";
import type { Draft } from "./draft.ts";
import type { Finding } from "./finding.ts";

/** A test's verdict is looked for this far below what it printed. */
const MOST_PRINTED_ROWS = 50;
const FEW_PRINTED_ROWS = 24;
const SKIP = /\bSKIP\b/;

/** A suite's title stands one step out from its tests. It folds with them, or is shown with a failure under it. */
function markSuiteTitles(draft: Draft): void {
  const { texts, kinds } = draft;
  let below: number | undefined;
  for (let row = draft.size - 1; row >= 0; row--) {
    if (kinds[row] === "blank") continue;
    if (kinds[row] === "pass" || (kinds[row] === "head" && texts[row].startsWith(" "))) below = row;
    else if (below === undefined || kinds[row] !== "line") below = undefined;
    else {
      // What a test printed starts at the margin, with no blank line above it.
      const indent = indentOf(texts[row]);
      if (below !== row + 1 || indentOf(texts[below]) !== indent + 2 || (!indent && kinds[row - 1] !== "blank"))
        continue;
      if (kinds[below] === "head") draft.link(below, row);
      draft.hide(row);
      below = row;
    }
  }
}

/** What a test printed is shown with the line that announces the test or, if there is none, with its verdict. */
function linkPrintsToTests(draft: Draft): void {
  const { kinds, owners, texts } = draft;
  const printed: number[] = [];
  for (let row = 1; row < draft.size; row++) {
    const above = kinds[row - 1];
    if (kinds[row] !== "line" || (above !== "heading" && above !== "pass") || owners[row - 1] === GENERIC) continue;
    let end = row;
    while (end - row < MOST_PRINTED_ROWS && (kinds[end] === "line" || kinds[end] === "blank")) end++;
    const test = above === "heading" ? row - 1 : kinds[end] === "pass" && kinds[end - 1] !== "blank" ? end : undefined;
    for (; row < end; row++) {
      if (test === undefined || kinds[row] !== "line") continue;
      draft.link(row, test);
      printed.push(row);
    }
  }
  // A few prints were probably added to be read. Many are the chatter of the code under test.
  if (printed.length <= FEW_PRINTED_ROWS && !draft.part.job)
    for (const row of printed) draft.mark(row, "context", "wanted");
  // The reason for a skip would otherwise read as a complaint.
  for (const { head, last, heading } of draft.findings)
    if (heading !== undefined && SKIP.test(texts[last + 1] ?? "")) draft.link(head, last + 1);
}

/** Where a runner prints a test's messages as they come, only its later verdict says that they explain a failure. */
function blameLogsOfFailedTests({ findings, texts }: Draft): void {
  const failed = new Set(findings.filter(({ severity }) => severity === "failure").map(({ name }) => name));
  for (const finding of findings) {
    if (finding.heading !== undefined && failed.has(texts[finding.heading].split(" ").at(-1)))
      finding.severity = "failure";
  }
}

/** The row of the last summary, if a known runner gave one and nothing at all says that the run failed. */
function endOfGreenRun({ findings, part, owners, kinds, texts }: Draft, runners: readonly string[]): number {
  const isReported = ({ severity, name, format }: Finding): boolean =>
    severity === "failure" && (name !== undefined || format.name !== GENERIC);
  if (part.options.exitCode || findings.some(isReported)) return 0;
  let end = 0;
  for (let row = 0; row < kinds.length; row++) {
    if (kinds[row] !== "summary") continue;
    if (countsFailure(texts[row])) return 0;
    if (runners.includes(owners[row] ?? "")) end = row;
  }
  return end;
}

/** An error between two passing tests of a known runner, or above its green summary, was printed by a test. */
function excuseErrorsOfPassingTests(draft: Draft, runners: readonly string[]): void {
  const { findings, kinds, owners, texts, size } = draft;
  if (!findings.length) return;
  const isExcused = new Uint8Array(size).fill(1, 0, endOfGreenRun(draft, runners));
  for (let row = 0, lastPass = -1; row < size; row++) {
    const kind = kinds[row];
    if (kind === "summary" && countsFailure(texts[row])) lastPass = -1;
    if (!owners[row] || owners[row] === GENERIC || kind === "noise" || kind === "context" || kind === "heading")
      continue;
    if (kind === "pass" && lastPass >= 0) isExcused.fill(1, lastPass, row);
    lastPass = kind === "pass" ? row : -1;
  }
  for (const finding of findings) {
    const { severity, name, head } = finding;
    if (severity === "failure" && !name && isExcused[head] && !texts[head].includes("FAIL"))
      Object.assign(finding, { severity: "warning", label: "logged errors" });
  }
}

export function markTestReport(draft: Draft, formats: readonly Format[]): void {
  const runners = formats.filter(({ shape }) => shape === "test-report").map(({ name }) => name);
  if (draft.kinds.includes("pass")) markSuiteTitles(draft);
  if (runners.length) linkPrintsToTests(draft);
  excuseErrorsOfPassingTests(draft, runners);
  blameLogsOfFailedTests(draft);
  // In the `verify` stage, the reader wants to see that a test ran.
  for (let row = 0; row < draft.size && draft.limits.listsPasses; row++)
    if (draft.kinds[row] === "pass") draft.tiers[row] = "complete";
}
