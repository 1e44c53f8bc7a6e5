// The parsers that stand outside the digest, each against an oracle or a rule that any input must meet.
import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { zipSync } from "fflate";
import { printReports } from "../../src/commands/ci/print.ts";
import { readLogs } from "../../src/commands/ci/read.ts";
import { summariseLogs } from "../../src/commands/ci/summarise.ts";
import { CI_FORMATS } from "../../src/commands/ci/types.ts";
import { Gateway } from "../../src/conversation/gateway/index.ts";
import { protocolOf } from "../../src/conversation/protocols.ts";
import { JsonReader } from "../../src/digest/shapes/data/json-reader.ts";
import { chainOf } from "../../src/shell/chain.ts";
import { programOf, readKindOf } from "../../src/shell/command.ts";
import { fetchesOf } from "../../src/shell/fetches.ts";
import { fileReadOf } from "../../src/shell/file-read.ts";
import { fieldOf } from "../../src/store/field.ts";
import { blocksOf } from "../../src/store/lines.ts";
import { maskSecrets } from "../../src/store/secrets.ts";
import { UserError } from "../../src/system/errors.ts";
import { APIS, FAILURE, step } from "../gateway/support.ts";
import { anyNumber, damagedBytes, damagedText, edited, edits } from "../support/damage.ts";
import { CASES, fuzz } from "../support/fixtures.ts";
import { FIXTURES } from "../support/tc.ts";

function unlessRefused(attempt, Refusal = UserError) {
  try {
    return attempt();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
}
const parsed = (text) => unlessRefused(() => JSON.parse(text), SyntaxError);
const spliced = (...units) =>
  fc.array(fc.constantFrom(...units), { maxLength: 14, size: "max" }).map((parts) => parts.join(""));

test("the JSON reader agrees with JSON.parse on every value, and stays inside any other text", () => {
  const decoded = (text, { start, last, children, isList }) => {
    if (!children) return JSON.parse(text.slice(start, last));
    if (isList) return children.map((child) => decoded(text, child));
    return Object.fromEntries(children.map((child) => [JSON.parse(`"${child.key}"`), decoded(text, child)]));
  };
  const holds = (value, indent, list) => {
    const text = edited(JSON.stringify(value, null, indent), list);
    const root = new JsonReader(text).read(0);
    expect(root?.last ?? 0).toBeLessThanOrEqual(text.length);
    unlessRefused(() => [...fieldOf(() => blocksOf([Buffer.from(text)]), "0")]);
    if (parsed(text) !== undefined) expect([root.isOpen, decoded(text, root)]).toEqual([false, parsed(text)]);
  };
  fc.assert(fc.property(fc.jsonValue({ maxDepth: 3 }), fc.nat(2), edits, holds), fuzz(1000));
}, 0);

test("any command can be read, and a read of a source file before it still counts", () => {
  const command = fc.oneof(
    spliced(
      ..."'\"`\\(){}|&;<>#!\n ",
      ...["cat ", "head -5 ", "sed -n 3,9p ", "a.ts ", "b.log ", "$(", "${", "$((", "<<E\n", "&& ", "2>&1 ", "X=1 "],
      ...["bash -c ", "ssh h ", "docker exec ", "cd a ", "sudo ", "xargs ", "if ", "for ", "case ", "[[ ", "time "],
    ),
    damagedText(CASES.map((row) => row.command)),
  );
  const holds = (text) => {
    for (const read of [readKindOf, programOf, fetchesOf, chainOf]) read(text);
    expect(fileReadOf(text)?.firstLine ?? 1).toBeGreaterThan(0);
    expect(readKindOf(`cat a.ts\n${text}`)).toBe("exact");
  };
  const nestedLoops = `${"for a in b; do ls; ".repeat(40)}${"done; ".repeat(40)}`;
  fc.assert(fc.property(command, holds), { ...fuzz(1000), examples: [[nestedLoops]] });
}, 0);

test("masking removes a secret among any text, keeps the lines, and changes nothing but values", () => {
  const near = spliced(
    ..."\"'=:@\\/ \n\ra語",
    ...["TOKEN", "API_KEY=", "://", "q8Zr41xk", "\x1b[0m", "--password=", "Authorization: Bearer ", "eyJ", "sk-"],
    ...["-----BEGIN PRIVATE KEY-----", "-----END", "aB3d".repeat(12)],
  );
  const secret = fc.constantFrom("DB_PASSWORD=%", "+A_TOKEN='%'", "https://bob:%@git.example/r", "ghp_%%%%%");
  const holds = (before, form, after) => {
    const text = `${before}\n${form.replaceAll("%", "hunter2")}\n${after}`;
    const masked = maskSecrets(text);
    expect([masked.includes("hunter2"), masked.split("\n").length]).toEqual([false, text.split("\n").length]);
    expect(text).toMatch(new RegExp(`^${masked.split("[masked]").map(RegExp.escape).join(".+")}$`));
  };
  fc.assert(fc.property(near, secret, near, holds), fuzz(1000));
}, 0);

test("a damaged zip or gzip of logs gives reports or a clear error", () => {
  const log = readFileSync(join(FIXTURES, "ci", "github.txt")).subarray(-1500);
  const archives = [0, 6].map((level) => zipSync({ "0_test.txt": log, "lint/1_a.txt": log }, { level, mtime: 1e12 }));
  const holds = (bytes, format) =>
    void unlessRefused(() => printReports(summariseLogs(readLogs(["-"], [bytes])), format));
  const archive = fc.oneof(...[...archives, Bun.gzipSync(log)].map(damagedBytes));
  fc.assert(fc.property(archive, fc.constantFrom(...CI_FORMATS), holds), fuzz(200));
}, 0);

test("the gateway changes nothing in a damaged request but the text of a result", async () => {
  const gateway = new Gateway();
  const withoutResults = (text) =>
    JSON.parse(text, (_, value) => (typeof value === "string" && value.length > 80 ? "" : value));
  const holds = async (name, list, call) => {
    const { path, body } = APIS[name];
    const text = edited(JSON.stringify(body([step(`c${call % 50}`, FAILURE.slice(-1500))]), null, 1), list);
    const { bytes: sent } = await gateway.rewrite(protocolOf(`/${path}`), Buffer.from(text));
    if (!sent || parsed(text) === undefined) return;
    expect(withoutResults(sent.toString())).toEqual(withoutResults(Buffer.from(text).toString()));
    expect((await gateway.rewrite(protocolOf(`/${path}`), Buffer.from(text))).bytes).toEqual(sent);
  };
  await fc.assert(fc.asyncProperty(fc.constantFrom(...Object.keys(APIS)), edits, anyNumber, holds), fuzz(200));
}, 0);
