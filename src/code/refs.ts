// `tc refs`: the lines that use a name, under the definitions that hold them. Names are matched, not resolved.
import { counted } from "../digest/lines.ts";
import { estimateTokens } from "../kernel/index.ts";
import { type Blocks, identifiersIn, splitBlocks } from "../kernel/search.ts";
import { UserError } from "../system/errors.ts";
import { printable } from "./grep/page.ts";
import { type Role, syntaxOf } from "./index/files.ts";
import { countIn, isInName } from "./index/segment.ts";
import { type WordIndex, withIndex } from "./index/word-index.ts";
import { budgetOf } from "./request.ts";
import { isInlineTest, qualifiedName } from "./search/names.ts";
import { labelOf, nothingFound, type Place, type SearchOptions } from "./search/search.ts";
import { readingsOf } from "./symbol/spelling.ts";
import { prefixOf } from "./text.ts";

/** The parts of an answer, in their order. */
const SECTIONS = ["defined", "used", "in tests", "in examples, data and generated code"] as const;
type Section = (typeof SECTIONS)[number];

export interface Reference extends Place {
  section: Section;
  /** The lines of this place that hold the name. */
  lines: number[];
}

export interface ReferencesResult {
  content: string;
  /** The places that `content` lists. */
  references: Reference[];
  /** How many lines hold the name in the files that were read, listed or not. */
  lineCount: number;
}

const REFS_BUDGET = 2000;
const NOTE_TOKENS = 110;
/** A common name is defined many times, and its uses still need room. */
const DEFINITIONS_SHARE = 0.25;
const LONGEST_LINE = 200;
const MOST_NAMED_FILES = 5;

const SECTION_OF: Partial<Record<Role, Section>> = { source: "used", test: "in tests" };

const isWordByte = (byte = 0): boolean =>
  byte === 95 ||
  (byte >= 48 && byte <= 57) ||
  ((byte | 32) >= 97 && (byte | 32) <= 122) ||
  (byte >= 0xc3 && byte <= 0xdf);

function offsetsOf(name: Buffer, text: Buffer): number[] {
  const offsets: number[] = [];
  for (let at = text.indexOf(name); at >= 0; at = text.indexOf(name, at + name.length)) {
    if (!isWordByte(text[at - 1]) && !isWordByte(text[at + name.length])) offsets.push(at);
  }
  return offsets;
}

/** The files that may hold the name: those that define it, then source before tests, each nearest a definition first. */
function holdersOf(name: string, qualifier: string, index: WordIndex): number[] {
  const [own, ...others] = index.holdersOf(identifiersIn(`${name} ${qualifier}`).map(({ key }) => key));
  const alsoHolding = others.map(({ files }) => new Set(files));
  const holders = own.files
    .map((file, at) => ({
      file,
      defines: isInName(own.postings[at]) && index.role(file) === "source",
      count: countIn(own.postings[at]),
    }))
    .filter(({ count }) => count);
  const folderOf = (file: number): string => index.innerPath(file).replace(/[^/]*$/, "");
  const homes = new Set(holders.filter(({ defines }) => defines).map(({ file }) => folderOf(file)));
  const roles: Role[] = ["source", "test", "example", "data", "generated", "document"];
  const rankOf = ({ file, defines }: (typeof holders)[number]): number =>
    roles.indexOf(index.role(file)) * 8 +
    (alsoHolding.every((files) => files.has(file)) ? 0 : 4) +
    (defines ? 0 : homes.has(folderOf(file)) ? 1 : 2);
  return holders
    .map((holder) => ({ ...holder, rank: rankOf(holder) }))
    .sort((a, b) => a.rank - b.rank || a.file - b.file)
    .map(({ file }) => file);
}

/** A long line is shown around the name. */
function rowOf(blocks: Blocks, line: number, name: string): string {
  const text = blocks.lines(line).trim();
  if (text.length <= LONGEST_LINE) return `${line}\t${text}`;
  const from = Math.max(0, text.indexOf(name) - LONGEST_LINE / 4);
  const part = prefixOf(text.slice(from), LONGEST_LINE).toWellFormed();
  return `${line}\t${from ? "…" : ""}${part}${from + part.length < text.length ? "…" : ""}`;
}

/** Collects places until the budget is spent, and counts the rest. */
class Listing {
  readonly references: Reference[] = [];
  private readonly rows = new Map<Section, string[]>(SECTIONS.map((section) => [section, []]));
  private readonly lastPaths = new Map<Section, string>();
  /** By file, the lines that are only counted. */
  readonly inProse = new Map<string, number>();
  readonly leftOut = new Map<string, number>();
  /** Tests in source files wait, so that they do not take the budget from callers in later files. */
  private readonly inlineTests: [Reference, Blocks][] = [];
  private definitionTokens: number;
  isFull = false;

  constructor(
    private readonly name: string,
    private left: number,
  ) {
    this.definitionTokens = left * DEFINITIONS_SHARE;
  }

