import * as z from "zod";
import { grep } from "../../../code/grep/grep.ts";
import { listFolder } from "../../../code/grep/list.ts";
import { repositoryMap } from "../../../code/map/index.ts";
import { outlineFiles } from "../../../code/outline.ts";
import { readFiles } from "../../../code/read.ts";
import { findReferences } from "../../../code/refs.ts";
import { search } from "../../../code/search/search.ts";
import { findSymbols } from "../../../code/symbol/index.ts";
import { type FileTarget, fileTargets } from "../../../code/targets.ts";
import { compress } from "../../../compress/index.ts";
import { UserError } from "../../../system/errors.ts";
import { shellWord } from "../../../system/shell.ts";
import type { Call } from "../call.ts";
import { retrievalBy, tool } from "../tool.ts";

const text = z.string().optional();
const count = z.int().min(0).optional();
const positive = z.int().min(1).optional();

function retrieval(path: string, range: string): string {
  return `read tool, path=${path} range=${range}`;
}

/**
 * A server cannot see its client compact a conversation or start a subagent, so it never assumes what a reader still
 * has. It refers back only within a session that the call itself names.
 */
const session = text.describe("as for compress");

async function remembered(content: string, name: string, args: { session?: string }, cwd: string): Promise<string> {
  if (!args.session) return content;
  const command = `tc ${name} ${shellWord(JSON.stringify(args))}`;
  const options = { session: args.session, command, cwd, tool: "code", via: "mcp", retrieval: retrievalBy("show") };
  return (await compress(content, options)).content;
}

export const readTool = tool({
  description: "Exact lines or outlines of files, or symbols' source. more: other path:A-B or symbols.",
  input: {
    path: text,
    range: text.describe("A-B"),
    column: positive,
    outline: z.boolean().optional(),
    symbol: text,
    more: z.array(z.string()).optional(),
    session,
  },
  async call(args, { workspace }: Call) {
    const { path, range, column, symbol, outline: brief, more = [] } = args;
    if (!path && !symbol && !more.length) throw new UserError("give a path or a symbol");
    const options = { cwd: workspace.cwd, retrieval };
    const locate = (file?: string): string => workspace.locate(file);
    const targets = (): FileTarget[] => {
      const all = [
        ...(path && range ? [{ path, range }] : []),
        ...targetsOf([range ? "" : (path ?? ""), ...more], workspace.cwd),
      ];
      return all.map((target) => ({ ...target, path: locate(target.path) }));
    };
    const { content } = await (symbol
      ? findSymbols([symbol, ...more], [locate(path)], { ...options, brief, locate })
      : brief
        ? outlineFiles(targets(), options)
        : readFiles(targets(), { ...options, column }));
    return remembered(content, "read", args, workspace.cwd);
  },
});

const targetsOf = (operands: string[], cwd: string): FileTarget[] =>
  operands.some(Boolean) ? fileTargets(operands, cwd) : [];

export const searchTool = tool({
  description: "Source that best matches words, a name, an error or an issue.",
  input: { query: z.string(), path: text, budget: positive },
  async call({ query, path, budget }, { workspace }: Call) {
    return (await search(query, { budget, in: workspace.locate(path), cwd: workspace.cwd })).content;
  },
});

export const refsTool = tool({
  description: "A name's uses, by caller.",
  input: { name: z.string(), path: text, budget: positive },
  async call({ name, path, budget }, { workspace }: Call) {
    return (await findReferences(name, { budget, in: workspace.locate(path), cwd: workspace.cwd })).content;
  },
});

export const mapTool = tool({
  description: "A folder's main files and definitions.",
  input: { path: text, query: text, budget: positive },
  async call({ path, ...options }, { workspace }: Call) {
    return (await repositoryMap(workspace.locate(path), { ...options, cwd: workspace.cwd, retrieval })).content;
  },
});

export const grepTool = tool({
  description: "Lines that match an RE2 pattern; (?i) ignores case.",
  input: {
    pattern: z.string().min(1),
    literal: z.boolean().optional(),
    path: text,
    glob: text,
    context: count,
    limit: positive,
    skip: count,
    session: text,
  },
  async call(args, { workspace, signal }: Call) {
    const content = await grep(args.pattern, workspace.locate(args.path), { ...args, cwd: workspace.cwd, signal });
    return remembered(content, "grep", args, workspace.cwd);
  },
});

export const listDirectoryTool = tool({
  description: "A folder's entries.",
  input: { path: text, depth: positive, skip: count },
  call: ({ path, ...options }, { workspace }: Call) =>
    listFolder(workspace.locate(path), { ...options, cwd: workspace.cwd }),
});
