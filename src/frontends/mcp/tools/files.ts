import * as z from "zod";
import { grep } from "../../../code/grep/grep.ts";
import { listFolder } from "../../../code/grep/list.ts";
import { repositoryMap } from "../../../code/map.ts";
import { outline } from "../../../code/outline.ts";
import { read } from "../../../code/read.ts";
import { findSymbols } from "../../../code/symbol/index.ts";
import { UserError } from "../../../system/errors.ts";
import type { Call } from "../call.ts";
import { tool } from "../tool.ts";

const text = z.string().optional();
const count = z.int().min(0).optional();
const positive = z.int().min(1).optional();

function retrieval(path: string, range: string): string {
  return `read tool, path=${path} range=${range}`;
}

export const readTool = tool({
  description: "Exact numbered lines of a file, its outline, or a symbol's definition in a file or folder.",
  input: { path: text, range: text.describe("A-B"), column: positive, outline: z.boolean().optional(), symbol: text },
  async call({ path, range, column, symbol, outline: brief }, { workspace }: Call) {
    if (!path && !symbol) throw new UserError("give a path or a symbol");
    const [place, options] = [workspace.locate(path), { cwd: workspace.cwd, retrieval }];
    const locate = (file: string): string => workspace.locate(file);
    if (symbol) return (await findSymbols([symbol], [place], { ...options, brief, locate })).content;
    return (await (brief ? outline(place, { ...options, range }) : read(place, { ...options, range, column }))).content;
  },
});

export const mapTool = tool({
  description: "A repository's main files and definitions, ranked by query.",
  input: { path: text, query: text, budget: positive },
  async call({ path, ...options }, { workspace }: Call) {
    return (await repositoryMap(workspace.locate(path), { ...options, cwd: workspace.cwd, retrieval })).content;
  },
});

export const grepTool = tool({
  description: "Lines that match an RE2 pattern; (?i) ignores case. Obeys .gitignore.",
  input: { pattern: z.string().min(1), path: text, glob: text, context: count, skip: count },
  call: ({ pattern, path, ...options }, { workspace, signal }: Call) =>
    grep(pattern, workspace.locate(path), { ...options, cwd: workspace.cwd, signal }),
});

export const listDirectoryTool = tool({
  description: "A folder's entries.",
  input: { path: text, depth: positive, skip: count },
  call: ({ path, ...options }, { workspace }: Call) =>
    listFolder(workspace.locate(path), { ...options, cwd: workspace.cwd }),
});
