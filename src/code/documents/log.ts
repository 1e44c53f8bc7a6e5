import { counted } from "../../digest/lines.ts";
import { foldLines } from "../../kernel/index.ts";
import { cleanText } from "../../kernel/scanner.ts";
import { condensed, type Line, linesOf } from "../text.ts";
import type { Found, Reader } from "../types.ts";

const TIME =
  /\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?(?:Z|[+-]\d\d:?\d\d)?|\d\d\/[A-Z][a-z]{2}\/\d{4}(?::\d\d){3}|[A-Z][a-z]{2} [ \d]\d \d\d:\d\d:\d\d|\b\d\d:\d\d:\d\d\b/;
const ERROR =
  /(?:ERROR|FATAL|CRITICAL|SEVERE|PANIC|FAIL(?:ED)?)\b|\b(?:[Ee]rror|[Ff]atal|panic)(?::|\])|level"?[=:] ?"?(?:error|fatal)|(?:Error|Exception):|" 5\d\d /;
const LONGEST_LINE = 200;
const MOST_FOLDED = 100_000;

/** The time span, and the first of each kind of error line with how often it occurs. */
export default {
  find(text) {
    let [firstTime, lastTime]: (string | undefined)[] = [];
    const errors: Line[] = [];
    let errorCount = 0;
    for (const line of linesOf(text)) {
      const head = line.text.slice(0, LONGEST_LINE * 5);
      lastTime = TIME.exec(head)?.[0] ?? lastTime;
      firstTime ??= lastTime;
      if (ERROR.test(head) && errorCount++ < MOST_FOLDED) errors.push({ ...line, text: head });
    }
    const raw = Buffer.from(errors.map((line) => `${line.text}\n`).join(""));
    const cleaned = cleanText(raw).split("\n", errors.length);
    const { twins } = foldLines(cleaned);
    const found = [...Map.groupBy(errors.keys(), (index) => twins[index]).values()].map(([index, ...alike]): Found => {
      const name = condensed(cleaned[index], LONGEST_LINE);
      const signature = alike.length ? `${name} [and ${alike.length} like it]` : name;
      return { kind: "error", name, signature, from: errors[index].from, signatureTo: 0, to: errors[index].to };
    });
    const listed = errorCount > MOST_FOLDED ? `, of which the first ${MOST_FOLDED} are grouped below` : "";
    const span = firstTime ? [`from ${firstTime} to ${lastTime}`] : [];
    return { found, facts: [...span, `${counted(errorCount, "lines")} marked as an error${listed}`] };
  },
} satisfies Reader;
