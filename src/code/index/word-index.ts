/**
 * The word index of a folder: which files hold a word, how often, and whether in their path or in a definition's
 * name. It stores hashes of words and no text. It only chooses the files to read; every answer comes from the files.
 */
import { realpathSync, statSync } from "node:fs";
import { basename, dirname, relative, resolve, sep } from "node:path";
import { orNothing, UserError } from "../../system/errors.ts";
import { mayCache } from "../cache.ts";
import type { CodeOptions } from "../request.ts";
import { onPath } from "../source.ts";
import { ROLES, type Role, readSource } from "./files.ts";
import { SEPARATOR } from "./jobs.ts";
import {
  GROUP,
  isListed,
  isUnchanged,
  list,
  type Manifest,
  type Progress,
  pathsIn,
  readManifest,
  startStamping,
  update,
  writeManifest,
} from "./manifest.ts";
import { buildSegment, isOfKey, readBuckets, SLOTS, slotIn } from "./segment.ts";
import { STAMP_FIELDS } from "./stamps.ts";

export interface IndexOptions extends CodeOptions {
  /** Called as files are indexed, which takes a while only the first time in a very large folder. */
  onProgress?: Progress;
}

/** The files that hold one key, each with its posting, which segment.ts reads. */
export interface Holders {
  files: number[];
  postings: number[];
}

/** Files are numbered from 0, in the order of their paths. */
export class WordIndex {
  readonly count: number;
  /** By file, its length in terms. */
  readonly lengths: Int32Array;
  private readonly groups: (string[] | undefined)[] = [];
  private fileAt?: Int32Array;

  constructor(
    /** Ends in a slash. */
    readonly root: string,
    /** What leads from the caller's folder to `root`. */
    readonly prefix: string,
    private readonly manifest: Manifest,
  ) {
    this.count = manifest.places.length;
    this.lengths = manifest.lengths;
  }

  /** From the indexed folder. */
  innerPath(file: number): string {
    const group = Math.floor(file / GROUP);
    this.groups[group] ??= this.manifest.groups[group].split(SEPARATOR);
    return this.groups[group][file % GROUP];
  }

  /** From the caller's folder, so that it can be passed to `read`. */
  path(file: number): string {
    return this.prefix + this.innerPath(file);
  }

  /** From the indexed folder, also those of the files that are not searched. */
  allInnerPaths(): string[] {
    const { groups, others } = this.manifest;
    return pathsIn(others ? [...groups, others] : groups);
  }

  allPaths(): string[] {
    return this.allInnerPaths().map((path) => this.prefix + path);
  }

  role(file: number): Role {
    return ROLES[this.manifest.roles[file]];
  }

  size(file: number): number {
    return this.manifest.stamps[file * STAMP_FIELDS];
  }

  /** Changes whenever the file does. Empty if it changed too recently to be sure of that. */
  stamp(file: number): string {
    const stamp = this.manifest.stamps.subarray(file * STAMP_FIELDS, (file + 1) * STAMP_FIELDS);
    return stamp.includes(Number.NaN) ? "" : stamp.join();
  }

  /** As `stamp`, for the whole folder. */
  version(): string {
    const { stamps, watchedStamps } = this.manifest;
    const versions = [stamps, watchedStamps].map((all) => (all.includes(Number.NaN) ? "" : Bun.hash.xxHash3(all)));
    return versions.includes("") ? "" : [this.root, ...versions].join();
  }

  text(file: number): Buffer | undefined {
    const text = readSource(this.root + this.innerPath(file));
    return typeof text === "string" ? undefined : text;
  }

  /** A note on the files that could not be looked into, if there are any. */
  unreadNote(verb = "searched", others: readonly string[] = []): string[] {
    const [unread, { roles }] = [ROLES.indexOf("unread"), this.manifest];
    const paths = [...others];
    for (let at = roles.indexOf(unread); at >= 0; at = roles.indexOf(unread, at + 1)) paths.push(this.path(at));
    const more = paths.length > 3 ? ` and ${paths.length - 3} more` : "";
    return paths.length ? [`[not ${verb}, as over 2 MB or unreadable: ${paths.slice(0, 3).join(", ")}${more}]`] : [];
  }

