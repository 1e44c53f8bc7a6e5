import { statSync } from "node:fs";
import { join } from "node:path";
import { digestOf, hostShows } from "../../conversation/tool-results/digest-of.ts";
import { folderOf, isTc, mcpEntry } from "./setup/standard-parts.ts";
import type { Agent, Entry } from "./types.ts";

interface CopilotEvent {
  cwd: string;
  toolName: string;
  toolArgs: { command?: string };
  toolResult: { resultType: string; textResultForLlm: string };
}

const SHOWN_CHARS = 20_000;
const STATUS_LINE = /\n<shellId: \S+ completed with exit code (\d+)>$/;
const SAVED_NOTICE =
  /^Output too large to read at once \(([\d.]+) (KB|MB)\)\. Saved to: (.*-copilot-tool-output-[\w-]+\.txt)\n/;

/** The file that a notice names. A command could print such a notice, so the file must have the size it gives. */
function savedFile(text: string): string | undefined {
  const [, amount, unit, file] = SAVED_NOTICE.exec(text) ?? [];
  return file && Math.abs(statSync(file).size / (unit === "KB" ? 1 << 10 : 1 << 20) - Number(amount)) < 0.1
    ? file
    : undefined;
}

async function hook({ cwd, toolName, toolArgs, toolResult }: CopilotEvent): Promise<object | undefined> {
  // A command that is still running has another last line.
  const status = toolName === "bash" ? STATUS_LINE.exec(toolResult.textResultForLlm) : null;
  if (!status) return undefined;
  const text = toolResult.textResultForLlm.slice(0, status.index);
  const file = savedFile(text);
  const digest = await digestOf(file ? { file } : { text }, toolArgs.command, () => ({
    via: "copilot",
    cwd,
    exitCode: Number(status[1]),
    maxChars: SHOWN_CHARS,
    hostTokens: hostShows(Buffer.byteLength(text)),
  }));
  if (!digest || digest.content.length > SHOWN_CHARS) return undefined;
  return { modifiedResult: { ...toolResult, textResultForLlm: digest.content.trimEnd() + status[0] } };
}

export default {
  title: "Copilot CLI",
  signs: { programs: ["copilot"], folders: [".copilot"] },
  hook,
  layout(place) {
    const folder = folderOf(place, place.project ? ".github" : ".copilot", "COPILOT_HOME");
    const entry: Entry = {
      kind: "item",
      name: "postToolUse hook",
      file: join(folder, "hooks", "tc.json"),
      at: ["hooks", "postToolUse"],
      value: { type: "command", exec: place.program, args: ["hook", "copilot"] },
      isOurs: (found) => isTc((found as { exec?: unknown } | null)?.exec, place),
      requires: { version: 1 },
    };
    const server = mcpEntry(place, join(folder, "mcp-config.json"), "mcpServers", { type: "local", tools: ["*"] });
    return {
      parts: [entry],
      mcp: place.project ? undefined : server,
      rules: { file: join(folder, "copilot-instructions.md") },
      skills: join(folder, "skills"),
    };
  },
  selfTests({ program }, { text, folder }) {
    const toolResult = { resultType: "success", textResultForLlm: `${text}<shellId: 0 completed with exit code 3>` };
    const event: CopilotEvent = { cwd: folder, toolName: "bash", toolArgs: { command: "./check" }, toolResult };
    return [{ route: "hook", argv: [program, "hook", "copilot"], event }];
  },
} satisfies Agent<CopilotEvent>;
