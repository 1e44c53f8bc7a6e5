import { type Format, type Pattern, RULE_PATTERNS, type RuleSpec } from "../formats/schema.ts";

/** A rule with its patterns compiled. */
export interface Rule extends Partial<Record<(typeof RULE_PATTERNS)[number], Pattern>> {
  format: Format;
  spec: RuleSpec;
  patterns: Pattern[];
}

const compiled = new WeakMap<Format, Rule[]>();

function compileRule(format: Format, spec: RuleSpec): Rule {
  const sources = typeof spec.match === "string" ? [spec.match] : spec.match;
  const rule: Rule = { format, spec, patterns: sources.map((source) => format.compile(source)) };
  for (const key of RULE_PATTERNS) rule[key] = spec[key] === undefined ? undefined : format.compile(spec[key]);
  return rule;
}

export function rulesOf(format: Format): Rule[] {
  const rules = compiled.get(format) ?? (format.rules ?? []).map((spec) => compileRule(format, spec));
  compiled.set(format, rules);
  return rules;
}

export function matches({ patterns }: Rule, text: string): boolean {
  for (let index = 0; index < patterns.length; index++) if (patterns[index].test(text)) return true;
  return false;
}

export function capturesOf({ patterns }: Rule, text: string): Record<string, string | undefined> {
  return patterns.find((pattern) => pattern.test(text))?.exec(text)?.groups ?? {};
}

/** The text with the rule's `with` in place of each match. */
export function replaceMatches({ patterns, spec }: Rule, text: string): string {
  return patterns.reduce((replaced, pattern) => pattern.replaceAll?.(replaced, spec.with ?? "") ?? replaced, text);
}

export function opensFinding(rule?: Rule): boolean {
  return rule?.spec.action === "failure" || rule?.spec.action === "warning" || rule?.spec.action === "item";
}
