// Says in each gap of a list what it holds: every file by name, or counted under its folder.
import { counted } from "./lines.ts";
import { type Item, Role, type Sheet, Worth } from "./sheet.ts";

const DEEPEST_FOLDER = 12;

/** The path up to and including its last separator. */
export function folderOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);
}

function folderAtDepth(path: string, depth: number): string {
  let end = 0;
  for (const separator of path.matchAll(/[/\\]/g)) {
    if (depth-- === 0) break;
    end = separator.index + 1;
  }
  return path.slice(0, end) || "./";
}

const total = (items: readonly Item[]): number => items.reduce((sum, item) => sum + (item.count ?? 1), 0);

/** Such as `lib/: a.js (3), b.js; test/c.js`, or with a `depth`, `lib/ (4), test/`. */
function placesOf(items: readonly Item[], depth: number | undefined, isCounted: boolean): string {
  const nameOf = ({ path = "" }: Item): string => (depth === undefined ? path : folderAtDepth(path, depth));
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

function captionOf(sheet: Sheet, hidden: readonly Item[], named: ReadonlySet<unknown>, depth?: number): string {
  // The rows of a huge output stand for others too, so neither its counts nor its names are all there is.
  const { isComplete } = sheet.page;
  const kinds = Map.groupBy(hidden, (item) => item.foldedAs ?? item.unit ?? "");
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

/** The hidden items of each gap. */
function gapsOf({ items, worths, roles }: Sheet, shown: ReadonlySet<Item>): Item[][] {
  const gaps: Item[][] = [];
  let [row, isNewGap] = [0, true];
  for (const item of items) {
    for (; row < item.rows[0]; row++) isNewGap ||= worths[row] >= Worth.Listed || roles[row] !== Role.Structured;
    if (shown.has(item)) continue;
    if (isNewGap) gaps.push([]);
    gaps[gaps.length - 1].push(item);
    isNewGap = false;
  }
  return gaps;
}

/** Captions the gaps in about `maxChars`. Those with most to say retreat first from files to ever higher folders. */
export function captionGaps(sheet: Sheet, shown: ReadonlySet<Item>, maxChars: number): void {
  const named = new Set([...shown].map(({ path }) => path).filter((path) => !/[/\\]$/.test(path ?? "")));
  const gaps = gapsOf(sheet, shown).map((hidden) => ({ hidden, caption: captionOf(sheet, hidden, named) }));
  gaps.sort((a, b) => a.caption.length - b.caption.length);
  let room = maxChars;
  gaps.forEach(({ hidden, caption }, index) => {
    const share = Math.max(room / (gaps.length - index), 80);
    let text = caption;
    const deepest = hidden.reduce((most, { path = "" }) => Math.max(most, path.split(/[/\\]/).length - 1), 1);
    for (let depth = Math.min(deepest, DEEPEST_FOLDER); depth >= 0 && text.length > share; depth--) {
      const coarser = captionOf(sheet, hidden, named, depth);
      // One long path is no reason to name nothing.
      if (depth > 0 || text.length > share * 3) text = coarser;
    }
    room -= text.length;
    sheet.captions.set(hidden[0].rows[0], text);
  });
}
