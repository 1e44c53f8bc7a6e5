// Counts the lines of each template, and collects one line of it for the rules to judge.
import { byteAt, NEWLINE } from "./bytes";
import { findLiterals } from "./literals";
import { allocateZeroed, Bytes, setWord, wordAt } from "./memory";
import { Verdict } from "./window";

const FIRST_SLOTS: u32 = 1 << 12;
/** Past this many, the table starts afresh, which keeps it in the processor's cache. */
const MOST_TEMPLATES = 20000;
/** A template that the gate held back is judged once it has this many lines, so that its passes can be counted. */
const FREQUENT: u32 = 32;
const LONGEST_EXAMPLE: usize = 1024;
const hit = memory.data(8);

@unmanaged
export class Template {
  hash: u64;
  count: u32;
  verdict: u8;
  isJudged: bool;
}

@unmanaged
export class Templates {
  list: Bytes = new Bytes();
  count: i32 = 0;
  /** Open addressing: each slot has a template's index plus one. */
  slots: usize = allocateZeroed(FIRST_SLOTS * 4);
  mask: u32 = FIRST_SLOTS - 1;
  /** One line of each template that awaits its verdict, and the indexes of those templates. */
  examples: Bytes = new Bytes();
  awaiting: Bytes = new Bytes();
  /** How many more templates are judged whatever they hold. After those, one needs a keyword or the opening sign. */
  ungated: i32 = 0;
  keywords: usize = 0;
  openingSign: u32 = 0;

  @inline at(index: u32): Template {
    return changetype<Template>(this.list.start + index * 16);
  }

  /** Counts a line, and returns its template's index. */
  @inline take(hash: u64, start: usize, end: usize): u32 {
    const slot = this.slotOf(hash);
    let index = <u32>wordAt(this.slots, slot) - 1;
    if (<i32>index < 0) index = this.add(hash, slot, start, end);
    const template = this.at(index);
    if (++template.count === FREQUENT && !template.isJudged) this.ask(index, start, end);
    return index;
  }

  /** Takes one byte for each of the examples. */
  settle(verdicts: usize): void {
    for (let index = 0; <usize>index * 4 < this.awaiting.length; index++)
      this.at(wordAt(this.awaiting.start, index)).verdict = <u8>byteAt(verdicts + index);
    this.awaiting.length = this.examples.length = 0;
  }

  forgetIfCrowded(): void {
    if (this.count < MOST_TEMPLATES) return;
    this.count = 0;
    this.list.length = 0;
    memory.fill(this.slots, 0, (this.mask + 1) * 4);
  }

  free(): void {
    this.list.free();
    this.examples.free();
    this.awaiting.free();
    heap.free(this.slots);
    heap.free(changetype<usize>(this));
  }

  @inline private slotOf(hash: u64): u32 {
    let slot = <u32>((hash * 0x9e3779b97f4a7c15) >> 40) & this.mask;
    while (wordAt(this.slots, slot) && this.at(wordAt(this.slots, slot) - 1).hash !== hash)
      slot = (slot + 1) & this.mask;
    return slot;
  }

  private add(hash: u64, slot: u32, start: usize, end: usize): u32 {
    this.list.reserve(16);
    this.list.length += 16;
    const index = this.count++;
    const template = this.at(index);
    template.hash = hash;
    template.count = 0;
    template.verdict = <u8>Verdict.Ordinary;
    template.isJudged = false;
    setWord(this.slots, slot, this.count);
    if (<u32>this.count > this.mask >> 2) this.grow();
    if (this.ungated > 0) this.ungated--;
    else if (byteAt(start) !== this.openingSign && !findLiterals(this.keywords, start, end - start, hit, 1))
      return index;
    this.ask(index, start, end);
    return index;
  }

  private ask(index: u32, start: usize, end: usize): void {
    this.at(index).isJudged = true;
    store<u32>(this.awaiting.reserve(4), index);
    this.awaiting.length += 4;
    const size = min(end - start, LONGEST_EXAMPLE);
    const copy = this.examples.reserve(size + 1);
    memory.copy(copy, start, size);
    store<u8>(copy + size, NEWLINE);
    this.examples.length += size + 1;
  }

  private grow(): void {
    heap.free(this.slots);
    this.mask = (this.mask << 2) | 3;
    this.slots = allocateZeroed((this.mask + 1) * 4);
    for (let index = 0; index < this.count; index++) setWord(this.slots, this.slotOf(this.at(index).hash), index + 1);
  }
}
