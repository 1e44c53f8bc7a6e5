// Finds the records of a run that differ from the rest: failures, rare values, other schemas and outliers.
import { type Column, templateOf } from "./columns.ts";
import type { Datum } from "./datum.ts";

/** A record, and the value for which it is picked. */
export interface Pick {
  record: number;
  cell?: Datum;
}

/** Picks with one reason, of which the first few can stand for all. */
export type Group = Pick[];

const FAILED_STATE =
  /^(?:\w+[:/] ?)?(?:err(?:ors?|ored)?|fail(?:ed|ures?|ing)?|fatal|crit(?:ical)?|panic|emerg\w*|severe|dead|down|degraded|denied|refused|rejected|declined|evicted|aborted|broken|lost|offline|invalid|unavailable|unreachable|not[ _]?ready|timed?[ _]?out|crash\w*|exited \([1-9].*)(?:$|[ :,(_])|(?:fail(?:ed|ure)|error|backoff|killed|exception|exceeded|unhealthy)\)?$|^ErrImage/i;
const STATE_KEY = /(?:stat(?:e|us)|level|severity|result|conclusion|outcome|phase|reason|health|verdict)$/i;
const ERROR_KEY =
  /(?:^|[_ .-])(?:err|errors?|exception|failures?|failed|traceback)(?:_?(?:count|message|msg|code))?$|[a-z]Errors?$/i;
const SUCCESS_KEY = /^(?:ok|success(?:ful)?|passed|healthy|ready|valid)$/i;
const STATUS_CODE_KEY = /(?:status|code)$/i;
const EXIT_KEY = /^(?:exit_?(?:code|status)?|rc|return_?code)$/i;
const NOTHING = /^(?:|null|false|0|none|nil|-|n\/a|<none>|\[\]|\{\})$/i;
const MESSAGE_KEY = /^(?:msg|message|err|error|reason|event|detail)$/i;
const QUANTITY = /^[$€£]?(-?\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]?\d+)?) ?([a-zµ%]{0,3})$/i;
const UNITS: Readonly<Record<string, number>> = { k: 1e3, m: 1e6, g: 1e9, t: 1e12, ms: 1e-3, µs: 1e-6, ns: 1e-9 };
const FEWEST_FOR_STATISTICS = 12;
const RARE_SHARE = 0.03;
/** Where more of a column than this is rare, being rare means nothing. */
const MOST_RARE_SHARE = 0.2;
/** An outlier lies this many times the width of the middle 80% beyond it. */
const OUTLIER_SPANS = 4;
const FEWEST_RANKS = 8;
const TOP_CELLS = 25;
const EXTREMES = 3;

export const isStateColumn = ({ key }: Column): boolean => STATE_KEY.test(key);

/** Whether a field, by its name and value alone, reports a failure. */
export function reportsFailure(key: string, value: string): boolean {
  return failureTest(key, false)?.(value) ?? false;
}

const FIELD = /"([\w.-]{1,40})": ?"?([^",}]{0,80})/g;

