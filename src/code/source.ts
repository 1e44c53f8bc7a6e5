import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { inUtf8 } from "../digest/encoding.ts";
import { codeOf, messageOf, UserError } from "../system/errors.ts";

const MOST_BYTES = 256 << 20;
const SNIFFED_CHARACTERS = 8000;

const CAUSES: Record<string, string> = { ENOENT: "no such file or folder", EACCES: "permission denied" };

/** Runs a file operation, and turns its failure into a message that names the path. */
export function onPath<T>(path: string, operation: () => T): T {
  try {
    return operation();
  } catch (error) {
    throw new UserError(`${path}: ${CAUSES[codeOf(error) ?? ""] ?? messageOf(error)}`);
  }
}

/** The text without its byte order mark, or nothing for binary data. Lines may end in a lone CR if all do. */
export function decodeText(bytes: Uint8Array): string | undefined {
  const text = new TextDecoder().decode(inUtf8(bytes));
  const head = text.slice(0, SNIFFED_CHARACTERS);
  // A stray NUL, as in a fixed-width export, leaves a text a text.
  const nuls = head.split("\0").length - 1;
  if (nuls && (nuls * 50 > head.length || head.includes("\ufffd"))) return undefined;
  return text.includes("\n") ? text : text.replaceAll("\r", "\n");
}

/** A regular file's bytes. Anything else is a `UserError`. */
export function loadBytes(path: string, cwd = "."): Uint8Array {
  const absolute = resolve(cwd, path);
  const stats = onPath(path, () => statSync(absolute));
  if (stats.isDirectory()) throw new UserError(`${path} is a folder: tc map lists what it holds`);
  if (!stats.isFile()) throw new UserError(`${path} is not a regular file`);
  if (stats.size > MOST_BYTES) {
    throw new UserError(
      `${path} has ${Math.ceil(stats.size / 2 ** 20)} MB, over the limit of 256 MB: tc pipe digests any size`,
    );
  }
  return onPath(path, () => readFileSync(absolute));
}

/** A text file's content. Anything else is a `UserError`. */
export function loadText(path: string, cwd = "."): string {
  const bytes = loadBytes(path, cwd);
  const text = decodeText(bytes);
  if (text === undefined) throw new UserError(`${path} is a binary file of ${bytes.length} bytes`);
  return text;
}
