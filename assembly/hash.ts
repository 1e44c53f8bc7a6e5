import { scratch, zeroedScratch } from "./memory";

export function mix(hash: u64, value: u64): u64 {
  const product = (hash ^ value) * 0x9e3779b97f4a7c15;
  return (product ^ (product >> 32)) + 0x632be59bd9b4e019;
}

export function hashBytes(at: usize, end: usize): u64 {
  let hash = <u64>(end - at);
  for (; at + 8 <= end; at += 8) hash = mix(hash, load<u64>(at));
  return mix(hash, load<u64>(at) & (((<u64>1) << ((<u64>(end - at)) << 3)) - 1));
}

const ENTRY_BYTES: usize = 12;

/** A map from hashes to numbers that start at zero, in scratch memory. It grows as it fills. */
@unmanaged
export class HashTable {
  entries: usize;
  mask: u32;
  used: u32;

  /** `capacity` is a power of two. */
  static create(capacity: u32 = 256): HashTable {
    const table = changetype<HashTable>(scratch(offsetof<HashTable>()));
    table.allocate(capacity);
    return table;
  }

  get(key: u64): i32 {
    return load<i32>(this.probe(key | 1), 8);
  }

  /** Adds to the key's number and returns the sum. */
  add(key: u64, amount: i32): i32 {
    const entry = this.claim(key | 1);
    const sum = load<i32>(entry, 8) + amount;
    store<i32>(entry, sum, 8);
    return sum;
  }

  /** The index that was first offered for this key. */
  first(key: u64, index: i32): i32 {
    const entry = this.claim(key | 1);
    if (!load<i32>(entry, 8)) store<i32>(entry, index + 1, 8);
    return load<i32>(entry, 8) - 1;
  }

  private allocate(capacity: u32): void {
    this.entries = zeroedScratch(<usize>capacity * ENTRY_BYTES);
    this.mask = capacity - 1;
    this.used = 0;
  }

  @inline private probe(key: u64): usize {
    let slot = <u32>(key >> 20);
    let entry = this.entries + <usize>(slot & this.mask) * ENTRY_BYTES;
    while (load<u64>(entry) !== key && load<u64>(entry) !== 0) {
      entry = this.entries + <usize>(++slot & this.mask) * ENTRY_BYTES;
    }
    return entry;
  }

  private claim(key: u64): usize {
    if (this.used > this.mask >> 1) this.grow();
    const entry = this.probe(key);
    if (!load<u64>(entry)) this.used++;
    store<u64>(entry, key);
    return entry;
  }

  private grow(): void {
    const start = this.entries;
    const end = start + <usize>(this.mask + 1) * ENTRY_BYTES;
    this.allocate((this.mask + 1) << 2);
    for (let entry = start; entry < end; entry += ENTRY_BYTES) {
      if (load<u64>(entry)) this.add(load<u64>(entry), load<i32>(entry, 8));
    }
  }
}
