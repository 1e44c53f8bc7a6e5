// How often search's blocks, which go by indentation and braces, agree with the grammars about functions.
//   bun tests/bench/search/blocks.ts FOLDER… [--misses]
import { join } from "node:path";
import { readSource, roleOf, syntaxOf } from "../../../src/code/index/files.ts";
import { languageOf } from "../../../src/code/languages/index.ts";
import { parseStructure } from "../../../src/code/structure.ts";
import { walkFiles } from "../../../src/code/walk.ts";
import { splitBlocks } from "../../../src/kernel/search.ts";

const FILES_PER_FOLDER = 80;
const table: Record<string, { functions: number; agree: number }> = {};

for (const folder of process.argv.slice(2).filter((argument) => argument !== "--misses")) {
  const paths = walkFiles(folder).filter((path) => languageOf(path)?.isCode);
  for (const path of paths.filter((_, at) => at % Math.ceil(paths.length / FILES_PER_FOLDER) === 0)) {
    const [text, language] = [readSource(join(folder, path)), languageOf(path)];
    if (typeof text === "string" || !language || roleOf(path, text) !== "source") continue;
    const blocks = splitBlocks(text, syntaxOf(path, text));
    const all = Array.from({ length: blocks.count }, (_, index) => blocks.at(index));
    const { definitions } = await parseStructure(text.toString(), language);
    for (const { name, start, end } of definitions.filter(({ kind }) => kind === "function" || kind === "method")) {
      const agrees = all.some((block) => block.end === end && block.head >= start && name.endsWith(block.name || "\0"));
      table[language.name] ??= { functions: 0, agree: 0 };
      table[language.name].functions++;
      table[language.name].agree += Number(agrees);
      if (!agrees && process.argv.includes("--misses"))
        console.log(`${path}:${start}-${end} ${name}: ${blocks.lines(start)}`);
    }
  }
}
console.table(
  Object.entries(table).map(([language, { functions, agree }]) => ({
    language,
    functions,
    "agree, %": Number(((100 * agree) / functions).toFixed(1)),
  })),
);
