/**
 * Remembers what one agent was shown in its current context, so that an output can refer to that instead of saying
 * it again. A `Memory` serves one output: `shorten` rewrites its digest, and `keep` records what the agent really
 * got. In any doubt the content is sent.
 */
import type { Digest } from "../../digest/types.ts";
import { type Fetch, fetchesOf } from "../../shell/fetches.ts";
import { appendToSession, noteFetch } from "../../store/session-log.ts";
import { blocksOf } from "./failures.ts";
import { isWholeFetch } from "./fetched.ts";
import { hasherFor } from "./hashes.ts";
import { type Entry, encodeEntry, History, type Passage } from "./history.ts";
import { namesOf } from "./progress.ts";
import { commandPassageOf } from "./sections.ts";
import { type Comparison, type Shortened, shorten, shortenEnds } from "./shorten.ts";
import { valuesOf } from "./values.ts";
import { commandKeysOf, type Output, type View, type ViewOptions, viewOf } from "./view.ts";

const MOST_LOOSENESS = 2;

export interface MemoryOptions extends ViewOptions {
  session: string;
  numberedByHost?: boolean;
  raw?: boolean;
}

/** What became of an output. */
export interface Delivery {
  tokens: number;
  format: string;
  /** Whether the agent got, uncut by its host, the digest that `shorten` was given or the one that it returned. */
  isWhole: boolean;
  /** What `shorten` returned, if that was used. */
  shortened?: Shortened;
  storedAs?: string;
}

const gapsHashOf = ({ digest, hash }: View): number | undefined =>
  digest.hidesText ? hash(digest.gaps.join()) : undefined;

function hashesOf(view: View): Comparison["hashes"] {
  const { text, hash, sections, options } = view;
  const gaps = gapsHashOf(view);
  if (!text) return { gaps };
  // A read is no run: it is referred to by its lines alone.
  if (sections.some(({ kind }) => kind === "read")) return { gaps, exact: hash(text) };
  // Text that a carriage return wiped out counts too, and so do line ends.
  const isPlain = !text.includes("\r") && !text.includes("\x1b");
  const lines = isPlain ? view.untimedLines() : view.untimed(Bun.stripANSI(text).split(/\r\n?|\n/));
  const untimed = hash([options.exitCode ?? 0, text.split("\r").length, ...lines].join("\n"));
  return { gaps, exact: hash(text), untimed };
}

function passagesOf({ sections }: View, references: Shortened["referred"]): Passage[] {
  return sections.map(({ start, groups: _groups, isRange: _isRange, ...passage }) => {
    const referred = references
      .filter(({ from, to }) => to > start && from < start + passage.exact.length)
      .map(({ from, to }): [number, number] => [Math.max(from - start, 0), to - start]);
    // An output may have referred to lines with other prefixes, whose own bytes the agent then never saw.
    return { ...passage, referred, isVerbatim: passage.isVerbatim && (passage.kind === "read" || !referred.length) };
  });
}

function whatWasShown({ view: plain, hashes }: Comparison, { isWhole, shortened }: Delivery): Partial<Entry> {
  const view = shortened?.view ?? plain;
  const passages = passagesOf(view, shortened?.referred ?? []);
  const gaps = view === plain ? hashes.gaps : gapsHashOf(view);
  if (!isWhole) {
    // A read that the host cut still makes the earlier reads of those lines out of date.
    const reads = passages.filter(({ file }) => file);
    return { gaps, passages: reads.map((read) => ({ ...read, exact: new Float64Array(read.exact.length) })) };
  }
  return {
    ...hashes,
    gaps,
    passages: [...passages, ...commandPassageOf(view)],
    failures: blocksOf(view).flatMap(({ key }) => key ?? []),
    failureNames: namesOf(view, view.digest.failures),
    values: valuesOf(view),
  };
}

export class Memory {
  private readonly history: History;
  private readonly output: Output;
  private readonly fetches: Fetch[];
  private comparison?: Comparison;

  constructor(private readonly options: MemoryOptions) {
    this.history = new History(options.session);
    this.output = { options, hash: hasherFor(options.session) };
    this.fetches = fetchesOf(options.command ?? "");
  }

  /** One step for each time that the agent wanted all of this command's output: fetched whole, or run again raw. */
  loosenessOf(digest: Digest): number {
    const { program } = commandKeysOf(this.output, digest);
    const runs = this.history.entries.filter((entry) => program && entry.program === program);
    const rawReruns = runs.filter(({ isRaw }, index) => isRaw && runs[index - 1]?.gaps).length;
    const fetches = this.history.fetchesFrom(program, digest.format).filter(isWholeFetch);
    return Math.min(rawReruns + new Set(fetches.map(({ id }) => id)).size, MOST_LOOSENESS);
  }

  /** The digest as this agent should get it, if memory changes it. */
  shorten(digest: Digest, original: Pick<Output, "text" | "isPartlySent">): Shortened | undefined {
    const view = viewOf({ ...this.output, ...original }, digest);
    const fetches = digest.hidesText ? this.history.fetchesFrom(view.program, digest.format) : [];
    this.comparison = { view, hashes: hashesOf(view), known: this.history.known, fetches };
    if (this.options.lossless || this.fetches.length || this.isAskedAgain(this.comparison)) return undefined;
    return this.options.numberedByHost ? shortenEnds(this.comparison) : shorten(this.comparison);
  }

  /** Records the output. If this throws, no reference may be sent. */
  keep(delivery: Delivery): void {
    const { session, raw } = this.options;
    const { tokens, format, shortened, storedAs } = delivery;
    for (const fetch of this.fetches) noteFetch(session, fetch);
    const entry: Entry = {
      // Only ever compared with others, so it never reaches a digest.
      serial: 1 + Math.random(),
      time: Date.now(),
      tokens,
      format,
      ...commandKeysOf(this.output, this.comparison?.view.digest),
      passages: [],
      id: storedAs,
      isRaw: raw,
      basis: shortened && this.history.basisOf(shortened.sources),
      ...(this.comparison && whatWasShown(this.comparison, delivery)),
    };
    appendToSession(session, encodeEntry(entry));
  }

  /** Whether the agent's last answer to this was a reference, so that it now wants what that stood for. */
  private isAskedAgain({ view, hashes, known }: Comparison): boolean {
    const hasReferences = ({ referred }: Passage): boolean => Boolean(referred?.length);
    const lastRun = known.latest.find((entry) => entry.command === view.command);
    const isSame = lastRun?.exact === hashes.exact || (hashes.untimed && lastRun?.untimed === hashes.untimed);
    // A run after an edit, in one chain with it, asks whether the edit worked.
    const isPlainRerun = view.commandLine === view.command || view.commandLine === lastRun?.commandLine;
    if (isSame && isPlainRerun && (lastRun?.basis || lastRun?.passages.some(hasReferences))) return true;
    // Another range of the same file asks again too, unless it holds a line that is new.
    const passages = known.latest.flatMap((entry) => entry.passages);
    return view.sections.some(({ file, exact }) => {
      const lastRead = file && passages.find((passage) => passage.file === file);
      if (!lastRead || !hasReferences(lastRead)) return false;
      const had = new Set(lastRead.exact);
      return exact.every((hash) => had.has(hash));
    });
  }
}
