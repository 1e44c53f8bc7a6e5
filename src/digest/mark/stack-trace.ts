// Stack frames of any language: which lines are frames, and which of those are the project's own.
import { indentOf, matchable, placeIn } from "../lines.ts";
import { type Draft, Precedence } from "./draft.ts";

const ONE_LINE_FRAME =
  /^\s*(?:at (?:async |new )?\S.*(?::(?:line )?\d+|\)|\]|\) \{)\s*$|at (?:file:\/\/|node:|\/)\S+(?: \{)?$|❯ (?:\S+ )?\S+:\d+:\d+$|(?:# |from )?\S+:\d+:in [`']|#\d+ +(?:0x[0-9a-f]+|\/|\{main\}|\S+ \(.*\) at )|(?:at|by) 0x[0-9A-F]+: |\.\.\. \d+ (?:more|common frames omitted)|\S+\.php:\d+$|(?:async |new )?[\w.<>]+(?: \[as \w+\])? \((?:\S+:\d+:\d+|index \d+|<anonymous>)\)$|node:\S+:\d+:\d+$)/;
const PYTHON_FRAME = /^\s*(?:\| +)?File "[^"]+", line \d+|^\S+\.py:\d+: in \S+$/;
/** Go and Rust name the function on one line and its file on the next. */
const PLACE_OF_FUNCTION = /^\s+(?:\S+\.(?:go|s):\d+(?: \+0x[0-9a-f]+)?(?: fp=.*)?|at \S+\.\w+:\d+(?::\d+)?)$/;
const FUNCTION = /^\s*(?:\d+: +\S|created by |\S+\(.*\)$)/;
const NUMBERED_FUNCTION = /^ {2,3}\d+: +(?:0x[0-9a-f]+ - )?[\w<]\S*(?: as \S+)?$/;
const LIBRARY =
  /node_modules|\bnode:|\(internal\/|\((?:<anonymous>|native|index \d+)\)|(?:site|dist)-packages|[/\\][Ll]ib[/\\]python\d|<frozen |\.(?:zip|egg)\/|<internal:|\/gems\/|\/lib\/ruby\/|\/vendor\/|\/rustc\/|\.cargo\/registry|\.rustup\/|\/go\/src\/(?:runtime|testing|net|sync|time|internal|reflect|os|io|bufio)\b|\/pkg\/mod\/|_testmain\.go|\/usr\/(?:lib|include|libexec|local\/go)\/|\/lib\/x86_64|libc\.so|lib[at]san|libsanitizer|sysdeps\/|\/nptl\/|\/csu\/|\b_start\b|^\s*\.\.\. \d+ |^\s*at (?:app\/\/)?(?:javax?|jdk|sun|com\.sun|kotlinx?|scala|groovy|junit|worker|reactor|System|Microsoft|Xunit|NUnit|com\.(?:google|fasterxml|zaxxer)|io\.(?:netty|grpc)|org\.(?:junit|testng|opentest4j|assertj|hamcrest|mockito|apache|gradle|codehaus|eclipse|springframework|hibernate|postgresql))\./;

export interface Frame {
  /** The rows that name the function and the file. */
  first: number;
  last: number;
  /** The last row of the source that it quotes, or `last`. */
  end: number;
  isLibrary: boolean;
  /** Python lists the outermost call first. */
  isOutermostFirst: boolean;
}

export function isLibraryCode(text: string): boolean {
  return LIBRARY.test(text);
}

/** The frame that starts at this row, if one does. */
export function frameAt(texts: readonly string[], row: number): Frame | undefined {
  const text = matchable(texts[row]);
  if (PYTHON_FRAME.test(text)) {
    let end = row;
    while (end + 1 < texts.length && end - row < 12 && indentOf(texts[end + 1]) > indentOf(text)) end++;
    return { first: row, last: row, end, isLibrary: LIBRARY.test(text), isOutermostFirst: !/\d in \S+$/.test(text) };
  }
  const frame = (last: number, isLibrary: boolean): Frame => ({
    first: row,
    last,
    end: last,
    isLibrary,
    isOutermostFirst: false,
  });
  if (ONE_LINE_FRAME.test(text)) return frame(row, LIBRARY.test(text));
  const next = matchable(texts[row + 1] ?? "");
  if (PLACE_OF_FUNCTION.test(next) && FUNCTION.test(text)) return frame(row + 1, LIBRARY.test(next));
  return NUMBERED_FUNCTION.test(text) ? frame(row, true) : undefined;
}

const MOST_EQUAL_TRACES = 2;
const FEWEST_LOOSE_FRAMES = 3;
/** A quick test that spares most lines the full one. */
const MAY_BE_FRAME = /^(?:\s|#\d|\S+(?::\d+: ?in |\(.*\)$))/;

/**
 * Marks one trace. Where it was thrown and where the project's calls began are its places, and always stay. The
 * frames between them have to earn their tokens. Returns those two places.
 */
export function markTrace(draft: Draft, frames: readonly Frame[]): { origin?: string; entry?: string } {
  const { texts, limits } = draft;
  const innermostFirst = frames[0].isOutermostFirst ? frames.toReversed() : frames;
  const users = innermostFirst.filter((frame) => !frame.isLibrary);
  const places = new Map<Frame | undefined, string | undefined>(
    users.map((frame) => [frame, placeIn(texts[frame.last])]),
  );
  const placed = users.filter((frame) => places.get(frame));
  const own = placed.length ? placed : users;
  const seen = new Set<string>();
  for (const frame of innermostFirst) {
    const isEnd = frame === own[0] || frame === own.at(-1);
    const isOnlyLead = !own.length && frame === innermostFirst[0];
    // Recursion repeats a place under other numbers and arguments.
    const place = places.get(frame) ?? texts[frame.last];
    const isRepeat = seen.size === seen.add(place).size;
    const kind = frame.isLibrary && !isOnlyLead ? "library-frame" : "frame";
    for (let row = frame.first; row <= frame.end; row++) {
      draft.labels[row] = frame.isLibrary ? "library frames" : "frames";
      if (row > frame.last && /^[\s~^]*$/.test(texts[row])) draft.mark(row, "aside", "optional");
      else if (isEnd && row <= frame.last + 1) draft.mark(row, "place", "must", Precedence.Message);
      else if (isRepeat || limits.traces === "short") draft.mark(row, kind, "hidden");
      else if (limits.traces === "full") draft.mark(row, kind, "complete");
      else draft.mark(row, kind, frame === own[1] && row <= frame.last ? "wanted" : "optional");
      if (row > frame.first) draft.link(row, frame.first);
    }
    if (frame.last > frame.first) draft.link(frame.first, frame.last);
  }
  return { origin: places.get(own[0]), entry: places.get(own.at(-1)) };
}

/** Marks the traces that stand under no failure, as in output that was cut at the top. */
export function markLooseTraces(draft: Draft): void {
  const { kinds, tiers, texts } = draft;
  const counts = new Map<string, number>();
  for (let row = 0; row < draft.size; row++) {
    if (kinds[row] !== "line") continue;
    const frames: Frame[] = [];
    for (let at = row; kinds[at] === "line" && MAY_BE_FRAME.test(matchable(texts[at])); ) {
      const frame = frameAt(texts, at);
      if (!frame) break;
      frames.push(frame);
      at = frame.end + 1;
    }
    // A function with its place under it is surely a frame, even alone.
    if (frames.length < FEWEST_LOOSE_FRAMES && !frames.some(({ first, last }) => last > first)) continue;
    const end = frames[frames.length - 1].end;
    if (kinds.slice(row, end + 1).some((kind) => kind !== "line")) continue;
    markTrace(draft, frames);
    // A dump of all threads has the same trace for each idle one.
    const key = frames.map(({ last }) => placeIn(texts[last]) ?? texts[last]).join();
    const count = (counts.get(key) ?? 0) + 1;
    counts.set(key, count);
    for (; row <= end; row++) {
      if (count > MOST_EQUAL_TRACES) draft.mark(row, kinds[row], "hidden");
      else if (tiers[row] === "must") draft.mark(row, kinds[row], draft.part.job ? "optional" : "wanted");
    }
    row = end;
  }
}
