import type { Block, Blocks } from "../../kernel/search.ts";
import { condensed } from "../text.ts";

const LONGEST_NAME = 80;
const MOST_SIGNATURE_LINES = 12;
/** The type in Go's `func (s *Server) Close`, or what stands before the name in `Cart::add` or `app.use =`. */
const RECEIVER = /^func \((?:\w+ )?\*?(\w+)/;
const QUALIFIER = /(\w+)(?:\.prototype)?(?:\.|::?)~?$/;
const TEST_MODULE = /(?:^|_)tests?$/;

/** A block's name after that of what holds it, such as `Server.Close`. A stretch between definitions has none. */
export function qualifiedName(blocks: Blocks, { kind, name, head, parent }: Block): string {
  if (kind === "lines" || kind === "heading" || kind === "test") return condensed(name, LONGEST_NAME);
  const line = blocks.lines(head).slice(0, 500);
  const before = line.slice(0, Math.max(0, line.lastIndexOf(name, line.search(/[(=]|$/))));
  const outer = parent < 0 ? undefined : blocks.at(parent);
  const written = (RECEIVER.exec(line) ?? QUALIFIER.exec(before))?.[1];
  // A namespace or a test's title would lengthen every name in the file, and tell none from another.
  const isNoise = !outer || outer.kind === "test" || /^\s*namespace /.test(blocks.lines(outer.head));
  const owner = written && written !== "self" && written !== "this" ? written : isNoise ? "" : outer.name;
  return condensed(owner ? `${owner}.${name}` : name, LONGEST_NAME);
}

/** Rust and Zig keep tests in the file that they test, in a `mod tests` or a `test` block. */
export const isInlineTest = (path: string, blocks: Blocks, block: Block): boolean =>
  (path.endsWith(".rs") || path.endsWith(".zig")) && isInTest(blocks, block);

function isInTest(blocks: Blocks, { kind, name, head, parent }: Block): boolean {
  if (kind === "test" || (TEST_MODULE.test(name) && /\bmod /.test(blocks.lines(head)))) return true;
  return parent >= 0 && isInTest(blocks, blocks.at(parent));
}

/** A signature goes on while its lines end in `(` or `,`. */
export function signatureEnd(blocks: Blocks, { head, end }: Block): number {
  let last = head;
  while (last < Math.min(end, head + MOST_SIGNATURE_LINES - 1) && /[(,]\s*$/.test(blocks.lines(last).slice(-9))) last++;
  return last;
}
