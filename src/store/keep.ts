// For files that must outlast their first writer: they are made once, and live for as long as they are used.
import { linkSync, rmSync } from "node:fs";
import { codeOf } from "../system/errors.ts";
import { writePrivate } from "../system/files.ts";
import { copiesOf, touch } from "./originals.ts";
import { Spool } from "./spool.ts";

/** Makes an owner-only file, unless there is one. Linking a finished file into place lets two writers agree. */
export function createOnce(path: string, content: string | Uint8Array): boolean {
  const draft = `${path}.${crypto.randomUUID()}`;
  try {
    writePrivate(draft, content);
    linkSync(draft, path);
    return true;
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
    return false;
  } finally {
    rmSync(draft, { force: true });
  }
}

export const isStored = (id: string): boolean => copiesOf(id).length > 0;

/** Starts an original's age again, and stores it anew under the same id if it has been pruned. It never throws. */
export async function keepStored(
  id: string,
  output: string,
  settings: () => { store: boolean; keep_secrets: boolean },
): Promise<void> {
  const copies = copiesOf(id);
  copies.forEach(touch);
  if (copies.length) return;
  const { store, keep_secrets } = settings();
  if (!store) return;
  const spool = new Spool({ keepSecrets: keep_secrets });
  try {
    await spool.write(Buffer.from(output));
    await spool.commit(id);
  } catch {
    // `tc show` will say that it has expired.
  } finally {
    spool.close();
  }
}
