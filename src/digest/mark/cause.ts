// What makes two findings the same, and what caused one.
import { matchable } from "../lines.ts";
import type { Finding } from "./finding.ts";

/** A log's timestamp column, and the id of the process or thread that reports. Dates in a message are values. */
const REPORTER =
  /^\W{0,2}(?:[EFWI]?\d{2,4}(?:[-/]\d\d[-/]\d{2,4})?[T ]|[A-Z][a-z]{2} +\d\d? )?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[-+]\d\d:?\d\d)?\]?|^==\d+==|\(\d+\)(?= panicked)/;
const EXCEPTION = /\b(\w*(?:Error|Exception))(?=: +(.{12,})|\((["'])(.{12,}?)\3\))/g;
const MOST_CAUSE_CHARS = 2000;

/** The innermost exception of a failure. */
export interface RootCause {
  type: string;
  message: string;
  /** Whether the failure only quotes it, as in `assert not TypeError("…")`, or wraps it. */
  isWrapped: boolean;
}

/** The rows' text without the finding's own name and place. */
export function causeOf(
  texts: readonly string[],
  { headline, heading, name, place }: Finding,
  rows: readonly number[],
): string {
  const ownFile = heading === undefined ? undefined : matchable(texts[heading]).match(/\S+\.\w+/)?.[0];
  const own = [place, name, ownFile].filter((text): text is string => text !== undefined && text.length > 3);
  return [headline, ...rows.map((row) => texts[row].replace(/^[\s|~-]*\^[\s^~-]*/, ""))]
    .map((line) => own.reduce((rest, text) => rest.replace(text, ""), line.replace(REPORTER, "")))
    .map((line) => line.trim().replace(/\s{2,}/g, " "))
    .filter(Boolean)
    .join("\n");
}

export function rootCauseOf(cause: string): RootCause | undefined {
  const found = [...cause.slice(-MOST_CAUSE_CHARS).matchAll(EXCEPTION)].filter(([, type]) => !/Assert/.test(type));
  const innermost = found.at(-1);
  if (!innermost) return undefined;
  const [, type, stated, , quoted] = innermost;
  const isWrapped = quoted !== undefined || found.length > 1 || /Exception: Traceback|\(Traceback/.test(cause);
  return { type, message: stated ?? quoted, isWrapped };
}
