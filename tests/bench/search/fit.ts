// Fits src/code/search/weights.json to labelled searches, and scores each repository with weights fitted without it.
//   bun tests/bench/search/fit.ts CASES.jsonl CLONES WORK [--write]
// CLONES holds each repository's git folder as OWNER+NAME/repo. WORK keeps the checked-out trees between runs.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { withIndex } from "../../../src/code/index/word-index.ts";
import { type Candidate, candidatesFor } from "../../../src/code/search/features.ts";
import { type Query, readQuery } from "../../../src/code/search/query.ts";
import { rankCandidates } from "../../../src/code/search/rank.ts";
import { answerFrom, SEARCH_BUDGET } from "../../../src/code/search/search.ts";
import { shortlist } from "../../../src/code/search/shortlist.ts";
import { type Case, flatten, isRightFile, readCases, treeOf } from "./cases.ts";
import { type Sample, train } from "./train.ts";

const [casesFile, clones, work] = process.argv.slice(2);
process.env.TC_HOME = join(work, "home");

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
    return item.lines?.some((line) => flatten(own.join("\n")).includes(flatten(line)));
  });
  const targets = [...byFile.map((rows) => ({ rows, weight: 1 / byFile.length })), { rows: changed, weight: 0.7 }];
  const rows = Float32Array.from(candidates.map(featuresOf).flatMap((features) => names.map((name) => features[name])));
  return { length: query.length, rows, targets: targets.filter(({ rows }) => rows.length) };
}

function judge(
  { item, candidates }: Described,
  { content, places }: ReturnType<typeof answerFrom>,
): Record<string, number> {
  const isRight = [...new Set(places.map(({ path }) => path))].slice(0, 10).map((path) => isRightFile(item, path));
  const gain = (hits: unknown[]) =>
    hits.reduce((sum: number, hit, place) => sum + (hit ? 1 / Math.log2(place + 2) : 0), 0);
  const hasLine = isRight.includes(true) && item.lines?.some((line) => flatten(content).includes(flatten(line)));
  return {
    shortlisted: 100 * Number(candidates.some(({ file }) => isRightFile(item, file.path))),
    first: 100 * Number(isRight[0] ?? false),
    firstFive: 100 * Number(isRight.slice(0, 5).includes(true)),
    ndcg: (100 * gain(isRight)) / gain(item.files.slice(0, 10)),
    lineShown: 100 * Number(hasLine ?? false),
    tokens: countTokens(content, { disallowedSpecial: new Set() }),
  };
}

const described: Described[] = [];
for (const item of readCases(casesFile)) {
  const describe = await withIndex(".", { cwd: treeOf(item, clones, work) }, (index) => () => {
    const query = readQuery(item.query, index);
    return { item, query, candidates: candidatesFor(shortlist(query, index), query, index) };
  });
  described.push(describe());
}
const names = Object.keys(featuresOf(described[0].candidates[0]));
const samples = described.map((entry) => sampleOf(entry, names));

const scores = [...Map.groupBy(described, ({ item }) => item.repo)].flatMap(([repo, own]) => {
  const weights = train(
    samples.filter((_, at) => described[at].item.repo !== repo),
    names,
  );
  return own.map((entry) => {
    const files = rankCandidates(entry.candidates, entry.query, weights);
    return { source: entry.item.source, score: judge(entry, answerFrom(files, SEARCH_BUDGET)) };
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

if (process.argv.includes("--write")) {
  const rows = Object.entries(train(samples, names)).map(([name, pair]) => `  "${name}": [${pair.join(", ")}]`);
  writeFileSync(join(import.meta.dir, "../../../src/code/search/weights.json"), `{\n${rows.join(",\n")}\n}\n`);
}
