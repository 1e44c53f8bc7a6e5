// A user's regular expression, searched for in linear time. The runtime's engine is fast but can backtrack for ever,
// so it only looks for a part that has no repeats. The linear engine then reads the few lines that hold that part.
import { messageOf, UserError } from "../system/errors.ts";

export type Match = readonly [start: number, end: number];

export interface Pattern {
  /** A place, from `from` on, in the first line of `text` that may match; or -1. */
  candidate(text: string, from: number): number;
  /** The first match in one line, from `from` on. */
  match(line: string, from: number): Match | undefined;
}

const TOKEN =
  /\\[pP]\{[^}]*\}|\\u\w{4}|\\x\w{2}|\\c?.|\[(?:\\.|[^\]\\])*\]|\((?:\?:|\?<\w+>)?|(?:[*+?]|\{\d+(?:,\d*)?\})\??|./gs;
const REPEAT = /^(?:[*+?]|\{(\d+)(?:,\d*)?\})\??$/;
/** Syntax that the two engines read differently. */
const DIALECT = /\(\?[^:<]|\\[pPQAzk\d]|\\[ux]\{|\[\[:|\[\^?\]|[\ud800-\udfff]/;
const MOST_COPIES = 16;

/** A plain character rules out more text than a class does. */
const weightOf = (run: readonly string[]): number =>
  run.reduce(
    (sum, atom) => sum + (/^(?:[^.^$]|\\\W)$/.test(atom) ? 4 : atom.startsWith("(") ? 6 : Number(atom !== ".")),
    0,
  );

/** Reads up to the end of a group. Returns a pattern without repeats that every match holds, or "" if there is none. */
function requiredPart(tokens: string[]): string {
  const alternatives: string[] = [];
  let runs: string[][] = [[]];
  for (let token = tokens.shift(); ; token = tokens.shift()) {
    if (token === undefined || token === ")" || token === "|") {
      alternatives.push(runs.reduce((best, run) => (weightOf(run) > weightOf(best) ? run : best)).join(""));
      if (token !== "|") return alternatives.includes("") ? "" : alternatives.join("|");
      runs = [[]];
      continue;
    }
    const inner = token.startsWith("(") ? requiredPart(tokens) : undefined;
    const repeat = REPEAT.exec(tokens[0] ?? "");
    if (repeat) tokens.shift();
    const least = repeat ? Math.min(MOST_COPIES, Number(repeat[1] ?? repeat[0].startsWith("+"))) : 1;
    if (inner !== undefined) runs.push(inner && least ? [`(?:${inner})`] : [], []);
    else {
      const copies: string[] = Array(least).fill(token);
      runs[runs.length - 1].push(...copies);
      if (repeat) runs.push(copies);
    }
  }
}

function searchFrom(expression: RegExp, text: string, from: number): RegExpExecArray | null {
  expression.lastIndex = from;
  return expression.exec(text);
}

/** For an expression without repeats or groups. */
export function nativePattern(source: string, ignoreCase = false): Pattern {
  const [inText, inLine] = ["gm", "g"].map((flags) => new RegExp(source, ignoreCase ? `${flags}i` : flags));
  return {
    candidate: (text, from) => searchFrom(inText, text, from)?.index ?? -1,
    match(line, from) {
      const found = searchFrom(inLine, line, from);
      return found ? [found.index, inLine.lastIndex] : undefined;
    },
  };
}

async function linear(source: string, tokens: string[], ignoreCase: boolean): Promise<Pattern> {
  const expression = (await import("../config/filters.ts")).linearPattern(ignoreCase ? `(?i)${source}` : source);
  const { candidate } = nativePattern(DIALECT.test(source) ? "" : requiredPart(tokens), ignoreCase);
  return {
    candidate,
    match(line, from) {
      if (candidate(line, from) < 0 || !expression.test(line)) return undefined;
      const matcher = expression.matcher(line);
      return matcher.find(from) ? [matcher.start(), matcher.end()] : undefined;
    },
  };
}

export async function compilePattern(source: string, ignoreCase = false): Promise<Pattern> {
  const tokens: string[] = source.match(TOKEN) ?? [];
  const canBacktrack = tokens.some((token) => token.startsWith("(") || REPEAT.test(token));
  try {
    return canBacktrack ? await linear(source, tokens, ignoreCase) : nativePattern(source, ignoreCase);
  } catch (error) {
    const cause = messageOf(error).replace(/^Invalid regular expression: |\.$/g, "");
    throw new UserError(
      `${source} is not a usable regular expression: ${cause}. Put a backslash before a character that means itself.`,
    );
  }
}
