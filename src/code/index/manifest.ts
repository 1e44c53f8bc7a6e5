// A folder's files, and where each is indexed. It is kept fresh by the files' stamps: a changed file goes into a
// new segment, and its old slot is no longer named.
import { rmSync } from "node:fs";
import { orNothing } from "../../system/errors.ts";
import { cacheFile, dropOldest, mayCache, readCache, writeCache } from "../cache.ts";
import { walkFiles } from "../walk.ts";
import { isSearched, MOST_BYTES } from "./files.ts";
import { SEPARATOR } from "./jobs.ts";
import { type Segment, SLOTS } from "./segment.ts";
import { isSameStamp, lasting, STAMP_FIELDS, stampOf } from "./stamps.ts";
import { startJob } from "./threads.ts";

/** Paths are held in groups of this many, which are the parts of the job that stamps them. */
export const GROUP = 128;
const SEGMENT_BYTES = 8 << 20;
/** Each edit adds a small segment. Past this many, their files are indexed again together. */
const MOST_SMALL_SEGMENTS = 8;

interface Listing {
  /** The searched files' paths from the folder, in groups. */
  groups: string[];
  /** The paths of the other files. */
  others: string;
  /** The folders and the files of rules that the listing depends on, in groups, and their stamps. */
  watched: string[];
  watchedStamps: Float64Array;
}

export interface Manifest extends Listing {
  stamps: Float64Array;
  /** By file: its segment's index times `SLOTS` plus its slot, its length in terms, and its place in `ROLES`. */
  places: Int32Array;
  lengths: Int32Array;
  roles: Uint8Array;
  /** `size` is that of all files that it was built from. */
  segments: (Segment & { size: number; slots: number })[];
}

export type Progress = (done: number, total: number) => void;

export const pathsIn = (groups: readonly string[]): string[] => groups.flatMap((group) => group.split(SEPARATOR));

function grouped(paths: readonly string[]): string[] {
  const groupAt = (_: unknown, group: number): string =>
    paths.slice(group * GROUP, (group + 1) * GROUP).join(SEPARATOR);
  return Array.from({ length: Math.ceil(paths.length / GROUP) }, groupAt);
}

export function readManifest(root: string): Manifest | undefined {
  return readCache<Manifest>("folders", root);
}

export function writeManifest(root: string, manifest: Manifest): void {
  if (manifest.segments.some(({ bytes }) => bytes)) return;
  writeCache("folders", root, manifest);
  dropOldest("segments");
}

interface Stamped {
  stamps: Float64Array;
  takenAt: number;
}

/** Starts to stamp the files in the background. */
export function startStamping(root: string, groups: string[]): () => Promise<Stamped> {
  const takenAt = Date.now();
  const finish = startJob({ job: "stamp", root, parts: groups, isCached: false });
  return async () => {
    const parts = await finish();
    const stamps = new Float64Array(parts.reduce((sum, { length }) => sum + length, 0));
    for (const [index, part] of parts.entries()) stamps.set(part, index * GROUP * STAMP_FIELDS);
    return { stamps, takenAt };
  };
}

export function isUnchanged(before: Float64Array, now: Float64Array): boolean {
  for (let at = 0; at < before.length; at++) if (before[at] !== now[at]) return false;
  return true;
}

/** Whether the folder still has the same files. */
export function isListed({ watched, watchedStamps }: Listing): boolean {
  return pathsIn(watched).every((path, index) => isSameStamp(stampOf(path), 0, watchedStamps, index));
}

export function list(root: string, only?: string): Listing {
  const [watched, stamps]: [string[], number[]] = [[], []];
  const watch = (path: string): void => {
    watched.push(path);
    stamps.push(...lasting(stampOf(path), Date.now()));
  };
  const { true: searched = [], false: others = [] } = Object.groupBy(only ? [only] : walkFiles(root, watch), (path) =>
    String(isSearched(path)),
  );
  return {
    groups: grouped(searched),
    others: others.join(SEPARATOR),
    watched: grouped(watched),
    watchedStamps: Float64Array.from(stamps),
  };
}

const sizeOf = (stamps: Float64Array, file: number): number => Math.min(stamps[file * STAMP_FIELDS], MOST_BYTES);

