// Adds a part to a file's text, or takes it out. No file and an empty one are both "".
import { UserError } from "../../../system/errors.ts";
import type { Block, OwnFile, Part } from "../types.ts";
import { addToJson, removeFromJson } from "./json.ts";
import { OWN_FILE_MARK } from "./standard-parts.ts";
import { addToToml, removeFromToml } from "./toml.ts";
import { addToYaml, removeFromYaml } from "./yaml.ts";

const BYTE_ORDER_MARK = "\ufeff";

function addFile(text: string, part: OwnFile): string {
  if (text && !text.includes(OWN_FILE_MARK)) throw new UserError("it was not written by tc");
  return part.text;
}

const marksOf = ({ name }: Block): [string, string] => [`<!-- tc ${name} -->\n`, `<!-- end of tc ${name} -->`];

/** The text before and after the block, if it is there. */
function around(text: string, block: Block): [before: string, after: string] | undefined {
  const [opening, closing] = marksOf(block);
  const [from, to] = [text.indexOf(opening), text.indexOf(closing)];
  if (from < 0 && to < 0) return undefined;
  if (from < 0 || to < from) throw new UserError(`the marks around tc's ${block.name} do not pair up`);
  return [text.slice(0, from), text.slice(to + closing.length + 1)];
}

function addBlock(text: string, block: Block): string {
  const [opening, closing] = marksOf(block);
  const start = text || (block.header ?? "");
  const gap = start && (start.endsWith("\n") ? "\n" : "\n\n");
  const [before, after] = around(text, block) ?? [start + gap, ""];
  return `${before}${opening}${block.text}${closing}\n${after}`;
}

function removeBlock(text: string, block: Block): string {
  const sides = around(text, block);
  if (!sides) return text;
  const [before, after] = sides;
  const rest = before ? before.replace(/\n\n$/, "\n") + after : after.replace(/^\n/, "");
  return rest === block.header ? "" : rest;
}

/** Edits plain text with "\n" line ends, and gives the file back its own, and its byte order mark. */
function asSaved(text: string, edit: (plain: string) => string): string {
  const mark = text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "";
  const lineEnd = text.includes("\r\n") ? "\r\n" : "\n";
  const plain = text.slice(mark.length).replaceAll("\r\n", "\n");
  const edited = edit(plain);
  return edited === plain ? text : edited && mark + edited.replaceAll("\n", lineEnd);
}

/** `text` with the part in it, once and up to date. */
export function addPart(text: string, part: Part): string {
  if (part.kind === "file") return addFile(text, part);
  return asSaved(text, (plain) => {
    if (part.kind === "block") return addBlock(plain, part);
    if (part.kind === "rewrite") return part.add(plain);
    if (part.file.endsWith(".yaml")) return addToYaml(plain, part);
    return part.file.endsWith(".toml") ? addToToml(plain, part) : addToJson(plain, part);
  });
}

/** `text` without the part. What is not tc's stays. */
export function removePart(text: string, part: Part): string {
  if (part.kind === "file") return text.includes(OWN_FILE_MARK) ? "" : text;
  return asSaved(text, (plain) => {
    if (part.kind === "block") return removeBlock(plain, part);
    if (part.kind === "rewrite") return part.remove(plain);
    if (part.file.endsWith(".yaml")) return removeFromYaml(plain, part);
    return part.file.endsWith(".toml") ? removeFromToml(plain, part) : removeFromJson(plain, part);
  });
}
