// A segment indexes a batch of files and never changes. assembly/search/segment.ts has its format.
import { closeSync, openSync, readSync } from "node:fs";
import { addToSegment, finishSegment } from "../../kernel/search.ts";
import { cacheFile, replaceFile } from "../cache.ts";
import { MOST_BYTES, ROLES, readSource, roleOf, syntaxOf } from "./files.ts";

export const SLOTS = 1024;
const NO_TEXT = new Uint8Array();

/** A posting says how one file holds one key. */
export const slotIn = (posting: number): number => (posting >> 6) & (SLOTS - 1);
export const isInPath = (posting: number): boolean => (posting & 32) !== 0;
export const isInName = (posting: number): boolean => (posting & 16) !== 0;
export const countIn = (posting: number): number => ((posting & 15) < 8 ? posting & 15 : 3 << ((posting & 15) - 6));

export interface Segment {
  /** The hash of its content, so that calls which index the same files at once write the same segment. */
  id: string;
  /** Its content, if that is not in the cache. */
  bytes?: Uint8Array;
}

export interface BuiltSegment extends Segment {
  /** By slot: the file's length in terms, and its place in `ROLES`. */
  lengths: number[];
  roles: number[];
}

let room: Buffer | undefined;

/** Indexes the files at `paths` under `root`, which ends in a slash. An empty path leaves its slot unused. */
export function buildSegment(root: string, paths: readonly string[], isCached: boolean): BuiltSegment {
  room ??= Buffer.allocUnsafeSlow(MOST_BYTES + 1);
  const [lengths, roles]: number[][] = [[], []];
  for (const [slot, path] of paths.entries()) {
    const text = path ? readSource(root + path, room) : "binary";
    const isText = typeof text !== "string";
    lengths.push(
      addToSegment(slot, isText ? path : "", isText ? text : NO_TEXT, isText ? syntaxOf(path, text) : "plain"),
    );
    roles.push(ROLES.indexOf(isText ? roleOf(path, text) : text));
  }
  const bytes = finishSegment();
  const id = Bun.hash.xxHash3(bytes).toString(16);
  return { id, lengths, roles, bytes: isCached && replaceFile(cacheFile("segments", id), bytes) ? undefined : bytes };
}

/** For each key, the postings of its bucket. Throws if the segment is missing or damaged. */
export function readBuckets({ id, bytes }: Segment, keys: readonly number[]): Int32Array[] {
  const file = bytes ? undefined : openSync(cacheFile("segments", id), "r");
  const wordsAt = (start: number, count: number): Int32Array => {
    if (bytes) return new Int32Array(bytes.buffer, bytes.byteOffset + start * 4, count);
    const words = new Int32Array(Math.min(count, MOST_BYTES));
    if (count) readSync(file as number, words, 0, words.byteLength, start * 4);
    return words;
  };
  try {
    return keys.map((key) => {
      const bucket = key >> 16;
      const entry = wordsAt(bucket * 2, 3);
      const postings = wordsAt(entry[0], entry[2] - entry[0]);
      let checksum = bucket + 1;
      for (let at = 0; at < postings.length; at++) checksum = (checksum + postings[at]) | 0;
      if (checksum !== entry[1]) throw new Error(`segment ${id} is damaged`);
      return postings;
    });
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

/** Whether a posting of the key's bucket is that key's. */
export const isOfKey = (posting: number, key: number): boolean => posting >>> 16 === (key & 0xffff);