/** By file, its index in the old manifest if its old slot still serves, or else -1. */
function reusable(old: Manifest, paths: string[], stamps: Float64Array): Int32Array {
  const oldFiles = new Map(pathsIn(old.groups).map((path, file) => [path, file]));
  const segmentOf = (file: number): number => Math.floor(old.places[file] / SLOTS);
  const liveSizes = old.segments.map(() => 0);
  const same = Int32Array.from(paths, (path, file) => {
    const before = oldFiles.get(path);
    if (before === undefined || !isSameStamp(old.stamps, before, stamps, file)) return -1;
    liveSizes[segmentOf(before)] += sizeOf(stamps, file);
    return before;
  });
  const isSmall = old.segments.map(({ size, slots }) => size < SEGMENT_BYTES / 8 && slots < SLOTS / 8);
  const hasTooMany = isSmall.filter(Boolean).length >= MOST_SMALL_SEGMENTS;
  const isKept = old.segments.map(({ size }, index) => liveSizes[index] >= size / 2 && !(hasTooMany && isSmall[index]));
  return same.map((before) => (before >= 0 && isKept[segmentOf(before)] ? before : -1));
}

/** Neighbouring files share most of their words, so batches keep their order. */
function batchesOf(files: number[], stamps: Float64Array): { files: number[]; size: number }[] {
  const total = files.reduce((sum, file) => sum + sizeOf(stamps, file), 0);
  // A small project is still cut in four, so that both cores have work.
  const most = Math.min(SEGMENT_BYTES, Math.max(SEGMENT_BYTES / 8, total / 4));
  const batches: { files: number[]; size: number }[] = [];
  for (const file of files) {
    const last = batches.at(-1);
    if (!last || last.size >= most || last.files.length === SLOTS) batches.push({ files: [], size: 0 });
    batches[batches.length - 1].files.push(file);
    batches[batches.length - 1].size += sizeOf(stamps, file);
  }
  return batches;
}

export interface Update extends Stamped {
  root: string;
  listing: Listing;
  old?: Manifest;
  /** Whether to leave the cache alone, whatever the settings. */
  isTemporary?: boolean;
  onProgress?: Progress;
}

/** Indexes the files that `old` lacks or has an older state of, and stores the result. */
export async function update({
  root,
  listing,
  stamps,
  takenAt,
  old,
  isTemporary,
  onProgress,
}: Update): Promise<Manifest> {
  const paths = pathsIn(listing.groups);
  const { length } = paths;
  const columns = { places: new Int32Array(length), lengths: new Int32Array(length), roles: new Uint8Array(length) };
  const manifest: Manifest = { ...listing, ...columns, stamps, segments: [] };
  const reused = old && reusable(old, paths, stamps);
  const stale: number[] = [];
  const renumbered = new Map<number, number>();
  for (let file = 0; file < length; file++) {
    const before = reused?.[file] ?? -1;
    if (!old || before < 0) {
      stale.push(file);
      stamps.set(lasting(stamps.subarray(file * STAMP_FIELDS), takenAt), file * STAMP_FIELDS);
      continue;
    }
    const segment = Math.floor(old.places[before] / SLOTS);
    if (!renumbered.has(segment)) renumbered.set(segment, manifest.segments.push(old.segments[segment]) - 1);
    manifest.places[file] = (renumbered.get(segment) as number) * SLOTS + (old.places[before] % SLOTS);
    manifest.lengths[file] = old.lengths[before];
    manifest.roles[file] = old.roles[before];
  }

  const isCached = !isTemporary && orNothing(mayCache) === true;
  const batches = batchesOf(stale, stamps);
  const parts = batches.map(({ files }) => files.map((file) => paths[file]).join(SEPARATOR));
  const report = (part: number): void => onProgress?.(stale.indexOf(batches[part].files[0]), stale.length);
  const built = await startJob({ job: "index", root, parts, isCached })(report);
  for (const [part, { id, bytes, lengths, roles }] of built.entries()) {
    const { files, size } = batches[part];
    const segment = manifest.segments.push({ id, bytes, size, slots: files.length }) - 1;
    for (const [slot, file] of files.entries()) {
      manifest.places[file] = segment * SLOTS + slot;
      manifest.lengths[file] = lengths[slot];
      manifest.roles[file] = roles[slot];
    }
  }
  if (isCached) replace(root, old, manifest);
  return manifest;
}

/** A call that still has the old manifest finds a segment gone, and builds it again. */
function replace(root: string, old: Manifest | undefined, manifest: Manifest): void {
  writeManifest(root, manifest);
  const kept = new Set(manifest.segments.map(({ id }) => id));
  for (const { id } of old?.segments ?? []) if (!kept.has(id)) orNothing(() => rmSync(cacheFile("segments", id)));
}
