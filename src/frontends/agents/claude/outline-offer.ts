// The read guard's offer. Apart from read.ts, so that only a Read of a large file loads the parsers.
import { outline } from "../../../code/outline.ts";
import { loadText } from "../../../code/source.ts";
import { loadSettings } from "../../../config/settings.ts";
import { estimateTokens } from "../../../kernel/index.ts";
import { record } from "../../../store/journal.ts";
import { maskSecrets } from "../../../store/secrets.ts";
import type { ClaudeEvent, ReadResponse } from "./events.ts";
import { memoryKey } from "./memory.ts";
import { noteOffer } from "./notes.ts";
import { soughtDefinitions } from "./sought.ts";

const LARGEST_OUTLINE_TOKENS = 2000;
const LARGEST_OUTLINE_SHARE = 0.2;
/** With fewer there is no range to choose. */
const FEWEST_DEFINITIONS = 4;

function invitation(isFirstPage: boolean | undefined): string {
  const whole = isFirstPage ? "the partial view that the notice describes" : "all of it";
  return `[This file is large, so its outline is shown instead. Read a range with offset and limit, or repeat this Read to get ${whole}.]`;
}

/** The text to show in place of the file, if the file is large and has an outline. */
export async function offerOutline(
  event: ClaudeEvent,
  { filePath, content, truncatedByTokenCap }: ReadResponse["file"],
  threshold: number,
): Promise<string | undefined> {
  const text = truncatedByTokenCap ? loadText(filePath) : content;
  const tokens = estimateTokens(text);
  if (tokens < threshold) return undefined;
  const budget = Math.min(LARGEST_OUTLINE_TOKENS, Math.round(tokens * LARGEST_OUTLINE_SHARE));
  const { content: rows, definitions } = await outline(filePath, { budget, text });
  if (definitions.length < FEWEST_DEFINITIONS) return undefined;
  const sought = soughtDefinitions(event, text, definitions, budget);
  noteOffer(event, filePath);
  const offer = `${invitation(truncatedByTokenCap)}\n${maskSecrets(rows)}${sought}`;
  // What the offer saves depends on the next call, so the ledger gets only its cost.
  const counts = { tokensBefore: 0, tokensHost: 0, tokensAfter: estimateTokens(offer) };
  const call = { via: "claude", cwd: event.cwd, session: memoryKey(event), model: event.model };
  if (loadSettings(event.cwd).ledger)
    record({
      kind: "output",
      format: "outline",
      reason: "read-guard",
      command: `Read ${filePath}`,
      ...call,
      ...counts,
    });
  return offer;
}