/** Whether a line of JSON, or a row of cells, has a field that reports a failure. */
export function holdsFailedRecord(text: string): boolean {
  if (text.includes('":'))
    return [...text.matchAll(FIELD)].some(
      ([, key, value]) => reportsFailure(key, value.trim()) && !/^[[{]/.test(value),
    );
  const cells = text.split(/[,\t|;]/, 100);
  return cells.length >= 3 && cells.some((cell) => /^ ?[\w-]{4,30} ?$/.test(cell) && FAILED_STATE.test(cell.trim()));
}

function failureTest(key: string, isCategory: boolean): ((value: string) => boolean) | undefined {
  if (ERROR_KEY.test(key)) return (value) => !NOTHING.test(value);
  if (SUCCESS_KEY.test(key)) return (value) => /^(?:false|no|0\/[1-9]\d*)$/i.test(value);
  if (EXIT_KEY.test(key)) return (value) => /^-?[1-9]/.test(value);
  const isCode = STATUS_CODE_KEY.test(key);
  // pino and bunyan number their levels.
  const isLevel = key === "level";
  if (!isCode && !isCategory && !STATE_KEY.test(key)) return undefined;
  return (value) =>
    (value.length < 80 && FAILED_STATE.test(value)) ||
    (isCode && /^5\d\d$/.test(value)) ||
    (isLevel && /^[56]0$/.test(value));
}

const picksAt = ({ cells, records }: Column, indices: readonly number[]): Group =>
  indices.map((index) => ({ record: records[index], cell: cells[index] }));

function failedCells(column: Column, isUnderError: boolean): number[] {
  const { categories, cells } = column;
  const fails = failureTest(isUnderError ? "error" : column.key, categories !== undefined);
  if (!fails) return [];
  if (categories) return [...categories].flatMap(([value, indices]) => (fails(value) ? indices : []));
  return [...cells.keys()].filter((index) => fails(cells[index].value));
}

/** The failed records, grouped by what they say. */
export function failuresIn(columns: readonly Column[]): Group[] {
  const failed = new Map<number, { cell: Datum; cause: string }>();
  for (const column of columns) {
    const holder = column.cells[0].parent;
    const isUnderError = ERROR_KEY.test(holder?.key || (column.depth > 1 && holder?.parent?.key) || "");
    for (const index of failedCells(column, isUnderError && (column.depth > 1 || holder?.isList === true))) {
      const [record, cell] = [column.records[index], column.cells[index]];
      const failure = failed.get(record) ?? { cell, cause: "" };
      failure.cause += templateOf(cell.value);
      failed.set(record, failure);
    }
  }
  for (const { cells, records } of failed.size ? columns.filter(({ key }) => MESSAGE_KEY.test(key)) : []) {
    records.forEach((record, index) => {
      const failure = failed.get(record);
      if (failure) failure.cause += templateOf(cells[index].value);
    });
  }
  const picks = [...failed].map(([record, failure]) => ({ record, ...failure })).sort((a, b) => a.record - b.record);
  return [...Map.groupBy(picks, ({ cause }) => cause).values()];
}

/** The number that a value such as `1,200`, `35ms` or `4Gi` stands for, or NaN. Only its rough size matters. */
export function quantityOf(value: string): number {
  const plain = Number(value || Number.NaN);
  if (!Number.isNaN(plain)) return plain;
  const [, digits, unit = ""] = QUANTITY.exec(value) ?? [];
  // A small "m" is minutes or thousandths, never millions.
  const scale = unit === "m" ? 1 : (UNITS[unit] ?? UNITS[unit.toLowerCase().replace(/i?b?$/, "")] ?? 1);
  return Number(digits?.replaceAll(",", "")) * scale;
}

/** The sample's numbers in order, if the column is mostly numbers. */
function sortedQuantities(column: Column): number[] | undefined {
  const filled = column.sample.filter((value) => value && value !== "null");
  const numbers = filled.map(quantityOf).filter(Number.isFinite);
  return numbers.length > filled.length * 0.8 ? numbers.sort((a, b) => a - b) : undefined;
}

function outliersIn(column: Column, sorted: readonly number[]): Group[] {
  const [low, high] = [sorted[Math.floor(sorted.length * 0.1)], sorted[Math.ceil(sorted.length * 0.9) - 1]];
  const reach = (high - low) * OUTLIER_SPANS;
  const [above, below, unlike]: { index: number; number: number }[][] = [[], [], []];
  for (let index = 0; index < column.cells.length; index++) {
    const number = quantityOf(column.cells[index].value);
    if (Number.isNaN(number)) unlike.push({ index, number });
    else if (reach > 0 && number > high + reach) above.push({ index, number });
    else if ((reach > 0 && number < low - reach) || (number < 0 && low >= 0)) below.push({ index, number });
  }
  above.sort((a, b) => b.number - a.number);
  below.sort((a, b) => a.number - b.number);
  return [above, below, unlike.length <= rareCount(column.cells.length) ? unlike : []].map((found) =>
    picksAt(
      column,
      found.map(({ index }) => index),
    ),
  );
}

const rareCount = (count: number): number => Math.max(count >= 20 ? 2 : 1, count * RARE_SHARE);

function rareIn(column: Column, groups: Map<string, number[]> | undefined): Group[] | undefined {
  const count = column.cells.length;
  const rare = [...(groups?.values() ?? [])].filter((indices) => indices.length <= rareCount(count));
  const isTelling = groups && rare.reduce((sum, indices) => sum + indices.length, 0) <= count * MOST_RARE_SHARE;
  return isTelling ? rare.map((indices) => picksAt(column, indices)) : undefined;
}

/** The few cells without a value, in a column of values that all differ. */
function blanksIn(column: Column): Group {
  const { cells } = column;
  const blanks = [...cells.keys()].filter((at) => cells[at].value.length < 7 && NOTHING.test(cells[at].value));
  return blanks.length <= rareCount(cells.length) ? picksAt(column, blanks) : [];
}

/** The records that lack a field which nearly all have. */
function lacking(column: Column, count: number): Group {
  const missing = count - column.cells.length;
  if (missing <= 0 || missing > rareCount(count)) return [];
  const holders = new Set(column.records);
  const records = Array.from({ length: count }, (_, record) => ({ record })).filter(
    ({ record }) => !holders.has(record),
  );
  return records.length === missing ? records : [];
}

/** What is unusual in one column of `count` records. */
export function anomaliesIn(column: Column, count: number): Group[] {
  if (count < FEWEST_FOR_STATISTICS) return [];
  const { cells, categories } = column;
  if (cells.length <= Math.max(1, count * RARE_SHARE * 3)) {
    const byTemplate = Map.groupBy(cells.keys(), (index) => templateOf(cells[index].value));
    return [...byTemplate.values()].map((indices) => picksAt(column, indices));
  }
  if (cells.length < FEWEST_FOR_STATISTICS) return [];
  const sorted = sortedQuantities(column);
  const isMeasure = sorted && (!categories || categories.size > 8);
  const rare = isMeasure ? undefined : (rareIn(column, categories) ?? rareIn(column, column.groupedBy(templateOf)));
  const groups = [
    ...(rare ?? (sorted ? [] : [blanksIn(column)])),
    ...(sorted ? outliersIn(column, sorted) : []),
    lacking(column, count),
  ];
  return groups.filter((group) => group.length);
}

/** The greatest and least of a column of numbers or dates. */
export function extremesIn(column: Column): Group[] {
  const isDated = /^\d{4}-\d\d-\d\d/.test(column.cells[0].value);
  if (column.categories || !(isDated || sortedQuantities(column))) return [];
  const numbers = column.cells.map(({ value }) => (isDated ? Date.parse(value) : quantityOf(value)));
  const order = [...numbers.keys()].filter((index) => !Number.isNaN(numbers[index]));
  order.sort((a, b) => numbers[b] - numbers[a]);
  return [picksAt(column, order.slice(0, EXTREMES)), picksAt(column, order.slice(-EXTREMES).reverse())];
}

/** Whether the records are sorted by this amount, largest first, as in a profile. Ids and dates that count down never tie. */
export function isRanking(column: Column): boolean {
  const amountsOf = (values: readonly string[]): number[] =>
    values.map((value) => quantityOf(value.replace(/ \(.*\)$/, "")));
  const falls = (amounts: readonly number[]): boolean =>
    amounts.every((amount, index) => amount <= (amounts[index - 1] ?? amount));
  // The long tail of a profile is all zeros, so its ranks are near the top.
  const [spread, top] = [column.sample, column.cells.slice(0, TOP_CELLS).map(({ value }) => value)].map(amountsOf);
  const hasTies = new Set(spread).size < spread.length;
  const isSteep = spread[0] > spread[spread.length >> 1] * 3;
  return falls(spread) && hasTies && isSteep && new Set([...top, ...spread]).size >= FEWEST_RANKS;
}
