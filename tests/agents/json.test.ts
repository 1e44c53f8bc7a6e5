import { expect, test } from "bun:test";
import fc from "fast-check";
import { parse } from "jsonc-parser";
import { addToJson, removeFromJson } from "../../src/frontends/agents/setup/json.ts";

const gap = fc.constantFrom("", " ", "\n", "\n  ", " // note, ] }\n", " /* note, */ ", "\n// note\n\t");
const listOf = (item, open, close) =>
  fc
    .tuple(fc.array(fc.tuple(gap, item, gap), { maxLength: 3 }), fc.boolean(), gap)
    .map(([items, hasLastComma, end]) => {
      const children = items.map(([before, text, after], index) => before + text.replace("#", index) + after);
      return `${open}${children.join(",")}${hasLastComma && items.length ? "," : ""}${end}${close}`;
    });
const scalar = fc.constantFrom("1", '"a, // b"', "null", "{}", "[2]");
const list = listOf(scalar, "[", "]");
const member = fc.oneof(scalar.map((value) => `"other#": ${value}`));
const withList = fc.tuple(gap, list, gap).map(([a, value, b]) => `{"first": 0,${a}"list": ${value}${b}}`);
const settings = fc.oneof(listOf(member, "{", "}"), withList);

function valuesOf(text) {
  const errors = [];
  const values = parse(text || "{}", errors, { allowTrailingComma: true });
  expect(errors).toEqual([]);
  return values;
}
const notesIn = (text) => text.match(/note/g)?.length;

test("in any layout, adding and removing an entry changes nothing else", () => {
  const entry = { kind: "item", at: ["list"], value: { command: "tc" } };
  const property = fc.property(settings, (text) => {
    const before = valuesOf(text);
    const added = addToJson(text, entry);
    expect(valuesOf(added)).toEqual({ ...before, list: [...(before.list ?? []), entry.value] });
    expect(addToJson(added, entry)).toBe(added);
    const removed = removeFromJson(added, entry);
    expect({ list: [], ...valuesOf(removed) }).toEqual({ list: [], ...before });
    expect([notesIn(added), notesIn(removed)]).toEqual([notesIn(text), notesIn(text)]);
  });
  fc.assert(property, { seed: 6, numRuns: 1500 });
});
