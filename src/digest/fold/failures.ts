// Failures with one cause are shown once, and a note names the others.
import { causeOf } from "../mark/cause.ts";
import type { Finding } from "../mark/finding.ts";
import { revise } from "../unit.ts";
import type { Folding } from "./folding.ts";

/** Past `most` findings that differ only in values, all but `shown` are named with their values and no more. */
const VARIANTS = {
  reported: { most: 30, shown: 10 },
  /** A log repeats one event with new ids, so fewer of those tell the story. */
  logged: { most: 3, shown: 2 },
  /** With many kinds of event, one of each. */
  crowded: { most: 1, shown: 1 },
  items: { most: 6, shown: 3 },
};
const CROWD = 60;
/** Past this, a note counts places by file. Names are always spelled out. */
const PLACES_CHARS = 1000;
const SEQUEL_LINES = 6;
const FEWEST_OF_ONE_ROOT = 3;
const MOST_LONG_VARIANTS = 30;
const MOST_DIFFERING_LINES = 3;
/** Past this many failures, quoted source has to earn its tokens. */
const MOST_QUOTED_FAILURES = 6;

const charsFor = ([{ name }]: readonly Finding[]): number => (name ? Number.POSITIVE_INFINITY : PLACES_CHARS);

/** Folding a one-line finding saves nothing unless its message is longer than its name. */
function isWorthFolding([{ first, last, cause }, ...others]: readonly Finding[]): boolean {
  return cause !== "" && (last > first || cause.length > 20 || others.length > 2);
}

/** A message that ends in a colon goes on in the lines after it, even where they were not read as part of it. */
function sequelOf({ marked: { units, texts } }: Folding, { cause, last }: Finding): string {
  if (!cause.endsWith(":")) return "";
  const sequel: string[] = [];
  for (let row = last + 1; sequel.length < SEQUEL_LINES && /^(?:line|blank)$/.test(units[row]?.kind); row++)
    if (texts[row]) sequel.push(texts[row]);
  return sequel.join("\n");
}

/**
 * Groups the failures that an inner exception caused, such as the assertions that fail because the code under test
 * threw. One that states the exception itself is shown, since it has the place. Returns the findings that are left.
 */
function foldByRootCause(folding: Folding, findings: readonly Finding[]): Finding[] {
  const byRoot = Map.groupBy(findings, ({ root }) => root && `${root.type}: ${root.message}`);
  byRoot.delete(undefined);
  for (const members of byRoot.values()) {
    const isKnockOn = (finding: Finding): boolean => Boolean(finding.root?.isWrapped) || folding.isLogged(finding);
    if (members.length < FEWEST_OF_ONE_ROOT || !members.some(isKnockOn)) continue;
    const shown = members.find((finding) => !isKnockOn(finding)) ?? members[0];
    const isExplained = (other: Finding): boolean =>
      (isKnockOn(other) || other.cause === shown.cause) &&
      (!other.origin || !shown.origin || other.origin === shown.origin);
    const others = members.filter((other) => other !== shown && isExplained(other));
    const isSame = others.every(({ cause, restRows }) => cause === shown.cause && !restRows.length);
    folding.group([shown, ...others], isSame ? "same" : "same cause", charsFor(members));
  }
  return findings.filter((finding) => !folding.foldedInto.has(finding));
}

function foldVariants(folding: Folding, distinct: readonly Finding[]): void {
  const leaders = new Set(folding.groups.map(({ shown }) => shown));
  for (const variants of Map.groupBy(distinct, (finding) => folding.kindOf(finding)).values()) {
    const isLogged = folding.isLogged(variants[0]);
    const kind = isLogged
      ? distinct.length > CROWD
        ? "crowded"
        : "logged"
      : variants[0].severity === "item"
        ? "items"
        : "reported";
    const { most, shown } = VARIANTS[kind];
    if (variants.length <= most) continue;
    // One with an unusual value stays, as does one that already stands for others.
    const isRoutine = (finding: Finding): boolean =>
      isLogged ? shown === 1 || !folding.folds.rarities[finding.head] : !leaders.has(finding);
    folding.group(variants.filter(isRoutine).slice(shown - 1), "similar", charsFor(variants));
  }
}

/**
 * Splits findings whose messages open alike by what they go on to say. The lines that set one apart from the first
 * have to be shown, and so do the first one's.
 */
function byRestOfMessage({ marked: { texts }, units }: Folding, findings: readonly Finding[]): Finding[][] {
  const linesOf = (finding: Finding): string[] =>
    finding.restRows.map((row) => causeOf(texts, { ...finding, headline: "" }, [row]));
  const groups = [...Map.groupBy(findings, (finding) => linesOf(finding).join("\n")).values()];
  if (groups.length > MOST_LONG_VARIANTS) return groups;
  groups.forEach(([finding], index) => {
    const known = new Set(groups.length > 1 ? linesOf(groups[index ? 0 : 1][0]) : linesOf(finding));
    const differing = linesOf(finding).flatMap((line, at) => (known.has(line) ? [] : finding.restRows[at]));
    for (const row of differing.slice(0, MOST_DIFFERING_LINES)) revise(units, row, { kind: "message", tier: "must" });
  });
  return groups;
}

/** Folds failures, or items. */
export function foldFailures(folding: Folding, findings: readonly Finding[]): void {
  // Items such as goroutines say little, so their frames tell them apart.
  const keyOf = (finding: Finding): string =>
    [
      finding.cause,
      finding.origin,
      finding.severity === "item" && finding.frameCount && finding.place,
      sequelOf(folding, finding),
    ].join("\n");
  for (const alike of Map.groupBy(foldByRootCause(folding, findings), keyOf).values()) {
    if (!isWorthFolding(alike) || alike.length === 1) continue;
    for (const group of byRestOfMessage(folding, alike)) folding.group(group, "same", charsFor(group));
  }
  const isShown = (finding: Finding): boolean => !folding.foldedInto.has(finding);
  foldVariants(
    folding,
    findings.filter((finding) => finding.cause && isShown(finding)),
  );

  const failures = findings.filter((finding) => finding.severity === "failure" && isShown(finding));
  for (const { first, last } of failures.slice(MOST_QUOTED_FAILURES)) {
    for (let row = first; row <= last; row++)
      if (folding.units[row].tier === "wanted") revise(folding.units, row, { tier: "optional", prior: 0 });
  }
}
