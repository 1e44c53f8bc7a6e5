// Lists the parts of a tree that could be shown, each with its urgency and how much may be spent on it.
import type { ShapeInput } from "../index.ts";
import { type Group, reportsFailure } from "./anomalies.ts";
import { childrenOf, type Datum, identifiersOf, isEqual } from "./datum.ts";
import { isRun, LARGE_RECORD, type Picks, pickRecords } from "./records.ts";

export const Urgency = {
  Answer: 0,
  Failure: 1,
  Anomaly: 2,
  Outline: 3,
  Picked: 4,
  Plain: 5,
  Name: 6,
  Rest: 7,
} as const;

/** How much may be spent on a candidate. `plain` and `rest` get the ceiling, unless the query has its answer. */
export type Reach = "ceiling" | "budget" | "plain" | "rest" | "guess";

export interface Candidate {
  datum: Datum;
  urgency: number;
  reach: Reach;
}

/** A part this small is shown whole or not at all. */
const SMALL = 200;
/** Leaving out an equal field pays only if it is longer than the words that say so. */
const SHORTEST_TWIN = 24;
const MOST_OF_A_KIND = 12;
const MOST_FAILURES_OF_A_KIND = 30;
const ANOMALIES_OF_A_KIND = 12;
const STANDING_FOR_MANY = 4;
const MOST_GUESSES = 8;

function representatives(group: Group, most: number): Group {
  return group.length <= most ? group : [...group.slice(0, STANDING_FOR_MANY), group[group.length - 1]];
}

export class Candidates {
  readonly list: Candidate[] = [];
  /** Whether the query was answered by some records, and whether any are left out for that or for being alike. */
  isAnswered = false;
  hidesRecords = false;

  /** `isFlat`: a record is one row, which cannot be shown in part. */
  constructor(
    private readonly input: ShapeInput,
    private readonly charsPerToken: number,
    private readonly isFlat: boolean,
  ) {}

  /** Offers all that is in `datum`, except what its counterpart in `earlier` already says. */
  offer(datum: Datum, urgency: number, reach: Reach, earlier?: Datum): void {
    if (earlier && datum.size >= SHORTEST_TWIN && isEqual(datum, earlier)) datum.twin = earlier;
    else if (!datum.children || datum.size <= SMALL || (this.isFlat && !datum.isList)) {
      const isFailure = urgency < Urgency.Name && !datum.children && reportsFailure(datum.key, datum.value);
      this.list.push(isFailure ? { datum, urgency: Urgency.Anomaly, reach: "ceiling" } : { datum, urgency, reach });
    } else if (isRun(datum) && (!earlier || datum.children.length > MOST_OF_A_KIND)) {
      this.offerRun(datum, urgency, reach);
    } else {
      const counterparts = new Map(earlier?.children?.map((child, index) => [child.key || index, child]));
      // Where not everything fits, what is near the top shows what there is.
      const deeper = urgency + (Math.floor(urgency) + 1 - urgency) / 16;
      datum.children.forEach((child, index) => {
        this.offer(child, deeper, reach, counterparts.get(child.key || index));
      });
    }
  }

