// Takes logs through the digest. Nothing is stored: a runner's disk does not outlive its job.
import { findFilter } from "../../config/filter-trials.ts";
import { loadFilters } from "../../config/filters.ts";
import { formatSettings, loadSettings } from "../../config/settings.ts";
import { decodeRows, encodeDigest } from "../../digest/encoding.ts";
import { digest } from "../../digest/index.ts";
import { steadyKey } from "../../digest/mark/baseline.ts";
import { CI } from "../../digest/split/ci/index.ts";
import type { Digest, DigestOptions, LineExplanation } from "../../digest/types.ts";
import { cleanText } from "../../kernel/scanner.ts";
import { layoutOf, maskBytes } from "../../store/secrets.ts";
import { UserError } from "../../system/errors.ts";
import type { CiLog, CiOptions, LogReport } from "./types.ts";

/** More than an agent's, since this reader has no `tc show`. */
const DEFAULT_BUDGET = 3000;
const CHARS_PER_BUDGET_TOKEN = 8;
const LEAST_MAX_CHARS = 8000;

/** How any log is digested. With an exit status, one that quotes much source is not taken for a source file. */
export function ciOptions(budget = DEFAULT_BUDGET): DigestOptions {
  const maxChars = Math.max(budget * CHARS_PER_BUDGET_TOKEN, LEAST_MAX_CHARS);
  return { tool: CI, trial: true, exitCode: 1, budget, maxChars };
}

/** Secrets go before the digest, which could cut one so that it is no longer recognised. */
function digestLog({ name, bytes, exitCode }: CiLog, options: DigestOptions): Digest {
  if (!bytes.length && exitCode === undefined) throw new UserError(`There is nothing in ${name}.`);
  const asLog = { ...ciOptions(options.budget), ...options, exitCode: exitCode ?? 1 };
  const result = digest(maskBytes(bytes, layoutOf(bytes)).bytes, asLog);
  if (result.reason === "binary") throw new UserError(`Cannot read ${name}: it is not text, gzip or zip.`);
  return result;
}

/** Each line without its prefix, and what the digest made of it. */
export function linesOfPassingRun(log: CiLog): LineExplanation[] {
  const { job, explanation = [] } = digestLog(log, { explain: true });
  if (job?.failedSteps.length) throw new UserError(`Give the log of a passing run: ${log.name} has a failed step.`);
  return explanation;
}

function baselineOf(logs: Iterable<CiLog>): Set<string> {
  const keys = new Set<string>();
  for (const log of logs) for (const { text } of linesOfPassingRun(log)) keys.add(steadyKey(text));
  return keys;
}

function masked(text: string): string {
  const { bytes, values } = maskBytes(encodeDigest(text), "bytes");
  return values.length ? decodeRows(bytes).join("\n") : text;
}

function reportOf(log: CiLog, options: DigestOptions): LogReport {
  const { body, job, failures, summary, lineCount, gaps, tokensBefore, tokensAfter } = digestLog(log, options);
  const { name, exitCode } = log;
  const facts = { failures, summary, lineCount, gaps, tokensBefore, tokensAfter };
  const report = {
    name,
    exitCode,
    provider: "plain",
    hasResult: false,
    failedSteps: [],
    ...job,
    ...facts,
    content: body ?? cleanText(log.bytes),
  };
  // Again, for a secret that colour codes had split.
  return JSON.parse(JSON.stringify(report, (_, value) => (typeof value === "string" ? masked(value) : value)));
}

function linkSameFailures(reports: readonly LogReport[]): void {
  const firsts = new Map<string, LogReport>();
  for (const report of reports.filter(({ failures }) => failures.some(({ place }) => place))) {
    const key = JSON.stringify([
      report.failedSteps.map(({ title }) => title),
      report.failures.map(({ name, cause }) => [name, cause]),
    ]);
    const first = firsts.getOrInsert(key, report);
    if (first !== report) report.sameAs = first.name;
  }
}

/** Says of each log why its job failed. */
export function summariseLogs(logs: Iterable<CiLog>, given: CiOptions = {}): LogReport[] {
  const settings = loadSettings(given.cwd);
  const budget = given.budget ?? DEFAULT_BUDGET;
  const named = (given.filters ?? []).map((filter) => findFilter(settings, filter));
  const options: DigestOptions = {
    query: given.query,
    budget,
    // A filter that was asked for applies whatever the log holds.
    filters: [
      ...named.map((filter) => ({ ...filter, commands: [], signatures: [] })),
      ...loadFilters(settings.filterFiles),
    ],
    formats: { ...formatSettings(settings, budget), [CI]: {} },
    baseline: given.baseline && baselineOf(given.baseline),
  };
  const reports = Array.from(logs, (log) => reportOf(log, options));
  linkSameFailures(reports);
  return reports;
}
