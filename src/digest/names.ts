// Lists findings by name and place in few tokens.
import type { Finding, Sheet } from "./sheet.ts";

const FILE_AND_LINE = /^(.+?\.\w+|[^:(]*[A-Za-z])(?::\[?|\(|", line |:line )(\d.*?)[)\]]?$/;

interface Entry {
  /** The heading or file, which is printed once for the entries that share it. */
  group: string;
  item: string;
}

function entryOf(sheet: Sheet, finding: Finding, shown?: Finding): Entry {
  const heading = finding.heading === undefined ? "" : sheet.texts[finding.heading].trim();
  const isNewHeading = finding.heading !== shown?.heading;
  const place = finding.place === shown?.place && (finding.name || !isNewHeading) ? "" : (finding.place ?? "");
  const [, file = "", line = place] = FILE_AND_LINE.exec(place) ?? [];
  const name = finding.name === shown?.name ? "" : (finding.name ?? "");
  if (!name) return { group: file || (isNewHeading ? heading : ""), item: line };
  const isSameFile = !file || shown?.place?.startsWith(file);
  const where = isSameFile ? line && `line ${line}` : place;
  return { group: isNewHeading ? heading : "", item: where ? `${name} (${where})` : name };
}

/**
 * Such as `a.c:3:1, 9:4; b.c:7:2` or `test_a; test_b (line 12)`, without what `shown` already says,
 * and ending in a count where `chars` runs out. It is empty if nothing tells the findings apart.
 */
export function listFindings(sheet: Sheet, findings: readonly Finding[], chars: number, shown?: Finding): string {
  const entries = findings.map((finding) => entryOf(sheet, finding, shown));
  const groups = [...Map.groupBy(entries, (entry) => entry.group)].map(([group, members]) => {
    const items = [...new Set(members.map((entry) => entry.item))].filter(Boolean);
    const separator = /^\d/.test(items[0] ?? "") ? [":", ", "] : [": ", "; "];
    const full = [group, items.join(separator[1])].filter(Boolean).join(separator[0]);
    return { group, full, count: members.length, items, separator };
  });
  const all = groups
    .map(({ full }) => full)
    .filter(Boolean)
    .join("; ");
  if (all.length <= Math.max(chars, 40)) return all;

  const parts: string[] = [];
  let [room, left] = [chars, findings.length];
  for (const { group, count, items } of groups) {
    const isPlaces = group && /^\d/.test(items[0] ?? "0");
    for (const part of isPlaces
      ? [`${count} in ${group}`]
      : items.map((item, index) => (group && !index ? `${group}: ${item}` : item))) {
      room -= part.length + 2;
      if (room < 0) return parts.length ? `${parts.join("; ")}; ${left} more` : `${left} more`;
      parts.push(part);
      left -= isPlaces ? count : 1;
    }
  }
  return parts.join("; ");
}
