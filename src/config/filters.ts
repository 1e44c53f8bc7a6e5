// Users' filters: TOML files in the schema of the built-in formats, with patterns that run in linear time.
import { RE2JS } from "re2js";
import { ACTIONS, type Format, type FormatSpec, type Pattern, RULE_PATTERNS, RULE_SHAPES } from "../formats/schema.ts";
import { messageOf, UserError } from "../system/errors.ts";
import { type ConfigFile, firstOfEachName, nameOf, orReport, parseToml, type Report, warn } from "./files.ts";
import { faultsIn, isTable, type Kind, oneOf, type Table, text, textList, wholeNumber } from "./kinds.ts";

/** A `[[tests]]` table of a filter's file. */
export interface FilterTest {
  name?: string;
  input?: string;
  /** A sample's path, from the filter's folder. */
  file?: string;
  command?: string;
  exit_code?: number;
  shows?: string[];
  hides?: string[];
}

export interface Filter extends Format {
  path: string;
  tests?: FilterTest[];
}

const tables: Kind<Table[]> = {
  ...text,
  expected: "a list of tables, each under a [[heading]] in double brackets",
  accepts: (value): value is Table[] => Array.isArray(value) && value.every(isTable),
};
const patterns: Kind<string | string[]> = {
  ...text,
  expected: "a regular expression or a list of them",
  accepts: (value): value is string[] =>
    Array.isArray(value) ? value.length > 0 && value.every(text.accepts) : text.accepts(value),
};
const signatures: Kind<string[]> = {
  ...textList,
  expected: "a list of strings, each on one line and of three or more bytes",
  accepts: (value): value is string[] =>
    textList.accepts(value) && value.every((item) => Buffer.byteLength(item) >= 3 && !item.includes("\n")),
};

const FILTER_FIELDS = {
  description: text,
  shape: oneOf(RULE_SHAPES),
  commands: textList,
  signatures,
  prefix: text,
  timing: patterns,
  rules: tables,
  head: wholeNumber(0),
  tail: wholeNumber(0),
  messages: tables,
  when_empty: text,
  tests: tables,
} satisfies Record<keyof FormatSpec | "tests", Kind<unknown>>;

const SECTIONS = {
  rules: {
    fields: {
      match: patterns,
      action: oneOf(ACTIONS),
      label: text,
      until: text,
      since: text,
      before: text,
      name_until: text,
      shows: text,
      hides: text,
      width: wholeNumber(1),
      with: text,
    },
    required: ["match", "action"],
  },
  messages: { fields: { match: text, unless: text, text }, required: ["match", "text"] },
  tests: {
    fields: {
      name: text,
      input: text,
      file: text,
      command: text,
      exit_code: wholeNumber(0),
      shows: textList,
      hides: textList,
    },
    required: [],
  },
};
const PATTERN_KEYS = ["prefix", "timing", "match", "unless", ...RULE_PATTERNS];

/** Compiles a pattern that runs in linear time. Throws a `UserError` that names its fault. */
export function linearPattern(source: string): RE2JS & Pattern {
  try {
    return RE2JS.compile(RE2JS.translateRegExp(source)) as RE2JS & Pattern;
  } catch (error) {
    const hint = /\(\?<?[=!]|\\[1-9k]/.test(source) ? " (lookaround and backreferences are not supported)" : "";
    throw new UserError(`${messageOf(error).replace("error parsing regexp: ", "")}${hint}.`);
  }
}

/** Past this compiled size, which counted repeats soon reach, the engine captures a hundred times slower. */
const MAX_PATTERN_STEPS = 500;

function filterPattern(source: string): Pattern {
  const pattern = linearPattern(source);
  const replaceAll = (text: string, replacement: string): string => pattern.matcher(text).replaceAll(replacement);
  if (pattern.programSize() <= MAX_PATTERN_STEPS) return Object.assign(pattern, { replaceAll });
  throw new UserError("it is too large. Split it into a list, or use * or + for a counted repeat.");
}

function patternFaults(table: Table, compile: Format["compile"]): string[] {
  return PATTERN_KEYS.flatMap((key) =>
    [table[key]].flat().flatMap((source) => {
      try {
        if (text.accepts(source)) compile(source);
        return [];
      } catch (error) {
        return `${key} '${source}': ${messageOf(error)}`;
      }
    }),
  );
}

function faultsInFilter(filter: Table, compile: Format["compile"]): string[] {
  const faults = [...faultsIn(filter, FILTER_FIELDS), ...patternFaults(filter, compile)];
  for (const [section, { fields, required }] of Object.entries(SECTIONS)) {
    const entries = filter[section];
    for (const [index, entry] of (tables.accepts(entries) ? entries : []).entries()) {
      const found = [
        ...faultsIn(entry, fields, required),
        ...(section === "tests" ? [] : patternFaults(entry, compile)),
      ];
      if (entry.action === "label" && !entry.label) found.push("label is missing.");
      if (section === "tests" && "input" in entry === "file" in entry) found.push("give either input or file.");
      if (section === "tests" && !entry.shows && !entry.hides) found.push("give shows, hides or both.");
      const misplaced = Object.keys(entry).find((key) => !(key in fields) && key in FILTER_FIELDS);
      if (misplaced) found.push(`"${misplaced}" belongs above the first [[table]].`);
      faults.push(...found.map((fault) => `[[${section}]] ${index + 1}: ${fault}`));
    }
  }
  return faults;
}

/** A filter named after its file. Throws a `UserError` that lists all of its faults. */
export function parseFilter(file: ConfigFile): Filter {
  const compiled = new Map<string, Pattern>();
  const compile = (source: string): Pattern => compiled.getOrInsertComputed(source, filterPattern);
  const table = parseToml(file.text);
  const faults = faultsInFilter(table, compile);
  if (faults.length) throw new UserError(faults.join(" "));
  return { ...(table as FormatSpec), name: nameOf(file), path: file.path, compile };
}

/** A server compiles a filter again only when its text changes. */
const parsed = new Map<string, { text: string; filter: Filter }>();

/** The filters that are sound. The others are reported. */
export function loadFilters(files: readonly ConfigFile[], report: Report = warn): Filter[] {
  return firstOfEachName(files).flatMap((file) => {
    const known = parsed.get(file.path);
    const filter = known?.text === file.text ? known.filter : orReport(file.path, report, () => parseFilter(file));
    if (filter) parsed.set(file.path, { text: file.text, filter });
    return filter ?? [];
  });
}
