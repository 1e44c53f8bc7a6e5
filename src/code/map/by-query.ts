// A map's rows for a query, by the ranking of `tc search`.
import type { Block, Blocks } from "../../kernel/search.ts";
import { masked } from "../catalog.ts";
import type { WordIndex } from "../index/word-index.ts";
import { signatureEnd } from "../search/names.ts";
import { rank } from "../search/rank.ts";
import { condensed } from "../text.ts";
import type { Definition } from "../types.ts";
import type { MapRow } from "./rows.ts";

const LONGEST_SIGNATURE = 600;
/** The budget that the search's own number of files and blocks can fill. */
const USUAL_BUDGET = 2000;
const MOST_BREADTH = 8;

function definitionOf(blocks: Blocks, block: Block, depth: number): Definition {
  const { name, kind, head, end } = block;
  const last = signatureEnd(blocks, block);
  const signature = condensed(blocks.lines(head, last), LONGEST_SIGNATURE).replace(/ ?[{:;]$/, "");
  return masked([{ name, kind, signature, start: head, signatureEnd: last, end, depth }])[0];
}

/** Best first. */
export function rowsByQuery(query: string, index: WordIndex, budget: number): MapRow[] {
  return rank(query, index, Math.min(MOST_BREADTH, Math.max(1, budget / USUAL_BUDGET))).flatMap(
    ({ file, chance, blocks: ranked }) => {
      const { blocks } = file;
      const shown = { file: file.file, lineCount: blocks.lineCount };
      const chains = new Map<number, Definition[]>();
      const chainTo = (block: Block): Definition[] =>
        chains.getOrInsertComputed(block.index, () => {
          const outer = block.parent < 0 ? [] : chainTo(blocks.at(block.parent));
          return [...outer, definitionOf(blocks, block, outer.length)];
        });
      // A file's best row has the file's whole chance, so that files come in the order of a search.
      return ranked.map((own, place) => ({
        file: shown,
        score: place ? own.chance : chance,
        get definitions() {
          return own.block.kind === "lines" ? [] : chainTo(own.block);
        },
      }));
    },
  );
}
