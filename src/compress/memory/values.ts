// Long strings in JSON that the agent already has, such as the description of a record that it fetches again.
import { sameValueText } from "../../digest/references.ts";
import { estimateTokens } from "../../kernel/index.ts";
import { orNothing } from "../../system/errors.ts";
import type { Entry, Known } from "./history.ts";
import { originName } from "./origins.ts";
import type { View } from "./view.ts";

const SHORTEST_VALUE = 160;
/** The start of a value stays, so that the reader can find the rest by it: the shortest that no other value has. */
const OPENING_CHARS = [48, 128];
const LEAST_SAVING = 20;
/** More than this would fill the session's log. */
const MOST_VALUES = 200;
const STRING = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"/g;

/** A printed line with references inside it. */
export interface ShortenedLine {
  index: number;
  text: string;
  entries: Entry[];
}

const decoded = (literal: string): string | undefined =>
  literal.length < SHORTEST_VALUE ? undefined : orNothing(() => JSON.parse(literal));

const mayHoldValues = ({ digest }: View, text: string): boolean =>
  text.length >= SHORTEST_VALUE && (digest.format === "json" || /^\s*(?:[[{]+\s*)?"[^"]*": ?/.test(text));

const openingsOf = (value: string): string[] =>
  OPENING_CHARS.map((length) => value.slice(0, length).replace(/[\ud800-\udbff]$/, ""));

/** The hashes of the long strings that the view shows. */
export function valuesOf(view: View): Entry["values"] {
  const literals = view.printed.flatMap(({ text }) => (mayHoldValues(view, text) && text.match(STRING)) || []);
  const values = new Set(literals.flatMap((literal) => decoded(literal) ?? []));
  return [...values].slice(0, MOST_VALUES).map((value) => [value, ...openingsOf(value)].map(view.hash));
}

/** The lines that get shorter when known strings are cut to their opening words. `isTaken` marks lines to leave. */
export function knownValues(view: View, known: Known, isTaken: Uint8Array): ShortenedLine[] {
  const shown = [...known.latest, ...known.outdated];
  const { command = "" } = view.options;
  const all = shown.flatMap((entry) =>
    (entry.values ?? []).flatMap(([whole, ...openings]) => openings.map((opening) => ({ opening, whole, entry }))),
  );
  const byOpening = Map.groupBy(all, ({ opening }) => opening);
  const passages = shown.flatMap((entry) => entry.passages);

  function referenceTo(value: string, literal: string): { text: string; entry?: Entry } | undefined {
    const openings = openingsOf(value);
    if (command.includes(value) || command.includes(literal))
      return { text: sameValueText(openings[0], "your command") };
    for (const opening of openings) {
      const seen = byOpening.get(view.hash(opening));
      if (!seen?.every(({ whole }) => whole === view.hash(value))) continue;
      const { entry } = seen[0];
      const passage = entry.passages.find(({ kind }) => kind === "output") ?? entry.passages[0];
      const origin = originName(view, { entry, passage, isOutdated: !known.latest.includes(entry) }, passages);
      return { text: sameValueText(opening, origin), entry };
    }
    return undefined;
  }

  return view.printed.flatMap((line, index) => {
    if (isTaken[index] || !mayHoldValues(view, line.text)) return [];
    const entries: Entry[] = [];
    const text = line.text.replace(STRING, (literal) => {
      const value = decoded(literal);
      const reference = value && referenceTo(value, literal);
      if (!reference || estimateTokens(literal) - estimateTokens(reference.text) < LEAST_SAVING) return literal;
      if (reference.entry) entries.push(reference.entry);
      return reference.text;
    });
    return text === line.text ? [] : [{ index, text, entries }];
  });
}
