// Gives each row its kind and tier from the rule that names it.
import type { Action } from "../../formats/schema.ts";
import { GENERIC } from "../formats.ts";
import { matchable } from "../lines.ts";
import { opensFinding, type Rule, replaceMatches } from "../rules.ts";
import type { Tier, UnitKind } from "../unit.ts";
import { type Draft, Precedence } from "./draft.ts";
import { readFinding } from "./finding.ts";
import { findingExtent } from "./finding-extent.ts";
import type { RowRules } from "./match.ts";

const DEFAULT_CLIP_WIDTH = 120;

const MARKS: Partial<Record<Action, { kind: UnitKind; tier: Tier; prior?: number; label?: string }>> = {
  remove: { kind: "noise", tier: "hidden" },
  label: { kind: "noise", tier: "hidden" },
  collapse: { kind: "noise", tier: "hidden", label: "more like this" },
  pass: { kind: "pass", tier: "hidden", label: "passing tests" },
  context: { kind: "context", tier: "wanted", prior: -2 },
  heading: { kind: "heading", tier: "hidden" },
  keep: { kind: "kept", tier: "must", prior: Precedence.Other },
  summary: { kind: "summary", tier: "must", prior: Precedence.Summary },
};

function markRow(draft: Draft, row: number, rule: Rule, rowRules: RowRules): void {
  const { spec, format } = rule;
  draft.owners[row] = format.name;
  if (spec.action === "clip") draft.extend(row, { width: spec.width ?? DEFAULT_CLIP_WIDTH });
  if (spec.action === "replace")
    draft.extend(row, { forms: [replaceMatches(rule, draft.part.lines.texts[row]) || " "], isShortened: true });
  // The first of a collapsed run stands for the rest.
  const opensRun = spec.action === "collapse" && rowRules[row - 1]?.spec !== spec;
  const mark = MARKS[opensRun ? "context" : spec.action];
  if (!mark) return;
  // Of several summaries, the last is the one that counts.
  draft.mark(row, mark.kind, mark.tier, (mark.prior ?? 0) + (mark.kind === "summary" ? row / draft.size : 0));
  draft.labels[row] = spec.label ?? mark.label;
}

/** Marks the rows after `row` that its rule also covers. A summary ends them, as does a failure that is not quoted. */
function markRegion(draft: Draft, row: number, rule: Rule, rowRules: RowRules): number {
  for (; row + 1 < draft.size && !rule.until?.test(matchable(draft.texts[row + 1])); row++) {
    const other = rowRules[row + 1];
    const isOwn = other?.format === rule.format;
    const isFinding =
      opensFinding(other) && (isOwn || (other?.spec.action === "failure" && rule.spec.action !== "keep"));
    if ((isFinding && !rule.spec.quotes) || draft.isClaimed(row + 1)) break;
    if (other?.spec.action === "summary" && other.format.name !== GENERIC) break;
    rowRules[row + 1] = rule;
    if (draft.kinds[row + 1] !== "blank") markRow(draft, row + 1, rule, rowRules);
  }
  return row;
}

/** A heading with no finding under it is an ordinary line, unless it only announces a test. */
function releaseUnusedHeadings(draft: Draft, rowRules: RowRules): void {
  const used = new Set(draft.findings.map((finding) => finding.heading));
  for (let row = 0; row < draft.size; row++) {
    if (draft.kinds[row] !== "heading" || used.has(row)) continue;
    const announcesTest = rowRules[row]?.format.shape === "test-report" && !draft.texts[row].includes("FAIL");
    if (!announcesTest) draft.mark(row, "line", "optional");
  }
}

export function applyRules(draft: Draft, rowRules: RowRules): void {
  const { findings } = draft;
  let heading: number | undefined;
  for (let row = 0; row < draft.size; row++) {
    const rule = rowRules[row];
    const headingRule = heading === undefined ? undefined : rowRules[heading];
    if (headingRule?.until?.test(matchable(draft.texts[row]))) heading = undefined;
    if (!rule) continue;
    if (opensFinding(rule)) {
      const [first, last] = findingExtent(draft, row, rule, rowRules);
      while ((findings.at(-1)?.first ?? -1) >= first) findings.pop();
      const isUnderHeading = headingRule?.format === rule.format;
      findings.push(
        readFinding(draft, rule, { head: row, first, last, heading: isUnderHeading ? heading : undefined }),
      );
      row = last;
      continue;
    }
    const { action } = rule.spec;
    markRow(draft, row, rule, rowRules);
    if (action === "heading") heading = row;
    else if (rule.until) row = markRegion(draft, row, rule, rowRules);
    if (action === "summary" && rule.format.name !== GENERIC) heading = undefined;
  }
  releaseUnusedHeadings(draft, rowRules);
}
