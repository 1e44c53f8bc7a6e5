// The definitions in a folder's files, by their grammars. A file is parsed when first needed, and again if it changes.
import { maskSecrets } from "../store/secrets.ts";
import { readCache, writeCache } from "./cache.ts";
import type { Progress } from "./index/manifest.ts";
import type { WordIndex } from "./index/word-index.ts";
import { isIndexed, languageOf } from "./languages/index.ts";
import { parseStructure } from "./structure.ts";
import { countLines } from "./text.ts";
import type { Definition } from "./types.ts";

interface Entry {
  stamp: string;
  /** Hashes of the searches that its text ruled it out of, while it is not parsed. */
  ruledOut?: number[];
  lineCount?: number;
  /** The distinct names that it defines, one to a line. */
  names?: string;
  /** `Definition[]`, packed, as only a few files' are ever needed. */
  definitions?: Uint8Array;
}

export interface ParsedFile {
  file: number;
  lineCount: number;
  definitions: Definition[];
}

/** Narrows the files to those that define some names. */
export interface Wanted {
  /** Matches part of a wanted name. */
  name: RegExp;
  /** False only if the text surely defines none, so that it need not be parsed. */
  mayDefine(text: string): boolean;
}

const FIRST_SAVE_MS = 5000;
const MOST_RULED_OUT = 20;

/** The catalog is kept on disk, so a secret is masked, as in a constant's value, a heading or a test's title. */
export function masked(definitions: Definition[]): Definition[] {
  const maskEach = (texts: string[]): string[] => maskSecrets(texts.join("\n")).split("\n");
  const signatures = maskEach(definitions.map(({ signature }) => signature));
  const names = maskEach(definitions.map(({ name }) => name.replaceAll("\n", " ")));
  return definitions.map((definition, index) => ({ ...definition, name: names[index], signature: signatures[index] }));
}

export class Catalog {
  /** The paths of files that were beyond the parser. */
  readonly failed: string[] = [];
  private readonly entries: Map<string, Entry>;
  private hasChanged = false;

  constructor(private readonly index: WordIndex) {
    this.entries = readCache("maps", index.root) ?? new Map();
  }

  /** Those of the files that are in a language with definitions, and that have a wanted one. */
  async parse(files: readonly number[], onProgress?: Progress, wanted?: Wanted): Promise<ParsedFile[]> {
    const parsed: ParsedFile[] = [];
    let saveAt = performance.now() + FIRST_SAVE_MS;
    for (const [done, file] of files.entries()) {
      const { names = "", definitions, lineCount = 0 } = await this.entryOf(file, wanted);
      if (definitions && (wanted?.name.test(names) ?? true)) {
        parsed.push({ file, lineCount, definitions: JSON.parse(Bun.zstdDecompressSync(definitions).toString()) });
      }
      onProgress?.(done + 1, files.length);
      // A first run that the host cuts short still shortens the next.
      if (performance.now() > saveAt) {
        this.save();
        saveAt = performance.now() + FIRST_SAVE_MS;
      }
    }
    this.save();
    return parsed;
  }

  private async entryOf(file: number, wanted?: Wanted): Promise<Entry> {
    const [path, stamp] = [this.index.innerPath(file), this.index.stamp(file)];
    const known = this.entries.get(path);
    const entry: Entry = stamp && known?.stamp === stamp ? known : { stamp };
    const search = wanted && Bun.hash.xxHash32(wanted.name.source);
    const language = entry.definitions || (search && entry.ruledOut?.includes(search)) ? undefined : languageOf(path);
    const text = isIndexed(language) ? this.index.text(file)?.toString() : undefined;
    if (!language || text === undefined) return entry;

    if (search && language.isCode && !wanted.mayDefine(text)) {
      return this.keep(path, { stamp, ruledOut: [search, ...(entry.ruledOut ?? [])].slice(0, MOST_RULED_OUT) });
    }
    try {
      const definitions = masked((await parseStructure(text, language)).definitions);
      return this.keep(path, {
        stamp,
        lineCount: countLines(text),
        names: [...new Set(definitions.map(({ name }) => name))].join("\n"),
        definitions: new Uint8Array(Bun.zstdCompressSync(JSON.stringify(definitions))),
      });
    } catch {
      this.failed.push(this.index.path(file));
      return entry;
    }
  }

  private keep(path: string, entry: Entry): Entry {
    this.entries.set(path, entry);
    this.hasChanged = true;
    return entry;
  }

  private save(): void {
    if (!this.hasChanged) return;
    const present = new Set(this.index.allInnerPaths());
    writeCache("maps", this.index.root, new Map([...this.entries].filter(([path]) => present.has(path))));
    this.hasChanged = false;
  }
}