  private offerRun(run: Datum, urgency: number, reach: Reach): void {
    const records = childrenOf(run);
    const picks = pickRecords(this.input, run, run.size / this.charsPerToken);
    // A run inside a record that is itself of little interest cannot claim more than that record.
    const isMinor = urgency >= Urgency.Name;
    if (this.input.lines.isComplete && (records.length > MOST_OF_A_KIND || picks.rest === "hidden"))
      run.tally = picks.tally;
    this.isAnswered ||= picks.isAnswered && !isMinor;
    this.hidesRecords ||= picks.rest !== "shown" && !isMinor;

    const offered = new Set<number>();
    let earlier: Datum | undefined;
    const show = (index: number, mark: number, body: number, bodyReach: Reach, cell?: Datum): void => {
      const record = records[index];
      const isLarge = record.size > LARGE_RECORD && !this.isFlat;
      const [first, firstReach] = isMinor ? [Math.max(mark, urgency), reach] : [mark, bodyReach];
      if (isLarge) {
        for (const datum of cell ? [cell] : offered.has(index) ? [] : identifiersOf(record))
          this.list.push({ datum, urgency: first, reach: firstReach });
      }
      if (offered.has(index)) return;
      if (bodyReach !== "guess") offered.add(index);
      if (!isLarge || bodyReach === "guess") this.list.push({ datum: record, urgency: first, reach: firstReach });
      else this.offer(record, isMinor ? Math.max(body, urgency) : body, firstReach, earlier);
      if (bodyReach !== "guess") earlier ??= record;
    };
    const showGroups = (groups: readonly Group[], mark: number, groupReach: Reach, most: number): void => {
      const chosen = groups.map((group) => representatives(group, most));
      // Every kind gets its first record before any gets its second.
      for (let rank = 0; rank < most; rank++) {
        for (const pick of chosen.map((group) => group[rank]).filter(Boolean))
          show(pick.record, mark + rank / 100, Urgency.Picked + 0.5, groupReach, pick.cell);
      }
    };

    const most = this.input.limits.ceiling;
    picks.hits.slice(0, most).forEach((index, rank) => {
      show(index, rank < MOST_OF_A_KIND ? Urgency.Answer : Urgency.Outline, Urgency.Picked, "ceiling");
    });
    showGroups(picks.failures.slice(0, most), Urgency.Failure, "ceiling", MOST_FAILURES_OF_A_KIND);
    if (picks.rest !== "shown" || run.size / this.charsPerToken > most) {
      showGroups(
        picks.anomalies.slice(0, most),
        Urgency.Anomaly,
        picks.rest === "shown" ? "rest" : "budget",
        ANOMALIES_OF_A_KIND,
      );
      for (const index of picks.samples) show(index, Urgency.Outline, Urgency.Plain, "ceiling");
    }
    for (const index of picks.guesses.slice(0, MOST_GUESSES)) show(index, Urgency.Rest + 1, Urgency.Rest + 1, "guess");
    if (picks.rest === "hidden") return;

    // No more than the ceiling can be shown, so a huge run is not walked to its end.
    const reachable = Math.min(records.length, Math.ceil(most / 4));
    const restReach = picks.rest === "named" ? "budget" : reach === "plain" ? "rest" : reach;
    const isTooLarge = run.size / this.charsPerToken > most;
    if (!this.isFlat) {
      const named = records
        .slice(0, reachable)
        .map((record) => record.size > (isTooLarge ? SMALL : LARGE_RECORD) && record);
      this.offerNames(named, picks, Math.max(urgency, Urgency.Name), restReach);
    }
    for (let index = 0, size = 0; picks.rest === "shown" && index < reachable; index++) {
      size += records[index].size;
      if (size > most * this.charsPerToken * MOST_OF_A_KIND) break;
      const rest = urgency < Urgency.Plain ? urgency : Urgency.Rest;
      show(index, records[index].size > LARGE_RECORD ? Math.min(rest, Urgency.Name + 0.5) : rest, rest, restReach);
    }
  }

  /** Offers these records' identifiers, their state and the fields that were asked about. */
  private offerNames(records: readonly (Datum | false)[], { telling }: Picks, urgency: number, reach: Reach): void {
    const identifiers = records.flatMap((record) => (record ? identifiersOf(record).slice(0, 1) : []));
    const fields = telling.flatMap((column) =>
      column.cells.flatMap((datum, at) => (records[column.records[at]] && datum.size <= SMALL ? [datum] : [])),
    );
    // Record by record, so that those that are named have their state too.
    for (const datum of [...identifiers, ...fields].sort((a, b) => a.first - b.first))
      this.list.push({ datum, urgency, reach });
  }
}
