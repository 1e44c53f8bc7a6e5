import { type Dirent, readdirSync } from "node:fs";
import { join, posix, resolve } from "node:path";
import { onPath } from "../source.ts";
import { walkFiles } from "../walk.ts";
import { Page, type PageOptions, printable } from "./page.ts";

export interface ListFolderOptions extends PageOptions {
  /** How many levels to list. The default is 1. */
  depth?: number;
}

/** The folders under `root` that hold a file which git would not ignore. */
function foldersWithFiles(root: string): Set<string> {
  const folders = new Set(["."]);
  for (const file of walkFiles(root)) {
    for (let folder = posix.dirname(file); !folders.has(folder); folder = posix.dirname(folder)) folders.add(folder);
  }
  return folders;
}

/**
 * Every entry of a folder, hidden and ignored ones too, with `/` after a folder and `@` after a link.
 * Deeper levels are indented. Links and ignored folders are named but not entered.
 */
export function listFolder(path = ".", { cwd = ".", depth = 1, skip }: ListFolderOptions = {}): string {
  const root = resolve(cwd, path);
  const entriesOf = (folder: string): Dirent[] =>
    onPath(join(path, folder), () => readdirSync(join(root, folder), { withFileTypes: true }));
  const top = entriesOf(".");
  const entered = depth > 1 ? foldersWithFiles(root) : new Set<string>();
  const page = new Page(skip);

  const visit = (folder: string, entries: Dirent[], level: number): void => {
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const inner = posix.join(folder, entry.name);
      const opens = entry.isDirectory() && level + 1 < depth;
      const mark = entry.isDirectory() ? "/" : entry.isSymbolicLink() ? "@" : "";
      const note = opens && !entered.has(inner) ? " [ignored or without files]" : "";
      page.offer(() => {
        // A later page starts inside a folder whose name was on an earlier one.
        const heading = level && !page.shown ? `[in ${printable(folder)}/]\n` : "";
        return `${heading}${"  ".repeat(level)}${printable(entry.name)}${mark}${note}\n`;
      });
      if (opens && !note) visit(inner, entriesOf(inner), level + 1);
    }
  };
  visit(".", top, 0);
  return page.render(page.total ? page.notes("entries") : [`${path} is empty`]);
}
