import { GENERIC } from "../../formats.ts";
import { countsFailure, indentOf } from "../../lines.ts";
import { type Finding, Role, type Sheet, Worth } from "../../sheet.ts";

/**
 * A suite's title stands one step out from its tests. It folds with them, or is shown with a failure
 * under it. What a test printed starts at the margin, and stays.
 */
export function markSuiteTitles(sheet: Sheet): void {
  const { texts, roles } = sheet;
  let below: number | undefined;
  for (let row = sheet.size - 1; row >= 0; row--) {
    if (roles[row] === Role.Blank) continue;
    if (roles[row] === Role.Pass || (roles[row] === Role.Head && texts[row].startsWith(" "))) {
      below = row;
      continue;
    }
    const indent = indentOf(texts[row]);
    if (below === undefined || roles[row] !== Role.Unknown) below = undefined;
    else if (
      indentOf(texts[below]) === indent + 2 &&
      (indent > 0 || roles[row - 1] === Role.Blank) &&
      below === row + 1
    ) {
      if (roles[below] === Role.Head) sheet.need(below, row);
      roles[row] = Role.Noise;
      sheet.rate(row, Worth.Noise);
      below = row;
    }
  }
}

/** In the `verify` stage, the reader wants to see that a test ran. */
export function listPasses(sheet: Sheet): void {
  let room = sheet.limits.ceiling;
  for (let row = 0; row < sheet.size && room > 0; row++) {
    if (sheet.roles[row] !== Role.Pass) continue;
    room -= sheet.page.tokens[row];
    sheet.worths[row] = Worth.Listed;
  }
}

/** Where a runner prints a test's messages as they come, only its later verdict says that they explain a failure. */
export function blameLogsOfFailedTests({ findings, texts }: Sheet): void {
  const failed = new Set(findings.filter((finding) => finding.isFailure).map((finding) => finding.name));
  for (const finding of findings) {
    if (finding.heading !== undefined && failed.has(texts[finding.heading].split(" ").at(-1))) finding.isFailure = true;
  }
}

/** The row of the last summary, if a known runner gave one and nothing at all says that the run failed. */
function endOfGreenRun({ findings, formats, options, owners, roles, texts }: Sheet): number {
  const isReported = ({ isFailure, name, format }: Finding): boolean =>
    isFailure && (name !== undefined || format.name !== GENERIC);
  if (options.exitCode || findings.some(isReported)) return 0;
  const runners = formats.filter((format) => format.shape === "test-report").map((format) => format.name);
  let end = 0;
  for (let row = 0; row < roles.length; row++) {
    if (roles[row] !== Role.Summary) continue;
    if (countsFailure(texts[row])) return 0;
    if (runners.includes(owners[row] ?? "")) end = row;
  }
  return end;
}

/** An error between two passing tests of a known runner, or above its green summary, was printed by a test. */
export function excuseErrorsOfPassingTests(sheet: Sheet): void {
  const { findings, roles, owners, texts } = sheet;
  if (!findings.length) return;
  const isExcused = new Uint8Array(roles.length).fill(1, 0, endOfGreenRun(sheet));
  for (let row = 0, lastPass = -1; row < roles.length; row++) {
    if (!owners[row] || owners[row] === GENERIC || roles[row] === Role.Noise || roles[row] === Role.Context) continue;
    if (roles[row] === Role.Pass && lastPass >= 0) isExcused.fill(1, lastPass, row);
    lastPass = roles[row] === Role.Pass ? row : -1;
  }
  for (const finding of findings) {
    if (!finding.isFailure || finding.name || !isExcused[finding.head] || texts[finding.head].includes("FAIL"))
      continue;
    finding.isFailure = false;
    finding.label = "logged errors";
  }
}
