/**
 * Fits the digest's weights on folders of labelled cases, and scores them with whole projects left out:
 *
 *     bun scripts/fit-digest.ts [--write] FOLDER…
 *
 * A folder holds `cases*.jsonl` as for `tc bench`. A case's project is its `project`, or else its `source`. A case
 * without a command is a CI log. The build does not need this script.
 */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { ciOptions } from "../src/commands/ci/summarise.ts";
import { fold } from "../src/digest/fold/index.ts";
import { builtInFormats } from "../src/digest/formats.ts";
import { digest } from "../src/digest/index.ts";
import { mark } from "../src/digest/mark/index.ts";
import { FOOTER_TOKENS } from "../src/digest/render/markers.ts";
import { Intake } from "../src/digest/scan/intake.ts";
import { FEATURES, type Feature, featureReader } from "../src/digest/score/features.ts";
import WEIGHTS from "../src/digest/score/weights.json" with { type: "json" };
import { split } from "../src/digest/split/index.ts";
import type { DigestOptions } from "../src/digest/types.ts";
import { type Example, fitLogistic } from "./logistic.ts";

const FOLDS = 10;
/** What is believed before any case is seen. A feature that few cases have stays near this. */
const PRIOR: Partial<Record<Feature, number>> = {
  bias: -5,
  repeat: -3,
  lookAlike: -2.5,
  aside: -2,
  libraryFrame: -2.5,
  alarmWord: 1.5,
  plainAlarm: 1.5,
  place: 1,
  anomaly: 3,
  common: -1.5,
  relevance: 3,
  nearEnd: 2,
  unexplainedEnd: 2,
  afterFailure: 1.5,
  underAlarm: 1,
  nearAlarm: 1,
  nearAnswer: 2,
  large: -1.5,
};
const STIFFNESS = 1;
/** A CI log's facts are often all the lines of one passage, so together they count as only this many. */
const FACTS_PER_LOG = 8;

interface Case {
  project: string;
  family: string;
  isJob: boolean;
  bytes: Uint8Array;
  facts: string[];
  options: DigestOptions;
}

const flat = (text: string): string => Bun.stripANSI(text).replace(/\s+/g, " ");

function casesIn(folder: string): Case[] {
  const files = [...new Bun.Glob("cases*.jsonl").scanSync(folder)].sort();
  const rows = files
    .flatMap((name) => readFileSync(join(folder, name), "utf8").trim().split("\n"))
    .map((line) => JSON.parse(line));
  return rows.map(({ project, source, file, command, exit = 1, query, facts, critical }) => {
    const stored = readFileSync(join(folder, file));
    return {
      project: project ?? source ?? file,
      family: command ? folder : source,
      isJob: !command,
      bytes: file.endsWith(".gz") ? Bun.gunzipSync(stored) : stored,
      facts: (critical?.length ? critical : facts).map((fact: string) => flat(fact).trim()),
      options: command ? { command, exitCode: exit, query } : ciOptions(),
    };
  });
}

/** The score matters most for tools that have no format, so each known tool's output also stands in for one of those. */
function withUnknownTwin(one: Case): Case[] {
  const formats = Object.fromEntries(builtInFormats().map(({ name }) => [name, { enabled: false }]));
  return one.isJob
    ? [one]
    : [one, { ...one, family: `${one.family}, without formats`, options: { ...one.options, formats } }];
}

/** Each optional line, as needed if it holds a fact that no line of a higher tier does. */
function examplesOf({ bytes, facts, options, isJob }: Case): Example[] {
  const intake = new Intake(options);
  intake.write(bytes);
  const parts = split(intake.finish(), options).map((part) => fold(mark(part)));
  const lines = parts.flatMap((folded) => {
    const read = featureReader(folded);
    return folded.part.lines.texts.map((text, row) => ({
      text: flat(text),
      tier: folded.units[row].tier,
      row,
      read,
      need: 0,
    }));
  });
  for (const fact of facts) {
    const holders = lines.filter(({ text, tier }) => tier !== "hidden" && text.includes(fact));
    if (holders.some(({ tier }) => tier !== "optional")) continue;
    for (const line of holders) line.need += (isJob ? Math.min(FACTS_PER_LOG / facts.length, 2) : 1) / holders.length;
  }
  return lines.flatMap(({ tier, row, read, need }) => {
    if (tier !== "optional") return [];
    const features = new Float32Array(FEATURES.length);
    read(row, features);
    return { features, label: Number(need > 0), weight: need || 1 };
  });
}

/** One fit on all cases, and from it one for commands' output and one for CI logs. */
function weightsFrom(cases: readonly Case[], examples: ReadonlyMap<Case, Example[]>): Record<string, number[]> {
  const of = (chosen: readonly Case[]): Example[] => chosen.flatMap((one) => examples.get(one) ?? []);
  const shared = fitLogistic(
    of(cases),
    FEATURES.map((name) => PRIOR[name] ?? 0),
    STIFFNESS,
  );
  const own = [false, true].map((isJob) =>
    fitLogistic(of(cases.filter((one) => one.isJob === isJob)), shared, STIFFNESS),
  );
  return Object.fromEntries(FEATURES.map((name, at) => [name, own.map((weights) => Number(weights[at].toFixed(2)))]));
}

function scoreOf({ bytes, facts, options, family }: Case, weights: Record<string, number[]>) {
  const { body, hidesText } = digest(bytes, { ...options, weights });
  const text = body ?? new TextDecoder().decode(bytes);
  const tokens = countTokens(text, { disallowedSpecial: new Set() }) + (hidesText ? FOOTER_TOKENS : 0);
  const shown = flat(text);
  return { family, tokens, kept: facts.filter((fact) => shown.includes(fact)).length / facts.length };
}

const { values, positionals } = parseArgs({ allowPositionals: true, options: { write: { type: "boolean" } } });
if (!positionals.length) throw new Error("Name at least one folder of labelled cases.");
const cases = positionals.flatMap(casesIn).flatMap(withUnknownTwin);
const examples = new Map(cases.map((one) => [one, examplesOf(one)]));
const projects = [...new Set(cases.map(({ project }) => project))].sort();
const scores = [...Map.groupBy(cases, ({ project }) => projects.indexOf(project) % FOLDS).values()].flatMap(
  (leftOut) => {
    const weights = weightsFrom(
      cases.filter((one) => !leftOut.includes(one)),
      examples,
    );
    return leftOut.map((one) => scoreOf(one, weights));
  },
);

console.log(`With each of ${projects.length} projects left out of the fit that scores it:`);
console.table(
  [...Map.groupBy(scores, ({ family }) => family)].map(([family, own]) => {
    const mean = (value: (score: (typeof own)[number]) => number): number =>
      Number((own.reduce((sum, score) => sum + value(score), 0) / own.length).toFixed(1));
    return {
      family,
      cases: own.length,
      factsKept: mean(({ kept }) => 100 * kept),
      wholeCases: mean(({ kept }) => (kept === 1 ? 100 : 0)),
      meanTokens: mean(({ tokens }) => tokens),
    };
  }),
);
if (values.write) {
  const text = JSON.stringify({ ...WEIGHTS, lines: weightsFrom(cases, examples) }, undefined, 2);
  writeFileSync(
    join(import.meta.dir, "../src/digest/score/weights.json"),
    `${text.replace(/\[\s+(\S+)\s+(\S+)\s+\]/g, "[$1 $2]")}\n`,
  );
}
