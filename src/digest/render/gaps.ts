// Says what a gap holds. A caption has to be true of every line under it, or else begin with "incl.".
import { Alarm } from "../alarms.ts";
import type { FoldedPart } from "../fold/index.ts";
import { counted } from "../lines.ts";
import type { Finding } from "../mark/finding.ts";
import type { LineRange } from "../types.ts";
import { isStructured } from "../unit.ts";

/** A shorter gap is not worth a caption that only describes it. */
const FEWEST_DESCRIBED_LINES = 4;

/** Passes amid other lines are worth counting only if they are most of the gap, or many. */
const PASSES_PER_OTHER_LINE = 8;
const MANY_PASSES = 40;

/** Hidden lines between two that are shown. */
export interface Gap {
  lines: LineRange;
  rows: number[];
  /** Of its lines that have no row: the passes, and those that are neither passes nor noise. */
  passes: number;
  others: number;
  /** Whether it lies inside a line that is shown in part. */
  isInLine: boolean;
}

export class GapCaptions {
  /** By their heads, the findings that are hidden and that no note names. */
  private readonly unnamed = new Map<number, Finding>();
  private readonly lastFailure?: Finding;
  private readonly passLabel: string;

  constructor(
    private readonly folded: FoldedPart,
    shown: Uint8Array,
  ) {
    const { findings, foldedInto, restatements, units } = folded;
    for (const finding of findings) {
      let leader = finding;
      while (foldedInto.has(leader)) leader = foldedInto.get(leader) as Finding;
      if (!shown[leader.head] && !shown[finding.head] && !restatements.has(finding))
        this.unnamed.set(finding.head, finding);
    }
    const errors = findings.filter(({ severity, name, head }) => severity === "failure" && !name && shown[head]);
    this.lastFailure = errors.length > 2 ? errors.at(-1) : undefined;
    const labels = new Set(units.flatMap(({ kind, label }) => (kind === "pass" && label ? label : [])));
    this.passLabel = labels.size === 1 ? [...labels][0] : "passing lines";
  }

  captionOf(gap: Gap): string {
    if (gap.isInLine) return "in part";
    const { part, texts, units } = this.folded;
    const [first, last] = gap.lines;
    const rows = gap.rows.filter((row) => texts[row] || isStructured(units[row]));
    const region = part.regions?.find(({ lines }) => lines[0] <= first + 2 && last <= lines[1] && !rows.length);
    if (region) return region.label;
    return this.counts(gap, rows) || this.description(gap, rows) || this.afterErrors(gap, rows);
  }

  /** The hidden findings and passes, counted. */
  private counts({ passes, others }: Gap, rows: readonly number[]): string {
    const { units, alarms } = this.folded;
    const counts = new Map(passes ? [[this.passLabel, passes]] : []);
    let [uncounted, coveredTo, hasFindings] = [others, -1, false];
    for (const row of rows) {
      const { kind, label } = units[row];
      const finding = this.unnamed.get(row);
      const name = finding?.label ?? (kind === "pass" ? label : undefined);
      if (finding) [coveredTo, hasFindings] = [finding.last, true];
      if (name) counts.set(name, (counts.get(name) ?? 0) + 1);
      // A test's own announcement and its suite's title belong to it.
      else if (row > coveredTo && ((kind !== "noise" && kind !== "heading") || label || alarms[row] >= Alarm.Failing))
        uncounted++;
    }
    const total = [...counts.values()].reduce((sum, count) => sum + count, 0);
    if (!hasFindings && (total < 2 || (uncounted && total < Math.min(uncounted * PASSES_PER_OTHER_LINE, MANY_PASSES))))
      return "";
    return (uncounted ? "incl. " : "") + [...counts].map(([name, count]) => counted(count, name)).join(", ");
  }

  /** The label that all of the lines have. */
  private description({ lines, passes, others }: Gap, rows: readonly number[]): string {
    const { units, part } = this.folded;
    const isAskedFor = part.options.filters?.some(({ name }) => name === units[rows[0]]?.owner);
    const labels = new Set(rows.map((row) => (units[row].kind === "pass" ? undefined : units[row].label)));
    // A line that repeats another also looks like it, and a library's frame is a frame.
    if (labels.has("similar lines")) labels.delete("repeated lines");
    if (labels.has("frames")) labels.delete("library frames");
    const hasUnseenLines = passes + others > 0 || (!part.lines.isComplete && lines[1] - lines[0] >= rows.length * 2);
    if (labels.size !== 1 || hasUnseenLines || (rows.length < FEWEST_DESCRIBED_LINES && !isAskedFor)) return "";
    return [...labels][0] ?? "";
  }

  /** After a list of errors, the reader wonders whether the gap holds more. */
  private afterErrors({ others }: Gap, rows: readonly number[]): string {
    const { units, alarms } = this.folded;
    const end = this.lastFailure?.last ?? Number.POSITIVE_INFINITY;
    const later = rows.filter((row) => row > end);
    if (later.length < FEWEST_DESCRIBED_LINES || later[0] > end + 3 || others) return "";
    const unknown = later.filter((row) => alarms[row] >= Alarm.Failing && units[row].kind !== "folded");
    if (unknown.length) return `incl. ${counted(unknown.length, "lines")} with error words`;
    return later.some((row) => units[row].kind === "folded") ? "no errors but those named" : "no more errors";
  }
}
