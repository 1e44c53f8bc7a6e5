/**
 * What tc knows about tools, as data: one TOML file per tool in tools/, in the `FormatSpec` schema that
 * users' filters share, and generic.toml for any tool. shapes/ holds the code that formats have in common.
 */
import { COMMAND_OWNERS, FORMATS, SIGNATURE_OWNERS, SIGNATURES } from "../../build/out/formats.js";
import type { Format } from "../formats/schema.ts";
import { LiteralSet } from "../kernel/literals.ts";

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

/** The signatures of all formats, so that one pass finds them however many there are. */
export function signatureSet(): LiteralSet {
  signatures ??= new LiteralSet(SIGNATURES.split("\n"));
  return signatures;
}

export function formatOfSignature(index: number): string {
  return SIGNATURE_OWNERS[index];
}
