// What a command line asks `tc show` for.

/** A request for a stored output: all of it, a range of lines such as "40-60", or the result of a search. */
export interface Fetch {
  id: string;
  range?: string;
  isSearch?: boolean;
}

const SHOW = /\b(?:tc|tokcut)['"]? show\b([^;&|\n]{0,400}?) ([\da-f]{8,16})\b([^;&|\n]{0,400})(\|(?!\|))?/g;

export function fetchesOf(command: string): Fetch[] {
  return Array.from(command.matchAll(SHOW), ([, before, id, after, pipe]) => ({
    id,
    range: /^ +(\d+(?:[-:,]\d*)?)(?: |$)/.exec(after)?.[1],
    isSearch: Boolean(pipe) || /--(?:grep|field)\b/.test(before + after),
  }));
}
