// The tree that JSON, YAML, listings and tables are all read into, so that records are picked in one way.

const IDENTIFYING =
  /^(?:_?id|name|key|title|number|address|kind|type|namespace|path|file(?:_?(?:name|path))?|login|sku|label|subject)$/i;
const LIKELY_IDENTIFYING = /(?:[a-z](?:Id|ID|Name)|[_-](?:id|name))$/;
const LONGEST_IDENTIFIER = 240;
const MOST_IDENTIFIERS = 4;
const NO_DATA: readonly Datum[] = [];

/** A value, a record or a list. */
export class Datum {
  /** A scalar as it is spelled, without its quotes. */
  value = "";
  children: Datum[] | undefined = undefined;
  isList = false;
  /** Where it ends, in the unit of `first`. */
  last: number;
  /** About how many characters it takes to print, children included. */
  size = 0;
  /** The equal field of an earlier record, for which this one is left out. */
  twin: Datum | undefined = undefined;
  /** For a run of records: their count, and how many are in each state. */
  tally: string | undefined = undefined;

  /** Joins `parent` as its last child. `first` is an offset in JSON and a row elsewhere. */
  constructor(
    readonly parent: Datum | undefined,
    readonly key: string,
    public first: number,
  ) {
    this.last = first;
    if (parent?.children) parent.children.push(this);
    else if (parent) parent.children = [this];
  }
}

/** A root that holds an output's documents or tables. */
export function listOf(first = 0, parent?: Datum): Datum {
  const list = new Datum(parent, "", first);
  list.isList = true;
  return list;
}

export const childrenOf = (datum: Datum): readonly Datum[] => datum.children ?? NO_DATA;

/** Its values on one line, and its keys too if asked. */
export function textOf(datum: Datum, withKeys = false): string {
  let text = withKeys ? `${datum.key} ${datum.value}` : datum.value;
  for (const child of childrenOf(datum)) text += ` ${textOf(child, withKeys)}`;
  return text;
}

export function valueCountOf(datum: Datum): number {
  return datum.children?.reduce((sum, child) => sum + valueCountOf(child), 0) ?? 1;
}

export function isEqual(one: Datum, other: Datum): boolean {
  if (one.size !== other.size || one.key !== other.key || one.value !== other.value) return false;
  const [ones, others] = [childrenOf(one), childrenOf(other)];
  return ones.length === others.length && ones.every((child, index) => isEqual(child, others[index]));
}

/** The fields by which a reader tells this record from its neighbours. */
export function identifiersOf(record: Datum): Datum[] {
  const scalars = childrenOf(record).filter((child) => !child.children && child.size <= LONGEST_IDENTIFIER);
  const metadata = childrenOf(record).find((child) => child.key === "metadata");
  const named = [
    ...scalars.filter(({ key }) => IDENTIFYING.test(key)),
    ...(metadata ? childrenOf(metadata).filter(({ key }) => key === "name" || key === "namespace") : []),
  ];
  const likely = named.length ? named : scalars.filter(({ key }) => LIKELY_IDENTIFYING.test(key));
  return likely.length ? likely.slice(0, MOST_IDENTIFIERS) : scalars.slice(0, Number(record.parent?.isList ?? 0));
}
