// Writes what is selected of a JSON value: without indentation, with keys once for like records, and still JSON.
import { reportsFailure } from "../shapes/data/anomalies.ts";
import { childrenOf, type Datum, valueCountOf } from "../shapes/data/datum.ts";
import type { JsonDocument } from "../shapes/data/json.ts";
import type { JsonDatum } from "../shapes/data/json-reader.ts";
import type { Unit } from "../unit.ts";
import { foldBlobs } from "./clip.ts";
import { clipMarker, jsonRemark } from "./markers.ts";

/** A list or object this large has a line for each of its large parts. */
const BROKEN_SIZE = 400;
/** Fields this short are cheaper shown than marked. */
const CHEAP_SIZE = 30;
const MOST_NAMED = 8;
const FEWEST_FACTORED_RECORDS = 3;
const LEAST_FACTORED_CHARS = 240;

/** Where a value stands. */
interface Place {
  /** As `--field` spells it, with a closing dot. */
  path: string;
  isWhole: boolean;
  isInRecord: boolean;
}

const isObject = ({ children, isList, isOpen }: JsonDatum): boolean => children !== undefined && !isList && !isOpen;

export class JsonWriter {
  shownValues = 0;
  /** How many characters of each value are selected. */
  private readonly picked = new Map<Datum, number>();
  private document!: JsonDocument;
  private isShortened = false;

  constructor(
    picks: readonly Unit[],
    private readonly isLossless = false,
  ) {
    for (const { pick } of picks)
      if (pick) this.picked.set(pick.datum, Math.max(this.picked.get(pick.datum) ?? 0, pick.chars));
  }

  writeDocument(document: JsonDocument): { text: string; isShortened: boolean } {
    [this.document, this.isShortened] = [document, false];
    const { value, before, after, path } = document;
    const json = this.write(value, { path, isWhole: document.isWhole || this.isWhole(value), isInRecord: false });
    return { text: (before.trimEnd() && `${before.trimEnd()}\n`) + json + after, isShortened: this.isShortened };
  }

  private isFilled(datum: Datum): boolean {
    const chars = this.picked.get(datum);
    return (
      chars !== undefined && (chars >= datum.size || (datum.children?.every((child) => this.isFilled(child)) ?? false))
    );
  }

  /** Whether every value in it is shown. */
  private isWhole(datum: Datum): boolean {
    for (let above = datum.parent; above; above = above.parent)
      if ((this.picked.get(above) ?? 0) >= above.size) return true;
    return this.isFilled(datum);
  }

  /** With its key, if it has one. */
  private write(datum: JsonDatum, place: Place): string {
    return this.document.source.slice(datum.first, datum.start).replace(/\s*\n\s*/g, " ") + this.valueOf(datum, place);
  }

  private valueOf(datum: JsonDatum, outer: Place): string {
    const place = { ...outer, isWhole: outer.isWhole || this.isFilled(datum) };
    const spelling = this.document.source.slice(datum.start, datum.last);
    if (!datum.children) {
      if (!place.isWhole && datum.value) return this.clipped(datum);
      this.shownValues++;
      const text = !datum.value ? spelling.replace(/\s+/g, "") : this.isLossless ? spelling : foldBlobs(spelling);
      this.isShortened ||= datum.value !== "" && text !== spelling;
      return text;
    }
    if (place.isWhole && (datum.size <= BROKEN_SIZE || this.isLossless) && !spelling.includes("\n")) {
      this.shownValues += valueCountOf(datum);
      return spelling;
    }
    const factored =
      place.isWhole && datum.isList && !datum.isOpen && !this.isLossless ? this.factored(datum, place) : undefined;
    if (factored) return factored;
    const parts = datum.isList ? this.elements(datum, place) : this.members(datum, place);
    const isBroken = datum.size > BROKEN_SIZE && (datum.isList ? datum.children[0].children : !place.isInRecord);
    const closer = datum.isOpen ? "" : datum.isList ? "]" : "}";
    return (
      spelling[0] +
      parts.map((part, index) => (isBroken && (datum.isList || index) ? `\n${part}` : part)).join(",") +
      closer
    );
  }

