// Cursor lets a hook replace an MCP tool's result, but not a command's. Its events do not tell of a rewind,
// so there is no context memory.
import { join } from "node:path";
import { digestOf } from "../../conversation/tool-results/digest-of.ts";
import { powerShellWord } from "../../system/dialects.ts";
import { IS_WINDOWS } from "../../system/windows.ts";
import { inHostShell, posixHookCall } from "./setup/hook-command.ts";
import { folderOf, mcpEntry } from "./setup/standard-parts.ts";
import type { Agent, Entry, Place } from "./types.ts";

interface CursorEvent {
  workspace_roots?: string[];
  model?: string;
  tool_name: string;
  /** An MCP result as JSON. */
  tool_output: string;
}

/** The event does not name the server. These may be tc's own tools, whose text was asked for in full. */
const MAY_BE_TC = /^MCP:(?:show|recall|compress|read|map|grep|search|refs|run|list_directory|list_outputs|tc_\w+)$/;

async function hook({ tool_name, tool_output, model, workspace_roots }: CursorEvent): Promise<object | undefined> {
  if (!tool_name.startsWith("MCP:") || MAY_BE_TC.test(tool_name)) return undefined;
  const result: { content?: { type: string; text: string }[] } = JSON.parse(tool_output);
  // Cursor turns every block of a replacement into text, which would spoil a picture.
  if (!result.content?.every(({ type }) => type === "text")) return undefined;
  const details = { via: "cursor", cwd: workspace_roots?.[0], tool: tool_name, readerModel: model };
  const content = [];
  for (const block of result.content) {
    const digest = await digestOf({ text: block.text }, undefined, () => details);
    content.push(digest ? { ...block, text: digest.content } : block);
  }
  return Bun.deepEquals(content, result.content) ? undefined : { updated_mcp_tool_output: { ...result, content } };
}

/** One simple command, since Cursor appends a here-document to it, or on Windows pipes into it in PowerShell. */
const commandAt = (place: Place): string =>
  IS_WINDOWS ? `& ${powerShellWord(place.program)} hook cursor` : posixHookCall(place, "cursor");

export default {
  title: "Cursor",
  signs: { programs: ["cursor", "cursor-agent"], folders: [".cursor"] },
  hook,
  layout(place) {
    const folder = folderOf(place, ".cursor");
    const entry: Entry = {
      kind: "item",
      name: "postToolUse hook",
      file: join(folder, "hooks.json"),
      at: ["hooks", "postToolUse"],
      value: { command: commandAt(place), matcher: "^MCP:" },
      isOurs: (found) => String((found as { command?: unknown } | null)?.command).endsWith(" hook cursor"),
      requires: { version: 1 },
    };
    // The user's own rules are kept in Cursor's settings, not in a file.
    const rules = { file: join(folder, "rules", "tc.mdc"), header: "---\nalwaysApply: true\n---\n" };
    return {
      parts: [entry],
      needsMcp: true,
      mcp: mcpEntry(place, join(folder, "mcp.json")),
      rules: place.project ? rules : undefined,
      skills: join(folder, "skills"),
    };
  },
  selfTests(place, { text, folder }) {
    const tool_output = JSON.stringify({ content: [{ type: "text", text }] });
    const event: CursorEvent = { workspace_roots: [folder], tool_name: "MCP:check", tool_output };
    return [{ route: "hook", argv: inHostShell(commandAt(place)), event }];
  },
} satisfies Agent<CursorEvent>;
