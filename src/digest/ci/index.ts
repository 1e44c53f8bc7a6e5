/**
 * The digest's step for the log of a CI job. `readJobLog` takes the prefixes off, finds the steps that failed, and
 * gives the rest of the pipeline a page on which only their output stands. `weigh.ts` then rates the rows by their
 * place in the job. The services are data, in providers.ts.
 */
import { tokensByLine } from "../../kernel/index.ts";
import type { Page } from "../page.ts";
import type { DigestOptions, JobReport } from "../types.ts";
import { PLAIN, PROVIDERS, type Provider } from "./providers.ts";
import { type Origin, type Outline, outlineOf, Part, type Step } from "./steps.ts";

/** The name of this step as a format: `--tool ci` asks for it, and settings can turn it off. */
export const CI = "ci";

const OPENING_ROWS = 8;
const CLOSING_ROWS = 4;
const SIGNATURE_CHARS = 200;
/** GitHub's command line client spells the escape character out. */
const SPELLED_COLOUR = /\^\[\[[\d;]*[mK]/g;
/** A failing step that prints less than this may only pass on the result of the step before it. */
const FEWEST_TELLING_ROWS = { failed: 3, last: 25 };
/** A step that saves its status, as by `rc=$?`, leaves the failing to one of this many steps after it. */
const MOST_DEFERRED_STEPS = 5;

export interface JobLog extends Outline {
  provider: Provider;
  /** The page for the formats' rules: blank but for the output of the steps in `focus`. */
  page: Page;
  /** The options, with what the log tells of the command and its status. */
  options: DigestOptions;
  /** Every row without its prefix. */
  texts: string[];
  /** The steps that failed or, if none did, all of the job's own. */
  focus: Step[];
  /** Those steps in `focus` that are not marked as failed, but may hold the cause. */
  leadIns: Set<Step>;
  hasPrefixes: boolean;
  /** Whether the prefixes named the jobs. */
  hasLanes: boolean;
}

/** Other output pays only for a look at its first and last few lines. */
function providerOf({ texts }: Page, isAskedFor: boolean): Provider | undefined {
  const among = (rows: readonly string[]): Provider | undefined => {
    const sample = rows.map((text) => text.slice(0, SIGNATURE_CHARS)).join("\n");
    return PROVIDERS.find(({ signature }) => signature.test(sample));
  };
  const ends = [...texts.slice(0, OPENING_ROWS), ...texts.slice(-CLOSING_ROWS)];
  return among(ends) ?? (isAskedFor ? (among(texts) ?? PLAIN) : undefined);
}

function withoutPrefixes(rows: readonly string[], { prefix }: Provider): [string[], (Origin | undefined)[]] {
  const origins: (Origin | undefined)[] = [];
  const texts = rows.map((text) => {
    const found = prefix?.exec(text);
    origins.push(found?.groups);
    const rest = found ? text.slice(found[0].length) : text;
    return rest.includes("^[[") ? rest.replace(SPELLED_COLOUR, "") : rest;
  });
  return [texts, origins];
}

function leadInsOf({ steps, parts }: Outline, texts: readonly string[], { goesOn }: Provider): Set<Step> {
  const from = goesOn && steps.some(({ outcome }) => outcome) ? texts.findIndex((text) => goesOn.test(text)) : -1;
  const mayHaveFailed = ({ kind, outcome, rows }: Step): boolean => kind === "work" && !outcome && rows[0] > from;
  const leadIns = new Set<Step>(from < 0 ? [] : steps.filter(mayHaveFailed));
  steps.forEach((step, index) => {
    if (step.outcome !== "failed" && step.outcome !== "last") return;
    const deferring = steps
      .slice(Math.max(index - MOST_DEFERRED_STEPS, 0), index)
      .findLast(({ title = "" }) => /\w=\$\?/.test(title));
    if (deferring && deferring.job === step.job && deferring.outcome !== "failed") leadIns.add(deferring);
    const isMarked = step.rows.some((row) => parts[row] === Part.Mark);
    let lacking = FEWEST_TELLING_ROWS[isMarked ? "failed" : "last"];
    for (let at = index; at > 0 && index - at < 3; at--) {
      const said = steps[at].rows.filter((row) => parts[row] === Part.Output && texts[row].trim());
      const earlier = steps[at - 1];
      lacking -= said.length;
      if (lacking <= 0 || earlier.outcome || earlier.job !== step.job || earlier.kind !== "work") break;
      if (said.some((row) => /error|fatal|denied|not found|no such|cannot|\b[45]0\d\b/i.test(texts[row]))) break;
      leadIns.add(earlier);
    }
  });
  return leadIns;
}

function pageFor(original: Page, texts: readonly string[], { parts }: Outline, focus: Step[], tag?: RegExp): Page {
  const visible: string[] = new Array(texts.length).fill("");
  // The other rows keep the cost of their prefixes, so that none is shown, as if of this job, for being short.
  const [tokens, bareTokens] = [original.tokens.slice(), tokensByLine(texts)];
  for (const row of focus.flatMap((step) => step.rows)) {
    tokens[row] = bareTokens[row];
    const isToolsOwn = parts[row] === Part.Output || (parts[row] === Part.Mark && tag);
    if (isToolsOwn) visible[row] = tag ? texts[row].replace(tag, "") : texts[row];
  }
  return { ...original, texts: visible, bytes: Buffer.from(`${visible.join("\n")}\n`), tokens };
}

/** The page as a job's log, if it is one. */
export function readJobLog(original: Page, options: DigestOptions): JobLog | undefined {
  if (options.lossless || options.formats?.[CI]?.enabled === false) return undefined;
  const provider = providerOf(original, options.tool?.toLowerCase() === CI);
  if (!provider) return undefined;
  const [texts, origins] = withoutPrefixes(original.texts, provider);
  const outline = outlineOf(provider, texts, origins, original.numbers);
  const worst = outline.steps.some((step) => step.outcome === "failed") ? "failed" : "last";
  const leadIns = leadInsOf(outline, texts, provider);
  const blamed = outline.steps.filter((step) => step.outcome === worst || leadIns.has(step));
  const own = outline.steps.filter((step) => step.kind === "work");
  const focus = [blamed, own].find((steps) => steps.length) ?? outline.steps;
  const command = blamed.map(({ title = "" }) => title).join("; ") || options.command;
  return {
    ...outline,
    provider,
    page: pageFor(original, texts, outline, focus, provider.tag),
    options: { ...options, command, exitCode: blamed.length ? 1 : options.exitCode },
    texts,
    focus,
    leadIns,
    hasPrefixes: texts.some((text, row) => text !== original.texts[row]),
    hasLanes: origins.some((origin) => origin?.job),
  };
}

export function reportOf({ provider, steps, page }: JobLog): JobReport {
  const failed = steps.filter((step) => step.outcome === "failed");
  return {
    provider: provider.name,
    hasResult: !steps.some((step) => step.outcome === "last"),
    failedSteps: failed.map(({ job, title, rows }) => ({
      job,
      title,
      lines: [page.numbers[rows[0]], page.numbers[rows[rows.length - 1]]],
    })),
  };
}
