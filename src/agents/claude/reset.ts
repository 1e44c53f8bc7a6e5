import type { ClaudeEvent } from "./events.ts";
import { pruneNotes } from "./notes.ts";

export function resetSession(_event: ClaudeEvent): void {
  pruneNotes();
}
