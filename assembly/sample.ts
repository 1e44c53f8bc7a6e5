// Chooses the lines of a large output that the later steps get to see: every failure with what surrounds it, the
// rare lines, and a few of each common template. Each kind has an allowance of bytes, which bounds time and memory.
import { byteAt, indentAt, SPACE } from "./bytes";
import { findLiterals } from "./literals";
import { allocateZeroed, setWord, wordAt } from "./memory";
import { Templates } from "./templates";
import { Line, Verdict, Window } from "./window";

/** A template with this many lines is routine, and two of them stand for the rest. */
const ROUTINE: u32 = 200;
const EXAMPLES: u16 = 2;
/** A line of a template with no more lines than this is odd, and comes with its record. */
const ODD: u32 = 8;
const SIGNALS_OF_A_KIND: u16 = 40;
/** Failure lines are kept up to this many, of which repeats of a template may take half. The rest are counted. */
const MOST_FAILURES = 5000;
const FAILURES_OF_A_KIND: u16 = 1000;
const MOST_MARKS = 4000;
const LINES_PER_WANTED_WORD = 100;
const WANTED_WORDS = 64;
/** How far a line's context may reach. The window carries that many lines over to the next. */
export const LINES_BEFORE = 400;
export const LINES_AFTER = 200;
/** Later steps spend much the same memory on a line however short it is. */
const LEAST_LINE_BYTES = 40;

/** Bytes that may be kept. It refills with each window, until its reserve is used up. */
@unmanaged
class Allowance {
  constructor(
    public left: i32,
    public perWindow: i32,
    public reserve: i32,
  ) {}

  refill(): void {
    const amount = min(this.perWindow - min(this.left, this.perWindow), this.reserve);
    this.left += amount;
    this.reserve -= amount;
  }
}

function sizeOf(line: Line): i32 {
  return max(<i32>(line.end - line.start) + 1, LEAST_LINE_BYTES);
}

@unmanaged
export class Sampler {
  templates: Templates = new Templates();
  /** The query's words, as compiled literals, or 0. */
  wanted: usize = 0;
  wantedCounts: usize = allocateZeroed(WANTED_WORDS * 4);
  hits: usize = allocateZeroed(WANTED_WORDS * 8);
  head: Allowance = new Allowance(0, 0, 0);
  rare: Allowance;
  signals: Allowance;
  context: Allowance;
  answers: Allowance = new Allowance(256 << 10, 0, 0);
  failures: Allowance = new Allowance(2 << 20, 0, 0);
  failureCount: i32 = 0;
  markCount: i32 = 0;

  /** `room` is the first allowance of each kind of line. */
  constructor(
    public window: Window,
    room: i32,
  ) {
    this.rare = new Allowance(room, room, room * 2);
    this.signals = new Allowance(room, room, room * 2);
    this.context = new Allowance(room * 2, room * 2, room * 6);
  }

  /** Gives the lines from `first` on their verdicts, and keeps those that are worth it by themselves. */
  keepByVerdict(first: i32): void {
    const window = this.window;
    let rareBytes = 0;
    let exampleBytes = 0;
    for (let index = first; index < window.count; index++) {
      const line = window.line(index);
      const template = this.templates.at(line.template);
      line.template = template.count;
      line.verdict = template.verdict;
      if (line.verdict >= <u8>Verdict.Signal) this.keepSignal(line);
      else if (line.ordinal < EXAMPLES) exampleBytes += sizeOf(line);
      else if (line.template < ROUTINE) rareBytes += sizeOf(line);
    }
    this.templates.forgetIfCrowded();
    for (let index = first; index < window.count && this.head.left > 0; index++) this.keep(index, this.head);
    for (let index = first; index < window.count && this.wanted; index++) this.keepIfWanted(index);
    // Where most lines are new, being new says nothing.
    if (exampleBytes > this.rare.left || exampleBytes + rareBytes === 0) return;
    const keepsAllRare = exampleBytes + rareBytes <= this.rare.left;
    for (let index = first; index < window.count; index++) {
      const line = window.line(index);
      if (line.verdict >= <u8>Verdict.Signal) continue;
      if (line.ordinal < EXAMPLES || (keepsAllRare && line.template < ROUTINE)) this.keep(index, this.rare);
    }
  }

