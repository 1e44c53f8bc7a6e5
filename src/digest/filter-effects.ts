// What a filter does to the output as a whole: head, tail and messages.
import type { Format } from "../formats/schema.ts";
import { matchable } from "./lines.ts";
import { Role, type Sheet, Worth } from "./sheet.ts";

export function keepHeadAndTail(sheet: Sheet): void {
  const format = sheet.formats.find(({ head, tail }) => head !== undefined || tail !== undefined);
  if (!format) return;
  const { head = 0, tail = 0 } = format;
  const isOpen = (role: number): boolean => role === Role.Unknown || role === Role.Context || role === Role.Structured;
  const rows = [...sheet.roles.keys()].filter((row) => isOpen(sheet.roles[row]));
  rows.forEach((row, index) => {
    const isKept = index < head || index >= rows.length - tail;
    sheet.rate(row, isKept ? Worth.Listed : Worth.Noise);
    sheet.owners[row] = format.name;
  });
}

function occurs(sheet: Sheet, format: Format, source: string): boolean {
  const pattern = format.compile(source);
  return sheet.texts.some((text) => pattern.test(matchable(text)));
}

/** A filter's words in place of the output. They are never used for a failed run. */
export function filterMessage(sheet: Sheet): string | undefined {
  if (sheet.hasFailed) return undefined;
  for (const format of sheet.formats) {
    for (const { match, unless, text } of format.messages ?? []) {
      if (occurs(sheet, format, match) && !(unless && occurs(sheet, format, unless))) return text;
    }
    if (format.when_empty && sheet.worths.every((worth) => worth < Worth.Floor)) return format.when_empty;
  }
  return undefined;
}
