// Bounds what is kept of a huge output. It keeps the first few lines of each shape, more of the
// shapes that hold an alarming word with the lines after them, and lines that hold a wanted word.
import { findLiterals } from "./literals";
import { allocateZeroed, setWord, wordAt } from "./memory";
import { lineTokens } from "./tokens";

const SLOTS: u32 = 1 << 15;
const PLAIN_COPIES: u32 = 2;
const ALARMING_COPIES: u32 = 8;
const LINES_AFTER_ALARM = 40;
const LINES_PER_WANTED_WORD = 100;
const WANTED_WORDS = 64;
const PLAIN_BYTES = 128 << 10;
const CONTEXT_BYTES = 256 << 10;
const ALARMING_BYTES = 1 << 20;
const WANTED_BYTES = 256 << 10;
/** A failure takes the later steps much the same memory however short it is. */
const LEAST_ROW_BYTES = 80;

@unmanaged
class Shape {
  key: u64;
  count: u32;
  isAlarming: bool;
  /** The row that stands for this shape's dropped lines, or -1. */
  row: i32;
  tokensPerByte: f32;
}

@unmanaged
export class Sieve {
  shapes: usize = allocateZeroed((SLOTS + 1) * offsetof<Shape>());
  shapeCount: u32 = 0;
  wantedCounts: usize = allocateZeroed(WANTED_WORDS * 4);
  hits: usize = allocateZeroed(WANTED_WORDS * 8);
  contextLines: i32 = 0;
  plainBytes: i32 = PLAIN_BYTES;
  contextBytes: i32 = CONTEXT_BYTES;
  alarmingBytes: i32 = ALARMING_BYTES;
  wantedBytes: i32 = WANTED_BYTES;
  tokensPerByte: f32 = 0.3;
  droppedTokens: f64 = 0;
  /** Alarming lines of a new shape that there was no room for. */
  droppedAlarms: u32 = 0;
  /** The row that stands for the line last dropped, or -1. */
  standIn: i32 = -1;
  /** Where the newest shape belongs, in case it proves alarming and is worth a slot after all. */
  vacancy: Shape | null = null;

  constructor(
    public alarming: usize,
    public wanted: usize,
  ) {}

  /** Whether to keep the line, which would become row `row`. */
  @inline admits(start: usize, end: usize, key: u64, row: i32): bool {
    const shape = this.find(key | 1);
    const size = <i32>(end - start) + 1;
    const isRoutine = shape.count++ >= ALARMING_COPIES && !this.contextLines && !this.wanted;
    if (!isRoutine && this.judge(shape, start, size, row)) return true;
    this.droppedTokens += shape.tokensPerByte * <f32>size;
    this.standIn = shape.row;
    return false;
  }

  free(): void {
    heap.free(this.shapes);
    heap.free(this.wantedCounts);
    heap.free(this.hits);
    heap.free(changetype<usize>(this));
  }

  @inline private slot(index: u32): Shape {
    return changetype<Shape>(this.shapes + index * offsetof<Shape>());
  }

  @inline private find(key: u64): Shape {
    let index = <u32>((key * 0x9e3779b97f4a7c15) >> 49);
    let shape = this.slot(index);
    while (shape.key !== key && shape.key !== 0) shape = this.slot(++index & (SLOTS - 1));
    if (shape.key) return shape;
    // A crowded table is slow to probe. Past a quarter, a new shape goes to a spare slot and is forgotten.
    this.vacancy = shape;
    if (this.shapeCount >= SLOTS >> 2) shape = this.slot(SLOTS);
    else this.shapeCount++;
    shape.key = key;
    shape.count = 0;
    return shape;
  }

  private judge(shape: Shape, start: usize, size: i32, row: i32): bool {
    if (shape.count === 1) {
      shape.isAlarming = findLiterals(this.alarming, start, size, this.hits, 1) > 0;
      shape.row = -1;
      if (this.plainBytes > 0) {
        shape.tokensPerByte = lineTokens(start, start + size - 1) / <f32>size;
        this.tokensPerByte += (shape.tokensPerByte - this.tokensPerByte) / 64;
      } else shape.tokensPerByte = this.tokensPerByte;
    }
    const isKept = this.hasRoomFor(shape, start, size);
    if (isKept && shape.row < 0) shape.row = row;
    if (!isKept && shape.isAlarming && shape.count === 1) this.droppedAlarms++;
    if (shape.isAlarming && shape === this.slot(SLOTS) && this.shapeCount < SLOTS >> 1) {
      memory.copy(changetype<usize>(this.vacancy), changetype<usize>(shape), offsetof<Shape>());
      this.shapeCount++;
    }
    return isKept;
  }

  private hasRoomFor(shape: Shape, start: usize, size: i32): bool {
    if (shape.isAlarming && shape.count <= ALARMING_COPIES && this.alarmingBytes > 0) {
      if (shape.count === 1) this.contextLines = LINES_AFTER_ALARM;
      this.alarmingBytes -= max(size, LEAST_ROW_BYTES);
      return true;
    }
    if (this.contextLines) {
      // Context ends where the routine lines resume.
      const continues = this.contextBytes > 0 && (shape.count < 100 || size < 4 || load<u8>(start) <= 32);
      this.contextLines = continues ? this.contextLines - 1 : 0;
      this.contextBytes -= continues ? size : 0;
      if (continues) return true;
    }
    if (shape.count <= PLAIN_COPIES && this.plainBytes > (shape.count > 1 ? PLAIN_BYTES / 2 : 0)) {
      this.plainBytes -= size;
      return true;
    }
    return this.wanted !== 0 && this.wantedBytes > 0 && this.holdsWantedWord(start, size);
  }

  private holdsWantedWord(start: usize, size: i32): bool {
    const count = findLiterals(this.wanted, start, size, this.hits, WANTED_WORDS);
    for (let hit = 0; hit < count; hit++) {
      const word = wordAt(this.hits, hit * 2 + 1) % WANTED_WORDS;
      if (wordAt(this.wantedCounts, word) === LINES_PER_WANTED_WORD) continue;
      setWord(this.wantedCounts, word, wordAt(this.wantedCounts, word) + 1);
      this.wantedBytes -= size;
      return true;
    }
    return false;
  }
}
