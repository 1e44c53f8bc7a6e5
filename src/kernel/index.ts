/**
 * Typed access to the WASM kernels in assembly/. `Scanner` turns raw bytes into clean lines; the
 * functions here take lines (strings without "\n") and return one entry per line. The module is
 * instantiated on first use.
 */
import { copyIn, copyOut, withScratch } from "./wasm.ts";

/** An estimate of the text's o200k tokens. */
export function estimateTokens(text: string | Uint8Array): number {
  return withScratch((wasm) => {
    const { start, length } = copyIn(text);
    return text.length ? Math.max(1, Math.round(wasm.countTokens(start, length))) : 0;
  });
}

/** Estimated tokens per line, its line break included. */
export function tokensByLine(lines: readonly string[]): Float32Array {
  return withScratch((wasm) => {
    const counts = wasm.countTokensByLine(copyIn(lines.join("\n")).start, lines.length);
    return new Float32Array(copyOut(counts, lines.length));
  });
}

export interface Repeats {
  /** The first line with the same text. */
  firsts: Int32Array;
  /** The earlier line that this one copies as part of a run of three or more, or -1. */
  blockSources: Int32Array;
}

export function findRepeats(lines: readonly string[]): Repeats {
  return withScratch((wasm) => {
    const firsts = wasm.firstOccurrences(copyIn(lines.join("\n")).start, lines.length);
    const blockSources = wasm.repeatedBlocks(firsts, lines.length);
    return {
      firsts: new Int32Array(copyOut(firsts, lines.length)),
      blockSources: new Int32Array(copyOut(blockSources, lines.length)),
    };
  });
}

export interface Folds {
  /** The first line that differs only in numbers, ids and dates. */
  twins: Int32Array;
  /** The first line of the same template, which may also differ in paths and in a few words. */
  templates: Int32Array;
  /** 0, or how unusual the line's rarest value is within its template, in bits. */
  rarities: Float32Array;
}

export function foldLines(lines: readonly string[]): Folds {
  return withScratch((wasm) => {
    const count = lines.length;
    const { start, length } = copyIn(lines.join("\n"));
    const columns = copyOut(wasm.foldLines(start, length, count), count * 3);
    return {
      twins: new Int32Array(columns, 0, count),
      templates: new Int32Array(columns, count * 4, count),
      rarities: new Float32Array(columns, count * 8, count),
    };
  });
}

const STOP_WORDS =
  /\b(?:an?|and|any|are|as|at|be|by|can|did|do|does|for|from|had|has|have|how|i|if|in|is|it|its|let|ll|many|me|most|much|my|now|of|on|or|s|so|that|the|their|then|there|these|this|to|was|we|were|what|when|where|which|who|why|will|with)\b(?![-.]\w)/gi;

/** The query without the words that any question has. */
export function contentWords(query: string): string {
  return query.replace(STOP_WORDS, " ").replace(/\s+/g, " ").trim();
}

/** BM25 of the query against each line. To rank blocks, join each block's lines with spaces. */
export function rankLines(lines: readonly string[], query: string): Float32Array {
  return withScratch((wasm) => {
    const scores = wasm.rankLines(copyIn(lines.join("\n")).start, lines.length, copyIn(contentWords(query)).start);
    return new Float32Array(copyOut(scores, lines.length));
  });
}
