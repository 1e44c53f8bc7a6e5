// What a digest says about itself, beside its text.
import type { FoldedPart } from "./fold/index.ts";
import { GENERIC } from "./formats.ts";
import type { Rendering } from "./render/index.ts";
import type { ScannedOutput } from "./scan/scanned-lines.ts";
import { FEATURES, featureReader } from "./score/features.ts";
import { type ScoredPart, weightsFor } from "./score/index.ts";
import { valueCountOf } from "./shapes/data/datum.ts";
import { CI } from "./split/ci/index.ts";
import type { Digest, Failure, LineExplanation } from "./types.ts";
import { isStructured } from "./unit.ts";

const MAIN_FEATURES = 3;

/** The format or shape that marked the most rows. */
function formatOf({ units, texts, part }: FoldedPart): string {
  const counts = new Map<string, number>(part.job && [[CI, part.span[1] - texts.length]]);
  for (let row = 0; row < texts.length; row++) {
    const { owner } = units[row];
    if (owner && owner !== GENERIC) counts.set(owner, (counts.get(owner) ?? 0) + 1);
  }
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0] ?? GENERIC;
}

function failuresOf({ findings, restatements, texts, part: { lines } }: FoldedPart): Failure[] {
  const failures = findings.filter((finding) => finding.severity === "failure" && !restatements.has(finding));
  return failures.map(({ name, place, headline, messageRows, cause, root, head, first, last }) => ({
    name: name ?? texts[head].trim(),
    message: [headline, ...messageRows.map((row) => texts[row].trim())].filter(Boolean).join("\n"),
    place,
    cause,
    rootCause: root && `${root.type}: ${root.message}`,
    lines: [lines.numbers[first], lines.numbers[last]],
  }));
}

type Facts = Pick<Digest, "format" | "command" | "parts" | "failures" | "summary" | "formats" | "job">;

/** `main` is the largest part that is no source. */
export function factsOf(parts: readonly FoldedPart[], main: FoldedPart): Facts {
  const places = parts.map(({ part }) => ({
    command: part.options.command,
    lines: part.span,
    isSource: part.passes === "source",
  }));
  return {
    format: formatOf(main),
    command: main.part.job ? undefined : main.part.options.command,
    parts: parts.length > 1 ? places : undefined,
    failures: parts.flatMap(failuresOf),
    summary: parts.flatMap(({ part, units }) => part.lines.texts.filter((_, row) => units[row].kind === "summary")),
    formats: [...new Set(parts.flatMap(({ formats }) => formats.map(({ name }) => name)))],
    job: main.part.job?.report,
  };
}

/** Counts the lines of failures, summaries, lists and diffs, and the values of data. Without a `result`, all are shown. */
export function fidelityOf(
  parts: readonly FoldedPart[],
  lines: ScannedOutput,
  result?: { shown: readonly Uint8Array[]; renderings: readonly Rendering[] },
): Digest["fidelity"] {
  let [kept, found] = [0, lines.skippedFailures];
  parts.forEach(({ units, texts, part }, index) => {
    for (let row = 0; row < texts.length; row++) {
      const unit = units[row];
      const isShown = !result || result.shown[index][unit.id] === 1;
      if (isStructured(unit)) found += part.lines.othersBefore[row];
      if (unit.document) {
        if (row === unit.id) found += valueCountOf(unit.document.value);
      } else if (isStructured(unit) || (unit.tier === "must" && unit.kind !== "source")) {
        found++;
        kept += Number(isShown);
      }
    }
    kept += result?.renderings[index].shownValues ?? 0;
  });
  return { kept: result ? kept : found, found };
}

/** Each line's tier, and for an optional one its score with the features that weighed most. */
export function explanationOf(parts: readonly ScoredPart[], shown?: readonly Uint8Array[]): LineExplanation[] {
  return parts.flatMap((scored, index) => {
    const { units, priorities, part, findings } = scored;
    const [read, values, weights] = [featureReader(scored), new Float32Array(FEATURES.length), weightsFor(scored)];
    const severities = new Map(findings.map(({ head, severity }) => [head, severity]));
    return part.lines.texts.map((text, row): LineExplanation => {
      const { id, tier, kind, owner, label } = units[row];
      const why = [owner, kind === "line" ? "no rule" : (severities.get(row) ?? kind), label]
        .filter(Boolean)
        .join(": ");
      const line = { line: part.lines.numbers[row], text, shown: !shown || shown[index][id] === 1, why, tier, kind };
      if (tier !== "optional") return line;
      read(row, values);
      const effects = FEATURES.map((name, at) => ({ name, effect: values[at] * weights[at] })).slice(1);
      const features = effects.filter(({ effect }) => effect).sort((a, b) => Math.abs(b.effect) - Math.abs(a.effect));
      const main = features.slice(0, MAIN_FEATURES).map(({ name, effect }) => [name, Number(effect.toFixed(1))]);
      return { ...line, score: Number(priorities[row].toFixed(1)), features: Object.fromEntries(main) };
    });
  });
}
