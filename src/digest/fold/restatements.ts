// A runner names a failure as it happens, again with its details, and again at the end. Once is enough.
import type { Finding } from "../mark/finding.ts";
import { revise } from "../unit.ts";
import type { Folding } from "./folding.ts";

const MOST_NAMESAKES = 200;
const MOST_TEST_IDS = 3;

const isDetailed = ({ messageRows, frameCount }: Finding): boolean => messageRows.length + frameCount > 0;
const lastWordOf = ({ name = "" }: Finding): string => name.slice(-40).match(/\w+(?=\W*$)/)?.[0] ?? name;
const plainNames = new WeakMap<Finding, string>();
const plainName = (finding: Finding): string =>
  plainNames.getOrInsertComputed(finding, ({ name = "" }) => name.replaceAll("::", ".").replace(/\s+/g, " "));
const endsWithWord = (text: string, end: string): boolean =>
  text.endsWith(end) && !/\w/.test(text.at(-end.length - 1) ?? "");

function restates(mention: Finding, detailed: Finding): boolean {
  const [short, full] = [plainName(mention), plainName(detailed)];
  if (!isDetailed(detailed)) return !mention.cause && full.endsWith(` > ${short}`);
  const isSameTest = endsWithWord(full, short) || endsWithWord(short, full) || full.startsWith(`${short}(`);
  return isSameTest && detailed.cause.includes(mention.cause.replace(/\.{3}$/, "").trim());
}

/** A verbose summary gives a failure's whole message again. */
function repeatsMessage(texts: readonly string[], mention: Finding, detailed: Finding): boolean {
  if (detailed.last >= mention.first || !endsWithWord(plainName(detailed), plainName(mention))) return false;
  const said = texts.slice(detailed.first, detailed.last + 1).join("\n");
  return [mention.headline, ...mention.messageRows.map((row) => texts[row].trim())].every((text) =>
    said.includes(text),
  );
}

/** A title may spell `Class::test` as `Class.test`, but only the first form can be given back to the runner. */
function keepTestIds({ restatements, foldedInto, units }: Folding): void {
  const ids = [...restatements].filter((finding) => finding.name?.includes("::"));
  const lastMentions = new Map(ids.map((finding) => [foldedInto.get(finding), finding]));
  for (const [detailed, { head }] of [...lastMentions].slice(0, MOST_TEST_IDS))
    if (!detailed?.name?.includes("::")) revise(units, head, { tier: "wanted" });
}

/** Hides the findings that say again what another says, and returns the others. */
export function hideRestatements(folding: Folding): Finding[] {
  const { findings, texts } = folding.marked;
  const byLastWord = new Map<string, Finding[]>();
  for (const finding of findings.filter(({ name }) => name)) {
    for (const key of new Set([lastWordOf(finding), finding.name?.match(/^\w+(?=\()/)?.[0] ?? ""])) {
      const namesakes = byLastWord.getOrInsert(key, []);
      if (namesakes.length < MOST_NAMESAKES) namesakes.push(finding);
    }
  }
  const firsts = new Map<string, Finding>();
  const distinct = findings.filter((finding) => {
    const { name, place, heading, cause } = finding;
    if (!name && (!place || finding.frameCount || folding.isLogged(finding))) return true;
    const identity = [texts[heading ?? -1], name, place, cause].join("\n");
    const isMention = name && (!isDetailed(finding) || (finding.headline && !finding.frameCount));
    const fuller = (isMention ? byLastWord.get(lastWordOf(finding)) : undefined)?.find((other) =>
      isDetailed(finding) ? repeatsMessage(texts, finding, other) : restates(finding, other),
    );
    const earlier = fuller ?? firsts.get(identity);
    if (!earlier) firsts.set(identity, finding);
    else {
      folding.hideBehind(finding, earlier);
      folding.restatements.add(finding);
    }
    return !earlier;
  });
  keepTestIds(folding);
  return distinct;
}
