// Finds the runs of an output's lines that also occur in what the agent has.
import type { Passage } from "./history.ts";
import type { Source } from "./origins.ts";
import { type Section, TIMED } from "./sections.ts";

const FEWEST_LINES = 3;
/** The places that are tried for one pair of lines, which bounds the time on repetitive text. */
const MOST_PLACES = 12;

/** The section's lines from `from` up to `to` match those of `source` from `at` on. */
export interface Run {
  from: number;
  to: number;
  source: Source;
  at: number;
}

type Place = [source: Source, at: number];

const pairAt = (hashes: Float64Array, at: number): number =>
  hashes[at] && hashes[at + 1] ? hashes[at] + hashes[at + 1] / 3 : 0;

/** A passage's lines without their prefixes. Code that is to be edited must have been seen without a diff's signs. */
export function bareLines(section: Section, passage: Passage): Float64Array {
  return section.kind === "read" && passage.kind !== "read" ? passage.exact : (passage.bare ?? passage.exact);
}

/** Where each pair of the section's neighbouring lines occurs in the sources, with or without prefixes. */
function placesOf(section: Section, sources: readonly Source[]): Map<number, Place[]> {
  const places = new Map<number, Place[]>();
  for (const hashes of new Set([section.exact, section.bare ?? section.exact])) {
    for (let at = 0; at < hashes.length; at++) places.set(pairAt(hashes, at), []);
  }
  places.delete(0);
  for (const source of sources) {
    for (const hashes of new Set([source.passage.exact, bareLines(section, source.passage)])) {
      for (let at = 0; at < hashes.length; at++) {
        const found = places.get(pairAt(hashes, at));
        if (found && found.length < MOST_PLACES) found.push([source, at]);
      }
    }
  }
  return places;
}

/**
 * Where the run that starts at `from` ends. Its lines either equal the source's but for timing, or have prefixes of
 * one group throughout, so that a reference can say all that those prefixes do.
 */
function endOfRun(section: Section, isTaken: Uint8Array, from: number, [{ passage }, at]: Place): number {
  const { exact, bare = exact, groups } = section;
  const known = bareLines(section, passage);
  let [to, isRetimed, isUniform] = [from, true, true];
  for (; exact[to] && !isTaken[to]; to++, at++) {
    const hasSameText = bare[to] === known[at];
    isRetimed &&= exact[to] === passage.exact[at] || (hasSameText && groups[to] === TIMED);
    isUniform &&= hasSameText && groups[to] === groups[from];
    if (!isRetimed && !isUniform) break;
  }
  return to;
}

/** The longest run at each point; among equals, the first source's. `isTaken` marks lines that are part of none. */
export function* runsIn(section: Section, sources: readonly Source[], isTaken: Uint8Array): Generator<Run> {
  const { exact, bare } = section;
  const places = placesOf(section, sources);
  for (let from = 0; from < exact.length; from++) {
    let best: Run | undefined;
    for (const pair of bare ? [pairAt(exact, from), pairAt(bare, from)] : [pairAt(exact, from)]) {
      for (const place of places.get(pair) ?? []) {
        const to = endOfRun(section, isTaken, from, place);
        if (to > (best?.to ?? from)) best = { from, to, source: place[0], at: place[1] };
      }
    }
    if (!best || best.to - from < FEWEST_LINES) continue;
    yield best;
    from = best.to - 1;
  }
}
