// Counts in how many files a name occurs. Names are kept as hashes and counted in a count-min sketch,
// so that adding up a whole repository takes milliseconds; the rare overcount only nudges a rank.
const SLOT_BITS = 20;
const SLOTS = 1 << SLOT_BITS;

function hashOf(name: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < name.length; at++) hash = Math.imul(hash ^ name.charCodeAt(at), 0x01000193);
  return Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d);
}

class Sketch {
  private readonly counts = new Uint32Array(SLOTS * 2);

  add(hash: number): void {
    this.counts[hash & (SLOTS - 1)]++;
    this.counts[SLOTS + (hash >>> (32 - SLOT_BITS))]++;
  }

  count(hash: number): number {
    return Math.min(this.counts[hash & (SLOTS - 1)], this.counts[SLOTS + (hash >>> (32 - SLOT_BITS))]);
  }
}

/** The hashes of the text's distinct identifiers. */
export function mentionsIn(text: string): Int32Array {
  return Int32Array.from(new Set(text.match(/[A-Za-z_$][\w$]{2,}/g)), hashOf);
}

export class Mentions {
  private readonly mentioning = new Sketch();
  private readonly defining = new Sketch();

  /** Adds one file. */
  add(hashes: Int32Array, defined: readonly string[]): void {
    for (let index = 0; index < hashes.length; index++) this.mentioning.add(hashes[index]);
    for (const name of defined) this.defining.add(hashOf(name));
  }

  /** How much other files rely on one definition of this name. 0 if none mentions it. */
  weight(name: string): number {
    const hash = hashOf(name);
    const definers = Math.max(1, this.defining.count(hash));
    const users = this.mentioning.count(hash) - definers;
    if (users <= 0) return 0;
    // One plain word is as likely to be a local variable, a keyword or part of a comment.
    const trust = /^[a-z\d]+$/.test(name) ? 0.15 : /^.[a-z]*$/.test(name) ? 0.6 : 1;
    return (trust * Math.log2(1 + users / definers)) / Math.sqrt(definers);
  }
}