  holdersOf(keys: readonly number[]): Holders[] {
    const fileAt = this.filesByPlace();
    const holders = keys.map((): Holders => ({ files: [], postings: [] }));
    for (const [index, segment] of this.manifest.segments.entries()) {
      const buckets = orNothing(() => readBuckets(segment, keys)) ?? this.rebuild(index, keys);
      for (let entry = 0; entry < keys.length; entry++) {
        const [bucket, key, { files, postings }] = [buckets[entry], keys[entry], holders[entry]];
        for (let at = 0; at < bucket.length; at++) {
          const file = isOfKey(bucket[at], key) ? fileAt[index * SLOTS + slotIn(bucket[at])] : -1;
          if (file < 0) continue;
          files.push(file);
          postings.push(bucket[at]);
        }
      }
    }
    return holders;
  }

  private filesByPlace(): Int32Array {
    if (this.fileAt) return this.fileAt;
    const { places, segments } = this.manifest;
    this.fileAt = new Int32Array(segments.length * SLOTS).fill(-1);
    for (let file = 0; file < places.length; file++) this.fileAt[places[file]] = file;
    return this.fileAt;
  }

  /** Builds a segment that was pruned or damaged again, with each file in its old slot. */
  private rebuild(index: number, keys: readonly number[]): Int32Array[] {
    const segment = this.manifest.segments[index];
    const files = this.filesByPlace().subarray(index * SLOTS, index * SLOTS + segment.slots);
    const paths = Array.from(files, (file) => (file < 0 ? "" : this.innerPath(file)));
    const built = buildSegment(this.root, paths, orNothing(mayCache) === true);
    Object.assign(segment, { id: built.id, bytes: built.bytes });
    writeManifest(this.root, this.manifest);
    return orNothing(() => readBuckets(segment, keys)) ?? readBuckets(buildSegment(this.root, paths, false), keys);
  }
}

function prefixOf(folder: string, cwd: string): string {
  const fromCaller = relative(cwd, folder).replaceAll(sep, "/");
  return fromCaller && `${fromCaller.startsWith("../..") ? folder : fromCaller}/`.replace("//", "/");
}

/**
 * Answers a question from the index of a folder, or of one file. Most calls find nothing changed, so `answer` runs
 * on the cached index while a second thread checks that, and runs again if something did change.
 */
export async function withIndex<Answer>(
  where: string,
  { cwd = ".", onProgress }: IndexOptions,
  answer: (index: WordIndex) => Answer | Promise<Answer>,
): Promise<Answer> {
  const place = resolve(cwd, where);
  const stats = onPath(where, () => statSync(place));
  if (!stats.isDirectory() && !stats.isFile()) throw new UserError(`${where} is not a regular file`);
  const only = stats.isFile() ? basename(place) : undefined;
  const folder = only ? dirname(place) : place;
  const [root, prefix] = [`${realpathSync(folder)}/`, prefixOf(folder, cwd)];
  const old = only ? undefined : readManifest(root);

  let finishStamping = old && startStamping(root, old.groups);
  const hasSameFiles = old !== undefined && isListed(old);
  const early = hasSameFiles ? await answer(new WordIndex(root, prefix, old)) : undefined;
  let stamped = await finishStamping?.();
  if (hasSameFiles && stamped && isUnchanged(old.stamps, stamped.stamps)) return early as Answer;

  const listing = hasSameFiles ? old : list(root, only);
  if (!stamped || listing.groups.join() !== old?.groups.join()) {
    finishStamping = startStamping(root, listing.groups);
    stamped = await finishStamping();
  }
  const manifest = await update({ root, listing, ...stamped, old, isTemporary: only !== undefined, onProgress });
  return answer(new WordIndex(root, prefix, manifest));
}
