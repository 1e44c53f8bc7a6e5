// Labelled searches, and the trees that they are asked of.
import { execFileSync } from "node:child_process";
import { existsSync, linkSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";

export interface Case {
  id: string;
  /** The set that it is reported under. */
  source: string;
  repo: string;
  commit: string;
  folder?: string;
  query: string;
  /** The right files, from the repository's top. */
  files: string[];
  /** The text of lines that a fix changed. */
  lines?: string[];
}

const LARGEST_FILE = 1 << 20;

export const readCases = (path: string): Case[] =>
  readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

export const isRightFile = ({ files, folder = "" }: Case, path: string): boolean =>
  files.some((file) => `/${posix.join(folder, path)}`.endsWith(`/${file}`));

export const flatten = (text: string): string => text.replace(/\s+/g, " ");

/** The case's tree under `work`, checked out if it is not there yet. Trees share their files by hard links. */
export function treeOf({ repo, commit, folder = "." }: Case, clones: string, work: string): string {
  const tree = join(work, `${commit}-${folder.replaceAll("/", "+")}`);
  if (existsSync(tree)) return tree;
  const gitFolder = join(clones, repo.replace("/", "+"), "repo");
  const git = (args: string[], input?: string) =>
    execFileSync("git", ["-C", gitFolder, ...args], { input, maxBuffer: 1 << 30 });
  const listing = git(["ls-tree", "-r", "-z", `${commit}:${folder === "." ? "" : folder}`]).toString();
  const entries = Array.from(listing.matchAll(/100\d+ blob (\w+)\t([^\0]+)/g), ([, blob, path]) => ({ blob, path }));
  const stored = (blob: string) => join(work, "blobs", blob);
  const missing = [...new Set(entries.map(({ blob }) => blob))].filter((blob) => !existsSync(stored(blob)));
  mkdirSync(stored(""), { recursive: true });
  const contents = git(["cat-file", "--batch"], missing.map((blob) => `${blob}\n`).join(""));
  let at = 0;
  for (const blob of missing) {
    const start = contents.indexOf("\n", at) + 1;
    const size = Number(contents.toString("utf8", at, start).split(" ")[2] ?? -1);
    at = start + size + 1;
    writeFileSync(stored(blob), contents.subarray(start, size > LARGEST_FILE ? start : start + size));
  }
  for (const { blob, path } of entries) {
    mkdirSync(dirname(join(`${tree}.part`, path)), { recursive: true });
    linkSync(stored(blob), join(`${tree}.part`, path));
  }
  renameSync(`${tree}.part`, tree);
  return tree;
}
