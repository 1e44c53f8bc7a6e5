// Works out, before the first byte, how an output is to be treated.
import type { DigestOptions } from "../digest/types.ts";
import { DEFAULT_STORE, type StoreSettings } from "../store/index.ts";
import type { CompressOptions, CompressReason } from "./types.ts";

export interface Plan {
  options: CompressOptions;
  digest: DigestOptions;
  store: StoreSettings;
  /** Set if the original passes whatever it holds. */
  passes?: CompressReason;
}

export async function planFor(given: CompressOptions): Promise<Plan> {
  const options: CompressOptions = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== ""));
  const store = DEFAULT_STORE;
  const passes = options.raw ? "raw" : store.enabled ? undefined : "not-stored";
  // What passes is only counted.
  return { options, digest: passes ? { userInput: true } : options, store, passes };
}
