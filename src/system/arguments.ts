// Bun decodes this process's arguments as UTF-8, and puts U+FFFD for any other byte. Passed on like that, the Latin-1
// name in `tc rm caf\xe9` would name another file.
import { readFileSync } from "node:fs";
import { orNothing, UserError } from "./errors.ts";
import { LIBC } from "./libc.ts";
import { IS_WINDOWS } from "./windows.ts";

const REPLACEMENT = "\ufffd";

function argumentsOnMac(): Buffer[] {
  const { dlopen, read, toBuffer } = require("bun:ffi") as typeof import("bun:ffi");
  const { _NSGetArgc, _NSGetArgv, strlen } = dlopen(LIBC, {
    _NSGetArgc: { returns: "ptr" },
    _NSGetArgv: { returns: "ptr" },
    strlen: { args: ["ptr"], returns: "u32" },
  }).symbols;
  type Pointer = import("bun:ffi").Pointer;
  const list = read.ptr(_NSGetArgv() as Pointer) as Pointer;
  return Array.from({ length: read.i32(_NSGetArgc() as Pointer) }, (_, index) => {
    const text = read.ptr(list, 8 * index) as Pointer;
    return strlen(text) ? toBuffer(text, 0, strlen(text)) : Buffer.alloc(0);
  });
}

function rawArguments(): Buffer[] {
  if (process.platform === "darwin") return argumentsOnMac();
  const words = readFileSync("/proc/self/cmdline", "latin1").split("\0").slice(0, -1);
  return words.map((word) => Buffer.from(word, "latin1"));
}

/** The bytes behind each word. Going backwards tells apart two names that were decoded alike. */
function bytesOf(argv: readonly string[]): Buffer[] {
  const [decoded, raw] = [process.argv.slice(2), orNothing(rawArguments) ?? []];
  const skipped = raw.length - decoded.length;
  const take = (word: string): Buffer => {
    if (!word.includes(REPLACEMENT)) return Buffer.from(word);
    const at = decoded.lastIndexOf(word);
    if (at < 0 || skipped < 0)
      throw new UserError(`The argument ${word} may not be UTF-8, and its bytes cannot be read. Nothing was run.`);
    decoded.length = at;
    return raw[skipped + at];
  };
  return argv.toReversed().map(take).reverse();
}

/**
 * A command that runs `argv`, whose words come from this process's own arguments, with the bytes that those had.
 * Bun can only pass on text, so any other bytes are spelled in octal for a shell, which then becomes the program.
 */
export function withExactBytes(argv: readonly string[]): readonly string[] {
  if (IS_WINDOWS || !argv.some((word) => word.includes(REPLACEMENT))) return argv;
  const words = bytesOf(argv);
  if (words.every((bytes, index) => bytes.equals(Buffer.from(argv[index])))) return argv;
  const octal = (character: string): string => `\\0${character.charCodeAt(0).toString(8).padStart(3, "0")}`;
  const spelled = words.map((bytes) => bytes.toString("latin1").replace(/[\\\x80-\xff]/g, octal));
  // The dot keeps a final line break, which `$(…)` would strip.
  const decodeEach = `for _w do case $_w in *\\\\*) _w=$(printf %b. "$_w"); _w=\${_w%.};; esac; set -- "$@" "$_w"; shift; done`;
  return ["/bin/sh", "-c", `${decodeEach}; exec "$@"`, "tc", ...spelled];
}
