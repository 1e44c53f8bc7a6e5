// Typed access to the kernels of code search, in assembly/search/. The module is instantiated on first use.
import binary from "../../build/out/search.wasm" with { type: "bytes" };

type Pointer = number;

interface Exports {
  memory: WebAssembly.Memory;
  scratch(size: number): Pointer;
  releaseScratch(): void;
  keysOf(text: Pointer, length: number): Pointer;
  splitBlocks(text: Pointer, length: number, syntax: number): Pointer;
  setQuery(keys: Pointer, weights: Pointer, count: number): void;
  scoreBlocks(text: Pointer, blocks: Pointer): Pointer;
  addToSegment(file: number, path: Pointer, pathLength: number, text: Pointer, length: number, syntax: number): number;
  finishSegment(): Pointer;
}

/** Families of languages, by how comments are written. The order of these three lists is the kernel's. */
export const SYNTAXES = ["plain", "markdown", "slashes", "hashes", "dashes"] as const;
const BLOCK_KINDS = ["lines", "function", "type", "value", "declaration", "test", "heading"] as const;
const LINE_KINDS = ["blank", "code", "comment", "quoted"] as const;

export type Syntax = (typeof SYNTAXES)[number];
export type BlockKind = (typeof BLOCK_KINDS)[number];
export type LineKind = (typeof LINE_KINDS)[number];

const BLOCK_FIELDS = 12;
const NEWLINE = 10;

let instance: Exports | undefined;

function wasm(): Exports {
  instance ??= new WebAssembly.Instance(new WebAssembly.Module(binary)).exports as unknown as Exports;
  return instance;
}

/** Copies bytes to scratch memory. A text's last line gets a "\n" if it has none, which `length` includes. */
function copyIn(bytes: Uint8Array): [start: Pointer, length: number] {
  const start = wasm().scratch(bytes.length + 2);
  const copy = new Uint8Array(wasm().memory.buffer, start, bytes.length + 2);
  copy.set(bytes);
  copy.fill(NEWLINE, bytes.length);
  return [start, bytes.length + Number(bytes.at(-1) !== NEWLINE)];
}

const copyOut = (start: Pointer, words: number): ArrayBuffer => wasm().memory.buffer.slice(start, start + words * 4);
const wordsAt = (start: Pointer, words: number): Int32Array => new Int32Array(copyOut(start, words));

function withScratch<Result>(work: () => Result): Result {
  try {
    return work();
  } finally {
    wasm().releaseScratch();
  }
}

/** An identifier, with the key of its whole spelling in any letter case, and those of its stemmed parts. */
export interface Identifier {
  text: string;
  key: number;
  terms: number[];
  /** The offset of its first byte. */
  at: number;
}

export function identifiersIn(text: string): Identifier[] {
  const bytes = Buffer.from(text);
  const keys = withScratch(() => {
    const list = wasm().keysOf(...copyIn(bytes));
    return wordsAt(list + 4, wordsAt(list, 1)[0] * 3);
  });
  const identifiers: Identifier[] = [];
  for (let entry = 0; entry < keys.length; entry += 3) {
    const [key, at, end] = [keys[entry], keys[entry + 1], keys[entry + 2]];
    if (at < 0) identifiers[identifiers.length - 1].terms.push(key);
    else identifiers.push({ text: bytes.toString("utf8", at, end), key, terms: [], at });
  }
  return identifiers;
}

/** Adds a file to the segment being built, and returns its length in terms. assembly/search/segment.ts has the format. */
export function addToSegment(slot: number, path: string, text: Uint8Array, syntax: Syntax): number {
  return wasm().addToSegment(slot, ...copyIn(Buffer.from(path)), ...copyIn(text), SYNTAXES.indexOf(syntax));
}

export function finishSegment(): Uint8Array {
  return withScratch(() => {
    const segment = wasm().finishSegment();
    return new Uint8Array(copyOut(segment + 4, wordsAt(segment, 1)[0]));
  });
}

/** A definition, or a stretch of lines outside any. Lines count from 1, and both ends are included. */
export interface Block {
  index: number;
  kind: BlockKind;
  /** Empty for a stretch. */
  name: string;
  /** With the comments and decorators above it. */
  start: number;
  /** The line that has its name. */
  head: number;
  end: number;
  /** The index of the enclosing block, or -1. */
  parent: number;
}

/** A text cut into blocks by indentation and braces. Lines count from 1. */
export class Blocks {
  readonly count: number;
  readonly lineCount: number;
  private readonly fields: Int32Array;
  private readonly offsets: Int32Array;
  private readonly kinds: Int32Array;
  private readonly owners: Int32Array;

