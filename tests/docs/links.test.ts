import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { ROOT } from "../support/tc.ts";
import { PAGES, proseOf, textOf } from "./pages.ts";

/** As GitHub makes them of headings. */
const anchorsOf = (markdown) =>
  Array.from(proseOf(markdown).matchAll(/^#+ (.*)/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, "")
      .replaceAll(" ", "-"),
  );

const linksOf = (markdown) =>
  Array.from(
    proseOf(markdown)
      .replace(/`[^`\n]*`/g, "")
      .matchAll(/\]\((?!\w+:)([^)\s]+)\)/g),
    ([, link]) => link,
  );

function brokenLinks(page, markdown = textOf(page)) {
  return linksOf(markdown).filter((link) => {
    const [path, anchor] = link.split("#");
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(textOf(target)).includes(anchor));
  });
}

test.each(PAGES)("the links and anchors of %s resolve", (page) => {
  expect(brokenLinks(page)).toEqual([]);
});

test("a missing page or anchor would be seen", () => {
  const markdown = "[a](gone.md) [b](ci.md#gone) [c](#gone) [d](../README.md#tc) [e](https://example.com)";
  expect(brokenLinks("docs/ci.md", markdown)).toEqual(["gone.md", "ci.md#gone", "#gone"]);
});

test("every page can be reached from the README", () => {
  const reached = new Set(["README.md"]);
  for (const page of reached)
    for (const link of linksOf(textOf(page))) {
      const target = join(dirname(page), link.split("#")[0]);
      if (PAGES.includes(target)) reached.add(target);
    }
  expect(PAGES.filter((page) => !reached.has(page))).toEqual([]);
});
