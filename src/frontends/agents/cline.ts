// Cline's CLI has plugins that can replace a result. Its editor extensions have none, and can use only MCP.
import { join } from "node:path";
import { digestOf, guessedQuery, hostShows } from "../../conversation/tool-results/digest-of.ts";
import { SHORTEST_BYTES } from "../../conversation/tool-results/limits.ts";
import { folderOf, mcpEntry, pluginPreamble } from "./setup/standard-parts.ts";
import type { Agent } from "./types.ts";

/** One of the commands of a `run_commands` call. */
interface ClineEvent {
  cwd: string;
  command: string;
  output: string;
  lastWords?: string;
}

const SHOWN_CHARS = 8000;
const STATUS_LINE = /^\[Command exited with code (\d+)\]\n/;
/** The client keeps the two ends of a longer output. */
const KEPT_CHARS = 48_000;

const PLUGIN = `
export default {
  name: "tc",
  manifest: { capabilities: ["hooks"] },
  hooks: {
    async afterTool({ toolCall, result, snapshot }) {
      if (toolCall.toolName !== "run_commands" || !Array.isArray(result.output)) return undefined;
      const said = snapshot?.messages?.findLast(({ role }) => role === "assistant")?.content;
      const lastWords = said?.findLast?.(({ type }) => type === "text")?.text;
      const digested = async (run) => {
        if (typeof run.result !== "string" || run.result.length < ${SHORTEST_BYTES}) return run;
        const answer = await ask({ cwd: process.cwd(), command: run.query, output: run.result, lastWords });
        return answer?.output ? { ...run, result: answer.output } : run;
      };
      return { result: { ...result, output: await Promise.all(result.output.map(digested)) } };
    },
  },
};
`;

async function hook({ cwd, command, output, lastWords }: ClineEvent): Promise<object | undefined> {
  const [status, exitCode] = STATUS_LINE.exec(output) ?? ["", "0"];
  const caveat = output.length > KEPT_CHARS ? "[Cline had cut the middle out of this output before tc saw it]\n" : "";
  const digest = await digestOf({ text: output.slice(status.length) }, command, () => ({
    ...guessedQuery(lastWords),
    via: "cline",
    cwd,
    exitCode: Number(exitCode),
    maxChars: SHOWN_CHARS - status.length - caveat.length,
    hostTokens: hostShows(SHOWN_CHARS),
  }));
  return digest && { output: status + caveat + digest.content };
}

export default {
  title: "Cline",
  signs: { programs: ["cline"], folders: [".cline"] },
  hook,
  layout(place) {
    const folder = folderOf(place, ".cline", "CLINE_DIR");
    const text = pluginPreamble(place, "cline") + PLUGIN;
    return {
      parts: [{ kind: "file", name: "plugin", file: join(folder, "plugins", "tc.js"), text }],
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
