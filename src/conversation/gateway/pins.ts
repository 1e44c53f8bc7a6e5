// Makes each decision once. The first pin on disk binds every later request, in this process or another.

import { loadSettings } from "../../config/settings.ts";
import { type JournalEntry, record } from "../../store/journal.ts";
import { keepStored } from "../../store/keep.ts";
import { parsed } from "../body.ts";
import { LOST, type Pin, PinFile, RAW } from "./pin-file.ts";

/** A decision that counts, and enters the ledger, only if it becomes the pin. */
export interface Proposal extends Pin {
  records: JournalEntry[];
}

type Propose = (original: string) => Promise<Proposal | undefined>;

export interface Settled extends Pick<Pin, "mayDiffer"> {
  /** The JSON string to send, or nothing for raw. */
  replacement?: Buffer;
}

interface Known {
  settled: Promise<Settled>;
  renewedAt: number;
}

/** Less than the time for which pruning spares an original that was just stored or renewed. */
const RENEW_MS = 5 * 60_000;
/** Of the results whose pins are kept in memory. A replacement is smaller than its result. */
const MOST_BYTES = 256 << 20;

const decoded = (spelling: Buffer): string => String(parsed(spelling.toString()) ?? "");

async function decide(file: PinFile, original: string, propose?: Propose): Promise<Pin> {
  const fallback = propose ? RAW : LOST;
  if (!loadSettings().store) return fallback;
  const proposal = (await propose?.(original).catch(() => undefined)) ?? { ...fallback, records: [] };
  // With no pin it stays raw even after a restart, since a reply will follow it by then.
  if (!file.create(proposal)) return file.read() ?? fallback;
  proposal.records.forEach(record);
  return proposal;
}

async function renew(file: PinFile, pin: Pin | undefined): Promise<void> {
  file.renew();
  for (const { id, output } of pin?.originals ?? []) await keepStored(id, output, () => loadSettings());
}

export class Pins {
  private readonly known = new Map<string, Known>();
  private bytes = 0;

  /** What to send for the JSON string `spelling`. If it has no pin, `propose` is asked; without that it stays raw. */
  async settle(callId: string, spelling: Buffer, propose?: Propose): Promise<Settled> {
    const key = `${callId} ${spelling.length} ${Bun.hash.xxHash3(spelling)}`;
    const now = Date.now();
    let known = this.known.get(key);
    if (!known) {
      this.makeRoom(spelling.length);
      known = { settled: this.load(callId, decoded(spelling), propose), renewedAt: now };
      this.known.set(key, known);
    } else if (now - known.renewedAt > RENEW_MS) {
      known.renewedAt = now;
      const file = new PinFile(callId, decoded(spelling));
      await renew(file, file.read());
    }
    return known.settled;
  }

  private async load(callId: string, original: string, propose?: Propose): Promise<Settled> {
    const file = new PinFile(callId, original);
    const pinned = file.read();
    if (pinned) await renew(file, pinned);
    const { text, mayDiffer } = pinned ?? (await decide(file, original, propose));
    return { replacement: text === undefined ? undefined : Buffer.from(JSON.stringify(text)), mayDiffer };
  }

  private makeRoom(bytes: number): void {
    this.bytes += bytes;
    if (this.bytes <= MOST_BYTES) return;
    this.known.clear();
    this.bytes = bytes;
  }
}
