// Codex lets a hook replace a direct call's whole result, exit code included, but does not send it that code.
// The transcript has it, and more of the output too. In code mode, no hook can replace anything.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { digestOf, guessedQuery, hostShows } from "../../conversation/tool-results/digest-of.ts";
import { SHORTEST_BYTES } from "../../conversation/tool-results/limits.ts";
import { codexGateway } from "./codex-gateway.ts";
import { folderOf, hookCommand, hookGroup, mcpEntry } from "./setup/standard-parts.ts";
import { latestRows } from "./transcript.ts";
import type { Agent } from "./types.ts";

interface CodexEvent {
  transcript_path?: string;
  cwd: string;
  tool_name: string;
  tool_use_id: string;
  tool_input: { command?: string };
  tool_response: unknown;
}

interface Execution {
  id: string;
  aggregated_output?: string;
  exit_code?: number;
}

/** Calls that a code-mode script makes have ids of this form. */
const FROM_SCRIPT = "exec-";
const WAS_CUT = "Warning: truncated output";
/** Codex moves a longer answer into a file. */
const ANSWER_CHARS = 9000;
/** The transcript is written beside the hook, and may be a moment behind. */
const WAITS_MS = [0, 5, 20, 75];

function executionOf({ transcript_path, tool_use_id }: CodexEvent): Execution | undefined {
  for (const wait of WAITS_MS) {
    Bun.sleepSync(wait);
    const rows = latestRows<{ payload?: { item?: Execution } }>(transcript_path, tool_use_id);
    const item = rows.map(({ payload }) => payload?.item).find((it) => it?.id === tool_use_id);
    if (typeof item?.exit_code === "number") return item;
  }
}

function lastWords(transcript: string | undefined): string | undefined {
  const [row] = latestRows<{ payload?: { content?: { text?: string }[] } }>(transcript, '"role":"assistant"');
  return row?.payload?.content?.at(-1)?.text;
}

async function hook(event: CodexEvent): Promise<object | undefined> {
  const shown = event.tool_response;
  if (event.tool_name !== "Bash" || typeof shown !== "string" || shown.length < SHORTEST_BYTES) return undefined;
  const execution = event.tool_use_id.startsWith(FROM_SCRIPT) ? undefined : executionOf(event);
  if (!execution) return undefined;
  const text = shown.startsWith(WAS_CUT) ? (execution.aggregated_output ?? shown) : shown;
  const digest = await digestOf({ text }, event.tool_input.command, () => ({
    ...guessedQuery(lastWords(event.transcript_path)),
    via: "codex",
    cwd: event.cwd,
    exitCode: execution.exit_code,
    maxChars: shown.startsWith(WAS_CUT) ? ANSWER_CHARS : undefined,
    hostTokens: hostShows(shown.length),
  }));
  if (!digest) return undefined;
  const lineCount = Number(/^Total output lines: (\d+)/m.exec(shown)?.[1] ?? Infinity);
  const isPartial = shown.startsWith(WAS_CUT) && text.split("\n").length < lineCount;
  const caveat = isPartial ? "[Codex had cut the middle out of this output before tc saw it]\n" : "";
  return {
    continue: false,
    stopReason: `Process exited with code ${execution.exit_code}\nOutput:\n${caveat}${digest.content}`,
  };
}

export default {
  title: "Codex",
  signs: { programs: ["codex"], folders: [".codex"] },
  hook,
  layout(place) {
    const folder = folderOf(place, ".codex", "CODEX_HOME");
    const hooks = [{ type: "command", command: hookCommand(place, "codex") }];
    return {
      parts: [hookGroup(join(folder, "hooks.json"), "PostToolUse", "codex", { matcher: "Bash", hooks })],
      mcp: mcpEntry(place, join(folder, "config.toml"), "mcp_servers"),
      // The link holds a key, which has no place in a project's files.
      gateway: place.project ? undefined : codexGateway(join(folder, "config.toml")),
      rules: { file: join(place.project ?? folder, "AGENTS.md") },
      skills: join(folderOf(place, ".agents"), "skills"),
      notes: [
        "Open /hooks in Codex and trust tc's hook. Until then Codex skips it without a word.",
        "Codex's default model works in code mode, where no hook can replace output. Only --gateway reaches it.",
      ],
    };
  },
  selfTests(place, { text, folder }) {
    const transcript_path = join(folder, "rollout.jsonl");
    writeFileSync(transcript_path, JSON.stringify({ payload: { item: { id: "call", exit_code: 3 } } }));
    const call = { tool_name: "Bash", tool_use_id: "call", tool_input: { command: "./check" }, tool_response: text };
    const event: CodexEvent = { transcript_path, cwd: folder, ...call };
    return [{ route: "hook", argv: ["sh", "-c", hookCommand(place, "codex")], event }];
  },
} satisfies Agent<CodexEvent>;
