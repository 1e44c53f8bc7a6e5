// Says in each gap of a list what it holds: every file by name, or counted under its folder.
import type { FoldedPart } from "../fold/index.ts";
import { counted, folderOf } from "../lines.ts";
import type { Entry } from "../unit.ts";
import type { Gap } from "./gaps.ts";

const DEEPEST_FOLDER = 12;
/** All of a digest's captions together may have this many characters for each token of the ceiling. */
const CHARS_PER_CEILING_TOKEN = 0.4;

function folderAtDepth(path: string, depth: number): string {
  let end = 0;
  for (const separator of path.matchAll(/[/\\]/g)) {
    if (depth-- === 0) break;
    end = separator.index + 1;
  }
  return path.slice(0, end) || "./";
}

const total = (items: readonly Entry[]): number => items.reduce((sum, item) => sum + (item.count ?? 1), 0);

/** Such as `lib/: a.js (3), b.js; test/c.js`, or with a `depth`, `lib/ (4), test/`. */
function placesOf(items: readonly Entry[], depth: number | undefined, isCounted: boolean): string {
  const nameOf = ({ path = "" }: Entry): string => (depth === undefined ? path : folderAtDepth(path, depth));
  const places = [...Map.groupBy(items, nameOf)].map(([path, members], _, all) => {
    const isPlain = !isCounted || all.length === 1 || total(members) < 2;
    return { path, count: isPlain ? "" : ` (${total(members)})` };
  });
  const byFolder = Map.groupBy(places, ({ path }) => folderOf(path.slice(0, -1)));
  const lines = [...byFolder].map(([folder, members]) => {
    const names = members.map(({ path, count }) => path.slice(folder.length) + count).join(", ");
    return members.length > 1 && folder ? `${folder}: ${names}` : folder + names;
  });
  return lines.join("; ");
}

/** Of a sample, neither the counts nor the names are all there is. */
function captionOf(isComplete: boolean, hidden: readonly Entry[], named: ReadonlySet<unknown>, depth?: number): string {
  const kinds = Map.groupBy(hidden, (item) => item.foldedAs ?? item.counts ?? "");
  kinds.delete("");
  const captions = [...kinds].map(([kind, items]) => {
    const what = items[0].foldedAs || !isComplete ? kind : counted(total(items), kind);
    const hasOwnHeading = items.every(({ path }) => path === items[0].path) && named.has(items[0].path);
    const placed = hasOwnHeading || depth === 0 ? [] : items.filter(({ path }) => path);
    // Inside a file that is named above, the range says enough.
    if (hasOwnHeading && items[0].path && !items[0].foldedAs) return "";
    if (!placed.length) return what;
    return `${what}${isComplete ? " in" : ", some in"} ${placesOf(placed, depth, isComplete)}`;
  });
  return captions.filter(Boolean).join("; ");
}

/** Captions the gaps that hide entries. Those with most to say retreat first from files to ever higher folders. */
export function captionEntries(
  { units, texts, part, limits }: FoldedPart,
  shown: Uint8Array,
  gaps: readonly Gap[],
): Map<Gap, string> {
  const captions = new Map<Gap, string>();
  const entriesIn = ({ rows }: Gap): Entry[] =>
    rows.flatMap((row) => (units[row].id === row && units[row].entry) || []);
  const lists = gaps.map((gap) => ({ gap, hidden: entriesIn(gap) })).filter(({ hidden }) => hidden.length);
  if (!lists.length) return captions;
  const { isComplete } = part.lines;
  const named = new Set(
    units.flatMap(({ id, entry }) => (shown[id] && entry && !/[/\\]$/.test(entry.path ?? "") ? [entry.path] : [])),
  );
  const drafts = lists.map((list) => ({ ...list, caption: captionOf(isComplete, list.hidden, named) }));
  let room = Math.min(limits.ceiling * CHARS_PER_CEILING_TOKEN, limits.maxChars / 6);
  drafts
    .sort((a, b) => a.caption.length - b.caption.length)
    .forEach(({ gap, hidden, caption }, index) => {
      const share = Math.max(room / (drafts.length - index), 80);
      let text = caption;
      const deepest = hidden.reduce((most, { path = "" }) => Math.max(most, path.split(/[/\\]/).length - 1), 1);
      for (let depth = Math.min(deepest, DEEPEST_FOLDER); depth >= 0 && text.length > share; depth--) {
        const coarser = captionOf(isComplete, hidden, named, depth);
        // One long path is no reason to name nothing.
        if (depth > 0 || text.length > share * 3) text = coarser;
      }
      room -= text.length;
      const isMixed = gap.rows.some((row) => texts[row]);
      captions.set(gap, text.length > limits.maxChars / 3 ? "" : text && isMixed ? `incl. ${text}` : text);
    });
  return captions;
}
