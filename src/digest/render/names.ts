// Lists findings by name and place in few tokens.
import type { Finding } from "../mark/finding.ts";

const FILE_AND_LINE = /^(.*?)(?::\[?|\(|", line |:line |:? line |^)(\d+)(?:[:,]\d+)?[)\]]?$/;
/** Past this many findings of one cause, their names are enough, and the cases of one test are counted. */
const MOST_PLACED_NAMES = 12;
const MOST_CASES_CHARS = 120;
const SHORTEST_FACTORED_FOLDER = 6;

interface Entry {
  /** The heading or file, which is printed once for the entries that share it. */
  group: string;
  /** A name, or else a line number. */
  item: string;
}

/** Python's `"app.py", line 5` is matched without its opening quote, so it is respelled. */
export function quotable(place: string): string {
  return place.replace('", line ', ":");
}

function entryOf(texts: readonly string[], finding: Finding, shown?: Finding): Entry {
  const heading = finding.heading === shown?.heading ? "" : (texts[finding.heading ?? -1] ?? "").trim();
  // A runner that prints messages as they come names their test in the heading.
  const isUnderTest = !finding.name && finding.format.shape === "test-report";
  if (isUnderTest && heading && finding.severity === "failure" && finding.place === shown?.place)
    return { group: "", item: heading.slice(heading.lastIndexOf(" ") + 1) };
  const place = finding.place === shown?.place && (finding.name || !heading) ? "" : (finding.place ?? "");
  const [, file = place, line = ""] = FILE_AND_LINE.exec(place) ?? [];
  const name = finding.name === shown?.name ? "" : (finding.name ?? "");
  if (!name) return { group: file || heading, item: line };
  const where = shown?.place?.startsWith(file) ? line && `line ${line}` : quotable(place);
  return { group: heading, item: where ? `${name} (${where})` : name };
}

/** `test_a[1]` and `test_a[2]` as `test_a[1, 2]`, or as `test_a[…] ×2` where the cases are long. */
export function withCasesJoined(names: readonly string[]): string[] {
  return [...Map.groupBy(names, (name) => /^(\w+)\[.*\]$/.exec(name)?.[1] ?? name)].map(([test, cases]) => {
    if (cases.length === 1) return cases[0];
    const joined = cases.map((name) => name.slice(test.length + 1, -1)).join(", ");
    return joined.length > MOST_CASES_CHARS ? `${test}[…] ×${cases.length}` : `${test}[${joined}]`;
  });
}

function sharedFolder(paths: readonly string[]): string {
  if (paths.length < 2) return "";
  let folder = /^\S*[/\\]/.exec(paths[0])?.[0] ?? "";
  while (folder && !paths.every((path) => path.startsWith(folder))) folder = folder.replace(/[^/\\]*[/\\]$/, "");
  return folder.length < SHORTEST_FACTORED_FOLDER ? "" : folder;
}

/**
 * Such as `a.c:3, 9; b.c:7` or `test_a; test_b (line 12)`, without what `shown` already says. Where
 * `chars` runs out, lines become counts, and the rest one count. It is empty if nothing tells them apart.
 */
export function listFindings(
  texts: readonly string[],
  findings: readonly Finding[],
  chars: number,
  shown?: Finding,
): string {
  const isMany = findings.length > MOST_PLACED_NAMES;
  const groups = Map.groupBy(
    findings.map((finding) =>
      entryOf(texts, isMany && finding.name ? { ...finding, place: undefined } : finding, shown),
    ),
    (entry) => entry.group,
  );
  const folder = sharedFolder([...groups.keys()]);
  const full: string[] = [];
  const brief: { text: string; count: number }[] = [];
  for (const [path, members] of groups) {
    const group = path.slice(folder.length);
    const items = [...new Set(members.map((entry) => entry.item))].filter(Boolean);
    if (items.every((item) => /^\d+$/.test(item))) {
      if (group || items.length)
        full.push(group ? [group, items.join(", ")].filter(Boolean).join(":") : `line ${items.join(", ")}`);
      if (group)
        brief.push({ text: members.length > 1 ? `${group} ×${members.length}` : group, count: members.length });
      continue;
    }
    full.push(`${group && `${group}: `}${(isMany && shown ? withCasesJoined(items) : items).join("; ")}`);
    items.forEach((item, index) => {
      brief.push({ text: group && !index ? `${group}: ${item}` : item, count: 1 });
    });
  }
  const under = folder && `under ${folder} `;
  if (full.join("; ").length <= chars) return under + full.join("; ");

  const parts: string[] = [];
  let [room, left] = [chars, findings.length];
  for (const { text, count } of brief) {
    room -= text.length + 2;
    if (room < 0) break;
    parts.push(text);
    left -= count;
  }
  return (parts.length ? under : "") + [...parts, ...(left ? [`${left} more`] : [])].join("; ");
}
