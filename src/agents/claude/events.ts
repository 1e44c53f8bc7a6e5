/** What Claude Code sends a hook, as far as tc reads it. */
export interface ClaudeEvent {
  hook_event_name: string;
  session_id: string;
  /** Only a subagent has one. */
  agent_id?: string;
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
  url?: string;
  prompt?: string;
}

/** One agent of a session: enough to find its memory and its transcript. */
export type Asker = Pick<ClaudeEvent, "session_id" | "agent_id" | "transcript_path" | "context_window">;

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