  /** `blocks` is what the kernel made of `text`. */
  constructor(
    readonly text: Buffer,
    blocks: Pointer,
  ) {
    const [count, first, lineCount, offsets, kinds, owners] = wordsAt(blocks, 6);
    this.count = count;
    this.lineCount = lineCount;
    this.fields = wordsAt(first, count * BLOCK_FIELDS);
    this.offsets = wordsAt(offsets, lineCount + 1);
    this.kinds = wordsAt(kinds, lineCount);
    this.owners = wordsAt(owners, lineCount);
  }

  at(index: number): Block {
    const { fields } = this;
    const at = index * BLOCK_FIELDS;
    const name = this.text.toString("utf8", fields[at + 5], fields[at + 6]);
    const [start, head, end] = [fields[at + 1] + 1, fields[at + 2] + 1, fields[at + 3] + 1];
    return { index, kind: BLOCK_KINDS[fields[at]], name, start, head, end, parent: fields[at + 4] };
  }

  headOf(index: number): number {
    return this.fields[index * BLOCK_FIELDS + 2] + 1;
  }

  parentOf(index: number): number {
    return this.fields[index * BLOCK_FIELDS + 4];
  }

  /** The index of the innermost block that holds the line, or -1 for a blank line between blocks. */
  ownerOf(line: number): number {
    return this.owners[line - 1] ?? -1;
  }

  kindOf(line: number): LineKind {
    return LINE_KINDS[this.kinds[line - 1]];
  }

  /** The spaces and tabs that a line starts with. */
  indentOf(line: number): number {
    let at = this.offsets[line - 1];
    while (this.text[at] === 32 || this.text[at] === 9) at++;
    return at - this.offsets[line - 1];
  }

  /** The bytes of a line after its indentation. */
  widthOf(line: number): number {
    const end = this.offsets[line] - 1;
    return end - this.offsets[line - 1] - this.indentOf(line) - Number(this.text[end - 1] === 13);
  }

  /** The text of the lines, without the last line break. */
  lines(first: number, last = first): string {
    return this.text.toString("utf8", this.offsets[first - 1], this.offsets[last] - 1);
  }

  lineAt(offset: number): number {
    let [low, high] = [0, this.lineCount];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.offsets[middle] <= offset) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

export function splitBlocks(text: Buffer, syntax: Syntax): Blocks {
  return withScratch(() => new Blocks(text, wasm().splitBlocks(...copyIn(text), SYNTAXES.indexOf(syntax))));
}

/** Every score is four sums, one for each of a key's weights. */
export const CHANNELS = 4;
/** Where each score starts among a block's. assembly/search/score.ts says what they are. */
export const SCORE = { body: 0, local: 4, comments: 8, name: 12, line: 16, terms: 20, nameShare: 21 } as const;
export const SCORES_PER_BLOCK = 24;

export interface WeightedKeys {
  /** Two per entry: a key and -1, or the entries of two terms that are neighbours in the query. */
  keys: Int32Array;
  /** `CHANNELS` per entry. */
  weights: Float32Array;
}

export interface ScoredBlocks {
  blocks: Blocks;
  /** `SCORES_PER_BLOCK` per block. */
  blockScores: Float32Array;
  /** `CHANNELS` per line, from the first. */
  lineScores: Float32Array;
  /** The weights of the keys that the file has. */
  coverage: Float32Array;
}

export function scoreBlocks(files: { text: Buffer; syntax: Syntax }[], query: WeightedKeys): ScoredBlocks[] {
  return withScratch(() => {
    const [[keys], [weights]] = [query.keys, query.weights].map(({ buffer }) => copyIn(new Uint8Array(buffer)));
    wasm().setQuery(keys, weights, query.keys.length / 2);
    return files.map(({ text, syntax }) => {
      const [start, length] = copyIn(text);
      const split = wasm().splitBlocks(start, length, SYNTAXES.indexOf(syntax));
      const blocks = new Blocks(text, split);
      const [linesAt, lineWords] = [blocks.count * SCORES_PER_BLOCK, blocks.lineCount * CHANNELS];
      const all = new Float32Array(copyOut(wasm().scoreBlocks(start, split), linesAt + lineWords + CHANNELS));
      const lineScores = all.subarray(linesAt, -CHANNELS);
      return { blocks, blockScores: all.subarray(0, linesAt), lineScores, coverage: all.subarray(-CHANNELS) };
    });
  });
}
