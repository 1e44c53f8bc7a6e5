// Reads the manual's Markdown.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../support/tc.ts";

const FENCED = /^( *)```(\w*)(?: title="([^"]*)")?\n(.*?)^\1```$/gms;

export const PAGES = ["*.md", "docs/*.md"].flatMap((glob) => [...new Bun.Glob(glob).scanSync(ROOT)]).sort();

export const textOf = (page) => readFileSync(join(ROOT, page), "utf8");

export const proseOf = (markdown) => markdown.replace(FENCED, "");

export const blocksOf = (markdown) =>
  Array.from(markdown.matchAll(FENCED), ([, indent, language, title, code]) => ({
    language,
    title,
    code: code.replace(new RegExp(`^${indent}`, "gm"), ""),
  }));
