// Hermes has plugins in Python. tc's takes a result after Hermes has removed its secrets, and hands it to `tc hook`.
import { join } from "node:path";
import { UserError } from "../../system/errors.ts";
import { IS_WINDOWS } from "../../system/windows.ts";
import { cutNotice, digestCommand } from "./command-result.ts";
import { mcpEntry, OWN_FILE_MARK } from "./setup/standard-parts.ts";
import type { Agent, Place } from "./types.ts";

interface HermesEvent {
  context?: string;
  cwd: string;
  command: string;
  output: string;
  exitCode: number;
  lastWords?: string;
  model?: string;
}

const SHOWN_CHARS = 50_000;
const WAS_CUT = /\n\.\.\. \[OUTPUT TRUNCATED - [\d,]+ chars omitted /;

const MANIFEST = `# ${OWN_FILE_MARK}
name: tc
description: Gives the model digests of long command output.
`;

const pluginText = ({ program }: Place): string => `# ${OWN_FILE_MARK}
import json
import os
import subprocess
import uuid

HOOK = [${JSON.stringify(program)}, "hook", "hermes"]
MOST_AGENTS = 100

# By session and task. A context gets a new name, and so an empty memory, once a result has left it or changed.
agents = {}


def ask(event):
    env = {name: value for name, value in os.environ.items() if name not in ("BUN_OPTIONS", "BUN_BE_BUN")}
    try:
        return json.loads(subprocess.run(HOOK, input=json.dumps(event).encode(), capture_output=True, env=env, timeout=60).stdout)
    except (OSError, ValueError, subprocess.SubprocessError):
        return {}


def before_request(session_id="", task_id="", model=None, conversation_history=(), **_):
    agent = agents.pop((session_id, task_id), None)
    to_send = {m.get("tool_call_id"): str(m.get("content")) for m in conversation_history if m.get("role") == "tool"}
    if not agent or any(not to_send.get(call, "").startswith(text) for call, text in agent["results"].items()):
        agent = {"context": uuid.uuid4().hex, "results": {}}
    agents[session_id, task_id] = {**agent, "model": model}
    for key in list(agents)[:-MOST_AGENTS]:
        agents.pop(key, None)


def after_request(session_id="", task_id="", assistant_message=None, **_):
    words = getattr(assistant_message, "content", None)
    if words and isinstance(words, str) and (session_id, task_id) in agents:
        agents[session_id, task_id]["lastWords"] = words


def transform(tool_name="", args=None, result="", session_id="", task_id="", tool_call_id="", **_):
    # A script's call has no id, and is not for the model. A remote terminal could not run \`tc show\`.
    if tool_name != "terminal" or not tool_call_id or os.environ.get("TERMINAL_ENV", "local") != "local":
        return None
    run = json.loads(result)
    if args.get("background") or run.get("error") or not isinstance(run.get("exit_code"), int):
        # Memory has missed this run.
        agents.pop((session_id, task_id), None)
        return None
    agent = agents.get((session_id, task_id), {"results": {}})
    about = {name: agent.get(name) for name in ("context", "model", "lastWords") if agent.get(name)}
    cwd = args.get("workdir") or os.environ.get("TERMINAL_CWD") or os.getcwd()
    answer = ask({**about, "cwd": cwd, "command": args.get("command"), "output": run["output"], "exitCode": run["exit_code"]})
    replaced = json.dumps({**run, **answer}, ensure_ascii=False) if answer else None
    agent["results"][tool_call_id] = replaced or result
    return replaced


def register(ctx):
    ctx.register_hook("pre_api_request", before_request)
    ctx.register_hook("post_api_request", after_request)
    ctx.register_hook("transform_tool_result", transform)
`;

async function hook(event: HermesEvent): Promise<object | undefined> {
  const { context, cwd, command, output: text, exitCode, model } = event;
  const digest = await digestCommand({
    via: "hermes",
    cwd,
    command,
    output: { text },
    exitCode,
    session: context && `hermes/${context}`,
    model,
    said: [event.lastWords],
    shownChars: Buffer.byteLength(text),
    maxChars: Math.max(SHOWN_CHARS, text.length),
  });
  return digest ? { output: (WAS_CUT.test(text) ? cutNotice("Hermes") : "") + digest } : undefined;
}

function homeFolder({ home }: Place): string {
  const onWindows = join(process.env.LOCALAPPDATA || join(home, "AppData", "Local"), "hermes");
  return process.env.HERMES_HOME || (IS_WINDOWS ? onWindows : join(home, ".hermes"));
}

export default {
  title: "Hermes",
  signs: { folders: [".hermes", "AppData/Local/hermes"] },
  hook,
  checkPlace({ project }) {
    if (project) throw new UserError("it enables plugins only for all projects. Leave out --project");
  },
  layout(place) {
    if (place.project) return {};
    const folder = homeFolder(place);
    const [settings, plugin] = [join(folder, "config.yaml"), join(folder, "plugins", "tc")];
    return {
      parts: [
        { kind: "file", name: "plugin", file: join(plugin, "__init__.py"), text: pluginText(place) },
        { kind: "file", name: "plugin's manifest", file: join(plugin, "plugin.yaml"), text: MANIFEST },
        { kind: "item", name: "enabling of the plugin", file: settings, at: ["plugins", "enabled"], value: "tc" },
      ],
      mcp: mcpEntry(place, settings, "mcp_servers"),
      skills: join(folder, "skills"),
    };
  },
  selfTests({ program }, { text, folder, command }) {
    const event: HermesEvent = { cwd: folder, command, output: text, exitCode: 3 };
    return [{ route: "plugin's hook", argv: [program, "hook", "hermes"], event }];
  },
} satisfies Agent<HermesEvent>;
