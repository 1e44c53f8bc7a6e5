// What Claude Code and its hooks say to each other, as far as tc is concerned.

/** Above its limit, the client saves a result and shows only a preview of about this length. */
export const PREVIEW_CHARS = 2200;

export interface ClaudeEvent {
  hook_event_name: string;
  session_id: string;
  /** Only a subagent has one. */
  agent_id?: string;
  prompt_id?: string;
  transcript_path?: string;
  cwd: string;
  context_window?: { context_window_size?: number };
  tool_name?: string;
  tool_use_id?: string;
  tool_input?: ToolInput;
  tool_response?: unknown;
}

export interface ToolInput {
  command?: string;
  run_in_background?: boolean;
  file_path?: string;
  offset?: number;
  limit?: number;
  pages?: string;
  pattern?: string;
}

/** One agent's call: enough to find its memory and its transcript. */
export type Asker = Pick<
  ClaudeEvent,
  "session_id" | "agent_id" | "prompt_id" | "transcript_path" | "context_window" | "tool_use_id"
>;

export interface BashResponse {
  stdout: string;
  stderr?: string;
  isImage?: boolean;
  persistedOutputPath?: string;
  persistedOutputSize?: number;
  /** Set when a status of 1 was taken for an answer, such as grep's "no matches". */
  returnCodeInterpretation?: string;
  backgroundTaskId?: string;
}

/** The client drops an output that lacks the result's own shape, so each is a copy with one field changed. */
export interface Replacement {
  updatedToolOutput: unknown;
  additionalContext?: string;
}

/** Where the client keeps the session's subagents and saved results. */
export function sessionFolder({ transcript_path }: Asker): string | undefined {
  return transcript_path?.endsWith(".jsonl") ? transcript_path.slice(0, -".jsonl".length) : undefined;
}
