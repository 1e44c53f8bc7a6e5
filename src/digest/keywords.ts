// One SIMD pass finds the words that make a line worth a closer look, so that most lines meet few patterns.
import { LiteralSet } from "../kernel/literals.ts";
import { forEachHit, type Page } from "./page.ts";
import type { Rule } from "./rules.ts";

const ALARMING =
  "abort|can't|cannot|conflict|could not|couldn't|crash|denied|deprecated|erreur|error|exceeded|exit code|exit status|exited with|fail|fatal|fehler|invalid|killed|missing|no such|not found|out of memory|refused|rejected|timed out|timeout|unable|undefined|unexpected";

let alarming: LiteralSet | undefined;
const keywordSets = new WeakMap<Rule, LiteralSet>();

/** Per row, 1 if one of its words starts like one that tells of trouble. */
export function alarmingRows(page: Page): Uint8Array {
  alarming ??= new LiteralSet(ALARMING.split("|"), { ignoreCase: true });
  const rows = new Uint8Array(page.texts.length);
  forEachHit(page, alarming, (row, _, offset) => {
    const before = page.bytes[offset - 1] | 32;
    if (before < 97 || before > 122) rows[row] = 1;
  });
  return rows;
}

/** Per row, 1 if it has one of the rule's keywords. */
export function rowsWithKeywords(page: Page, rule: Rule, keywords: readonly string[]): Uint8Array {
  const set = keywordSets.get(rule) ?? new LiteralSet(keywords, { ignoreCase: true });
  keywordSets.set(rule, set);
  const rows = new Uint8Array(page.texts.length);
  forEachHit(page, set, (row) => {
    rows[row] = 1;
  });
  return rows;
}
