// opencode has plugins in place of hooks. tc's hands each shell result to `tc hook opencode`.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { mcpEntry, pluginPreamble, xdgConfig } from "./common.ts";
import { digestOf, guessedQuery, hostShows, SHORTEST_BYTES } from "./hooks/output.ts";
import type { Agent } from "./types.ts";

interface OpencodeEvent {
  cwd: string;
  command: string;
  output: string;
  exit: number;
  /** The whole output, when `output` is only its end. */
  outputPath?: string;
  lastWords?: string;
}

const SHOWN_CHARS = 50_000;

// A command that was stopped has no exit code, and its result holds the client's reason, so it is left alone.
const PLUGIN = `
export const Tokcut = async ({ directory }) => {
  const lastWords = new Map();
  return {
    "experimental.text.complete": async ({ sessionID }, { text }) => void lastWords.set(sessionID, text),
    "tool.execute.after": async ({ tool, sessionID, args }, result) => {
      const { output, metadata: { exit, outputPath } = {} } = result ?? {};
      if (tool !== "bash" || typeof exit !== "number" || !(outputPath || output?.length >= ${SHORTEST_BYTES})) return;
      const call = { cwd: directory, command: args.command, lastWords: lastWords.get(sessionID) };
      const answer = await ask({ ...call, output, exit, outputPath });
      if (answer?.output) result.output = answer.output;
    },
  };
};
`;

async function hook(event: OpencodeEvent): Promise<object | undefined> {
  const { output: text, outputPath: file } = event;
  const digest = await digestOf(file ? { file } : { text }, event.command, () => ({
    ...guessedQuery(event.lastWords),
    via: "opencode",
    cwd: event.cwd,
    exitCode: event.exit,
    maxChars: SHOWN_CHARS,
    hostTokens: hostShows(Buffer.byteLength(text)),
  }));
  // The client does not cut a plugin's result, so one that is too long would be shown whole.
  return digest && digest.content.length <= SHOWN_CHARS ? { output: digest.content } : undefined;
}

export default {
  title: "opencode",
  signs: { programs: ["opencode"], folders: [".config/opencode"] },
  hook,
  layout(place) {
    const { program, project } = place;
    const root = project ?? join(xdgConfig(place), "opencode");
    const folder = project ? join(project, ".opencode") : root;
    const settings = join(root, existsSync(join(root, "opencode.jsonc")) ? "opencode.jsonc" : "opencode.json");
    const text = pluginPreamble(place, "opencode") + PLUGIN;
    return {
      parts: [{ kind: "file", name: "plugin", file: join(folder, "plugins", "tc.js"), text }],
      mcp: { ...mcpEntry(place, settings, "mcp"), value: { type: "local", command: [program, "mcp"] } },
      rules: { file: join(root, "AGENTS.md") },
      skills: join(folder, "skills"),
    };
  },
  rehearsals({ program }, { text, folder }) {
    const event: OpencodeEvent = { cwd: folder, command: "./check", output: text, exit: 3 };
    return [{ route: "plugin's hook", argv: [program, "hook", "opencode"], event }];
  },
} satisfies Agent<OpencodeEvent>;
