import { warn } from "../config/files.ts";
import { inUtf8 } from "../digest/encoding.ts";
import { messageOf } from "../system/errors.ts";
import type { Decision } from "./decide.ts";
import { loadCounter } from "./tokens/index.ts";
import type { CompressReport } from "./types.ts";

/** The report with the model's own counts. If they cannot be had, it says why and keeps its estimates. */
export async function withExactCounts(
  { report, content }: Decision,
  original: Uint8Array | undefined,
  model: string,
  allowAnthropic: boolean,
): Promise<CompressReport> {
  try {
    if (!original) throw new Error("the output is larger than 32 MB.");
    const counter = await loadCounter(model, allowAnthropic);
    const [before, after] = [inUtf8(original), content].map((bytes) => new TextDecoder().decode(bytes));
    // As with estimates, removing colour codes is not counted as a saving.
    const tokensBefore = await counter.count(content ? Bun.stripANSI(before) : before);
    const tokensAfter = content ? await counter.count(after) : tokensBefore;
    return { ...report, tokensBefore, tokensAfter, counter: counter.name };
  } catch (error) {
    warn(`token counts are estimates: ${messageOf(error)}`);
    return report;
  }
}
