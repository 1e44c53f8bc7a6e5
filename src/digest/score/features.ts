// What the score knows of a unit. Each feature is a number from about 0 to 1.
import { Alarm } from "../alarms.ts";
import { STRONG_RELEVANCE } from "../fold/answers.ts";
import type { FoldedPart } from "../fold/index.ts";
import { indentOf, placeIn } from "../lines.ts";
import type { Finding } from "../mark/finding.ts";
import { hasFailed } from "../mark/job.ts";
import type { UnitKind } from "../unit.ts";

export const FEATURES = [
  "bias",
  // What the line is.
  "repeat",
  "lookAlike",
  "folded",
  "restated",
  "noise",
  "aside",
  "frame",
  "libraryFrame",
  "script",
  "head",
  "ofFailure",
  "ofWarning",
  "ofDoubted",
  "earlyInFinding",
  // What it says.
  "alarmWord",
  "plainAlarm",
  "place",
  "routineLevel",
  "anomaly",
  "common",
  "long",
  "relevance",
  // Where it stands.
  "nearStart",
  "nearEnd",
  "towardEnd",
  "unexplainedEnd",
  "afterFailure",
  "beforeFailure",
  "underAlarm",
  "nearAlarm",
  "amidAlarms",
  "farFromAlarms",
  "inAlarmedBlock",
  "nearAnswer",
  "beforeSuccess",
  // What the whole output is like.
  "failed",
  "explained",
  "knownTool",
  "large",
] as const;
export type Feature = (typeof FEATURES)[number];

const AT = Object.fromEntries(FEATURES.map((name, index) => [name, index])) as Record<Feature, number>;
const OF_KIND: Partial<Record<UnitKind, number>> = {
  repeat: AT.repeat,
  "look-alike": AT.lookAlike,
  folded: AT.folded,
  noise: AT.noise,
  heading: AT.noise,
  aside: AT.aside,
  frame: AT.frame,
  "library-frame": AT.libraryFrame,
  step: AT.script,
  head: AT.head,
};
const ROUTINE_LEVEL = /^.{0,40}?\b(?:DEBUG|INFO|TRACE)\b/;
const TRACED_COMMAND = /^\++ (?:[a-z]+|\.?\/\S+) /;
const OF_SEVERITY = { failure: AT.ofFailure, item: AT.ofFailure, warning: AT.ofWarning, doubted: AT.ofDoubted };

/** A value that is 1 at each row for which `isSource` holds, and fades by `keep` with each row of text after it. */
function fading(
  texts: readonly string[],
  direction: 1 | -1,
  keep: number,
  isSource: (row: number) => boolean,
): Float32Array {
  const values = new Float32Array(texts.length);
  for (let step = 0, value = 0; step < texts.length; step++) {
    const row = direction > 0 ? step : texts.length - 1 - step;
    value = isSource(row) ? 1 : texts[row] ? value * keep : value;
    values[row] = value;
  }
  return values;
}

/** How many lines of substance follow each row in its step, or in the whole part. */
function distancesToEnd({ part, units, texts }: FoldedPart): Float32Array {
  const distances = new Float32Array(texts.length);
  const counts = new Map<unknown, number>();
  for (let row = texts.length - 1; row >= 0; row--) {
    const step = part.job?.steps[row];
    const { kind } = units[row];
    distances[row] = counts.get(step) ?? 0;
    const weight = kind === "line" || kind === "head" || kind === "message" ? 1 : texts[row] ? 0.3 : 0;
    counts.set(step, distances[row] + weight + Math.min(part.lines.othersBefore[row], 20));
  }
  return distances;
}

/** 1 for a row that is indented under a line which plainly tells of a failure, or that follows it at once. */
function underAlarms({ texts }: FoldedPart, isAlarm: (row: number) => boolean): Uint8Array {
  const values = new Uint8Array(texts.length);
  for (let row = 0, indent = Number.POSITIVE_INFINITY, alarm = -2; row < texts.length; row++) {
    if (!texts[row]) continue;
    const own = indentOf(texts[row]);
    values[row] = Number(own > indent || row === alarm + 1);
    if (isAlarm(row) && own <= indent) [indent, alarm] = [own, row];
    else if (own <= indent && row !== alarm + 1) indent = Number.POSITIVE_INFINITY;
  }
  return values;
}

/** For each row of a paragraph that has an alarm, how short that paragraph is. */
function alarmedBlocks({ texts, units, alarms }: FoldedPart, isAlarm: (row: number) => boolean): Float32Array {
  const values = new Float32Array(texts.length);
  for (let row = 0, first = 0, isAlarmed = false; row <= texts.length; row++) {
    if (row < texts.length && texts[row] && units[row].kind !== "pass")
      isAlarmed ||= isAlarm(row) || alarms[row] >= Alarm.Failing;
    else {
      if (isAlarmed) values.fill(12 / (12 + row - first), first, row);
      [first, isAlarmed] = [row + 1, false];
    }
  }
  return values;
}

/** Whether a format read the output. One that finds nothing in a failed run may only share a line with the real tool. */
export function isUnderstood({ formats, findings, part }: FoldedPart): boolean {
  const isKnown = formats.some(({ shape }) => shape === "test-report" || shape === "diagnostics");
  return isKnown && (!part.options.exitCode || part.job !== undefined || findings.length > 0);
}

