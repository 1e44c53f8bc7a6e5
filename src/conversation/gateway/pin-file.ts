// A pin on disk. It holds the very text that was sent, secrets included, so it is sealed with a key that comes from
// the result itself: only a request that carries that result can open it. Later versions must read this format.
import { createCipheriv, createDecipheriv, createHash, randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createOnce } from "../../store/keep.ts";
import { touch } from "../../store/originals.ts";
import { codeOf } from "../../system/errors.ts";
import { PINS, statePaths } from "../../system/files.ts";

export interface Pin {
  /** What was sent, or nothing if the result was sent raw. */
  text?: string;
  /** The outputs that its footers name. */
  originals: { id: string; output: string }[];
  /** It is sent raw, but the model may have answered a digest of it whose pin is gone. */
  mayDiffer?: boolean;
}

export const RAW: Pin = { originals: [] };
export const LOST: Pin = { originals: [], mayDiffer: true };

const CIPHER = "aes-256-gcm";
const [NONCE_END, TAG_END] = [12, 28];

export class PinFile {
  private readonly path: string;
  private readonly key: Buffer;

  constructor(callId: string, original: string) {
    const hash = createHash("sha512").update(`${callId}\0`).update(original).digest();
    this.path = join(statePaths().data, PINS, hash.toString("hex", 0, 16));
    this.key = hash.subarray(32);
  }

  /** The pin, if there is one. One that cannot be opened counts as lost, for every reader alike. */
  read(): Pin | undefined {
    try {
      const sealed = readFileSync(this.path);
      if (!sealed.length) return RAW;
      const decipher = createDecipheriv(CIPHER, this.key, sealed.subarray(0, NONCE_END));
      decipher.setAuthTag(sealed.subarray(NONCE_END, TAG_END));
      const packed = Buffer.concat([decipher.update(sealed.subarray(TAG_END)), decipher.final()]);
      return JSON.parse(Bun.zstdDecompressSync(packed).toString());
    } catch (error) {
      return codeOf(error) === "ENOENT" ? undefined : LOST;
    }
  }

  /** Whether `pin` is now the pin. It is not if another process came first, or if it cannot be written. */
  create(pin: Pin): boolean {
    try {
      return createOnce(this.path, pin.text === undefined && !pin.mayDiffer ? "" : this.sealed(pin));
    } catch {
      return false;
    }
  }

  /** Starts its retention again. */
  renew(): void {
    touch(this.path);
  }

  private sealed({ text, originals, mayDiffer }: Pin): Buffer {
    const nonce = randomBytes(NONCE_END);
    const cipher = createCipheriv(CIPHER, this.key, nonce);
    const packed = Bun.zstdCompressSync(JSON.stringify({ text, originals, mayDiffer }), { level: 1 });
    const content = Buffer.concat([cipher.update(packed), cipher.final()]);
    return Buffer.concat([nonce, cipher.getAuthTag(), content]);
  }
}
