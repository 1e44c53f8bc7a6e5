// The form of a JSON value: what the plan keeps of it, without indentation, and still JSON.
import { childrenOf, isKeptWhole, Keep } from "./datum.ts";
import type { JsonDatum } from "./json-reader.ts";

/** A list or object this large has a line for each of its large parts. */
const BROKEN_SIZE = 400;
/** Fields this short are cheaper shown than marked. */
const CHEAP_SIZE = 30;
const MOST_NAMED = 8;

export class JsonWriter {
  /** Whether anything written so far lacks a value. */
  hasLeftOut = false;

  /** `lineAt` gives the line number of an offset in `source`. */
  constructor(
    private readonly source: string,
    private readonly lineAt: (offset: number) => number,
  ) {}

  write(datum: JsonDatum, isWhole = false, path = "", isInRecord = false): string {
    const { source } = this;
    const keepsAll = isWhole || datum.keep === Keep.Whole;
    const opening = source.slice(datum.first, datum.start + 1).replace(/(?<!\s)\s*\n\s*/g, " ");
    if (!datum.children) {
      if (!keepsAll && datum.value) return opening + this.clipped(datum);
      const rest = source.slice(datum.start + 1, datum.last);
      return opening + (datum.value ? rest : rest.trim());
    }
    const spelling = source.slice(datum.first, datum.last);
    if (keepsAll && !spelling.includes("\n")) return spelling;
    const parts = datum.isList
      ? this.elements(datum, keepsAll, path, isInRecord)
      : this.members(datum, keepsAll, path, isInRecord);
    const isBroken = datum.size > BROKEN_SIZE && (datum.isList ? datum.children[0].children : !isInRecord);
    const closer = datum.isOpen ? "" : datum.isList ? "]" : "}";
    const joined = parts.map((part, index) => (isBroken && (datum.isList || index) ? `\n${part}` : part)).join(",");
    return opening + joined + closer;
  }

  private clipped({ value, keptSize }: JsonDatum): string {
    this.hasLeftOut = true;
    // The cut must not fall inside an escape or between the halves of a character.
    const head = value
      .slice(0, keptSize)
      .replace(/(?:\\u[dD][89abAB]\w\w)?\\+(?:u\w{0,3})?$|\\u[dD][89abAB]\w\w$|[\ud800-\udbff]$/, "");
    return `${head.replace(/\\+$/, "")}[… ${value.length - head.length} chars]"`;
  }

  /** The lines of these values, or nothing if they share a line with their neighbours. */
  private linesOf(left: readonly JsonDatum[], parent: JsonDatum): string | undefined {
    const [from, to] = [this.lineAt(left[0].first), this.lineAt(left[left.length - 1].last - 1)];
    if (this.lineAt(parent.start) === this.lineAt(parent.last - 1)) return undefined;
    return from === to ? `line ${from}` : `lines ${from}-${to}`;
  }

  private elements(list: JsonDatum, isWhole: boolean, path: string, isInRecord: boolean): string[] {
    const elements = list.children ?? [];
    const parts: string[] = [];
    let hasGap = false;
    for (let index = 0; index < elements.length; ) {
      let end = index;
      while (!isWhole && end < elements.length && !elements[end].keep && !elements[end].isOpen) end++;
      const left = elements.slice(index, end);
      if (left.length > 3 || left.reduce((sum, { size }) => sum + size, 0) > CHEAP_SIZE) {
        const place = this.linesOf(left, list) ?? `${path}${index}${left.length > 1 ? `-${end - 1}` : ""}`;
        parts.push(`"[${left.length} ${areTwins(left) ? "as above" : "more"}: ${place}]"`);
        [this.hasLeftOut, hasGap, index] = [true, true, end];
      } else {
        const isRecord = isInRecord || elements.length > 1;
        parts.push(this.write(elements[index], isWhole || end > index, `${path}${index}.`, isRecord));
        index++;
      }
    }
    if (hasGap && list.tally && !list.isOpen) parts.push(`"[${list.tally}]"`);
    return parts;
  }

  private members(object: JsonDatum, isWhole: boolean, path: string, isInRecord: boolean): string[] {
    const members = object.children ?? [];
    const left = isWhole ? [] : members.filter(({ keep, isOpen }) => !keep && !isOpen);
    const isCheap = left.reduce((sum, { size }) => sum + size, 0) <= CHEAP_SIZE;
    const isMap = isInRecord || object.tally !== undefined;
    const parts = members
      .filter(({ keep, isOpen }) => isCheap || keep || isOpen)
      .map((member) => this.write(member, isWhole || (!member.keep && !member.isOpen), `${path}${member.key}.`, isMap));
    if (isCheap) return parts;
    this.hasLeftOut = true;
    const names =
      left.length <= MOST_NAMED && !isInRecord ? left.map(({ key }) => key).join(", ") : `${left.length} more`;
    const lines = this.linesOf(left, object);
    const marker = areTwins(left) ? `${left.length} as above` : lines ? `${names}: ${lines}` : names;
    // The closing member of text that broke off has to stay last.
    return parts.toSpliced(object.isOpen ? 0 : parts.length, 0, `"…":"[${marker}]"`);
  }
}

function areTwins(left: readonly JsonDatum[]): boolean {
  const isTwin = (datum: JsonDatum): boolean =>
    datum.twin ? isKeptWhole(datum.twin) : childrenOf(datum).length > 0 && (datum.children ?? []).every(isTwin);
  return left.every(isTwin);
}
