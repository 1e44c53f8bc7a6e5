// Cuts a file into blocks: its definitions, and the stretches between them. It goes by indentation and braces, so it
// serves any language, and is much faster than a grammar. Each line belongs to its innermost block.
import { byteAt, SPACE } from "../bytes";
import { Bytes, scratch, setWord, wordAt } from "../memory";
import { Kind, nameEnd, nameStart, readHead } from "./heads";
import { identifierEnd } from "./identifiers";
import { Word, wordOf } from "./keywords";
import { codeEnd, codeStart, indent, LineKind, lineKind, readLine, Syntax, startReading } from "./lines";
import { append } from "./list";
import {
  AT,
  CLOSE_BRACE,
  CLOSE_BRACKET,
  CLOSE_PAREN,
  COLON,
  COMMA,
  GREATER,
  HASH,
  OPEN_BRACE,
  OPEN_BRACKET,
  OPEN_PAREN,
} from "./punctuation";

/** A stretch ends at a blank line once it has the first number of lines, and anywhere at the second. */
const SHORT_STRETCH = 10;
const LONG_STRETCH = 30;
/** Deeper definitions are part of the one that holds them. */
const MOST_DEPTH = 16;

/** Lines count from 0, and both ends are included. src/kernel/search.ts reads the fields up to `nameTo`. */
@unmanaged
export class Block {
  kind: Kind;
  /** With the comments and decorators above it. */
  start: i32;
  /** The line of its name. */
  head: i32;
  end: i32;
  /** The enclosing block, or -1. */
  parent: i32;
  /** Offsets in the text. */
  nameFrom: i32;
  nameTo: i32;
  indent: i32;
  depth: i32;
  isInSignature: i32;
  hasBraces: i32;
  /** Of the first line after its signature, or 0. */
  bodyIndent: i32;
}

/** src/kernel/search.ts reads this. */
@unmanaged
export class Blocks {
  count: i32;
  first: usize;
  lineCount: i32;
  /** Per line: its offset (and one more for the end), its `LineKind` and its block. */
  offsets: usize;
  kinds: usize;
  owners: usize;

  @inline at(index: i32): Block {
    return changetype<Block>(this.first + <usize>index * offsetof<Block>());
  }
}

const list = new Bytes();
const offsets = new Bytes();
const kinds = new Bytes();
const result = changetype<Blocks>(memory.data(offsetof<Blocks>()));

/** The innermost open block, or -1. */
let open = -1;
/** The last line that an open block would end on. */
let lastFilled = 0;

function addBlock(kind: Kind, start: i32, head: i32): Block {
  memory.fill(list.reserve(offsetof<Block>()), 0, offsetof<Block>());
  list.length += offsetof<Block>();
  result.first = list.start;
  const block = result.at(result.count++);
  block.kind = kind;
  block.start = start;
  block.head = block.end = head;
  block.parent = open;
  block.depth = open < 0 ? 0 : result.at(open).depth + 1;
  return block;
}

function close(line: i32): void {
  const block = result.at(open);
  block.end = max(line, block.head);
  open = block.parent;
}

function opensBracket(byte: u32): bool {
  return byte === OPEN_BRACE || byte === OPEN_PAREN || byte === OPEN_BRACKET;
}

/** Closes the blocks that the line is outside of. Returns whether it only goes on with one, or ends one. */
function closeOuter(line: i32, syntax: Syntax): bool {
  const first = byteAt(codeStart);
  while (open >= 0 && indent <= result.at(open).indent) {
    const block = result.at(open);
    const word = wordOf(codeStart, identifierEnd(codeStart));
    const isLevel = indent === block.indent;
    const isEnd = first === CLOSE_BRACE || (word === Word.End && codeEnd - codeStart <= 4);
    if (isLevel && isEnd && !opensBracket(byteAt(codeEnd - 1))) {
      close(line);
      return true;
    }
    if (
      isLevel &&
      (isEnd ||
        word === Word.Clause ||
        first === OPEN_BRACE ||
        first === CLOSE_PAREN ||
        first === CLOSE_BRACKET ||
        first === GREATER)
    ) {
      block.isInSignature |= <i32>!block.hasBraces;
      return true;
    }
    if (block.hasBraces && !isEnd) {
      // Inside braces only a definition counts: a label is not indented, and nor are a namespace's members.
      if (isLevel && block.kind === Kind.Type) return false;
      if (readHead(codeStart, codeEnd, syntax, Kind.Function) === Kind.None) return true;
    }
    close(lastFilled);
  }
  return false;
}

/** A signature goes on while its lines end in `(` or `,`. */
function followSignature(syntax: Syntax): void {
  if (open < 0 || !result.at(open).isInSignature) return;
  const block = result.at(open);
  const last = byteAt(codeEnd - 1);
  block.hasBraces |= <i32>(last === OPEN_BRACE && syntax === Syntax.Slashes);
  block.isInSignature = <i32>(last === OPEN_PAREN || last === COMMA);
}

function isDecorator(): bool {
  const first = byteAt(codeStart);
  const isTemplate =
    load<u64>(codeStart) === 0x6574616c706d6574 /* template */ && identifierEnd(codeStart) === codeStart + 8;
  return (
    first === AT ||
    load<u16>(codeStart) === 0x5b23 /* #[ */ ||
    isTemplate ||
    (first === OPEN_BRACKET && byteAt(codeEnd - 1) === CLOSE_BRACKET)
  );
}

/** The first of the comments and decorators that stand directly above the line, or -1. */
let leadIn = -1;
/** The indentation of a decorator that may go on, or -1. */
let decoratorIndent = -1;

