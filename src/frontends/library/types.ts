import type * as code from "../../code/outline.ts";
import type * as compress from "../../compress/types.ts";
import type * as store from "../../store/show.ts";

export type { OutlineResult } from "../../code/outline.ts";
export type { Definition } from "../../code/types.ts";
export type { CompressReason, CompressResult } from "../../compress/types.ts";
export type { LineRange, Stage } from "../../digest/types.ts";

export interface CompressOptions extends Omit<compress.CompressOptions, "hostTokens" | "record" | "retrieval"> {
  /** How the reader gets the original back, for the footer. `{id}` stands for its id. Defaults to a command. */
  retrieval?: string;
}

export type ShowOptions = Omit<store.ShowOptions, "hostTokens">;

export type OutlineOptions = Omit<code.OutlineOptions, "retrieval">;

export type AdapterOptions = Pick<CompressOptions, "budget" | "lossless" | "stage" | "cwd">;

export type HistoryOptions = AdapterOptions & Pick<CompressOptions, "via" | "retrieval">;

/** One text that a tool returned, in a conversation that an SDK holds. */
export interface ToolResult {
  /** The call's id, which the texts of one result share. */
  id: string;
  tool: string;
  /** The call's arguments, or their JSON. */
  input?: unknown;
  text: string;
  /** Whether the model has yet to answer it. */
  isNew: boolean;
}

/** What Claude Code needs for tc: the hooks' events, and the variables for the shell prefix. */
export interface ClaudeSetup {
  matchers: { event: string; matcher?: string }[];
  env: Record<string, string>;
}

/** A call from Node to the executable: one line of JSON. `compress`'s input follows it as bytes. */
export type Call =
  | { name: "compress"; options: CompressOptions }
  | { name: "history"; results: ToolResult[]; options: HistoryOptions }
  | { name: "claudeSetup" }
  | { name: "claudeHook"; event: unknown }
  | { name: "show"; id: string; options: ShowOptions }
  | { name: "outline"; path: string; options: OutlineOptions };

export type Reply<Result = unknown> = { result: Result } | { error: string; isUserError: boolean };
