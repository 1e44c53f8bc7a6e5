// What a run says last: its summaries and its closing lines.
import { countsFailure } from "../alarms.ts";
import { matchable } from "../lines.ts";
import { isInCodeFrame } from "../mark/code-frame.ts";
import { Precedence } from "../mark/draft.ts";
import { hasFailed, isUsersNoise } from "../mark/job.ts";
import { isLoose, isStructured, revise } from "../unit.ts";
import type { Folding } from "./folding.ts";

/** A tool may count each file or package in turn. Past this many, the counts without a failure are ordinary lines. */
const MOST_SUMMARIES = { green: 16, failed: 5 };
const CLOSING_LINES = 3;

export function thinSummaries({ units, marked: { texts, part, findings } }: Folding): void {
  const rows = [...texts.keys()].filter((row) => units[row].kind === "summary");
  const hasRunFailed = Boolean(part.options.exitCode) || findings.some(({ severity }) => severity === "failure");
  if (rows.length <= MOST_SUMMARIES[hasRunFailed ? "failed" : "green"]) return;
  // A runner's closing counts are several different lines. What is thinned is one line that comes again and again.
  const openingOf = (row: number): string => texts[row].replace(/\d+/g, "").trim().split(/\s+/, 1)[0];
  for (const group of Map.groupBy(rows, (row) => `${units[row].owner} ${openingOf(row)}`).values()) {
    if (group.length < 4 || texts[group[0]].length < 14) continue;
    group.slice(0, -1).forEach((row, index) => {
      const isLate = index >= group.length - MOST_SUMMARIES.green;
      if (!countsFailure(texts[row]))
        revise(units, row, {
          kind: "look-alike",
          tier: hasRunFailed ? "hidden" : "optional",
          prior: 0,
          label: "similar lines",
        });
      else if (!isLate) revise(units, row, { tier: "wanted", prior: 0 });
    });
  }
}

/** A run that ends without a summary may have crashed, so its very last line stays, even a passing test. */
function keepLastLines({ units, marked: { texts, part } }: Folding): void {
  const hasSummary = units.some(({ kind }) => kind === "summary");
  for (let row = texts.length - 1, seen = 0; row >= 0 && seen < CLOSING_LINES && !isStructured(units[row]); row--) {
    const { kind, tier } = units[row];
    if (kind === "blank") continue;
    const isLeftOver = kind === "noise" && isInCodeFrame(matchable(texts[row]));
    const isPlain = isLoose(units[row]) || kind === "noise" || kind === "pass" || kind === "heading";
    const isFinal = seen++ === 0 && !hasSummary && isPlain && !isLeftOver && !isUsersNoise(part, units[row].owner);
    if (tier !== "must" && (isFinal || kind === "line")) revise(units, row, { tier: "must", prior: Precedence.Head });
  }
}

/** Where a step hangs or is killed, its last lines say what it was doing, even if they are noise. */
function keepLastLinesOfSteps({ units, marked: { texts, part } }: Folding): void {
  const seen = new Map<unknown, number>();
  for (let row = texts.length - 1; row >= 0; row--) {
    const step = part.job?.steps[row];
    const count = seen.get(step) ?? 0;
    const { kind, tier, owner } = units[row];
    if (!texts[row] || count >= CLOSING_LINES || !hasFailed(step)) continue;
    seen.set(step, count + 1);
    if (!isUsersNoise(part, owner) && (tier === "hidden" || (tier === "optional" && kind !== "repeat")))
      revise(units, row, { tier: "wanted" });
  }
}

export function keepEndings(folding: Folding): void {
  (folding.marked.part.job ? keepLastLinesOfSteps : keepLastLines)(folding);
}
