// Works out, before the first byte, how an output is to be treated.

import {
  formatSettings,
  isExcluded,
  loadSettings,
  type Settings,
  type StoreSettings,
  storeSettings,
} from "../config/settings.ts";
import type { DigestOptions } from "../digest/types.ts";
import type { CompressOptions, CompressReason } from "./types.ts";

/** A larger output that passes unchanged is streamed, and not compared with what the agent has. */
export const REMEMBERED_BYTES = 512 << 10;

export interface Plan {
  /** What was given, over the settings. */
  options: CompressOptions;
  settings: Settings;
  digest: DigestOptions;
  store: StoreSettings;
  /** Set if the original passes whatever it holds. */
  passes?: CompressReason;
  /** The file whose whole text the output is, if source is to be shown as signatures. */
  explores?: string;
  /** Set if memory is to be used. */
  session?: string;
}

function reasonToPass({ raw, command }: CompressOptions, settings: Settings): CompressReason | undefined {
  if (raw) return "raw";
  if (isExcluded(settings, command)) return "excluded";
  return settings.store ? undefined : "not-stored";
}

/** Only a plain read of one file qualifies: a range, a filter or a second file must stay exact. */
function exploredFile({
  stage,
  command = "",
  tool,
  lossless,
  userInput,
  numberedByHost,
}: CompressOptions): string | undefined {
  if (stage !== "explore" || lossless || userInput || numberedByHost) return undefined;
  const [, cat, ...spellings] =
    /^\s*(cat +)?(?:'([^']+)'|"([^"$`]+)"|([^-\s'"$`*?;&|<>{}][^\s'"$`*?;&|<>{}]*))\s*$/.exec(command) ?? [];
  return cat || tool?.toLowerCase() === "code" ? spellings.find(Boolean) : undefined;
}

export async function planFor(given: CompressOptions): Promise<Plan> {
  const settings = loadSettings(given.cwd || undefined);
  const { budget, stage, lossless, raw, model, filterFiles } = settings;
  const entries = [{ budget, stage, lossless, raw, model }, given].flatMap(Object.entries);
  const options: CompressOptions = Object.fromEntries(entries.filter(([, value]) => (value ?? "") !== ""));
  const plan = {
    options,
    settings,
    store: storeSettings(settings),
    session: settings.store && settings.memory ? options.session : undefined,
  };
  // What passes is only counted.
  const passing = (passes: CompressReason): Plan => ({ ...plan, passes, digest: { userInput: true } });
  try {
    const passes = reasonToPass(options, settings);
    if (passes) return passing(passes);
    const filters = filterFiles.length ? (await import("../config/filters.ts")).loadFilters(filterFiles) : undefined;
    // The host would give a digest's lines false numbers.
    const tool = options.numberedByHost ? "code" : options.tool;
    return {
      ...plan,
      explores: exploredFile(options),
      digest: { ...options, tool, filters, formats: formatSettings(settings, given.budget) },
    };
  } catch {
    return passing("internal-error");
  }
}

/** A partial output is not remembered, and it is all cost: the saving is credited to the whole output, once. */
export function partialPlan(whole: Plan): Plan {
  return {
    ...whole,
    explores: undefined,
    session: undefined,
    options: { ...whole.options, session: undefined, model: undefined, hostTokens: () => 0 },
  };
}
