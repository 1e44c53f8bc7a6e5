// What every file in a folder defines and mentions, kept up to date by parsing only what changed.
import { readFileSync, statSync } from "node:fs";
import { relative, resolve, sep } from "node:path";
import { maskSecrets } from "../store/secrets.ts";
import { readCache, writeCache } from "./cache.ts";
import { type Language, languageOf } from "./languages/index.ts";
import { mentionsIn } from "./mentions.ts";
import type { CodeOptions } from "./request.ts";
import { decodeText } from "./source.ts";
import { parseStructure } from "./structure.ts";
import { countLines } from "./text.ts";
import type { Definition } from "./types.ts";
import { walkFiles } from "./walk.ts";

export interface CatalogOptions extends CodeOptions {
  /** Called as files are parsed, which takes a while only the first time. */
  onProgress?: (done: number, total: number) => void;
}

interface Entry {
  stamp: string;
  lineCount: number;
  /** The distinct names that it defines, each followed by a tab. */
  names: string;
  mentions: Int32Array;
  /** `Definition[]`, packed, as only a few files' are ever needed. */
  definitions?: Uint8Array;
  /** Too large, unreadable or beyond the parser. */
  isSkipped?: boolean;
}

export interface CatalogFile {
  /** From the caller's folder, so that it can be passed to `read`. */
  path: string;
  /** From the catalogued folder. */
  inner: string;
  /** Nothing for a file that has no definitions to index, such as data or an image. */
  entry?: Entry;
}

const MOST_BYTES = 2 << 20;
const FIRST_SAVE_MS = 5000;
const BLANK = { lineCount: 0, names: "", mentions: new Int32Array() };

const isIndexed = (language?: Language): language is Language =>
  language?.isCode === true || ["markdown", "sql", "make"].includes(language?.name ?? "");

export function definitionsOf({ entry }: CatalogFile): Definition[] {
  return entry?.definitions ? JSON.parse(Bun.zstdDecompressSync(entry.definitions).toString()) : [];
}

/** The catalog is kept on disk, so a secret is masked, as in a constant's value, a heading or a test's title. */
function masked(definitions: Definition[]): Definition[] {
  const maskEach = (texts: string[]): string[] => maskSecrets(texts.join("\n")).split("\n");
  const signatures = maskEach(definitions.map(({ signature }) => signature));
  const names = maskEach(definitions.map(({ name }) => name.replaceAll("\n", " ")));
  return definitions.map((definition, index) => ({ ...definition, name: names[index], signature: signatures[index] }));
}

/** The folder's files. With `needle`, a changed file is parsed only if it holds that text. */
export async function catalog(folder: string, options: CatalogOptions, needle?: RegExp): Promise<CatalogFile[]> {
  const root = resolve(options.cwd ?? ".", folder);
  const fromCaller = relative(options.cwd ?? ".", root).replaceAll(sep, "/");
  const prefix = fromCaller && `${fromCaller.startsWith("../..") ? root : fromCaller}/`.replace("//", "/");
  const known = new Map(readCache<[string, Entry][]>("maps", root));
  const stale: { file: CatalogFile; stamp: string; size: number; language: Language }[] = [];

  const files = walkFiles(root).map((inner) => {
    const file: CatalogFile = { path: prefix + inner, inner };
    const language = languageOf(inner);
    if (!isIndexed(language)) return file;
    const { stamp, size } = stampOf(`${root}/${inner}`);
    if (known.get(inner)?.stamp === stamp) file.entry = known.get(inner);
    else stale.push({ file, stamp, size, language });
    return file;
  });

  const entries = (): [string, Entry][] => files.flatMap(({ inner, entry }) => (entry ? [[inner, entry]] : []));
  let hasChanged = entries().length < known.size;
  let saveAt = performance.now() + FIRST_SAVE_MS;
  for (const [index, { file, stamp, size, language }] of stale.entries()) {
    const content =
      size > MOST_BYTES ? { ...BLANK, isSkipped: true } : await scan(`${root}/${file.inner}`, language, needle);
    if (content) file.entry = { stamp, ...content };
    hasChanged ||= content !== undefined;
    options.onProgress?.(index + 1, stale.length);
    // A first run that the host cuts short still shortens the next.
    if (performance.now() > saveAt) {
      writeCache("maps", root, entries());
      saveAt = performance.now() + FIRST_SAVE_MS + index;
    }
  }
  if (hasChanged) writeCache("maps", root, entries());
  return files;
}

/** The change time catches an edit that keeps the size and restores the modification time. */
function stampOf(path: string): { stamp: string; size: number } {
  try {
    const { size, mtimeMs, ctimeMs } = statSync(path);
    return { stamp: `${size} ${mtimeMs} ${ctimeMs}`, size };
  } catch {
    return { stamp: "", size: 0 };
  }
}

async function scan(path: string, language: Language, needle?: RegExp): Promise<Omit<Entry, "stamp"> | undefined> {
  try {
    const text = decodeText(readFileSync(path));
    if (text === undefined) return BLANK;
    if (needle && !needle.test(text)) return undefined;
    const definitions = masked((await parseStructure(text, language)).definitions);
    return {
      lineCount: countLines(text),
      names: [...new Set(definitions.map(({ name }) => `${name}\t`))].join(""),
      mentions: language.isCode ? mentionsIn(text) : BLANK.mentions,
      definitions: new Uint8Array(Bun.zstdCompressSync(JSON.stringify(definitions))),
    };
  } catch {
    return { ...BLANK, isSkipped: true };
  }
}

/** A note on the source files that could not be looked into, if there are any. */
export function skippedNote(files: CatalogFile[]): string[] {
  const skipped = files.filter(({ entry }) => entry?.isSkipped).map(({ path }) => path);
  const more = skipped.length > 3 ? ` and ${skipped.length - 3} more` : "";
  return skipped.length ? [`[not parsed, as over 2 MB or unreadable: ${skipped.slice(0, 3).join(", ")}${more}]`] : [];
}

const SECONDARY =
  /(^|\/)(tests?|__tests__|spec|testdata|fixtures|examples?|vendor|third_party|dist|generated)\/|(^|\/)test_|[._](test|spec|min|pb|gen)\.\w+$/i;

/** Tests, examples, and vendored or generated code rank below the project's own. */
export const isSecondary = ({ inner }: CatalogFile): boolean => SECONDARY.test(inner);
