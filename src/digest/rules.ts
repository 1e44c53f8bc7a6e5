import type { Format, Pattern, RuleSpec } from "../formats/schema.ts";

/** A rule with its patterns compiled. */
export interface Rule {
  format: Format;
  spec: RuleSpec;
  patterns: Pattern[];
  until?: Pattern;
  since?: Pattern;
  before?: Pattern;
  shows?: Pattern;
  hides?: Pattern;
}

const compiled = new WeakMap<Format, Rule[]>();

export function rulesOf(format: Format): Rule[] {
  let rules = compiled.get(format);
  if (!rules) {
    const compile = (source?: string): Pattern | undefined =>
      source === undefined ? undefined : format.compile(source);
    rules = (format.rules ?? []).map((spec) => ({
      format,
      spec,
      patterns: (typeof spec.match === "string" ? [spec.match] : spec.match).map((source) => format.compile(source)),
      until: compile(spec.until),
      since: compile(spec.since),
      before: compile(spec.before),
      shows: compile(spec.shows),
      hides: compile(spec.hides),
    }));
    compiled.set(format, rules);
  }
  return rules;
}

export function matches({ patterns }: Rule, text: string): boolean {
  for (let index = 0; index < patterns.length; index++) if (patterns[index].test(text)) return true;
  return false;
}

export function capturesOf({ patterns }: Rule, text: string): Record<string, string | undefined> {
  return patterns.find((pattern) => pattern.test(text))?.exec(text)?.groups ?? {};
}

export function opensFinding(rule?: Rule): boolean {
  return rule?.spec.action === "failure" || rule?.spec.action === "warning";
}
