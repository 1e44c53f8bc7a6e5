// Names the formats in an output from its content; the command only adds to them.

import type { Format } from "../formats/schema.ts";
import { namesCommand, wordsOf } from "../shell/command.ts";
import { builtInFormat, formatOfSignature, formatsForCommand, signatureSet } from "./formats.ts";
import { forEachHit, type ScannedLines } from "./scan/scanned-lines.ts";
import type { DigestOptions } from "./types.ts";

/** From `row` on, until the next segment, this format's rules are tried before the other built-in ones. */
export interface Segment {
  row: number;
  format: Format;
}

export interface Recognition {
  filters: Format[];
  builtIns: Format[];
  segments: Segment[];
}

type Lines = Pick<ScannedLines, "texts" | "bytes">;

function applies(filter: Format, lines: Lines, { command = "", tool }: DigestOptions): boolean {
  const { commands = [], signatures = [] } = filter;
  if (filter.name === tool || (!commands.length && !signatures.length)) return true;
  if (namesCommand(commands, command)) return true;
  return signatures.some((signature) => lines.texts.some((text) => text.includes(signature)));
}

export function recognise(lines: Lines, options: DigestOptions): Recognition {
  const isEnabled = (name: string): boolean => options.formats?.[name]?.enabled !== false;
  const builtIns = new Set<Format>();
  const add = (name: string): Format | undefined => {
    const format = isEnabled(name) ? builtInFormat(name) : undefined;
    if (format) builtIns.add(format);
    return format;
  };

  const tool = options.tool?.toLowerCase();
  if (tool) add(tool);
  const segments: Segment[] = [];
  forEachHit(lines, signatureSet(), (row, signature) => {
    const name = formatOfSignature(signature);
    const format = name === segments.at(-1)?.format.name ? undefined : add(name);
    if (format) segments.push({ row, format });
  });

  const words = wordsOf(options.command ?? "");
  words.forEach((word, index) => {
    for (const name of [...formatsForCommand(word), ...formatsForCommand(`${word} ${words[index + 1]}`)]) add(name);
  });
  const filters = (options.filters ?? []).filter((filter) => isEnabled(filter.name) && applies(filter, lines, options));
  return { filters, builtIns: [...builtIns], segments };
}
