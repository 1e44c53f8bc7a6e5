// The parts of an output that differ in every run and say nothing. Two runs may be called the same despite these alone.
import type { Format, Pattern } from "../formats/schema.ts";
import { builtInFormat, GENERIC } from "./formats.ts";

/** Patterns are not tried on longer lines, which bounds their time. */
const LONGEST_LINE = 600;
const FEWEST_LOG_LINES = 3;
const CLOCK = String.raw`(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?`;
const LEVEL = "TRACE|DEBUG|INFO|NOTICE|LOG|WARN|WARNING|ERROR|FATAL|CRITICAL";
/** A time at the start of a line is a log's if it is in brackets or a level follows. Otherwise it may be a table's data. */
const TIMESTAMP = new RegExp(String.raw`^\[${CLOCK}\]|^${CLOCK}(?=[^,|\t]{0,30}[\s[](?:${LEVEL})\b)`);

/** The `timing` patterns of the formats with these names, a user's filter before a built-in one, and of any tool. */
export function timingPatterns(names: readonly string[], filters: readonly Format[] = []): Pattern[] {
  return [...new Set([...names, GENERIC])]
    .flatMap((name) => filters.find((filter) => filter.name === name) ?? builtInFormat(name) ?? [])
    .flatMap((format) => [format.timing ?? []].flat().map((source) => format.compile(source)));
}

/** The lines without a log's timestamp column, and without the `time` group of the first pattern that matches. */
export function withoutTiming(lines: readonly string[], patterns: readonly Pattern[]): string[] {
  const isLog = lines.filter((line) => TIMESTAMP.test(line)).length >= FEWEST_LOG_LINES;
  return lines.map((whole) => {
    const line = isLog ? whole.replace(TIMESTAMP, "") : whole;
    if (line.length > LONGEST_LINE) return line;
    for (const pattern of patterns) {
      const match = pattern.exec(line);
      const time = match?.groups?.time;
      if (!time) continue;
      const at = line.indexOf(match[0]) + match[0].lastIndexOf(time);
      return line.slice(0, at) + line.slice(at + time.length);
    }
    return line;
  });
}
