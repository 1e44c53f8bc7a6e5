// Seeded inputs of any size, one generator per kind of output.
import { closeSync, openSync, writeSync } from "node:fs";

export function seeded(seed) {
  let state = seed;
  const next = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
  const below = (limit) => Math.floor(next() * limit);
  const pick = (items) => items[below(items.length)];
  const letters = (count) => Array.from({ length: count }, () => pick("abcdefghijklmnopqrstuvwxyz")).join("");
  return { below, pick, letters, hex: (count) => Array.from({ length: count }, () => below(16).toString(16)).join("") };
}

const NOUNS = "order cart user invoice coupon parcel refund basket review route session token report stock".split(" ");
const VERBS = "load save parse check merge render fetch queue close index".split(" ");
const clock = (n) => new Date(1.8e12 + n * 37).toISOString();
const path = ({ pick, below }) => `src/${pick(NOUNS)}/${pick(VERBS)}_${pick(NOUNS)}${below(40)}.ts`;
const code = ({ pick, below }) => `  const ${pick(NOUNS)} = await ${pick(VERBS)}(${pick(NOUNS)}, ${below(900)});`;

/** Each kind has a command, a `part` that repeats, and one `needle` that its digest must keep. */
export const KINDS = {
  log: {
    command: "docker logs api",
    part: (r, n) =>
      `${clock(n)} INFO [${r.pick(NOUNS)}-${r.below(8)}] ${r.pick(VERBS)} done request=${r.hex(16)} took=${r.below(300)}ms rows=${r.below(90)}\n`,
    needle: "2027-01-15T09:00:00.000Z ERROR [ledger-1] balance went negative for account 77\n",
  },
  colour: {
    command: "docker compose logs",
    part: (r, n) =>
      `\x1b[36mapi-${r.below(3)}  |\x1b[0m \x1b[2m${clock(n)}\x1b[0m \x1b[32mINFO\x1b[0m ${r.pick(VERBS)} done \x1b[3mrequest\x1b[0m=${r.hex(16)} \x1b[3mtook\x1b[0m=${r.below(300)}ms\n`,
    needle: "\x1b[36mapi-1  |\x1b[0m \x1b[31mERROR\x1b[0m balance went negative for account 77\n",
  },
  distinct: {
    command: "./crawl",
    part: (r) => `${Array.from({ length: 12 }, () => r.letters(3 + r.below(6))).join(" ")}\n`,
    needle: "fatal: the index is corrupt\n",
  },
  tests: {
    command: "pytest -v",
    start: "============================= test session starts ==============================\n",
    part: (r, n) => `tests/test_${r.pick(NOUNS)}.py::test_${r.pick(VERBS)}_${r.pick(NOUNS)}[${n}] PASSED [ 50%]\n`,
    needle: "tests/test_tax.py::test_rounding FAILED [ 50%]\n",
    end: "============================ 1 failed in 912.01s ============================\n",
  },
  grep: {
    command: "grep -rn await src",
    part: (r) => {
      const file = path(r);
      return Array.from(
        { length: 1 + r.below(6) },
        (_, line) => `${file}:${line * 40 + r.below(40) + 1}:${code(r)}\n`,
      ).join("");
    },
  },
  diff: {
    command: "git diff",
    part: (r) => {
      const [file, line] = [path(r), r.below(500) + 1];
      const header = `diff --git a/${file} b/${file}\nindex ${r.hex(7)}..${r.hex(7)} 100644\n--- a/${file}\n+++ b/${file}\n`;
      return `${header}@@ -${line},5 +${line},5 @@\n ${code(r)}\n ${code(r)}\n-${code(r)}\n+${code(r)}\n ${code(r)}\n ${code(r)}\n`;
    },
  },
  json: {
    command: "curl -s localhost/orders",
    start: "[",
    part: (r, n) =>
      `{"id":${n},"kind":"${r.pick(NOUNS)}","status":"paid","total":${r.below(500)}.5,"ref":"${r.hex(12)}"},`,
    needle: '{"id":-1,"kind":"order","status":"failed","error":"card expired"},',
    end: '{"id":0,"kind":"order","status":"paid","total":1.5,"ref":"0"}]\n',
  },
};

/** The pieces of about `bytes` of this kind, with the needle in the middle. */
export function* generate(kind, bytes, seed = 1) {
  const { start = "", part, needle = "", end = "" } = KINDS[kind];
  const random = seeded(seed);
  let [text, size, n, isHidden] = [start, start.length + needle.length + end.length, 0, false];
  while (size < bytes) {
    const piece = part(random, n++);
    [text, size] = [text + piece, size + piece.length];
    if (!isHidden && size >= bytes / 2) [text, isHidden] = [text + needle, true];
    if (text.length < 1 << 20) continue;
    yield text;
    text = "";
  }
  yield text + end;
}

export function writeInput(file, kind, bytes) {
  const fd = openSync(file, "w");
  for (const text of generate(kind, bytes)) writeSync(fd, text);
  closeSync(fd);
}