/** A preprocessor's line is seldom indented with the definition that it is in, and does not end that. */
function isDirectiveInside(): bool {
  if (byteAt(codeStart) !== HASH || byteAt(codeStart + 1) === OPEN_BRACKET || open < 0) return false;
  const block = result.at(open);
  return indent < block.indent || (indent === block.indent && block.hasBraces !== 0 && block.kind === Kind.Function);
}

/** What the line is directly in. Deeper than a type's members, it is in some initialiser or accessor. */
function outerKind(): Kind {
  if (open < 0) return Kind.None;
  const block = result.at(open);
  // C++ indents `public:` less than the members.
  if (!block.bodyIndent && byteAt(codeEnd - 1) !== COLON) block.bodyIndent = indent;
  return block.kind === Kind.Type && block.bodyIndent && indent > block.bodyIndent ? Kind.Value : block.kind;
}

function takeCode(text: usize, line: i32, syntax: Syntax): void {
  if (syntax === Syntax.Slashes && isDirectiveInside()) return;
  if (decoratorIndent >= 0 && (indent > decoratorIndent || byteAt(codeStart) === CLOSE_PAREN)) return;
  decoratorIndent = -1;
  const goesOn = closeOuter(line, syntax) || (open >= 0 && result.at(open).isInSignature !== 0);
  const kind = goesOn ? Kind.None : readHead(codeStart, codeEnd, syntax, outerKind());
  if (kind !== Kind.None && (open < 0 || result.at(open).depth < MOST_DEPTH)) {
    const block = addBlock(kind, leadIn < 0 ? line : leadIn, line);
    block.nameFrom = <i32>(nameStart - text);
    block.nameTo = <i32>(nameEnd - text);
    block.indent = indent;
    block.isInSignature = 1;
    open = result.count - 1;
  } else if (!goesOn && isDecorator()) {
    if (opensBracket(byteAt(codeEnd - 1)) || byteAt(codeEnd - 1) === COMMA) decoratorIndent = indent;
    if (leadIn < 0) leadIn = line;
    lastFilled = line;
    return;
  }
  followSignature(syntax);
  leadIn = -1;
  lastFilled = line;
}

let isInFence = false;

/** A section runs up to the next heading of its level or a higher one. */
function takeMarkdown(text: usize, line: i32): void {
  if ((load<u32>(codeStart) & 0xffffff) === 0x606060) isInFence = !isInFence;
  let level = 0;
  while (byteAt(codeStart + level) === HASH) level++;
  if (
    level &&
    level <= 6 &&
    !indent &&
    !isInFence &&
    byteAt(codeStart + level) === SPACE &&
    codeEnd > codeStart + level
  ) {
    while (open >= 0 && result.at(open).indent >= level) close(lastFilled);
    const block = addBlock(Kind.Heading, line, line);
    block.nameFrom = <i32>(codeStart - text) + level + 1;
    block.nameTo = <i32>(codeEnd - text);
    block.indent = level;
    open = result.count - 1;
  }
  lastFilled = line;
}

/** Finds the definitions alone. The result lasts until the next call. */
export function findDefinitions(text: usize, length: usize, syntax: Syntax): Blocks {
  list.length = offsets.length = kinds.length = 0;
  result.count = lastFilled = 0;
  open = leadIn = decoratorIndent = -1;
  isInFence = false;
  startReading();
  let line = 0;
  for (let at = text; at < text + length; line++) {
    append(offsets, <i32>(at - text));
    at = readLine(at, syntax);
    append(kinds, lineKind);
    if (lineKind === LineKind.Blank) leadIn = -1;
    else if (syntax === Syntax.Markdown) takeMarkdown(text, line);
    else if (lineKind === LineKind.Quoted || isDocstring(syntax)) lastFilled = line;
    else if (lineKind === LineKind.Comment) leadIn = leadIn < 0 ? line : leadIn;
    else if (syntax !== Syntax.Plain) takeCode(text, line, syntax);
  }
  append(offsets, <i32>length);
  while (open >= 0) close(lastFilled);
  result.lineCount = line;
  result.offsets = offsets.start;
  result.kinds = kinds.start;
  return result;
}

/** A docstring belongs to the definition above it, and a comment to the one below. */
function isDocstring(syntax: Syntax): bool {
  return (
    lineKind === LineKind.Comment &&
    syntax === Syntax.Hashes &&
    byteAt(codeStart) !== HASH &&
    leadIn < 0 &&
    byteAt(codeStart) !== AT
  );
}

/** Finds the definitions, and gives every other line to a stretch. The result lasts until `releaseScratch`. */
export function splitBlocks(text: usize, length: usize, syntax: Syntax): Blocks {
  const lineCount = findDefinitions(text, length, syntax).lineCount;
  const owners = scratch(lineCount * 4);
  result.owners = owners;
  memory.fill(owners, 0xff, lineCount * 4);
  for (let index = 0; index < result.count; index++) {
    for (let line = result.at(index).start; line <= result.at(index).end; line++) setWord(owners, line, index);
  }
  let stretch = -1;
  for (let line = 0; line < lineCount; line++) {
    const isBlank = wordAt(result.kinds, line) === LineKind.Blank;
    const lines = stretch < 0 ? 0 : line - result.at(stretch).start;
    if (wordAt(owners, line) >= 0 || lines >= (isBlank ? SHORT_STRETCH : LONG_STRETCH)) stretch = -1;
    if (wordAt(owners, line) >= 0 || isBlank) continue;
    if (stretch < 0) {
      stretch = result.count;
      addBlock(Kind.None, line, line);
    }
    result.at(stretch).end = line;
    setWord(owners, line, stretch);
  }
  return result;
}
