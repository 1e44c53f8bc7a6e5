// Reads logs as services hand them out: plain, gzipped, or GitHub's zip of a whole run.
import { readFileSync, statSync } from "node:fs";
import { gunzipSync } from "node:zlib";
// The build for Node looks for worker threads at run time.
import { unzipSync } from "fflate/browser";
import { causeOf, codeOf, messageOf, UserError } from "../../system/errors.ts";
import type { CiLog } from "./types.ts";

export const MAX_LOG_BYTES = 256 << 20;
const MAX_ARCHIVE_BYTES = 1 << 30;
const MAX_ARCHIVE_FILES = 10_000;
const BATCH_BYTES = 16 << 20;

const tooLarge = (name: string, limit = "256 MB"): UserError => new UserError(`${name} holds more than ${limit}.`);

function gunzipped({ name, bytes }: CiLog): CiLog {
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return { name, bytes };
  try {
    return { name, bytes: gunzipSync(bytes, { maxOutputLength: MAX_LOG_BYTES }) };
  } catch (error) {
    if (error instanceof RangeError) throw tooLarge(name);
    throw new UserError(`${name} is a damaged gzip file: ${messageOf(error)}.`);
  }
}

function unzip(
  { name, bytes }: CiLog,
  filter: (file: { name: string; originalSize: number }) => boolean,
): Record<string, Uint8Array> {
  try {
    return unzipSync(bytes, { filter });
  } catch (error) {
    throw new UserError(`${name} is a damaged zip file: ${messageOf(error)}.`);
  }
}

/** GitHub's archive has each job as `0_name.txt`, and may have it again, step by step, in a folder `name`. */
function logsAmong(paths: readonly string[]): string[] {
  const jobs = new Set(paths.flatMap((path) => /^-?\d+_([^/]+)\.txt$/.exec(path)?.[1] ?? []));
  const isLog = (path: string): boolean => !/\/$|^__MACOSX\/|(?:^|\/)\.|\/system\.txt$/.test(path);
  return paths
    .filter((path) => isLog(path) && !(path.includes("/") && jobs.has(path.split("/")[0])))
    .sort(new Intl.Collator("en", { numeric: true }).compare);
}

function* archivedLogs(archive: CiLog): Generator<CiLog> {
  const sizes = new Map<string, number>();
  unzip(archive, ({ name, originalSize }) => !sizes.set(name, originalSize));
  if (sizes.size > MAX_ARCHIVE_FILES) throw tooLarge(archive.name, "10,000 files");
  const paths = logsAmong([...sizes.keys()]);
  if (!paths.length) throw new UserError(`${archive.name} holds no logs.`);
  const batches = new Map<number, Set<string>>();
  let total = 0;
  for (const path of paths) {
    total += sizes.get(path) ?? 0;
    if ((sizes.get(path) ?? 0) > MAX_LOG_BYTES) throw tooLarge(`${path} in ${archive.name}`);
    if (total > MAX_ARCHIVE_BYTES) throw tooLarge(archive.name, "1 GB");
    batches.getOrInsert(Math.floor(total / BATCH_BYTES), new Set()).add(path);
  }
  // In batches, since memory holds all that one pass unpacks, and each pass reads the whole directory.
  for (const batch of batches.values()) {
    const files = unzip(archive, ({ name }) => batch.has(name));
    for (const name of batch) yield { name, bytes: files[name] };
  }
}

function fileBytes(path: string): Uint8Array {
  try {
    if (statSync(path).size > MAX_LOG_BYTES) throw tooLarge(path);
    return readFileSync(path);
  } catch (error) {
    if (error instanceof UserError) throw error;
    const isFolder = codeOf(error) === "EISDIR";
    throw new UserError(`Cannot read ${path}: ${isFolder ? "it is a folder" : causeOf(error)}.`);
  }
}

function streamBytes(chunks: Iterable<Uint8Array>): Uint8Array {
  const parts: Uint8Array[] = [];
  let size = 0;
  for (const chunk of chunks) {
    size += chunk.length;
    if (size > MAX_LOG_BYTES) throw tooLarge("Standard input");
    parts.push(chunk);
  }
  return Buffer.concat(parts);
}

/** The logs in the files, one by one. `-` stands for `input`. What a file is goes by its content, not its name. */
export function* readLogs(paths: readonly string[], input: Iterable<Uint8Array> = []): Generator<CiLog> {
  for (const path of paths) {
    const log = gunzipped(
      path === "-" ? { name: "the log", bytes: streamBytes(input) } : { name: path, bytes: fileBytes(path) },
    );
    const isZip = log.bytes[0] === 0x50 && log.bytes[1] === 0x4b && log.bytes[2] < 6;
    yield* isZip ? archivedLogs(log) : [log];
  }
}
