// Apart from read-guard.ts, so that only a Read which may be declined loads the parsers.
import { readFileSync } from "node:fs";
import { outline } from "../../../code/outline.ts";
import { loadSettings } from "../../../config/settings.ts";
import { estimateTokens } from "../../../kernel/index.ts";
import { record } from "../../../store/journal.ts";
import { maskSecrets } from "../../../store/secrets.ts";
import type { ClaudeEvent } from "./events.ts";
import { memoryKey } from "./memory.ts";
import { noteOffer } from "./notes.ts";
import { mayBeProtected } from "./protection.ts";

const LARGEST_OUTLINE_TOKENS = 2000;
const LARGEST_OUTLINE_SHARE = 0.2;
/** With fewer there is no range to choose. */
const FEWEST_DEFINITIONS = 4;
const INVITATION = "[This file is large. Read a range with offset and limit, or repeat this Read to get all of it.]";

export async function offerOutline(event: ClaudeEvent, file: string, threshold: number): Promise<string | undefined> {
  if (mayBeProtected(file, event.cwd)) return undefined;
  const tokens = estimateTokens(readFileSync(file));
  if (tokens < threshold) return undefined;
  const budget = Math.min(LARGEST_OUTLINE_TOKENS, Math.round(tokens * LARGEST_OUTLINE_SHARE));
  const { content, definitions } = await outline(file, { budget });
  if (definitions.length < FEWEST_DEFINITIONS) return undefined;
  noteOffer(event, file);
  const reason = `${INVITATION}\n${maskSecrets(content)}`;
  // What the offer saves depends on the next call, so the ledger gets only its cost.
  const counts = { tokensBefore: 0, tokensHost: 0, tokensAfter: estimateTokens(reason) };
  const call = { via: "claude", cwd: event.cwd, session: memoryKey(event), command: `Read ${file}` };
  if (loadSettings(event.cwd).ledger)
    record({ kind: "output", format: "outline", reason: "read-guard", ...call, ...counts });
  return reason;
}
