// Cline's CLI has plugins that can replace a result. Its editor extensions have none, and can use only MCP.
import { join } from "node:path";
import { cutNotice, digestCommand } from "./command-result.ts";
import { CONTEXT_TRACKER, pluginFile } from "./setup/plugin.ts";
import { folderOf, mcpEntry } from "./setup/standard-parts.ts";
import type { Agent } from "./types.ts";

/** One of the commands of a `run_commands` call. */
interface ClineEvent {
  cwd: string;
  command: string;
  output: string;
  context?: string;
  lastWords?: string;
  model?: string;
}

const SHOWN_CHARS = 8000;
const STATUS_LINE = /^\[Command exited with code (\d+)\]\n/;
/** The client keeps the two ends of a longer output. */
const KEPT_CHARS = 48_000;

const PLUGIN = `${CONTEXT_TRACKER}
const contexts = new Map();
const contextOf = ({ agentId }) => contexts.get(agentId) ?? contexts.set(agentId, new Context()).get(agentId);

export default {
  name: "tc",
  manifest: { capabilities: ["hooks"] },
  hooks: {
    beforeModel({ snapshot, request }) {
      const results = request.messages.filter(({ role }) => role === "tool").flatMap(({ content }) => content);
      contextOf(snapshot).check(new Map(results.map(({ toolCallId, output }) => [toolCallId, JSON.stringify(output)])));
    },
    async afterTool({ toolCall, result, snapshot }) {
      if (toolCall.toolName !== "run_commands" || !Array.isArray(result.output)) return undefined;
      const context = contextOf(snapshot);
      const reply = snapshot.messages?.findLast(({ role }) => role === "assistant");
      const about = { lastWords: reply?.content?.findLast?.(({ type }) => type === "text")?.text, model: reply?.modelInfo?.id };
      const output = [];
      for (const run of result.output) {
        const call = { cwd: process.cwd(), command: run.query, output: run.result, context: context.id };
        // A command that was stopped has no output here, and memory misses that run.
        const answer = run.success || run.result ? await ask({ ...call, ...about }) : context.renew();
        output.push(answer?.output ? { ...run, result: answer.output } : run);
      }
      context.results.set(toolCall.toolCallId, JSON.stringify(output));
      return { result: { ...result, output } };
    },
  },
};
`;

async function hook({ cwd, command, output, context, lastWords, model }: ClineEvent): Promise<object | undefined> {
  const [status, exitCode] = STATUS_LINE.exec(output) ?? ["", "0"];
  const opening = status + (output.length > KEPT_CHARS ? cutNotice("Cline") : "");
  const digest = await digestCommand({
    via: "cline",
    cwd,
    command,
    output: { text: output.slice(status.length) },
    exitCode: Number(exitCode),
    session: context && `cline/${context}`,
    model,
    said: [lastWords],
    shownChars: SHOWN_CHARS,
    maxChars: SHOWN_CHARS - opening.length,
  });
  return digest ? { output: opening + digest } : undefined;
}

export default {
  title: "Cline",
  signs: { programs: ["cline"], folders: [".cline"] },
  hook,
  layout(place) {
    const folder = folderOf(place, ".cline", "CLINE_DIR");
    return {
      parts: [pluginFile(place, "cline", join(folder, "plugins", "tc.js"), PLUGIN)],
      mcp: place.project ? undefined : mcpEntry(place, join(folder, "data", "settings", "cline_mcp_settings.json")),
      rules: { file: join(folder, "rules", "tc.md") },
      skills: join(folder, "skills"),
      notes: ["The plugin works in Cline's CLI. Its editor extensions load no plugins, and need --mcp."],
    };
  },
  selfTests({ program }, { text, folder }) {
    const event: ClineEvent = { cwd: folder, command: "./check", output: `[Command exited with code 3]\n${text}` };
    return [{ route: "plugin's hook", argv: [program, "hook", "cline"], event }];
  },
} satisfies Agent<ClineEvent>;
