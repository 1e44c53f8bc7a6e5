// Failures with one cause are shown once, and a note names the others.
import { foldGroup, hideBehind, isLogged, kindOf } from "./fold-group.ts";
import { withoutVolatile } from "./lines.ts";
import { type Finding, Role, type Sheet } from "./sheet.ts";

/** Past `most` findings that differ only in values, all but `shown` are named without theirs. */
const VARIANTS = {
  reported: { most: 30, shown: 10 },
  /** A log repeats one event with new ids, so fewer of those tell the story. */
  logged: { most: 12, shown: 3 },
  /** With many kinds of event, one of each. */
  crowded: { most: 1, shown: 1 },
  items: { most: 6, shown: 3 },
};
/** Past this, a note counts places by file. Names are always spelled out. */
const PLACES_CHARS = 1000;

const SEQUEL_LINES = 6;

const isDetailed = ({ messageRows, frameCount }: Finding): boolean => messageRows.length + frameCount > 0;
const lastWordOf = ({ name = "" }: Finding): string => name.slice(-40).match(/\w+(?=\W*$)/)?.[0] ?? name;
const plainName = ({ name = "" }: Finding): string => name.replaceAll("::", ".").replace(/\s+/g, " ");
const endsWithWord = (text: string, end: string): boolean =>
  text.endsWith(end) && !/\w/.test(text.at(-end.length - 1) ?? "");

function restates(mention: Finding, detailed: Finding): boolean {
  const [short, full] = [plainName(mention), plainName(detailed)];
  if (!isDetailed(detailed)) return !mention.cause && full.endsWith(` > ${short}`);
  const isSameTest = endsWithWord(full, short) || endsWithWord(short, full) || full.startsWith(`${short}(`);
  return isSameTest && detailed.cause.includes(mention.cause.replace(/\.{3}$/, "").trim());
}

/** A verbose summary gives a failure's whole message again. */
function repeatsMessage({ texts }: Sheet, mention: Finding, detailed: Finding): boolean {
  if (detailed.last >= mention.first || !endsWithWord(plainName(detailed), plainName(mention))) return false;
  const said = texts.slice(detailed.first, detailed.last + 1).join("\n");
  return [mention.headline, ...mention.messageRows.map((row) => texts[row].trim())].every((text) =>
    said.includes(text),
  );
}

/** A runner names a failure as it happens, again with its details, and again at the end. Once is enough. */
export function hideRestatements(sheet: Sheet, findings: readonly Finding[]): Finding[] {
  const detailed = new Map<string, Finding[]>();
  for (const finding of findings.filter((finding) => finding.name)) {
    for (const key of new Set([lastWordOf(finding), finding.name?.match(/^\w+(?=\()/)?.[0] ?? ""])) {
      const known = detailed.get(key) ?? [];
      if (known.length < 200) detailed.set(key, [...known, finding]);
    }
  }
  const firsts = new Map<string, Finding>();
  return findings.filter((finding) => {
    const { name, place, heading, cause } = finding;
    if (!name && (!place || finding.frameCount || isLogged(sheet, finding))) return true;
    const identity = [sheet.texts[heading ?? -1], name, place, cause].join("\n");
    const isMention = name && (!isDetailed(finding) || (finding.headline && !finding.frameCount));
    const fuller = (isMention ? detailed.get(lastWordOf(finding)) : undefined)?.find((other) =>
      isDetailed(finding) ? repeatsMessage(sheet, finding, other) : restates(finding, other),
    );
    const earlier = fuller ?? firsts.get(identity);
    if (earlier) hideBehind(sheet, finding, earlier);
    else firsts.set(identity, finding);
    finding.isRestatement = earlier !== undefined;
    return !earlier;
  });
}

/** Folding a one-line finding saves nothing unless its message is longer than its name. */
function isWorthFolding([{ first, last, cause }, ...others]: readonly Finding[]): boolean {
  return cause !== "" && (last > first || cause.length > 20 || others.length > 2);
}

/** A message that ends in a colon goes on in the lines after it, even where they were not read as part of it. */
function sequelOf({ roles, texts }: Sheet, { cause, last }: Finding): string {
  if (!cause.endsWith(":")) return "";
  const sequel: string[] = [];
  for (
    let row = last + 1;
    sequel.length < SEQUEL_LINES && (roles[row] === Role.Unknown || roles[row] === Role.Blank);
    row++
  ) {
    if (roles[row] === Role.Unknown) sequel.push(withoutVolatile(texts[row]));
  }
  return sequel.join("\n");
}

export function foldFailures(sheet: Sheet, findings: readonly Finding[]): void {
  const charsFor = ([{ name }]: readonly Finding[]): number => (name ? Number.POSITIVE_INFINITY : PLACES_CHARS);
  // Items such as goroutines say little, so their frames tell them apart.
  const keyOf = (finding: Finding): string =>
    [
      finding.cause,
      finding.origin,
      finding.isItem && finding.frameCount && finding.place,
      sequelOf(sheet, finding),
    ].join("\n");
  const distinct: Finding[] = [];
  for (const group of Map.groupBy(findings, keyOf).values()) {
    const isFolded = isWorthFolding(group);
    if (isFolded)
      foldGroup(sheet, group, group[0].name && group[0].isFailure ? "same failure" : "same", charsFor(group));
    for (const finding of isFolded ? group.slice(0, 1) : group) if (finding.cause) distinct.push(finding);
  }
  if (distinct.length <= VARIANTS.items.most) return;
  for (const variants of Map.groupBy(distinct, (finding) => kindOf(sheet, finding)).values()) {
    const logged = isLogged(sheet, variants[0]);
    const { most, shown } =
      VARIANTS[logged ? (distinct.length > 60 ? "crowded" : "logged") : variants[0].isItem ? "items" : "reported"];
    if (variants.length <= most) continue;
    // One with a note of its own already stands for others.
    const routine = variants.filter(({ head }) =>
      logged ? shown === 1 || !sheet.folds.rarities[head] : !sheet.notes.has(head),
    );
    foldGroup(sheet, routine.slice(shown - 1), "similar", charsFor(variants));
  }
}
