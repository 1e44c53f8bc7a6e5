// Counts in how many files a name occurs. Names are hashed to slots of one table, so that adding up a
// whole repository takes milliseconds; the rare collision only nudges a rank.
const SLOT_BITS = 22;

function slotOf(name: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < name.length; at++) hash = Math.imul(hash ^ name.charCodeAt(at), 0x01000193);
  return hash >>> (32 - SLOT_BITS);
}

/** The slots of the text's distinct identifiers, as text for the cache. */
export function encodeMentions(text: string): string {
  const slots = Uint32Array.from(new Set(text.match(/[A-Za-z_$][\w$]{2,}/g)), slotOf);
  return Buffer.from(slots.buffer).toString("base64");
}

export class Mentions {
  private readonly mentioning = new Uint32Array(1 << SLOT_BITS);
  private readonly defining = new Uint16Array(1 << SLOT_BITS);

  /** Adds one file. */
  add(encoded: string, defined: readonly string[]): void {
    const slots = new Uint32Array(Uint8Array.fromBase64(encoded).buffer);
    for (let index = 0; index < slots.length; index++) this.mentioning[slots[index]]++;
    for (const name of defined) this.defining[slotOf(name)]++;
  }

  /** How much other files rely on one definition of this name. 0 if none mentions it. */
  weight(name: string): number {
    const slot = slotOf(name);
    const definers = Math.max(1, this.defining[slot]);
    const users = Math.max(0, this.mentioning[slot] - definers);
    // One plain word is as likely to be a local variable, a keyword or part of a comment.
    const trust = /^[a-z]+$/.test(name) ? 0.15 : /^.[a-z]*$/.test(name) ? 0.6 : 1;
    return (trust * Math.log2(1 + users / definers)) / Math.sqrt(definers);
  }
}
