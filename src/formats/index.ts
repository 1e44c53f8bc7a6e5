/**
 * What tc knows about tools, as data: one TOML file per tool in tools/, in the `FormatSpec` schema that
 * users' filters share, and generic.toml for any tool. shapes/ holds the code that formats have in common.
 */
import { COMMAND_OWNERS, FORMATS, SIGNATURE_OWNERS, SIGNATURES } from "../../build/out/formats.js";
import { LiteralSet } from "../kernel/index.ts";
import type { Format } from "./schema.ts";

export const GENERIC = "generic";

const built = new Map<string, Format>();
let signatures: LiteralSet | undefined;

export function builtInFormat(name: string): Format | undefined {
  if (!built.has(name) && Object.hasOwn(FORMATS, name)) built.set(name, FORMATS[name]());
  return built.get(name);
}

export function builtInFormats(): Format[] {
  return Object.values(FORMATS).map((build) => build());
}

/** The names of the formats that claim this word, or pair of words, of a command. */
export function formatsForCommand(words: string): readonly string[] {
  return Object.hasOwn(COMMAND_OWNERS, words) ? COMMAND_OWNERS[words] : [];
}

/** Calls `visit` for each signature in the text, in order. One pass finds those of all formats. */
export function findSignatures(text: Uint8Array, visit: (offset: number, format: string) => void): void {
  signatures ??= new LiteralSet(SIGNATURES.split("\n"));
  const hits = signatures.find(text);
  for (let hit = 0; hit < hits.length; hit += 2) visit(hits[hit], SIGNATURE_OWNERS[hits[hit + 1]]);
}
