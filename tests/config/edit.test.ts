import { afterAll, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { commentedDefault, setSetting, unsetSetting } from "../../src/config/edit.ts";
import { resolvedSetting } from "../../src/config/resolved.ts";
import { loadSettings } from "../../src/config/settings.ts";
import { sandbox } from "../support/tc.ts";

const STARTS = [
  "",
  commentedDefault(false),
  `\ufeff${commentedDefault(false).replaceAll("\n", "\r\n")}`,
  '# one\nexclude = [\n  "a",\n]\nmcp.run = false # two\n\n# three\n[formats.jest] # four\nbudget = 1',
  "# one\nformats = { jest = { budget = 1 } } # two\n[mcp]\n# three\nrun = false\n",
];
const VALUES = {
  budget: fc.integer({ min: 1, max: 1e6 }),
  model: fc.constantFrom("gpt-4o", 'C:\\a "b" $& # c', "語"),
  exclude: fc.constantFrom([], ["a b", "'c'"]),
  "mcp.run": fc.boolean(),
  "mcp.allow": fc.constant(["make"]),
  "formats.jest.budget": fc.integer({ min: 1, max: 1e6 }),
  "formats.go.test.enabled": fc.boolean(),
};
const step = fc.oneof(
  ...Object.entries(VALUES).map(([key, value]) => fc.tuple(fc.constant(key), fc.option(value, { freq: 3 }))),
);

const { TC_HOME } = process.env;
afterAll(() => Object.assign(process.env, { TC_HOME }));

test("any series of set and unset changes just those keys, and keeps every comment", () => {
  const box = sandbox();
  process.env.TC_HOME = box.cwd;
  const property = fc.property(fc.constantFrom(...STARTS), fc.array(step, { maxLength: 6 }), (start, steps) => {
    const path = box.write("config.toml", start);
    const inFile = () => {
      const settings = loadSettings(box.cwd, expect.unreachable);
      return Object.fromEntries(
        Object.keys(settings.origins).map((key) => [key, resolvedSetting(settings, key).value]),
      );
    };
    const wanted = inFile();
    for (const [key, value] of steps) {
      if (value === null) unsetSetting(key, false);
      else setSetting(key, typeof value === "string" ? value : JSON.stringify(value), false);
      wanted[key] = value ?? undefined;
      expect(inFile()).toEqual(wanted);
    }
    for (const comment of start.match(/# (?![\w.]+ = ).*/g) ?? [])
      expect(readFileSync(path, "utf8")).toContain(comment);
  });
  fc.assert(property, { seed: 7, numRuns: 150 });
});
