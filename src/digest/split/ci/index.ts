// Takes the log of a CI job down to the steps that failed. The services are data, in providers.ts.
import { rankLines } from "../../../kernel/index.ts";
import { cleanText } from "../../../kernel/scanner.ts";
import { Alarm, alarmOf } from "../../alarms.ts";
import { pickRows, type ScannedOutput } from "../../scan/scanned-lines.ts";
import type { DigestOptions, JobReport } from "../../types.ts";
import type { Part, Region } from "../part.ts";
import { PLAIN, PROVIDERS, type Provider } from "./providers.ts";
import { type Origin, type Outline, outlineOf, Role, type Step } from "./steps.ts";

/** The name of this step as a format: `--tool ci` asks for it, and settings can turn it off. */
export const CI = "ci";

const OPENING_ROWS = 8;
const CLOSING_ROWS = 4;
const END_BYTES = 2048;
const SIGNATURE_CHARS = 200;
/** GitHub's command line client spells the escape character out. */
const SPELLED_COLOUR = /\^\[\[[\d;]*[mK]/g;
/** A failing step that prints less than this may only pass on the result of the step before it. */
const FEWEST_TELLING_ROWS = { failed: 3, last: 25 };
/** A step that saves its status, as by `rc=$?`, leaves the failing to one of this many steps after it. */
const MOST_DEFERRED_STEPS = 5;
const MOST_ANSWERS_ELSEWHERE = 40;

/** What the later steps need to know of a job, for each row of its part. */
export interface Job {
  /** The row's step, or nothing for a row of a step that passed. */
  steps: (Step | undefined)[];
  roles: number[];
  /** The steps that are not marked as failed, but may hold the cause. */
  leadIns: ReadonlySet<Step>;
  /** What the service puts before a tool's own words. */
  tag?: RegExp;
  report: JobReport;
}

const isAskedFor = ({ tool }: DigestOptions): boolean => tool?.toLowerCase() === CI;
const isAllowed = ({ lossless, formats }: DigestOptions): boolean => !lossless && formats?.[CI]?.enabled !== false;

function providerAmong(rows: readonly string[]): Provider | undefined {
  const sample = rows.map((text) => text.slice(0, SIGNATURE_CHARS)).join("\n");
  return PROVIDERS.find(({ signature }) => signature.test(sample));
}

/** The service that wrote an output, told before the scan from its two ends. */
export function providerOf(bytes: Uint8Array, options: DigestOptions): Provider | undefined {
  if (!isAllowed(options)) return undefined;
  const [start, end] = [bytes.subarray(0, END_BYTES), bytes.subarray(-END_BYTES)].map((part) =>
    cleanText(part).split("\n"),
  );
  return providerAmong([...start.slice(0, OPENING_ROWS), ...end.slice(-CLOSING_ROWS - 1)]);
}

function withoutColour(text: string): string {
  return text.includes("^[[") ? text.replace(SPELLED_COLOUR, "") : text;
}

export function withoutPrefix(text: string, { prefix }: Provider): string {
  return withoutColour(prefix ? text.replace(prefix, "") : text);
}

function withoutPrefixes(rows: readonly string[], { prefix }: Provider): [string[], (Origin | undefined)[]] {
  const origins: (Origin | undefined)[] = [];
  const texts = rows.map((text) => {
    const found = prefix?.exec(text);
    origins.push(found?.groups);
    return withoutColour(found ? text.slice(found[0].length) : text);
  });
  return [texts, origins];
}

function leadInsOf({ steps, roles }: Outline, texts: readonly string[], { goesOn, retries }: Provider): Set<Step> {
  const from = goesOn && steps.some(({ outcome }) => outcome) ? texts.findIndex((text) => goesOn.test(text)) : -1;
  const mayHaveFailed = ({ kind, outcome, rows }: Step): boolean => kind === "work" && !outcome && rows[0] > from;
  const leadIns = new Set<Step>(from < 0 ? [] : steps.filter(mayHaveFailed));
  const isRetried = ({ outcome, rows }: Step): boolean =>
    outcome !== "failed" && rows.some((row) => retries?.test(texts[row]));
  const retried = retries && steps.findLast(isRetried);
  if (retried && steps.some(({ outcome }) => outcome === "failed")) leadIns.add(retried);
  steps.forEach((step, index) => {
    if (step.outcome !== "failed" && step.outcome !== "last") return;
    const deferring = steps
      .slice(Math.max(index - MOST_DEFERRED_STEPS, 0), index)
      .findLast(({ title = "" }) => /\w=\$\?/.test(title));
    if (deferring && deferring.job === step.job && deferring.outcome !== "failed") leadIns.add(deferring);
    const isMarked = step.rows.some((row) => roles[row] === Role.Mark);
    let lacking = FEWEST_TELLING_ROWS[isMarked ? "failed" : "last"];
    for (let at = index; at > 0 && index - at < 3; at--) {
      const said = steps[at].rows.filter((row) => roles[row] === Role.Output && texts[row].trim());
      const earlier = steps[at - 1];
      lacking -= said.length;
      if (lacking <= 0 || earlier.outcome || earlier.job !== step.job || earlier.kind !== "work") break;
      if (said.some((row) => alarmOf(texts[row], true) >= Alarm.Failing || /\b[45]0\d\b/.test(texts[row]))) break;
      leadIns.add(earlier);
    }
  });
  return leadIns;
}

function reportOf(provider: Provider, { steps }: Outline, numbers: Uint32Array): JobReport {
  return {
    provider: provider.name,
    hasResult: !steps.some((step) => step.outcome === "last"),
    failedSteps: steps
      .filter((step) => step.outcome === "failed")
      .map(({ job, title, rows }) => ({ job, title, lines: [numbers[rows[0]], numbers[rows[rows.length - 1]]] })),
  };
}

/** The query may ask about any step. */
function answersIn(texts: readonly string[], { query }: DigestOptions): Set<number> {
  const scores = query ? rankLines(texts, query) : [];
  const rows = [...scores.keys()].filter((row) => scores[row] > 0).sort((a, b) => scores[b] - scores[a]);
  return new Set(rows.slice(0, MOST_ANSWERS_ELSEWHERE));
}

function regionsAround(focus: readonly Step[], { numbers, lineCount }: ScannedOutput, hasJobs: boolean): Region[] {
  const spans = focus.map(({ rows }) => [numbers[rows[0]], numbers[rows[rows.length - 1]]]).sort((a, b) => a[0] - b[0]);
  const regions: Region[] = [];
  let end = 0;
  for (const [first, last] of spans) {
    regions.push({ lines: [end + 1, first - 1], label: "set-up and earlier steps" });
    end = Math.max(end, last);
  }
  regions.push({ lines: [end + 1, lineCount], label: "later steps and clean-up" });
  return hasJobs ? regions.map((region) => ({ ...region, label: "other steps and jobs" })) : regions;
}

/** The output as a job's log, if it is one. Other output pays only for a look at its first and last few lines. */
export function jobPart(lines: ScannedOutput, options: DigestOptions): Part | undefined {
  if (!isAllowed(options)) return undefined;
  const ends = [...lines.texts.slice(0, OPENING_ROWS), ...lines.texts.slice(-CLOSING_ROWS)];
  const provider = providerAmong(ends) ?? (isAskedFor(options) ? (providerAmong(lines.texts) ?? PLAIN) : undefined);
  if (!provider) return undefined;
  const [texts, origins] = withoutPrefixes(lines.texts, provider);
  const outline = outlineOf(provider, texts, origins, lines.numbers);
  const worst = outline.steps.some((step) => step.outcome === "failed") ? "failed" : "last";
  const leadIns = leadInsOf(outline, texts, provider);
  const blamed = outline.steps.filter((step) => step.outcome === worst || leadIns.has(step));
  const own = outline.steps.filter((step) => step.kind === "work");
  const focus = [blamed, own].find((steps) => steps.length) ?? outline.steps;

  const hasJobs = origins.some((origin) => origin?.job);
  const [jobs, answers] = [new Set(focus.map(({ job }) => job)), answersIn(texts, options)];
  const stepAt: (Step | undefined)[] = [];
  const rows: number[] = [];
  for (const step of outline.steps) {
    const isInFocus = focus.includes(step);
    for (const row of step.rows) {
      const role = outline.roles[row];
      const isOfJob = jobs.has(step.job) && (role === Role.Verdict || (role === Role.JobName && !hasJobs));
      if (isOfJob || answers.has(row) || (isInFocus && role !== Role.Chatter)) rows.push(row);
      if (isInFocus) stepAt[row] = step;
    }
  }
  rows.sort((a, b) => a - b);
  const steps = rows.map((row) => stepAt[row]);
  const picked = rows.map((row) => texts[row]);
  const command = blamed.map(({ title = "" }) => title).join("; ") || options.command;
  return {
    lines: pickRows(lines, rows, picked),
    span: [1, lines.lineCount],
    options: { ...options, command, exitCode: blamed.length ? 1 : options.exitCode },
    headings: hasJobs ? rows.map((row) => origins[row]?.job && `${origins[row].job}\t${origins[row].step}`) : undefined,
    regions: regionsAround(focus, lines, hasJobs),
    dropsText: rows.some((row) => texts[row] !== lines.texts[row]),
    job: {
      steps,
      roles: rows.map((row) => outline.roles[row]),
      leadIns,
      tag: provider.tag,
      report: reportOf(provider, outline, lines.numbers),
    },
  };
}
