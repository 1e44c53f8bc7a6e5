// The results of tools other than Bash and Read.
import { readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { CompressOptions } from "../../../compress/types.ts";
import { digestOf, hostShows } from "../../../conversation/tool-results/digest-of.ts";
import { maskSecrets } from "../../../store/secrets.ts";
import { writePrivate } from "../../../system/files.ts";
import { contextOf } from "./context.ts";
import { type ClaudeEvent, PREVIEW_CHARS, type Replacement, sessionFolder } from "./events.ts";
import { hasUsedShell } from "./notes.ts";

const LIMITS = { Grep: 20_000, other: 50_000 };
const OVERSIZE_NOTICE = /^Error: result \(.*?\) exceeds maximum allowed tokens\. Output has been saved to (.+)\.\n/;

interface TextBlock {
  type: string;
  text?: string;
}

function savedResults(event: ClaudeEvent): string | undefined {
  const folder = sessionFolder(event);
  return folder && join(folder, "tool-results");
}

/**
 * Digests a tool's text. `tc show` is named only to an agent that has run a command. Otherwise the
 * main agent gets a path to Read, and a subagent, which may lack that tool too, only lossless changes.
 */
async function forText(event: ClaudeEvent, text: string, hints: CompressOptions = {}): Promise<string | undefined> {
  const maxChars = event.tool_name === "Grep" ? LIMITS.Grep : LIMITS.other;
  const folder = event.agent_id ? undefined : savedResults(event);
  let copy: string | undefined;
  const retrieval = (id: string): string => {
    copy = join(folder ?? "", `tc-${id}.txt`);
    return `Read ${copy}`;
  };
  const digest = await digestOf({ text }, hints.command, () => ({
    ...contextOf(event),
    via: "claude",
    cwd: event.cwd,
    tool: event.tool_name,
    maxChars,
    hostTokens: text.length > maxChars ? hostShows(PREVIEW_CHARS) : undefined,
    ...hints,
    ...(process.env.TOKCUT_RETRIEVAL || hasUsedShell(event)
      ? {}
      : folder
        ? { retrieval }
        : { lossless: true, session: undefined }),
  }));
  if (digest && copy) writePrivate(copy, maskSecrets(text));
  return digest?.content;
}

async function forSearch(event: ClaudeEvent, found: { content?: string; filenames: string[] }): Promise<unknown> {
  if (found.content !== undefined) {
    const content = await forText(event, found.content);
    return content && { ...found, content };
  }
  const names = await forText(event, found.filenames.join("\n"));
  return names && { ...found, filenames: names.trimEnd().split("\n") };
}

async function forPage(event: ClaudeEvent, page: { result: string }): Promise<unknown> {
  const result = await forText(event, page.result);
  return result && { ...page, result };
}

/** The result that an oversize notice stands for. A server could write such a notice, so the path is checked. */
function savedBlocks(event: ClaudeEvent, notice: string): TextBlock[] | undefined {
  const path = OVERSIZE_NOTICE.exec(notice)?.[1];
  if (!path || dirname(resolve(path)) !== savedResults(event)) return undefined;
  const text = readFileSync(path, "utf8");
  return notice.includes("\nFormat: JSON array with schema: [{type: string, text: string}]")
    ? JSON.parse(text)
    : [{ type: "text", text }];
}

async function forMcp(event: ClaudeEvent, response: string | TextBlock[]): Promise<unknown> {
  // tc's own tools, and those that its proxy adds to another server, give text that was asked for in full.
  if (/^mcp__tc__|__tc_(?:show|help)$/.test(event.tool_name ?? "")) return undefined;
  if (typeof response === "string") {
    const saved = savedBlocks(event, response);
    if (!saved) return forText(event, response);
    return forText(event, saved.map(({ text }) => text).join("\n"), { hostTokens: hostShows(response.length) });
  }
  const blocks: TextBlock[] = [];
  for (const block of response) {
    const text = block.type === "text" && block.text ? await forText(event, block.text) : undefined;
    blocks.push(text ? { ...block, text } : block);
  }
  return blocks.some((block, index) => block !== response[index]) ? blocks : undefined;
}

const BY_TOOL: Record<string, (event: ClaudeEvent, response: never) => Promise<unknown>> = {
  Grep: forSearch,
  Glob: forSearch,
  WebFetch: forPage,
};

/** What the model is to get instead, if anything. */
export async function replaceResult(event: ClaudeEvent): Promise<Replacement | undefined> {
  const tool = event.tool_name ?? "";
  const replace = tool.startsWith("mcp__") ? forMcp : BY_TOOL[tool];
  const updatedToolOutput = await replace?.(event, event.tool_response as never);
  return updatedToolOutput ? { updatedToolOutput } : undefined;
}
