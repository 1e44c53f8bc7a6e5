import { statSync } from "node:fs";
import { posix, resolve } from "node:path";
import type { RE2JS } from "re2js";
import { counted } from "../../digest/lines.ts";
import { messageOf, UserError } from "../../system/errors.ts";
import { decodeText, loadBytes, loadText, onPath } from "../source.ts";
import { walkFiles } from "../walk.ts";
import { Page, type PageOptions, printable } from "./page.ts";

export interface GrepOptions extends PageOptions {
  /** Only files whose name matches, or whose path in the folder does if it holds a `/`. `!` negates. */
  glob?: string;
  /** Lines to show around each match. */
  context?: number;
  /** Whether the pattern is plain text. */
  literal?: boolean;
  /** The most matches to show. The others are counted. */
  limit?: number;
  signal?: AbortSignal;
}

const MAX_PATTERN_CHARS = 10_000;
const MAX_CONTEXT = 100;
const MAX_LINE_CHARS = 1000;
const MAX_SECONDS = 30;
const MAX_NAMED_FILES = 30;
/** How often a server gets to answer other calls, and to cancel this one. */
const PAUSE_EVERY_MS = 50;

async function compile(pattern: string, isLiteral = false): Promise<RE2JS> {
  if (pattern.length > MAX_PATTERN_CHARS) throw new UserError(`the pattern is over ${MAX_PATTERN_CHARS} characters`);
  return (await import("../../config/filters.ts")).linearPattern(
    isLiteral ? pattern.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&") : pattern,
  );
}

function filesIn(path: string, cwd: string, glob?: string): string[] {
  const absolute = resolve(cwd, path);
  if (!onPath(path, () => statSync(absolute)).isDirectory()) return [path];
  const wanted = glob ? new Bun.Glob(glob) : undefined;
  return walkFiles(absolute)
    .filter((file) => wanted?.match(glob?.includes("/") ? file : posix.basename(file)) ?? true)
    .map((file) => posix.join(path, file));
}

/** A long line is shown around its match, with the columns that `read` can go on from. */
function excerpt(line: string, regex: RE2JS): string {
  if (line.length <= MAX_LINE_CHARS) return line;
  const matcher = regex.matcher(line);
  const from = Math.max(0, (matcher.find() ? matcher.start() : 0) - MAX_LINE_CHARS / 4);
  const shown = line.slice(from, from + MAX_LINE_CHARS).toWellFormed();
  return `[columns ${from + 1}-${from + shown.length} of ${line.length}] ${shown}`;
}

/** Offers each match of one file to the page, and returns how many came after the page was full. */
function searchText(file: string, text: string, regex: RE2JS, context: number, page: Page): number {
  const lines = text.split(/\r?\n/);
  if (lines.at(-1) === "") lines.pop();
  let [next, left] = [-1, 0];
  for (const [index, line] of lines.entries()) {
    if (!regex.test(line)) continue;
    if (page.isFull) left++;
    page.offer(() => {
      let item = next < 0 ? `${printable(file)}\n` : context && index - context > next ? "--\n" : "";
      for (next = Math.max(next, index - context, 0); next <= index + context && next < lines.length; next++) {
        item += `${next + 1}\t${excerpt(lines[next], regex)}\n`;
      }
      return item;
    });
  }
  return left;
}

function someOf(items: readonly string[]): string {
  const more = items.length - MAX_NAMED_FILES;
  return items.slice(0, MAX_NAMED_FILES).join(", ") + (more > 0 ? `, and ${counted(more, "more files")}` : "");
}

/**
 * The numbered lines that match an RE2 pattern, under their files' paths, in a file or in the files of
 * a folder that git would not ignore. Time is linear in the text, whatever the pattern.
 */
export async function grep(pattern: string, path = ".", options: GrepOptions = {}): Promise<string> {
  const { cwd = ".", context = 0, glob, signal, skip } = options;
  if (context > MAX_CONTEXT) throw new UserError(`the context is at most ${MAX_CONTEXT} lines`);
  const regex = await compile(pattern, options.literal);
  const files = filesIn(path, cwd, glob);
  const page = new Page(skip, options.limit);
  const [unshown, unread]: string[][] = [[], []];
  const deadline = performance.now() + MAX_SECONDS * 1000;
  let [visited, binary, pausedAt] = [0, 0, performance.now()];

  for (const file of files) {
    if (performance.now() - pausedAt > PAUSE_EVERY_MS) {
      await Bun.sleep(1);
      signal?.throwIfAborted();
      pausedAt = performance.now();
      if (pausedAt > deadline) break;
    }
    visited++;
    try {
      const text = file === path ? loadText(file, cwd) : decodeText(loadBytes(file, cwd));
      const left = text === undefined ? 0 : searchText(file, text, regex, context, page);
      if (left) unshown.push(`${printable(file)} (${left})`);
      if (text === undefined) binary++;
    } catch (error) {
      if (file === path) throw error;
      unread.push(messageOf(error));
    }
  }

  const notes = page.notes("matches");
  if (!page.total) {
    const scope = files[0] === path ? "" : `; not searched: ignored files, links${binary ? ", binary files" : ""}`;
    notes.push(`no match in ${counted(visited - binary - unread.length, "files")}${scope}`);
  }
  if (unshown.length) notes.push(`the others are in ${someOf(unshown)}`);
  if (unread.length) notes.push(`not searched: ${someOf(unread)}`);
  if (visited < files.length) notes.push(`stopped after ${MAX_SECONDS} s at file ${visited} of ${files.length}`);
  return page.render(notes);
}