  /** Keeps what surrounds the failures and odd lines from `first` up to `end`. The last come first. */
  keepContext(first: i32, end: i32): void {
    for (let index = end - 1; index >= first; index--) {
      const line = this.window.line(index);
      if (!line.isKept) continue;
      if (line.verdict === <u8>Verdict.Ending) this.keepRun(index, -1, 120, 120);
      else if (line.verdict === <u8>Verdict.Mark && line.ordinal < SIGNALS_OF_A_KIND) this.keepRun(index, 1, 4, 4);
      else if (line.verdict === <u8>Verdict.Failure) {
        const isFresh = line.ordinal < SIGNALS_OF_A_KIND && this.failures.left > 1 << 20;
        this.keepRun(index, -1, isFresh ? 2 : 0, 60);
        this.keepRun(index, 1, isFresh ? 3 : 0, LINES_AFTER);
        this.keepAncestors(index);
      }
    }
    for (let index = end - 1; index >= first && this.context.left > 0; index--) {
      const line = this.window.line(index);
      if (!line.isKept || line.template > ODD || line.verdict > <u8>Verdict.Signal) continue;
      this.keepRun(index, -1, 0, 12);
      this.keepRun(index, 1, 0, 12);
      this.keepAncestors(index);
    }
    this.rare.refill();
    this.signals.refill();
    this.context.refill();
  }

  free(): void {
    this.templates.free();
    heap.free(this.wantedCounts);
    heap.free(this.hits);
    heap.free(changetype<usize>(this.head));
    heap.free(changetype<usize>(this.rare));
    heap.free(changetype<usize>(this.signals));
    heap.free(changetype<usize>(this.context));
    heap.free(changetype<usize>(this.answers));
    heap.free(changetype<usize>(this.failures));
    heap.free(changetype<usize>(this));
  }

  private keep(index: i32, allowance: Allowance): void {
    this.keepLine(this.window.line(index), allowance);
  }

  private keepLine(line: Line, allowance: Allowance): void {
    if (!line.isKept) allowance.left -= sizeOf(line);
    line.isKept = true;
  }

  private keepSignal(line: Line): void {
    if (line.verdict === <u8>Verdict.Signal) {
      if (line.ordinal < SIGNALS_OF_A_KIND && this.signals.left > 0) this.keepLine(line, this.signals);
    } else if (line.verdict !== <u8>Verdict.Failure) {
      line.isKept = this.markCount < MOST_MARKS && line.end - line.start < 4096;
      this.markCount += <i32>line.isKept;
    } else {
      const most = line.ordinal < EXAMPLES ? MOST_FAILURES : MOST_FAILURES / 2;
      if (this.failureCount >= most || line.ordinal >= FAILURES_OF_A_KIND || this.failures.left <= 0) return;
      this.failureCount++;
      this.keepLine(line, this.failures);
    }
  }

  /** Keeps `near` lines in one direction, and then up to `far` until the routine lines resume. */
  private keepRun(from: i32, step: i32, near: i32, far: i32): void {
    const window = this.window;
    for (let distance = 1; distance <= far; distance++) {
      const index = from + distance * step;
      if (index < 0 || index >= window.count) return;
      const line = window.line(index);
      if (distance <= near) {
        if (this.failures.left > 0) this.keepLine(line, this.failures);
        continue;
      }
      const isIndented = line.start === line.end || byteAt(window.textOf(line)) <= SPACE;
      const isRoutine = line.template >= ROUTINE || line.verdict === <u8>Verdict.Pass;
      if (this.context.left <= 0 || (isRoutine && !isIndented) || line.verdict > <u8>Verdict.Signal) return;
      this.keepLine(line, this.context);
    }
  }

  /** Keeps the lines that this one is indented under, and the first few after each, where a record has its id. */
  private keepAncestors(from: i32): void {
    const window = this.window;
    let indent = indentAt(window.textOf(window.line(from)));
    for (let index = from - 1; indent > 0 && index >= max(from - LINES_BEFORE, 0); index--) {
      if (this.context.left <= 0) return;
      const line = window.line(index);
      if (line.start === line.end || indentAt(window.textOf(line)) >= indent) continue;
      indent = indentAt(window.textOf(line));
      for (let next = index; next < min(index + 5, from); next++) this.keep(next, this.context);
    }
  }

  private keepIfWanted(index: i32): void {
    const line = this.window.line(index);
    const count = findLiterals(this.wanted, this.window.textOf(line), line.end - line.start, this.hits, WANTED_WORDS);
    for (let hit = 0; hit < count && this.answers.left > 0; hit++) {
      const word = wordAt(this.hits, hit * 2 + 1) % WANTED_WORDS;
      const kept = wordAt(this.wantedCounts, word);
      if (kept === LINES_PER_WANTED_WORD) continue;
      setWord(this.wantedCounts, word, kept + 1);
      this.keepLine(line, this.answers);
      // The first few are treated as odd lines, and so come with their records.
      if (kept < <i32>ODD) line.template = 1;
      return;
    }
  }
}
