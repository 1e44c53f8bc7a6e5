// pi has extensions. tc's hands each shell result to `tc hook pi`, and checks each request for what memory relies on.
import { join } from "node:path";
import { isFile } from "../../system/files.ts";
import { digestCommand } from "./command-result.ts";
import { CONTEXT_TRACKER, pluginFile } from "./setup/plugin.ts";
import { folderOf, mcpEntry } from "./setup/standard-parts.ts";
import type { Agent } from "./types.ts";

interface PiEvent {
  context: string;
  cwd: string;
  command: string;
  /** What the model would get. Its last line tells of a failure. */
  text: string;
  exitCode: number;
  /** The whole output, when `text` is only its end. */
  fullOutputPath?: string;
  lastWords?: string;
  model?: string;
}

const SHOWN_CHARS = 50 << 10;
/** pi reads only the first of these in a folder, so a new file must not hide the user's. */
const RULES_FILES = ["AGENTS.override.md", "AGENTS.md", "AGENTS.MD", "CLAUDE.md", "CLAUDE.MD"];

const EXTENSION = `${CONTEXT_TRACKER}
// Set up for the user and for the project too, the extension must still take each result once.
const taken = (globalThis[Symbol.for("tokcut.taken")] ??= new WeakSet());
const textOf = (content) => content.findLast?.(({ type }) => type === "text")?.text;

export default function (pi) {
  const context = new Context();
  let lastWords;
  pi.on("context", ({ messages }) => {
    const results = messages.filter(({ role }) => role === "toolResult");
    context.check(new Map(results.map(({ toolCallId, content }) => [toolCallId, textOf(content)])));
  });
  pi.on("message_end", ({ message }) => {
    if (message.role === "assistant") lastWords = textOf(message.content) ?? lastWords;
  });
  pi.on("tool_result", async (event, { cwd, model }) => {
    const { toolName, toolCallId, parentToolCallId, input, content, details, structuredContent } = event;
    if (!/^(bash|powershell)$/.test(toolName) || taken.has(input)) return undefined;
    taken.add(input);
    // A script's call is not for the model, and a command that was stopped has no exit code. Memory misses both runs.
    const exitCode = structuredContent?.exit_code;
    if (parentToolCallId || typeof exitCode !== "number" || content.length !== 1) return context.renew();
    const call = { cwd, command: input.command, text: textOf(content), exitCode, fullOutputPath: details?.fullOutputPath };
    const answer = await ask({ ...call, context: context.id, lastWords, model: model?.id });
    context.results.set(toolCallId, answer?.text ?? call.text);
    return answer && { content: [{ type: "text", text: answer.text }], structuredContent };
  });
}
`;

async function hook(event: PiEvent): Promise<object | undefined> {
  const { cwd, command, text, exitCode, fullOutputPath: file, model } = event;
  const status = exitCode ? `\n\nCommand exited with code ${exitCode}` : "";
  const digest = await digestCommand({
    via: "pi",
    cwd,
    command,
    output: file ? { file } : { text: text.endsWith(status) ? text.slice(0, text.length - status.length) : text },
    exitCode,
    session: `pi/${event.context}`,
    model,
    said: [event.lastWords],
    shownChars: Buffer.byteLength(text),
    maxChars: SHOWN_CHARS,
  });
  return digest ? { text: status ? digest.trimEnd() + status : digest } : undefined;
}

export default {
  title: "pi",
  signs: { folders: [".pi/agent"] },
  hook,
  layout(place) {
    const folder = folderOf(place, place.project ? ".pi" : ".pi/agent", "PI_CODING_AGENT_DIR");
    const rules = RULES_FILES.map((name) => join(place.project ?? folder, name));
    return {
      parts: [pluginFile(place, "pi", join(folder, "extensions", "tc.js"), EXTENSION)],
      mcp: mcpEntry(place, join(folder, "mcp.json")),
      rules: { file: rules.find(isFile) ?? rules[1] },
      skills: join(folder, "skills"),
    };
  },
  selfTests({ program }, { text, folder, command }) {
    const event: PiEvent = { context: "doctor", cwd: folder, command, text, exitCode: 3 };
    return [{ route: "extension's hook", argv: [program, "hook", "pi"], event }];
  },
} satisfies Agent<PiEvent>;
