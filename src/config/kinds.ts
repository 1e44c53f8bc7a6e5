// The kinds of value that settings, filters and plugins hold, and how a table of them is checked.
import { closest, distance } from "fastest-levenshtein";

export interface Kind<Value> {
  /** Completes "must be …". */
  expected: string;
  accepts(value: unknown): value is Value;
  /** Reads the value as typed in a variable or an argument. The result is still to be checked. */
  fromText(text: string): unknown;
}

export type Table = Record<string, unknown>;

export function isTable(value: unknown): value is Table {
  return Object.prototype.toString.call(value) === "[object Object]";
}

export const text: Kind<string> = {
  expected: "a string",
  accepts: (value) => typeof value === "string",
  fromText: (typed) => typed,
};

export const flag: Kind<boolean> = {
  expected: "true or false",
  accepts: (value) => typeof value === "boolean",
  fromText: (typed) =>
    /^(?:1|true|yes|on)$/i.test(typed) ? true : /^(?:0|false|no|off)$/i.test(typed) ? false : typed,
};

export function wholeNumber(least: number, most = 1e9): Kind<number> {
  return {
    expected: `a whole number from ${least} to ${most}`,
    accepts: (value): value is number => Number.isInteger(value) && Number(value) >= least && Number(value) <= most,
    fromText: (typed) => (/^\d[\d_]*$/.test(typed) ? Number(typed.replaceAll("_", "")) : typed),
  };
}

export const amount: Kind<number> = {
  expected: "a number of 0 or more, such as 2.50",
  accepts: (value): value is number => Number.isFinite(value) && Number(value) >= 0,
  fromText: (typed) => (/^\$?(?:\d+\.?\d*|\.\d+)$/.test(typed) ? Number(typed.replace("$", "")) : typed),
};

export function oneOf<Word extends string>(words: readonly Word[]): Kind<Word> {
  return {
    expected: `one of ${words.join(", ")}`,
    accepts: (value): value is Word => words.includes(value as Word),
    fromText: (typed) => typed.toLowerCase(),
  };
}

/** Typed as `a, b` or as a TOML array. */
export const textList: Kind<string[]> = {
  expected: "a list of strings that are not empty",
  accepts: (value): value is string[] =>
    Array.isArray(value) && value.every((item) => text.accepts(item) && item.trim()),
  fromText(typed) {
    if (!typed.startsWith("[")) return typed.split(",").flatMap((item) => item.trim() || []);
    try {
      return (Bun.TOML.parse(`list = ${typed}`) as Table).list;
    } catch {
      return typed;
    }
  },
};

/** Such as ` Did you mean "budget"?`, or nothing if no name is near. */
export function didYouMean(typed: string, names: readonly string[]): string {
  const word = typed.toLowerCase();
  const nearest = closest(word, names);
  const isNear = nearest !== undefined && distance(word, nearest) <= Math.max(2, nearest.length / 3);
  const name = isNear ? nearest : names.find((name) => name.includes(word) || word.includes(name));
  return name ? ` Did you mean "${name}"?` : "";
}

export function mismatch(name: string, kind: Kind<unknown>, value: unknown): string {
  const found = typeof value === "string" || typeof value === "object" ? JSON.stringify(value) : String(value);
  return `${name} must be ${kind.expected}, not ${found}.`;
}

/** Reads "3000", "off" or "Debug" in a file as they are meant. A string is not split into a list, which would be a guess. */
export function asMeant(kind: Kind<unknown>, value: unknown): unknown {
  const meant = typeof value === "string" ? kind.fromText(value) : value;
  return !Array.isArray(meant) && kind.accepts(meant) ? meant : value;
}

/** What is wrong with a table whose keys should be those of `fields`. Its values are left `asMeant`. */
export function faultsIn(table: Table, fields: Record<string, Kind<unknown>>, required: string[] = []): string[] {
  const wrong = Object.entries(table).flatMap(([key, value]) => {
    if (!Object.hasOwn(fields, key)) return `unknown key "${key}".${didYouMean(key, Object.keys(fields))}`;
    table[key] = asMeant(fields[key], value);
    return fields[key].accepts(table[key]) ? [] : mismatch(key, fields[key], value);
  });
  return [...wrong, ...required.filter((key) => !(key in table)).map((key) => `${key} is missing.`)];
}