  addFile(path: string, role: Role, blocks: Blocks, lines: number[]): void {
    if (role !== "source") this.addInlineTests();
    const inCode = lines.filter((line) => role !== "document" && blocks.kindOf(line) !== "comment");
    if (inCode.length < lines.length) this.inProse.set(path, lines.length - inCode.length);
    for (const [owner, own] of Map.groupBy(inCode, (line) => blocks.ownerOf(line))) {
      const block = blocks.at(owner);
      const place = { path, name: qualifiedName(blocks, block), start: block.start, end: block.end };
      const defines = block.name === this.name && block.kind !== "test" && own.includes(block.head);
      if (defines) this.add({ ...place, section: "defined", lines: [block.head] }, blocks);
      const uses = own.filter((line) => !defines || line !== block.head);
      if (!uses.length) continue;
      if (role === "source" && isInlineTest(path, blocks, block))
        this.inlineTests.push([{ ...place, section: "in tests", lines: uses }, blocks]);
      else this.add({ ...place, section: SECTION_OF[role] ?? SECTIONS[3], lines: uses }, blocks);
    }
  }

  addInlineTests(): void {
    for (const [reference, blocks] of this.inlineTests.splice(0)) this.add(reference, blocks);
  }

  private add(reference: Reference, blocks: Blocks): void {
    const { path, section, name, lines } = reference;
    const isDefinition = section === "defined";
    // Lines outside any definition, such as imports, need only their file.
    const label = name ? `:${labelOf(reference)}` : "";
    const heading =
      this.lastPaths.get(section) !== path
        ? `[${printable(path)}${label}]`
        : `[${name ? labelOf(reference) : "top level"}]`;
    const rows = [heading];
    let cost = estimateTokens(`${heading}\n`);
    for (const line of this.isFull ? [] : lines) {
      const row = rowOf(blocks, line, this.name);
      const tokens = estimateTokens(`${row}\n`);
      this.isFull = cost + tokens > this.left;
      if (this.isFull || (isDefinition && cost + tokens > this.definitionTokens)) break;
      cost += tokens;
      rows.push(row);
    }
    const listed = lines.slice(0, rows.length - 1);
    if (listed.length < lines.length)
      this.leftOut.set(path, (this.leftOut.get(path) ?? 0) + lines.length - listed.length);
    if (!listed.length) return;
    this.left -= cost;
    if (isDefinition) this.definitionTokens -= cost;
    this.rows.get(section)?.push(...rows);
    this.lastPaths.set(section, path);
    this.references.push({ ...reference, lines: listed });
  }

  sections(): string[] {
    return [...this.rows].flatMap(([section, rows]) => (rows.length ? [`[${section}]`, ...rows] : []));
  }
}

const sumOf = (counts: Map<string, number>): number => [...counts.values()].reduce((sum, count) => sum + count, 0);

function countsNote(what: string, counts: Map<string, number>): string[] {
  const files = [...counts].sort((a, b) => b[1] - a[1]).map(([path, count]) => `${printable(path)} (${count})`);
  const more = files.length > MOST_NAMED_FILES ? ` and ${counted(files.length - MOST_NAMED_FILES, "more files")}` : "";
  return files.length
    ? [`[${counted(sumOf(counts), "lines")} ${what}: ${files.slice(0, MOST_NAMED_FILES).join(", ")}${more}]`]
    : [];
}

function lineCountAt(offsets: number[], text: Buffer): number {
  let [count, lineEnd] = [0, -1];
  for (const at of offsets) {
    if (at < lineEnd) continue;
    count++;
    lineEnd = text.indexOf(10, at) + 1 || text.length;
  }
  return count;
}

function referencesIn(index: WordIndex, name: string, qualifier: string, budget: number): ReferencesResult {
  const listing = new Listing(name, budget - NOTE_TOKENS);
  const needle = Buffer.from(name);
  let [lineCount, fileCount] = [0, 0];
  for (const file of holdersOf(name, qualifier, index)) {
    const text = index.text(file);
    const offsets = text ? offsetsOf(needle, text) : [];
    if (!text || !offsets.length) continue;
    const [path, role] = [index.path(file), index.role(file)];
    const count = lineCountAt(offsets, text);
    fileCount++;
    lineCount += count;
    if (listing.isFull && role !== "document") listing.leftOut.set(path, count);
    else {
      const blocks = splitBlocks(text, syntaxOf(path, text));
      listing.addFile(path, role, blocks, [...new Set(offsets.map((at) => blocks.lineAt(at)))]);
    }
  }
  listing.addInlineTests();
  if (!lineCount) return { content: nothingFound(`use of ${name}`, index), references: [], lineCount };
  const rows = [
    `[${name} is on ${counted(lineCount, "lines")} in ${counted(fileCount, "files")}, matched by name, not by type]`,
    ...listing.sections(),
    ...countsNote("in comments and documents", listing.inProse),
    ...countsNote("left out for the budget", listing.leftOut),
    ...index.unreadNote(),
  ];
  const references = listing.references.sort((a, b) => SECTIONS.indexOf(a.section) - SECTIONS.indexOf(b.section));
  return { content: `${rows.join("\n")}\n`, references, lineCount };
}

/** Of `Server.Close`, the uses of `Close` are listed, first in the files that also name `Server`. */
export async function findReferences(spelling: string, options: SearchOptions = {}): Promise<ReferencesResult> {
  const budget = budgetOf(options, REFS_BUDGET);
  const [name = "", qualifier = ""] = (readingsOf(spelling).at(-1) ?? []).toReversed();
  if (!identifiersIn(name).length || /\s/.test(name))
    throw new UserError("give one name, such as parse or Server.Close");
  return withIndex(options.in || ".", options, (index) => referencesIn(index, name, qualifier, budget));
}