  /**
   * A list of like records as `{"[in every row]": {…}, "[columns]": […], "[rows]": [[…], …]}`. Fields that only some
   * records have close their rows as an object. A record that reports a failure stays an object, so that it stands out.
   */
  private factored({ children: records = [] }: JsonDatum, outer: Place): string | undefined {
    if (records.length < FEWEST_FACTORED_RECORDS || !records.every(isObject)) return undefined;
    const fields = records.map(({ children = [] }) => new Map(children.map((field) => [field.key, field])));
    if (fields.some((byKey, index) => byKey.size !== childrenOf(records[index]).length)) return undefined;
    const spellingOf = (field?: JsonDatum): string | undefined =>
      field && this.document.source.slice(field.start, field.last);
    const shared = [...fields[0].keys()].filter((key) => fields.every((byKey) => byKey.has(key)));
    const isConstant = (key: string): boolean =>
      fields.every((byKey) => spellingOf(byKey.get(key)) === spellingOf(fields[0].get(key)));
    const [constants, columns] = [shared.filter(isConstant), shared.filter((key) => !isConstant(key))];
    const savedByRow = constants.reduce(
      (sum, key) => sum + (fields[0].get(key)?.size ?? 0),
      columns.join('"": ').length,
    );
    if (!columns.length || savedByRow * (records.length - 1) < LEAST_FACTORED_CHARS) return undefined;

    const place = { ...outer, isInRecord: true };
    const objectOf = (members: readonly JsonDatum[]): string =>
      `{${members.map((member) => this.write(member, place)).join(",")}}`;
    const fieldsOf = (index: number, keys: readonly string[]): JsonDatum[] =>
      keys.map((key) => fields[index].get(key) as JsonDatum);
    const hasFailed = records.map(({ children = [] }) =>
      children.some(({ key, value }) => value && reportsFailure(key, value)),
    );
    const spellsFailures = hasFailed.filter(Boolean).length * 2 <= records.length;
    const rows = records.map(({ children = [] }, index) => {
      if (spellsFailures && hasFailed[index]) return objectOf(children.filter(({ key }) => !constants.includes(key)));
      const extras = children.filter(({ key }) => !shared.includes(key));
      const cells = fieldsOf(index, columns).map((field) => this.valueOf(field, place));
      return `[${[...cells, ...(extras.length ? [objectOf(extras)] : [])].join(",")}]`;
    });
    const common = constants.length ? `${jsonRemark("in every row")}:${objectOf(fieldsOf(0, constants))},\n` : "";
    this.shownValues +=
      fieldsOf(0, constants).reduce((sum, field) => sum + valueCountOf(field), 0) * (records.length - 1);
    // No value is gone, but the original's own form is one fetch away only if the digest names it.
    this.isShortened = true;
    return `{${common}${jsonRemark("columns")}:[${columns.map((key) => `"${key}"`).join(",")}],${jsonRemark("rows")}:[\n${rows.join(",\n")}]}`;
  }

  private clipped(datum: JsonDatum): string {
    const { value } = datum;
    this.isShortened = true;
    // The cut must not fall inside an escape or between the halves of a character.
    const head = value
      .slice(0, this.picked.get(datum) ?? 0)
      .replace(/(?:\\u[dD][89abAB]\w\w)?\\+(?:u\w{0,3})?$|\\u[dD][89abAB]\w\w$|[\ud800-\udbff]$/, "")
      .replace(/\\+$/, "");
    return `"${foldBlobs(head)}${clipMarker(value.length - head.length)}"`;
  }

  /** The lines of these values, or nothing if they share a line with their neighbours. */
  private linesOf(left: readonly JsonDatum[], parent: JsonDatum): string | undefined {
    const { lineAt } = this.document;
    const [from, to] = [lineAt(left[0].first), lineAt(left[left.length - 1].last - 1)];
    if (lineAt(parent.start) === lineAt(parent.last - 1)) return undefined;
    return from === to ? `line ${from}` : `lines ${from}-${to}`;
  }

  private isLeftOut(datum: JsonDatum): boolean {
    return !this.picked.has(datum) && !datum.isOpen;
  }

  private elements(list: JsonDatum, { path, isWhole, isInRecord }: Place): string[] {
    const elements = list.children ?? [];
    const parts: string[] = [];
    let hasGap = false;
    for (let index = 0; index < elements.length; ) {
      let end = index;
      while (!isWhole && end < elements.length && this.isLeftOut(elements[end])) end++;
      const left = elements.slice(index, end);
      if (left.length > 3 || left.reduce((sum, { size }) => sum + size, 0) > CHEAP_SIZE) {
        const where = this.linesOf(left, list) ?? `${path}${index}${left.length > 1 ? `-${end - 1}` : ""}`;
        parts.push(jsonRemark(`${left.length} ${this.areTwins(left) ? "as above" : "more"}: ${where}`));
        [this.isShortened, hasGap, index] = [true, true, end];
      } else {
        const place = {
          path: `${path}${index}.`,
          isWhole: isWhole || end > index,
          isInRecord: isInRecord || elements.length > 1,
        };
        parts.push(this.write(elements[index++], place));
      }
    }
    if (hasGap && list.tally && !list.isOpen) parts.push(jsonRemark(list.tally));
    return parts;
  }

  private members(object: JsonDatum, { path, isWhole, isInRecord }: Place): string[] {
    const members = object.children ?? [];
    const left = isWhole ? [] : members.filter((member) => this.isLeftOut(member));
    const isCheap = left.reduce((sum, { size }) => sum + size, 0) <= CHEAP_SIZE;
    const isMap = isInRecord || object.tally !== undefined;
    const parts = members
      .filter((member) => isCheap || !this.isLeftOut(member))
      .map((member) =>
        this.write(member, {
          path: `${path}${member.key}.`,
          isWhole: isWhole || this.isLeftOut(member),
          isInRecord: isMap,
        }),
      );
    if (isCheap) return parts;
    this.isShortened = true;
    const names =
      left.length <= MOST_NAMED && !isInRecord ? left.map(({ key }) => key).join(", ") : `${left.length} more`;
    const lines = this.linesOf(left, object);
    const words = this.areTwins(left) ? `${left.length} as above` : lines ? `${names}: ${lines}` : names;
    // The closing member of text that broke off has to stay last.
    return parts.toSpliced(object.isOpen ? 0 : parts.length, 0, `"…":${jsonRemark(words)}`);
  }

  /** Whether each equals a field of an earlier record that is shown. */
  private areTwins(left: readonly Datum[]): boolean {
    return left.every((datum) =>
      datum.twin ? this.isWhole(datum.twin) : childrenOf(datum).length > 0 && this.areTwins(childrenOf(datum)),
    );
  }
}
