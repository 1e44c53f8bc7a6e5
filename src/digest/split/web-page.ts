// A fetched web page becomes its readable text: no scripts, styles or tags.
import { limitsOf } from "../limits.ts";
import { remark } from "../render/markers.ts";
import { pickRows } from "../scan/scanned-lines.ts";
import type { Part } from "./part.ts";

const OPENS_PAGE = /^\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)\b/i;
/** Response headers or a progress meter may come first. */
const LEAD_ROWS = 60;
const UNREAD = new Set(["script", "style", "svg", "template"]);
const BLOCKS =
  /^(?:p|div|br|hr|li|tr|h[1-6]|title|pre|dt|dd|section|article|header|footer|nav|main|form|table|option|button|label|blockquote)$/;

/** The page's lines of text, each with the offset in `html` at which it starts. */
function readableLines(html: string): { text: string; offset: number }[] {
  const { Parser } = require("htmlparser2") as typeof import("htmlparser2");
  const lines: { text: string; offset: number }[] = [];
  let [unread, preformatted, isOpen] = [0, 0, false];
  const onTag = (name: string, step: number): void => {
    if (UNREAD.has(name)) unread += step;
    if (name === "pre") preformatted += step;
    if (BLOCKS.test(name)) isOpen = false;
    else if (isOpen && (name === "td" || name === "th") && step < 0) lines[lines.length - 1].text += "\t";
  };
  const add = (text: string): void => {
    if (isOpen) lines[lines.length - 1].text += text;
    else if (text.trim())
      isOpen = lines.push({ text: preformatted ? text : text.trimStart(), offset: parser.startIndex }) > 0;
  };
  const parser = new Parser({
    onopentagname: (name) => onTag(name, 1),
    onclosetag: (name) => onTag(name, -1),
    ontext(text) {
      if (unread > 0) return;
      (preformatted ? text.split("\n") : [text.replace(/\s+/g, " ")]).forEach((line, index) => {
        isOpen &&= index === 0;
        add(line);
      });
    },
  });
  parser.end(html);
  return lines;
}

export function unwrapWebPage(part: Part): Part | undefined {
  const { lines, options } = part;
  const start = lines.texts.slice(0, LEAD_ROWS).findIndex((text) => OPENS_PAGE.test(text.slice(0, 200)));
  // A small page may have been fetched for its markup.
  if (start < 0 || part.headings || lines.totalTokens <= limitsOf(options).budget / 2) return undefined;
  const readable = readableLines(lines.texts.slice(start).join("\n"));
  // The shell of an app has little but scripts, and then those are what there is to see.
  if (readable.length < 3) return undefined;
  const rows = [...Array(start).keys()];
  let [row, end] = [start, lines.texts[start].length];
  for (const { offset } of readable) {
    while (offset > end) end += lines.texts[++row].length + 1;
    rows.push(row);
  }
  const texts = [...lines.texts.slice(0, start), ...readable.map(({ text }) => text.trimEnd())];
  const headings = rows.map((_, index) => (index < start ? undefined : remark("the page's text, without its markup")));
  return { ...part, lines: pickRows(lines, rows, texts), headings, isRearranged: true, dropsText: true };
}
