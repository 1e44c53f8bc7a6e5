// Trees drawn with branches: tree, npm ls, cargo tree. Indentation replaces the drawing, and leaves share a line.

import { contentWords } from "../../../kernel/index.ts";
import { remark } from "../../render/markers.ts";
import type { Unit } from "../../unit.ts";
import type { Claim, Shape, ShapeInput } from "../index.ts";
import { entryOf, groupNeighbours, isAskedFor, isMostly, isPlainOutput, joinNames, partsOf, runsOf } from "../runs.ts";

const NAME = "tree";
const DRAWS_A_TREE = /\b(?:\w*tree|ls|list|why|graph|dependencies|deps|eza|lsblk)\b/;
const BRANCH = /^((?:[│|][ \u00a0]|[ \u00a0])*)(?:[├└]─[─┬]{0,2}|[|`+\\]-{1,2}[-+]?) (\S.*)$/;
const VERDICT = /[✓✔✗✘✕✖]|\[(?:OK|X)\]|\bFAIL/;
const TROUBLE = /\b(?:UNMET (?:PEER )?DEP|invalid|missing|extraneous|conflict)/;
/** npm's word for a package that is listed in full elsewhere. */
const DEDUPED = " deduped";
const PACKAGE = /^(@?[\w./-]+)(?:@| v?|==)\d/;
const FEWEST_ROWS = 8;
const LEAVES_PER_LINE = 40;

interface Node {
  row: number;
  column: number;
  name: string;
  depth: number;
  parent?: Node;
  children: Node[];
  unit?: Unit;
}

function read(text: string, row: number): Node | undefined {
  const found = text.length < 1000 ? BRANCH.exec(text) : null;
  return found ? { row, column: found[1].length, name: found[2], depth: 1, children: [] } : undefined;
}

function link(nodes: readonly Node[]): void {
  // After `| tail` a tree starts in the middle, so depth comes from the column and not from the parents seen.
  const columns = [...new Set(nodes.map(({ column }) => column))].sort((a, b) => a - b);
  const open: Node[] = [];
  for (const node of nodes) {
    while (open.length && open[open.length - 1].column >= node.column) open.pop();
    node.parent = open.at(-1);
    node.parent?.children.push(node);
    node.depth = columns.indexOf(node.column) + 1;
    open.push(node);
  }
}

/**
 * In a large tree of packages of which the query names some: those, what is above and below them, the direct
 * dependencies, and whatever is in trouble.
 */
function nodesAskedFor({ options, limits, lines }: ShapeInput, nodes: readonly Node[]): Set<Node> | undefined {
  const tokens = nodes.reduce((sum, { row }) => sum + lines.tokens[row], 0);
  if (!options.query || options.queryIsGuess || tokens < limits.budget * 2) return undefined;
  const words = new Set(
    contentWords(options.query)
      .toLowerCase()
      .match(/[\w@/-]+(?:\.[\w-]+)*/g),
  );
  const asked = new Set<Node | undefined>();
  for (const node of nodes) {
    const name = PACKAGE.exec(node.name)?.[1].toLowerCase();
    if (asked.has(node.parent) || (name && words.has(name))) asked.add(node);
  }
  if (!asked.size) return undefined;
  for (const node of nodes.toReversed()) {
    if (asked.has(node) || node.depth === 1 || TROUBLE.test(node.name)) asked.add(node).add(node.parent);
  }
  return asked as Set<Node>;
}

function entriesOf(input: ShapeInput, nodes: readonly Node[]): Unit[] {
  const units: Unit[] = [];
  const marksDeduped = nodes.filter(({ name }) => name.endsWith(DEDUPED)).length >= FEWEST_ROWS;
  const nameOf = ({ name }: Node): string =>
    marksDeduped && name.endsWith(DEDUPED) ? `${name.slice(0, -DEDUPED.length)}*` : name;
  const asked = nodesAskedFor(input, nodes);
  const isLeaf = (node: Node): boolean => !node.children.length;
  const holdsItsLeaves = (node?: Node): boolean =>
    node !== undefined && node.children.length < LEAVES_PER_LINE && node.children.every(isLeaf);
  const lineKeyOf = (node: Node): unknown => {
    if (!isLeaf(node)) return node;
    return holdsItsLeaves(node.parent) ? node.parent : `${node.parent?.row} ${node.depth}`;
  };
  for (const group of groupNeighbours(nodes, lineKeyOf)) {
    for (const part of partsOf(group, LEAVES_PER_LINE)) {
      const [head] = part;
      const names = part.map(nameOf);
      const text = isLeaf(head) ? joinNames(names) : `${names[0]}: ${joinNames(names.slice(1))}`.trimEnd();
      const rows = part.map(({ row }) => row);
      head.unit = entryOf(NAME, rows, {
        text: "  ".repeat(head.depth) + text,
        heading: marksDeduped ? remark(`* =${DEDUPED}`) : undefined,
        parent: head.parent?.unit,
        counts: "nodes",
        count: rows.length,
        weight: TROUBLE.test(text) ? 2 : 1 / head.depth,
        foldedAs: asked && !part.some((node) => asked.has(node)) ? "" : undefined,
      });
      units.push(head.unit);
    }
  }
  return units;
}

export const tree: Shape = {
  name: NAME,
  read(input: ShapeInput): Claim | undefined {
    // In a sample, a row's parent may be missing.
    if (!input.lines.isComplete) return undefined;
    if (!isAskedFor(input, DRAWS_A_TREE) && !(isPlainOutput(input) && isMostly(input, BRANCH))) return undefined;
    const runs = runsOf(input, 1, read);
    if (runs.reduce((sum, { entries }) => sum + entries.length, 0) < FEWEST_ROWS) return undefined;
    const units = runs.flatMap(({ entries }) => {
      const isBulleted = entries.every(({ row }) => /^\s*[+|]- /.test(input.texts[row]));
      if (isBulleted || entries.some(({ name }) => VERDICT.test(name))) return [];
      link(entries);
      return entriesOf(input, entries);
    });
    return { units };
  },
};
