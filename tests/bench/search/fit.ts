// Fits the weights in src/code/search to labelled searches, and scores each repository with weights fitted without it.
//   bun tests/bench/search/fit.ts CASES.jsonl CLONES WORK [--lines MORE.jsonl] [--write]
// CLONES holds each repository's git folder as OWNER+NAME/repo. WORK keeps the checked-out trees between runs.
// MORE, which history.ts makes, is scored too, but fits only the ranking of a block's lines.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { withIndex } from "../../../src/code/index/word-index.ts";
import { type Candidate, candidatesFor } from "../../../src/code/search/features.ts";
import { describeLines, type LineWeights } from "../../../src/code/search/lines.ts";
import { type Query, readQuery } from "../../../src/code/search/query.ts";
import { rankCandidates, type Weights } from "../../../src/code/search/rank.ts";
import { answerFrom, SEARCH_BUDGET } from "../../../src/code/search/search.ts";
import { shortlist } from "../../../src/code/search/shortlist.ts";
import { type Case, flatten, isRightFile, readCases, treeOf } from "./cases.ts";
import { type Sample, train } from "./train.ts";

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { lines: { type: "string" }, write: { type: "boolean" } },
});
const [casesFile, clones, work] = positionals;

interface Described {
  item: Case;
  query: Query;
  candidates: Candidate[];
}

const featuresOf = ({ file, features }: Candidate) => ({ ...file.features, ...features });

function sampleOf({ item, query, candidates }: Described, names: string[]): Sample {
  const right = [...candidates.keys()].filter((row) => isRightFile(item, candidates[row].file.path));
  const byFile = [...Map.groupBy(right, (row) => candidates[row].file).values()];
  const changed = right.filter((row) => {
    const { file, block } = candidates[row];
    const lines = Array.from({ length: block.end - block.start + 1 }, (_, at) => block.start + at);
    const own = lines
      .filter((line) => file.blocks.ownerOf(line) === block.index)
      .map((line) => file.blocks.lines(line));
    return isChanged(item, own.join("\n"));
  });
  const targets = [...byFile.map((rows) => ({ rows, weight: 1 / byFile.length })), { rows: changed, weight: 0.7 }];
  const rows = Float32Array.from(candidates.map(featuresOf).flatMap((features) => names.map((name) => features[name])));
  return { length: query.length, rows, targets: targets.filter(({ rows }) => rows.length) };
}

const isChanged = ({ lines = [] }: Case, text: string): boolean =>
  lines.some((line) => flatten(text).includes(flatten(line)));

/** One sample for each block that the fix changed. Together they weigh as much as one case. */
function lineSamplesOf({ item, candidates }: Described): Sample[] {
  const changed = candidates
    .filter(({ file }) => item.lines && isRightFile(item, file.path))
    .map((candidate) => {
      const lines = describeLines(candidate);
      const { file, block } = candidate;
      const isHit = (line: number) =>
        file.blocks.ownerOf(line) === block.index && isChanged(item, file.blocks.lines(line));
      return { lines, hits: [...lines.keys()].filter((row) => isHit(lines[row].line)) };
    })
    .filter(({ hits }) => hits.length);
  return changed.map(({ lines, hits }) => ({
    length: 0,
    rows: Float32Array.from(lines.flatMap(({ features }) => Object.values(features))),
    targets: hits.map((row) => ({ rows: [row], weight: 1 / hits.length / changed.length })),
  }));
}

function judge(
  { item, candidates }: Described,
  { content, places }: ReturnType<typeof answerFrom>,
): Record<string, number> {
  const isRight = [...new Set(places.map(({ path }) => path))].slice(0, 10).map((path) => isRightFile(item, path));
  const gain = (hits: unknown[]) =>
    hits.reduce((sum: number, hit, place) => sum + (hit ? 1 / Math.log2(place + 2) : 0), 0);
  const hasLine = isRight.includes(true) && isChanged(item, content);
  return {
    shortlisted: 100 * Number(candidates.some(({ file }) => isRightFile(item, file.path))),
    first: 100 * Number(isRight[0] ?? false),
    firstFive: 100 * Number(isRight.slice(0, 5).includes(true)),
    ndcg: (100 * gain(isRight)) / gain(item.files.slice(0, 10)),
    lineShown: 100 * Number(hasLine),
    tokens: countTokens(content, { disallowedSpecial: new Set() }),
  };
}

async function describeAll(path: string): Promise<Described[]> {
  const described: Described[] = [];
  for (const item of readCases(path)) {
    // One cache holds the indexes of only so many trees.
    process.env.TC_HOME = join(work, "homes", item.repo);
    const describe = await withIndex(".", { cwd: treeOf(item, clones, work) }, (index) => () => {
      const query = readQuery(item.query, index);
      return { item, query, candidates: candidatesFor(shortlist(query, index), query, index) };
    });
    described.push(describe());
  }
  return described;
}

const main = await describeAll(casesFile);
const described = [...main, ...(options.lines ? await describeAll(options.lines) : [])];
const names = Object.keys(featuresOf(main[0].candidates[0]));
const lineNames = Object.keys(describeLines(main[0].candidates[0])[0].features);
const samples = main.map((entry) => sampleOf(entry, names));
const lineSamples = described.map(lineSamplesOf);

function fitWithout(repo?: string): [Weights, LineWeights] {
  const isKept = (_: unknown, at: number): boolean => described[at].item.repo !== repo;
  const byLine = Object.entries(train(lineSamples.filter(isKept).flat(), lineNames));
  return [train(samples.filter(isKept), names), Object.fromEntries(byLine.map(([name, [weight]]) => [name, weight]))];
}

const scores = [...Map.groupBy(described, ({ item }) => item.repo)].flatMap(([repo, own]) => {
  const [weights, lineWeights] = fitWithout(repo);
  return own.map((entry) => {
    const files = rankCandidates(entry.candidates, entry.query, weights);
    const answer = files.length ? answerFrom(files, SEARCH_BUDGET, lineWeights) : { content: "", places: [] };
    return { source: entry.item.source, score: judge(entry, answer) };
  });
});
const table = Array.from(
  Map.groupBy(scores, ({ source }) => source),
  ([source, group]) => {
    const mean = (key: string) =>
      Number((group.reduce((sum, { score }) => sum + score[key], 0) / group.length).toFixed(1));
    return {
      source,
      cases: group.length,
      ...Object.fromEntries(Object.keys(group[0].score).map((key) => [key, mean(key)])),
    };
  },
);
console.table(table);

function write(file: string, weights: Weights | LineWeights): void {
  const rows = Object.entries(weights).map(
    ([name, value]) => `  "${name}": ${JSON.stringify(value).replace(",", ", ")}`,
  );
  writeFileSync(join(import.meta.dir, "../../../src/code/search", file), `{\n${rows.join(",\n")}\n}\n`);
}

if (options.write) {
  const [weights, lineWeights] = fitWithout();
  write("weights.json", weights);
  write("line-weights.json", lineWeights);
}
