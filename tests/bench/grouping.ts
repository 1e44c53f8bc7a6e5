// Grouping accuracy of the fold kernel: the share of lines whose template has exactly the lines of their true one.
// The folder holds NAME.log.gz and NAME.templates.gz, with the true template's id for each line.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { foldLines } from "../../src/kernel/index.ts";
import { printTable } from "./measure.ts";

const folder = process.argv[2];
const linesOf = (name) =>
  Buffer.from(Bun.gunzipSync(readFileSync(join(folder, name))))
    .toString()
    .trimEnd()
    .split("\n");

function accuracyOf(name) {
  const truth = linesOf(`${name}.templates.gz`);
  const { templates } = foldLines(linesOf(`${name}.log.gz`));
  const trueGroups = Map.groupBy(truth, (id) => id);
  const isExact = (lines) =>
    lines.every((line) => truth[line] === truth[lines[0]]) && trueGroups.get(truth[lines[0]]).length === lines.length;
  return (
    [...Map.groupBy(truth.keys(), (line) => templates[line]).values()].filter(isExact).flat().length / truth.length
  );
}

const names = readdirSync(folder)
  .filter((file) => file.endsWith(".log.gz"))
  .map((file) => file.replace(".log.gz", ""))
  .sort();
const scores = names.map(accuracyOf);
const mean = scores.reduce((sum, score) => sum + score) / scores.length;
printTable("Grouping accuracy", [{ ...Object.fromEntries(names.map((name, index) => [name, scores[index]])), mean }]);
