import { writeFileSync } from "node:fs";
import { maskSecrets, withParents } from "../../index.ts";

/** Saves an original for an agent that can Read but may have no shell. As in the store, secrets are masked. */
export function saveReadableCopy(path: string, text: string): void {
  withParents(path, () => writeFileSync(path, maskSecrets(text), { mode: 0o600 }));
}
