// What a filter does to the output as a whole: head, tail and messages.
import type { Format } from "../../formats/schema.ts";
import { matchable } from "../lines.ts";
import { type Draft, Precedence } from "./draft.ts";
import type { MarkedPart } from "./index.ts";

export function keepHeadAndTail(draft: Draft, formats: readonly Format[]): void {
  const format = formats.find(({ head, tail }) => head !== undefined || tail !== undefined);
  if (!format) return;
  const { head = 0, tail = 0 } = format;
  const rows = [...draft.kinds.keys()].filter((row) => draft.kinds[row] === "line" || draft.kinds[row] === "context");
  rows.forEach((row, index) => {
    draft.hide(row, undefined, format.name);
    if (index < head || index >= rows.length - tail) draft.mark(row, "kept", "must", Precedence.Other);
  });
}

/** A filter's words in place of the output. They are never used for a failed run. */
export function filterMessage({ part, texts, units, findings, formats }: MarkedPart): string | undefined {
  if (part.options.exitCode || findings.some(({ severity }) => severity === "failure")) return undefined;
  for (const format of formats) {
    const occurs = (source: string): boolean => {
      const pattern = format.compile(source);
      return texts.some((text) => pattern.test(matchable(text)));
    };
    const message = format.messages?.find(({ match, unless }) => occurs(match) && !(unless && occurs(unless)));
    if (message) return message.text;
    if (format.when_empty && units.every(({ tier }) => tier === "hidden")) return format.when_empty;
  }
  return undefined;
}
