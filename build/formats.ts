import { basename, join } from "node:path";
import { type FormatSpec, RULE_PATTERNS } from "../src/formats/schema.ts";
import { OUT, ROOT } from "./paths.ts";

const SOURCES = join(ROOT, "src", "formats");

/** Source text for a function that builds the format. Literal patterns are compiled with the executable. */
function builderOf(name: string, spec: FormatSpec): string {
  const rules = (spec.rules ?? []).map((rule) => ({ ...rule, match: [rule.match].flat().join("|") }));
  const used = rules.flatMap((rule) => [rule.match, ...RULE_PATTERNS.map((key) => rule[key])]);
  const sources = new Set([...used, spec.prefix].filter((source) => source !== undefined));
  const cases = [...sources].map((source) => `case ${JSON.stringify(source)}: return ${new RegExp(source)};`);
  const compile = `compile(source) { switch (source) { ${cases.join("\n")} default: return new RegExp(source); } }`;
  return `${JSON.stringify(name)}: () => ({ ${JSON.stringify({ name, ...spec, rules }).slice(1, -1)}, ${compile} })`;
}

/** Turns the formats' TOML files into build/out/formats.js, where an unused format costs no start-up time. */
export async function buildFormats(): Promise<void> {
  const builders: string[] = [];
  const signatures: [literal: string, owner: string][] = [];
  const commands: Record<string, string[]> = {};
  for (const path of [...new Bun.Glob("**/*.toml").scanSync({ cwd: SOURCES, absolute: true })].sort()) {
    const name = basename(path, ".toml");
    try {
      const spec = Bun.TOML.parse(await Bun.file(path).text()) as FormatSpec;
      builders.push(builderOf(name, spec));
      for (const literal of spec.signatures ?? []) signatures.push([literal, name]);
      for (const command of spec.commands ?? []) commands[command] = [...(commands[command] ?? []), name];
    } catch (cause) {
      throw new Error(`${path} is not a valid format`, { cause });
    }
  }
  signatures.sort(([left], [right]) => (left < right ? -1 : Number(left > right)));
  await Bun.write(
    join(OUT, "formats.js"),
    `export const FORMATS = {\n${builders.join(",\n")}\n};
export const SIGNATURES = ${JSON.stringify(signatures.map(([literal]) => literal).join("\n"))};
export const SIGNATURE_OWNERS = ${JSON.stringify(signatures.map(([, owner]) => owner))};
export const COMMAND_OWNERS = ${JSON.stringify(commands)};\n`,
  );
}
