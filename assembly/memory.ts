/** SIMD loops read a little past the end of their input, so every block has this much slack. */
const SLACK: usize = 48;
const HEADER: usize = 16;

let newestScratch: usize = 0;

/** Memory that lasts until `releaseScratch`. */
export function scratch(size: usize): usize {
  const block = heap.alloc(HEADER + size + SLACK);
  store<usize>(block, newestScratch);
  newestScratch = block;
  return block + HEADER;
}

export function zeroedScratch(size: usize): usize {
  const block = scratch(size);
  memory.fill(block, 0, size);
  return block;
}

export function releaseScratch(): void {
  while (newestScratch) {
    const block = newestScratch;
    newestScratch = load<usize>(block);
    heap.free(block);
  }
}

/** Memory that lasts until `release`. */
export function allocateZeroed(size: usize): usize {
  const block = heap.alloc(size + SLACK);
  memory.fill(block, 0, size);
  return block;
}

export function release(block: usize): void {
  heap.free(block);
}

export function wordAt(array: usize, index: i32): i32 {
  return load<i32>(array + ((<usize>index) << 2));
}

export function setWord(array: usize, index: i32, value: i32): void {
  store<i32>(array + ((<usize>index) << 2), value);
}

export function floatAt(array: usize, index: i32): f32 {
  return load<f32>(array + ((<usize>index) << 2));
}

export function setFloat(array: usize, index: i32, value: f32): void {
  store<f32>(array + ((<usize>index) << 2), value);
}

/** A growable run of bytes. */
@unmanaged
export class Bytes {
  start: usize = 0;
  length: usize = 0;
  capacity: usize = 0;

  /** Makes room for `extra` more bytes and returns where they go. */
  reserve(extra: usize): usize {
    const needed = this.length + extra;
    if (needed > this.capacity || !this.start) {
      this.capacity = max(needed, this.capacity << 1);
      const size = this.capacity + SLACK;
      this.start = this.start ? heap.realloc(this.start, size) : heap.alloc(size);
    }
    return this.start + this.length;
  }

  free(): void {
    if (this.start) heap.free(this.start);
    heap.free(changetype<usize>(this));
  }
}
