import type * as code from "../../code/outline.ts";
import type * as reader from "../../code/read.ts";
import type * as searcher from "../../code/search/search.ts";
import type * as compress from "../../compress/types.ts";
import type * as store from "../../store/show.ts";

export type { OutlineResult } from "../../code/outline.ts";
export type { ReferencesResult } from "../../code/refs.ts";
export type { SearchResult } from "../../code/search/search.ts";
export type { SymbolResult } from "../../code/symbol/index.ts";
export type { Definition } from "../../code/types.ts";
export type { CompressReason, CompressResult } from "../../compress/types.ts";
export type { LineRange, Stage } from "../../digest/types.ts";

export interface CompressOptions extends Omit<compress.CompressOptions, "hostTokens" | "record" | "retrieval"> {
  /** How the reader gets the original back, for the footer. `{id}` stands for its id. Defaults to a command. */
  retrieval?: string;
}

export type ShowOptions = Omit<store.ShowOptions, "hostTokens">;

export type OutlineOptions = Omit<code.OutlineOptions, "retrieval">;

export type SearchOptions = Pick<searcher.SearchOptions, "cwd" | "budget" | "in">;

export type SymbolOptions = SearchOptions & { brief?: boolean };

export type ReadOptions = Pick<reader.ReadOptions, "cwd" | "budget" | "level">;

export interface ReadResult {
  content: string;
  /** Why some of several files could not be read. */
  errors: string[];
}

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
  | { name: "search" | "refs"; query: string; options: SearchOptions }
  | { name: "symbol"; names: string[]; options: SymbolOptions }
  | { name: "read"; files: string[]; options: ReadOptions }
  | { name: "outline"; path: string; options: OutlineOptions };

export type Reply<Result = unknown> = { result: Result } | { error: string; isUserError: boolean };
