// opencode has plugins in place of hooks. tc's hands each shell result to `tc hook opencode`.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { digestOf, guessedQuery, hostShows } from "../../conversation/tool-results/digest-of.ts";
import { forgetSession } from "../../store/session-log.ts";
import { mcpEntry, pluginPreamble, xdgConfig } from "./setup/standard-parts.ts";
import type { Agent } from "./types.ts";

interface OpencodeEvent {
  /** A subagent has a session of its own. */
  sessionID: string;
  /** Missing when the session's context has lost something, or a run was missed. */
  call?: {
    cwd: string;
    command: string;
    output: string;
    exit: number;
    /** The whole output, when `output` is only its end. */
    outputPath?: string;
    lastWords?: string;
  };
}

const SHOWN_CHARS = 50_000;
const COMPARED_CHARS = 100;
const [WAITS, WAIT_MS] = [25, 20];

/** Whether the saved output has the end that the client shows. A digest of a file that lags would lose that end. */
async function endsLike(file: string, shown: string): Promise<boolean> {
  // Only the last line: the client's own notice may stand just above it.
  const end = shown.trimEnd().slice(-COMPARED_CHARS).split("\n").at(-1) ?? "";
  for (let wait = 0; wait < WAITS; wait++) {
    if ((await Bun.file(file).slice(-SHOWN_CHARS).text()).trimEnd().endsWith(end)) return true;
    await Bun.sleep(WAIT_MS);
  }
  return false;
}

// A command that was stopped has no exit code, and its result holds the client's reason, so it is left alone.
const PLUGIN = `
// Set up for the user and for the project too, the plugin must still take each result once.
const taken = (globalThis[Symbol.for("tokcut.taken")] ??= new WeakSet());

export const Tokcut = async ({ directory }) => {
  const lastWords = new Map();
  const forget = async ({ sessionID }) => void (await ask({ sessionID }));
  return {
    "experimental.text.complete": async ({ sessionID }, { text }) => void lastWords.set(sessionID, text),
    "experimental.session.compacting": forget,
    event: async ({ event: { type, properties } }) => {
      if (/^(session.compacted|message(.part)?.removed)$/.test(type)) await forget(properties);
    },
    "tool.execute.after": async ({ tool, sessionID, args }, result) => {
      if (tool !== "bash" || !result || taken.has(result)) return;
      taken.add(result);
      const { output, metadata: { exit, outputPath } = {} } = result;
      if (typeof exit !== "number") return forget({ sessionID });
      const call = { cwd: args.workdir ?? directory, command: args.command, output, exit, outputPath };
      const answer = await ask({ sessionID, call: { ...call, lastWords: lastWords.get(sessionID) } });
      if (answer?.output) result.output = answer.output;
    },
  };
};
`;

async function hook({ sessionID, call }: OpencodeEvent): Promise<object | undefined> {
  const session = `opencode/${sessionID}`;
  if (!call) return void forgetSession(session);
  const { output: text, outputPath: file } = call;
  if (file && !(await endsLike(file, text))) return undefined;
  // Memory compares a run with the command's last one, so it must learn even of a short run.
  const digest = await digestOf(file ? { file } : { text, evenIfShort: true }, call.command, () => ({
    ...guessedQuery(call.lastWords),
    session,
    via: "opencode",
    cwd: call.cwd,
    exitCode: call.exit,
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
  selfTests({ program }, { text, folder }) {
    const event: OpencodeEvent = {
      sessionID: "doctor",
      call: { cwd: folder, command: "./check", output: text, exit: 3 },
    };
    return [{ route: "plugin's hook", argv: [program, "hook", "opencode"], event }];
  },
} satisfies Agent<OpencodeEvent>;