/** Returns a function that writes a row's features into `features`. */
export function featureReader(folded: FoldedPart): (row: number, features: Float32Array) => void {
  const { part, texts, units, findings, alarms, relevance, folds } = folded;
  const findingAt: (Finding | undefined)[] = new Array(texts.length).fill(undefined);
  for (const finding of findings) findingAt.fill(finding, finding.first, finding.last + 1);
  const failures = findings.filter(({ severity }) => severity === "failure");
  const isInFailure = (row: number): boolean => findingAt[row]?.severity === "failure" && units[row].kind !== "folded";
  const isAlarm = (row: number): boolean =>
    alarms[row] === Alarm.Plain || (units[row].kind === "head" && findingAt[row]?.severity !== "warning");
  // A guessed query may only add lines.
  const isGuess = part.options.queryIsGuess;
  const isAnswer = (row: number): boolean =>
    !isGuess && relevance[row] >= STRONG_RELEVANCE && units[row].tier === "wanted";

  const [afterFailure, beforeFailure] = [fading(texts, 1, 0.85, isInFailure), fading(texts, -1, 0.75, isInFailure)];
  const [afterAlarm, beforeAlarm] = [fading(texts, 1, 0.85, isAlarm), fading(texts, -1, 0.6, isAlarm)];
  const [wellAfter, wellBefore] = [fading(texts, 1, 0.97, isAlarm), fading(texts, -1, 0.93, isAlarm)];
  const [afterAnswer, beforeAnswer] = [fading(texts, 1, 0.7, isAnswer), fading(texts, -1, 0.7, isAnswer)];
  const [toEnd, underAlarm] = [distancesToEnd(folded), underAlarms(folded, isAlarm)];
  const [hasAlarms, inAlarmedBlock] = [wellAfter[texts.length - 1] > 0, alarmedBlocks(folded, isAlarm)];
  // What stands before a tool's own word of success, or before a traced shell's next command, went well.
  const lastSuccess = texts.findLastIndex((text, row) =>
    units[row].kind === "summary" ? /BUILD SUCCE/i.test(text) : TRACED_COMMAND.test(text) && units[row].kind === "line",
  );
  const sizes = new Uint32Array(texts.length);
  for (let row = 0; folds && row < texts.length; row++) sizes[folds.templates[row]]++;
  const knownTool = Number(isUnderstood(folded));
  const large = Math.log2(1 + units.reduce((count, { tier }) => count + Number(tier === "optional"), 0)) / 10;

  return (row, features) => {
    const { kind } = units[row];
    const finding = findingAt[row];
    const failed = part.job ? hasFailed(part.job.steps[row]) : Boolean(part.options.exitCode) || failures.length > 0;
    const hasTemplate = folds && (!finding || row === finding.head);
    features.fill(0);
    features[AT.bias] = 1;
    features[OF_KIND[kind] ?? AT.bias] = 1;
    if (finding) {
      features[OF_SEVERITY[finding.severity]] = 1;
      features[AT.restated] = Number(
        row === finding.head && finding.name !== undefined && folded.restatements.has(finding),
      );
      features[AT.earlyInFinding] = 8 / (8 + Math.abs(row - finding.head));
    } else {
      features[AT.afterFailure] = afterFailure[row];
      features[AT.beforeFailure] = beforeFailure[row];
    }
    features[AT.alarmWord] = Math.min(alarms[row], Alarm.Failing) / 2;
    features[AT.plainAlarm] = Number(alarms[row] === Alarm.Plain);
    features[AT.place] = Number(
      kind === "line" && /\w[:(]\d|line \d/.test(texts[row]) && placeIn(texts[row]) !== undefined,
    );
    features[AT.routineLevel] = Number(ROUTINE_LEVEL.test(texts[row]));
    features[AT.anomaly] = hasTemplate && kind === "line" ? Math.min(folds.rarities[row] / 6, 1) : 0;
    features[AT.common] = hasTemplate
      ? Math.log2(Math.max(sizes[folds.templates[row]], part.lines.copies[row], 1)) / 8
      : 0;
    features[AT.long] = Math.log2(1 + part.lines.tokens[row]) / 6;
    features[AT.relevance] = isGuess || kind === "repeat" ? 0 : relevance[row];
    features[AT.nearStart] = part.job ? 0 : 3 / (3 + row);
    features[AT.nearEnd] = Math.exp(-toEnd[row] / 8);
    features[AT.towardEnd] = 40 / (40 + toEnd[row]);
    features[AT.unexplainedEnd] = failed && !failures.length ? Math.exp(-toEnd[row] / 20) : 0;
    features[AT.underAlarm] = underAlarm[row];
    features[AT.nearAlarm] = Math.max(afterAlarm[row], beforeAlarm[row]);
    features[AT.amidAlarms] = wellAfter[row] * (0.5 + wellBefore[row] / 2);
    features[AT.farFromAlarms] = hasAlarms ? 1 - Math.max(wellAfter[row] ** 3, wellBefore[row]) : 0;
    features[AT.inAlarmedBlock] = inAlarmedBlock[row];
    features[AT.nearAnswer] = Math.max(afterAnswer[row], beforeAnswer[row]);
    features[AT.beforeSuccess] = Number(row < lastSuccess);
    features[AT.failed] = Number(failed);
    features[AT.explained] = Number(failures.length > 0);
    features[AT.knownTool] = knownTool;
    features[AT.large] = large;
  };
}
