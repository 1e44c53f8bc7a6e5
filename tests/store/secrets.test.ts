import { expect, test } from "bun:test";
import { generateKeyPairSync } from "node:crypto";
import { readFileSync } from "node:fs";
import { compressStream } from "../../src/compress/index.ts";
import { maskSecrets } from "../../src/store/secrets.ts";
import { showStream } from "../../src/store/show.ts";
import { chunked, dataOf, filesUnder, log } from "../support/outputs.ts";
import { idIn, sandbox } from "../support/tc.ts";

// Built at run time, so that no scanner takes this file for a leak.
const random = (length) => "aB3dE5gH7jK9mN1pQ2sT4vW6yZ8".repeat(9).slice(0, length);
const TOKEN = `ghp_${random(36)}`;
const KEY = generateKeyPairSync("rsa", { modulusLength: 1024 }).privateKey.export({ type: "pkcs8", format: "pem" });

test.each([
  ["remote: using %", TOKEN],
  ["\x1b[32m%\x1b[0m", `github_pat_${random(70)}`],
  ['{"key":"%"}', `sk-ant-api03-${random(80)}`],
  ["key %.", `sk-${random(48)}`],
  ["id % used", `AKIA${"ABCDEFG234567XYZ"}`],
  ["aws_secret_access_key = %", random(40)],
  ["cookie: s=%; Path=/", `eyJ${random(20)}.eyJ${random(40)}.${random(43)}`],
  ["git clone https://bob:%@git.example/r.git", "hunter2"],
  ["postgres://app:%@db:5432/shop", "p@ss!"],
  ["redis://:%@cache", "letmein"],
  ["> Authorization: Bearer %\r", random(24)],
  ['{"authorization":"Basic %"}', "Ym9iOmh1bnRlcjI="],
  ["DEPLOY_TOKEN=%", "abc123xyz"],
  ['declare -x DB_PASSWORD="%"', "two words"],
  ["+ docker run -e STRIPE_API_KEY=% shop", "k-99181"],
  ['"Env": ["POSTGRES_PASSWORD=%"]', "hunter2"],
  [".env:3:API_TOKEN=%", "abc123xyz"],
  ["+API_TOKEN=%", "abc123xyz"],
  ["API_\x1b[01;31m\x1b[KTOKEN\x1b[m\x1b[K=%", "abc123xyz"],
  ["API_TOKEN=\x1b[32m%\x1b[0m", "abc123xyz"],
  ["      POSTGRES_PASSWORD: %", "hunter2"],
  ["mysql --password=% shop", "letmein"],
  ["MYSQL_PWD=% mysql shop", "letmein"],
  ["curl -s -u bob:% https://api.example", "hunter2"],
  ["deploy --auth-token='%'", "abc123xyz"],
  ["//registry.example/:_authToken=%", random(30)],
])("masks the value in %j", (line, secret) => {
  expect(maskSecrets(line.replace("%", secret))).toBe(line.replace("%", "[masked]"));
});

test.each([
  "if password != stored:",
  "curl -s a.example | docker run -u 1000:1000 shop",
  'API_TOKEN=os.environ["API_TOKEN"]',
  "export NPM_TOKEN=$NPM_TOKEN",
  'GITHUB_TOKEN="$(gh auth token)"',
  "    SECRET_KEY=secret_key,",
  "configure(app, SECRET_KEY=settings.SECRET_KEY)",
  "MAX_TOKENS=4096 PRIMARY_KEY=user_id CACHE_KEY=linux-x64",
  "GITHUB_TOKEN: missing or expired",
  "  --password=PASSWORD  to log in with",
  "DB_PASSWORD=<your password>",
  "if (TOKEN==other) return",
  "https://example.com:8080/a@b and git@example.com:r.git",
  'url = f"https://{user}:{password}@{host}"',
  "Authorization: Bearer token_goes_here",
  'const HEADER = "-----BEGIN PRIVATE KEY-----";',
  "task-runner-for-the-nightly-disk-cleanup-job-2 npm_config_registry_of_the_project_and_its_mirrors",
])("leaves %j alone", (line) => {
  expect(maskSecrets(line)).toBe(line);
});

test.each([
  ["plain", (key) => key],
  ["CRLF", (key) => key.replaceAll("\n", "\r\n")],
  ["a log's prefix", (key) => key.replace(/^(?=.)/gm, "2026-03-01T10:00:00Z web | ")],
  ["JSON", (key) => JSON.stringify({ private_key: key })],
])("masks every line of a private key in %s", (_, dress) => {
  const masked = KEY.replace(/^[^-\n].*/gm, "[masked]");
  expect(maskSecrets(`${dress(KEY)}\ndone`)).toBe(`${dress(masked)}\ndone`);
});

const ENCODINGS = {
  utf8: (text) => Buffer.from(text),
  utf16le: (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
  utf16be: (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
};

test.each(Object.keys(ENCODINGS))("in %s, secrets that lie across a megabyte's end are masked", async (name) => {
  const encode = ENCODINGS[name];
  const filler = log(20_000).slice(0, (1 << 20) / (name === "utf8" ? 1 : 2));
  for (const [secret, before] of [
    [TOKEN, 10],
    [KEY, 15],
    [KEY, 400],
  ]) {
    const text = `${filler.slice(0, -before)} ${secret} 語\n${log(300)}`;
    const { id } = await compressStream(chunked(encode(text), [65_537]), () => {});
    const stored = [];
    await showStream(id, (bytes) => stored.push(bytes), { raw: true });
    expect(maskSecrets(text)).not.toBe(text);
    expect(Buffer.concat(stored).equals(encode(maskSecrets(text)))).toBe(true);
  }
});

test("no file holds a secret of the output or the command, line numbers hold, and tc show says so", () => {
  const box = sandbox();
  const input = `${log(200)}${KEY}token ${TOKEN}\n${log(200)}`;
  const id = idIn(box.tc(["pipe", "--cmd", "git clone https://bob:hunter2@git.example/r.git"], { input }).stdout);
  expect(box.tc(["recall", "token"]).stdout).toContain("bob:[masked]@");
  for (const path of filesUnder(dataOf(box))) {
    const bytes = path.endsWith(".zst") ? Bun.zstdDecompressSync(readFileSync(path)) : readFileSync(path);
    expect([TOKEN, "hunter2", KEY.split("\n")[3]].filter((secret) => bytes.includes(secret))).toEqual([]);
  }
  const line = input.split("\n").indexOf(`token ${TOKEN}`) + 1;
  const remark = "[secret values are masked in this stored copy]\n";
  expect(box.tc(["show", id, `${line}`]).stdout).toBe(`token [masked]\n${remark}`);
  expect(box.tc(["show", id, "--raw"])).toMatchObject({ stdout: maskSecrets(input), stderr: remark });
});
