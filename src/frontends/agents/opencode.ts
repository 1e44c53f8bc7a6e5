// opencode has plugins in place of hooks. tc's hands each shell result to `tc hook opencode`. Kilo is a fork of it.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { forgetSession } from "../../store/session-log.ts";
import { xdgConfig } from "../../system/app-folders.ts";
import { digestCommand } from "./command-result.ts";
import { pluginFile } from "./setup/plugin.ts";
import { mcpEntry } from "./setup/standard-parts.ts";
import type { Agent, Entry, Layout, Place } from "./types.ts";

export interface OpencodeEvent {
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
    description?: string;
    model?: string;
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
  const [lastWords, models] = [new Map(), new Map()];
  const forget = async ({ sessionID }) => void (await ask({ sessionID }));
  return {
    "experimental.text.complete": async ({ sessionID }, { text }) => void lastWords.set(sessionID, text),
    "chat.params": async ({ sessionID, agent, model }) => void (agent !== "title" && models.set(sessionID, model?.id)),
    "experimental.session.compacting": forget,
    event: async ({ event: { type, properties } }) => {
      if (/^(session.compacted|message(.part)?.removed)$/.test(type)) await forget(properties);
      // An old result that is pruned keeps its place, but not its text.
      else if (properties?.part?.state?.time?.compacted) await forget(properties.part);
    },
    "tool.execute.after": async ({ tool, sessionID, args }, result) => {
      if (tool !== "bash" || !result || taken.has(result)) return;
      taken.add(result);
      const { output, metadata: { exit, outputPath } = {} } = result;
      if (typeof exit !== "number") return forget({ sessionID });
      const call = { cwd: args.workdir ?? directory, command: args.command, output, exit, outputPath };
      const about = { lastWords: lastWords.get(sessionID), description: args.description, model: models.get(sessionID) };
      const answer = await ask({ sessionID, call: { ...call, ...about } });
      if (answer?.output) result.output = answer.output;
    },
  };
};
`;

async function hook(via: string, { sessionID, call }: OpencodeEvent): Promise<object | undefined> {
  const session = `${via}/${sessionID}`;
  if (!call || (call.outputPath && !(await endsLike(call.outputPath, call.output)))) return void forgetSession(session);
  const { output: text, outputPath: file, cwd, command, model } = call;
  const output = await digestCommand({
    via,
    cwd,
    command,
    output: file ? { file } : { text },
    exitCode: call.exit,
    session,
    model,
    said: [call.lastWords, call.description],
    shownChars: Buffer.byteLength(text),
    maxChars: SHOWN_CHARS,
  });
  return output ? { output } : undefined;
}

function layout(name: string, place: Place): Layout {
  const { program, typedName, home, project } = place;
  const root = project ?? join(xdgConfig(home), name);
  const folder = project ? join(project, `.${name}`) : root;
  const file = join(root, existsSync(join(root, `${name}.jsonc`)) ? `${name}.jsonc` : `${name}.json`);
  const allowance = (command: string): Entry => {
    const pattern = `${typedName} ${command} *`;
    return { kind: "member", name: `permission ${pattern}`, file, at: ["permission", "bash", pattern], value: "allow" };
  };
  return {
    parts: [pluginFile(place, name, join(folder, "plugins", "tc.js"), PLUGIN)],
    mcp: { ...mcpEntry(place, file, "mcp"), value: { type: "local", command: [program, "mcp"] } },
    allow: (commands) => commands.map(allowance),
    rules: { file: join(root, "AGENTS.md") },
    skills: join(folder, "skills"),
  };
}

/** opencode under the `name` that a fork gives its program and its files. */
export function opencodeAs(name: string, title: string): Agent<OpencodeEvent> {
  return {
    title,
    signs: { programs: [name], folders: [`.config/${name}`] },
    hook: (event) => hook(name, event),
    layout: (place) => layout(name, place),
    selfTests({ program }, { text, folder, command }) {
      const event: OpencodeEvent = { sessionID: "doctor", call: { cwd: folder, command, output: text, exit: 3 } };
      return [{ route: "plugin's hook", argv: [program, "hook", name], event }];
    },
  };
}

export default opencodeAs("opencode", "opencode");
