// How surely each line of a chain's output reads as a tool's, and not as a line of a file that was read.
import type { ReadStep } from "../../shell/chain.ts";
import { GENERIC } from "../formats.ts";
import { matchable } from "../lines.ts";
import { firstRules, keywordsIn } from "../mark/match.ts";
import { recognise } from "../recognise.ts";
import type { ScannedLines } from "../scan/scanned-lines.ts";
import type { DigestOptions } from "../types.ts";
import { isCodeLike, isDeclaration } from "../untouched.ts";
import { withoutAnyPrefix } from "./prefix-words.ts";

export const Evidence = { None: 0, Weak: 1, Strong: 2 } as const;

/** The starts of diffs, matches, commits, listings, tables and logs, whichever tool printed them. */
const LISTING =
  /^(?:diff -\S+ \S+ \S+$|(?:---|\+\+\+) \S+\t\d|@@ -\d|\^?[0-9a-f]{7,12} (?:\S+ +)?\(.* \d{4}-\d\d-|[*|][*|/\\ ]* [0-9a-f]{7,12} |[\w./@-]+\.\w+[:-]\d+[:-]|\d+:\s|commit [0-9a-f]{40}|[-d][-r][-w][-x][-r]\S{5} |[0-9a-f]{7,12} \w+:? |(?:[A-Z][A-Z -]*[A-Z] {2,}){3}|(?:\w[^\t]*\t){5}|[├└]── |\[?(?:\d{4}-\d\d-\d\d[T ]|[A-Z][a-z]{2} [ \d]\d )\d\d:\d\d:\d\d)/;
/** Paths, system calls, packages and rows of values. A script has a few such lines too, so only many count. */
const LISTED =
  /^(?:\.\/\S+$|(?:\d+ +|\[pid +\d+\] )?\w+\(.*\) += [-\d?]|[a-z]{2} {2}\S+ {2,}\d|(?:[^\s,]*,){5}[^\s,]*$|(?: [^|]+ \|){3})/;
const REPORT = /^(?:Traceback \(|={5,} )/;
const MANIFEST_START = /^apiVersion: \S+$/;
const JSON_START = /^\[?\{"\w+":|^[[{]\n +["{]/;
const JSON_LINE = /^\s*(?:"|[[\]{}])/;
const JSON_FILE = /\.(?:json[c5l]?|ipynb|lock|webmanifest|\w+rc)\b/;
/** As `parallel --tag` prints it. */
const TAG = /^[A-Za-z./]\S*\t/;
const SHORTEST_EVIDENCE = 6;

export function startsJson(texts: readonly string[], row: number): boolean {
  return JSON_START.test(`${matchable(texts[row])}\n${texts[row + 1]?.slice(0, 20)}`);
}

/**
 * An `Evidence` for each row. `options` has the commands that are no reads. With `ignoresListings`, only what a build,
 * a test run or a linter prints counts.
 */
export function evidenceIn(
  lines: ScannedLines,
  options: DigestOptions,
  reads: readonly ReadStep[],
  ignoresListings: boolean,
): Uint8Array {
  const { texts } = lines;
  const recognition = recognise(lines, options);
  const bare = texts.map((text) => withoutAnyPrefix(text).replace(TAG, ""));
  const rules = firstRules(bare, keywordsIn(lines), recognition);
  const tools = recognition.builtIns.filter(({ name }) => !ignoresListings || name !== "git");
  const signatures = tools.flatMap((format) => format.signatures ?? []);
  const [readsJson, readsNumbered, readsYaml] = [JSON_FILE, /\b(?:e?grep|rg) /, /\.(?:ya?ml|tpl)\b/].map((pattern) =>
    reads.some(({ command }) => pattern.test(command)),
  );
  return Uint8Array.from(texts, (whole, row) => {
    const [text, rule] = [matchable(whole), rules[row]];
    if (readsNumbered && /^\d+:/.test(text)) return Evidence.None;
    if (readsJson && JSON_LINE.test(text) && !/^\[\w/.test(text)) return Evidence.None;
    if (LISTING.test(text)) return ignoresListings ? Evidence.None : Evidence.Strong;
    if (REPORT.test(text) || startsJson(texts, row) || (!readsYaml && MANIFEST_START.test(text)))
      return Evidence.Strong;
    if (signatures.some((signature) => text.startsWith(signature))) return Evidence.Strong;
    if (!rule) return !ignoresListings && LISTED.test(text) ? Evidence.Weak : Evidence.None;
    if (rule.spec.action === "heading" || text.trim().length < SHORTEST_EVIDENCE) return Evidence.None;
    if (rule.format.name === GENERIC) return isCodeLike(text) ? Evidence.None : Evidence.Weak;
    return tools.includes(rule.format) && !isDeclaration(text) ? Evidence.Strong : Evidence.None;
  });
}
