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
  model?: string;
  context_window?: { context_window_size?: number };
  tool_name?: string;
  tool_use_id?: string;
  tool_input?: ToolInput;
  tool_response?: unknown;
}

export interface ToolInput {
  command?: string;
  description?: string;
  run_in_background?: boolean;
  file_path?: string;
  offset?: number;
  limit?: number;
  allow_large?: boolean;
  pattern?: string;
}

/** One agent's call: enough to find its memory and its transcript. */
export type Asker = Pick<
  ClaudeEvent,
  | "session_id"
  | "agent_id"
  | "prompt_id"
  | "transcript_path"
  | "model"
  | "context_window"
  | "tool_use_id"
  | "tool_input"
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

export interface ReadResponse {
  type: string;
  file: {
    filePath: string;
    content: string;
    startLine: number;
    numLines: number;
    totalLines: number;
    /** The content is only the file's first page, and the client says so beside the result. */
    truncatedByTokenCap?: boolean;
  };
}

/** The client drops an output that lacks the result's own shape. */
export interface Replacement {
  updatedToolOutput: unknown;
  additionalContext?: string;
}

/** Where the client keeps the session's subagents and saved results. */
export function sessionFolder({ transcript_path }: Asker): string | undefined {
  return transcript_path?.endsWith(".jsonl") ? transcript_path.slice(0, -".jsonl".length) : undefined;
}
