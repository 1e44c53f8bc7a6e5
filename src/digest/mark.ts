// Gives each row its role and worth from the rule that names it.

import type { Action } from "../formats/schema.ts";
import { GENERIC } from "./formats.ts";
import { matchable } from "./lines.ts";
import type { RowRules } from "./match.ts";
import { opensFinding, type Rule } from "./rules.ts";
import { readFinding } from "./shapes/reports/finding.ts";
import { findingExtent } from "./shapes/reports/finding-extent.ts";
import { Role, type Sheet, Worth } from "./sheet.ts";

const DEFAULT_CLIP_WIDTH = 120;

const MARKS: Partial<Record<Action, { role: number; worth: number; label?: string }>> = {
  remove: { role: Role.Noise, worth: Worth.Noise },
  label: { role: Role.Noise, worth: Worth.Noise },
  collapse: { role: Role.Noise, worth: Worth.Noise, label: "more like this" },
  pass: { role: Role.Pass, worth: Worth.Noise, label: "passing tests" },
  context: { role: Role.Context, worth: Worth.Context },
  heading: { role: Role.Heading, worth: Worth.Aside },
  keep: { role: Role.Kept, worth: Worth.Listed },
  summary: { role: Role.Summary, worth: Worth.Summary },
};

function markRow(sheet: Sheet, row: number, { spec, format }: Rule, rowRules: RowRules): void {
  sheet.owners[row] = format.name;
  if (spec.action === "clip") sheet.widths.set(row, spec.width ?? DEFAULT_CLIP_WIDTH);
  // The first of a collapsed run stands for the rest.
  const opensRun = spec.action === "collapse" && rowRules[row - 1]?.spec !== spec;
  const mark = MARKS[opensRun ? "context" : spec.action];
  if (!mark) return;
  sheet.roles[row] = mark.role;
  sheet.rate(row, mark.worth, spec.label ?? mark.label);
}

/** Marks the rows after `row` that its rule also covers. A summary ends them, as does a failure that is not quoted. */
function markRegion(sheet: Sheet, row: number, rule: Rule, rowRules: RowRules): number {
  for (; row + 1 < sheet.size && !rule.until?.test(matchable(sheet.texts[row + 1])); row++) {
    const other = rowRules[row + 1];
    const isOwn = other?.format === rule.format;
    const isFinding =
      opensFinding(other) && (isOwn || (other?.spec.action === "failure" && rule.spec.action !== "keep"));
    if (isFinding && !rule.spec.quotes) break;
    if (other?.spec.action === "summary" && other.format.name !== GENERIC) break;
    rowRules[row + 1] = rule;
    if (sheet.roles[row + 1] !== Role.Blank) markRow(sheet, row + 1, rule, rowRules);
  }
  return row;
}

/** A heading with no finding under it is an ordinary line, unless it only announces a test. */
function releaseUnusedHeadings(sheet: Sheet, rowRules: RowRules): void {
  const used = new Set(sheet.findings.map((finding) => finding.heading));
  for (let row = 0; row < sheet.size; row++) {
    if (sheet.roles[row] !== Role.Heading || used.has(row)) continue;
    const announcesTest = rowRules[row]?.format.shape === "test-report" && !sheet.texts[row].includes("FAIL");
    sheet.roles[row] = announcesTest ? Role.Noise : Role.Unknown;
  }
}

export function markRows(sheet: Sheet, rowRules: RowRules): void {
  let heading: number | undefined;
  for (let row = 0; row < sheet.size; row++) {
    const rule = rowRules[row];
    const headingRule = heading === undefined ? undefined : rowRules[heading];
    if (headingRule?.until?.test(matchable(sheet.texts[row]))) heading = undefined;
    if (!rule) continue;
    if (opensFinding(rule)) {
      const [first, last] = findingExtent(sheet, row, rule, rowRules);
      while ((sheet.findings.at(-1)?.first ?? -1) >= first) sheet.findings.pop();
      const isUnderHeading = headingRule?.format === rule.format;
      sheet.findings.push(
        readFinding(sheet, rule, { head: row, first, last, heading: isUnderHeading ? heading : undefined }),
      );
      row = last;
      continue;
    }
    const { action } = rule.spec;
    markRow(sheet, row, rule, rowRules);
    if (action === "heading") heading = row;
    else if (rule.until) row = markRegion(sheet, row, rule, rowRules);
    if (action === "summary" && rule.format.name !== GENERIC) heading = undefined;
  }
  releaseUnusedHeadings(sheet, rowRules);
}
