import { expect, test } from "bun:test";
import { generateKeyPairSync } from "node:crypto";
import { readFileSync } from "node:fs";
import { compressStream } from "../../src/compress/index.ts";
import { openOriginal } from "../../src/store/originals.ts";
import { maskSecrets } from "../../src/store/secrets.ts";
import { showStream } from "../../src/store/show.ts";
import { Spool } from "../../src/store/spool.ts";
import { seeded } from "../bench/inputs.ts";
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
  ["//registry.example/:_auth=%", "Ym9iOmh1bnRlcjIyMg=="],
  ['  "smtpPassword": "%",', "letmein"],
  ['{"user":"bob","passphrase":"%"}', "correct horse battery"],
  ['{"password":"%","port":5432}', 'a\\"b,c}9'],
  ['{"body":"{\\"client_secret\\":\\"%\\"}"}', "Zq7-lake-Orbit"],
  ['\x1b[34;1m"api_key"\x1b[0m\x1b[1;39m: \x1b[0m\x1b[0;32m"%"\x1b[0m', random(20)],
  ["{'password': '%', 'host': 'db'}", "Tr0ub4dor&3"],
  ["  'db_pass' => '%',", "swordfish"],
  ["define('DB_PASSWORD', '%');", "swordfish9"],
  ['const apiToken string = "%"', random(22)],
  ['secret_key: str = "%"', random(22)],
  ['os.environ["API_TOKEN"] = "%"', random(22)],
  ["    password: %", "swordfish"],
  ["    password:    % # rotated", "Summer2026!"],
  ["  token: >-\n    %\n", random(40)],
  ["  - name: REDIS_PASSWORD\n    value: %\n", "swordfish"],
  ['{"name":"MAIL_PASSWORD","value":"%"}', "swordfish"],
  ["    client-key-data: %", random(200).repeat(12)],
  ['{"token":"%"}', `ab/${random(20)}`],
  ['{"Authorization":["Bearer %"]}', random(20)],
  ["Your API key: %", random(20)],
  ["CI_PAT=%", random(20)],
  ["shop:%@tcp(db:3306)/shop", "swordfish"],
  ['<entry key="db.password">%</entry>', "swordfish"],
  ["ParameterKey=DbPassword,ParameterValue=%", "hunter2"],
  ["<token>%</token>", random(200).repeat(3)],
  [
    "items:\n- apiVersion: v1\n  data:\n    a: open\n  kind: ConfigMap\n- apiVersion: v1\n  data:\n    b: %\n  kind: Secret\n- apiVersion: v1\n  data:\n    c: open\n  kind: ConfigMap\n",
    "c2hvcA==",
  ],
  ['    {"apiVersion":"v1","kind":"Secret","metadata":{"name":"a"},"stringData":{"b":"%"}}', "shop"],
  ["spring.datasource.password=%", "swordfish"],
  ["password = %", "hunter2"],
  ["ADMIN_PASSWORD=%", "123456"],
  ["ADMIN_PASSWORD=%", "x[9$Lq;w"],
  ["PGPASSWORD=% psql", "swordfish"],
  ["RAILS_SECRET_KEY_BASE=%", "9f86d081884c7d659a2feaa0c55ad015"],
  ["MAPS_KEY=%", random(24)],
  ["<password>%</password>", "swordfish"],
  ["<wsse:Password><![CDATA[%]]></wsse:Password>", "sword4fish"],
  ['<add key="ApiKey" value="%" />', "k-99181"],
  ['<db user="sa" password="%"/>', "swordfish"],
  ["<name>fs.secret.key</name>\n  <value>%</value>", random(20)],
  ["Data Source=db;Pwd=%;Encrypt=true", "sw0rd!fish"],
  ["AccountName=shop;AccountKey=%;EndpointSuffix=example", `${random(60)}+/==`],
  ["host=db password=% sslmode=require", "swordfish"],
  ["GET /v1/items?access_token=%&page=2 HTTP/1.1", random(20)],
  ["https://maps.example/api?key=%&q=a", random(30)],
  ["https://blob.example/a?sv=2&sig=%", random(30)],
  ["< x-auth-token: %", random(18)],
  ["< Set-Cookie: sid=%; Path=/; Max-Age=31536000", random(26)],
  ["Cookie: theme=dark; _session=%", random(26)],
  ["https://%@git.example/r.git", random(30)],
  ["amqp://app:%@mq/", "a/b?c#9"],
  ["helm registry login -u a -p % r.example", "swordfish"],
  ["vault login --token %", "s.k99181"],
  ['["--password", "%"]', "hunter2"],
  ["mysqldump -h db -p% shop", "swordfish"],
  ["sshpass -p '%' ssh -p 2222 host", "swordfish"],
  ["redis-cli -h cache -a % ping", "swordfish"],
  ["java -Ddb.password=% -jar a.jar", "swordfish"],
  ["machine api.example login bob password %", "hunter2"],
  ["CREATE USER app WITH PASSWORD '%';", "hunter2"],
  ["CREATE USER app IDENTIFIED BY '%';", "swordfish"],
  ["token                %", `hvs.${random(24)}`],
  ["  anything: %", btoa(KEY)],
  ["apiVersion: v1\ndata:\n  dsn: %\nkind: Secret\nmetadata:\n  name: shop\n", "c2hvcA=="],
  ["kind: ConfigMap\ndata:\n  a: open\n---\nkind: Secret\napiVersion: v1\nstringData:\n  dsn: %\n", "shop"],
  ['{"apiVersion":"v1","data":{"dsn":"%"},"kind":"Secret"}', "c2hvcA=="],
  ['{\n  "data": {\n    "dsn": "%"\n  },\n  "kind": "Secret"\n}', "c2hvcA=="],
])("masks the value in %j", (line, secret) => {
  expect(maskSecrets(line.replace("%", secret))).toBe(line.replace("%", "[masked]"));
});

test.each([
  "if password != stored:",
  "  accessToken: config.oauth2.token,",
  "  SIGNING_KEY: Uint8Array;",
  "const MAX_TOKEN: u64 = 5;",
  "    password: Optional[str] = None",
  "    password: string",
  "    password = getpass(prompt)",
  "    token = tokens[0]",
  "    secret = sha256Digest",
  'url = "password=" + quote(pw) + "&x=1"',
  'input("Password: ")',
  'type={hidden ? "password" : "text"}',
  '"password": "Password must not be empty"',
  `password: \${{ secrets.DB_PASSWORD }}`,
  "DB_PASSWORD_FILE=/run/secrets/db1",
  "PWD=/srv/app2 OLDPWD=/",
  "OPTIMISER_PASS=unroll",
  "--- PASS: TestLogin2 (0.00s)",
  "tests/test_auth.py::test_token PASSED",
  "SyntaxError: Unexpected token 'export'",
  `"nextPageToken": "${random(30)}"`,
  `"secretId": "${random(30)}", "public_key": "${random(30)}", "key": "${random(30)}"`,
  "PublicKeyToken=b77a5c561934e089",
  "docker://alpine:3.20@sha256:0123abcd",
  "docker run -p 3306:3306 mysql && mkdir -p build",
  "mysql -p shop",
  "use --password to log in",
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

test("generated tokens are masked whole, under any name and in any syntax", () => {
  const { pick } = seeded(7);
  const base62 = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
  const names = ["db_password", "CLIENT_SECRET", "accessToken", "x-api-key", "mail.smtp.passwd"];
  const syntaxes = ["N=V", "N = V", "N: V", '{"N":"V"}', "<N>V</N>", "--N V", "a?N=V&b=1", ":N => 'V',"];
  for (let round = 0; round < 2000; round++) {
    const alphabet = pick([base62, `${base62}+/`, "0123456789abcdef"]);
    const value = Array.from({ length: pick([32, 40, 64]) }, () => pick(alphabet)).join("");
    const line = pick(syntaxes).replace(
      /N|V/g,
      (
        (name) => (part) =>
          part === "N" ? name : value
      )(pick(names)),
    );
    expect(maskSecrets(line)).toBe(line.replace(value, "[masked]"));
  }
});

test.each(["\n", ","])(
  "where a part of a stream ends makes no difference, with %j between secrets",
  async (between) => {
    const { below } = seeded(3);
    const entry = (_, at) =>
      `"step ${at}${" ".repeat(below(90))}"${between}"db_password": "${random(8 + below(40))}"${between}`;
    const text = Array.from({ length: 40_000 }, entry).join("");
    const spool = new Spool();
    await spool.write(Buffer.from(text));
    const stored = Buffer.concat([...openOriginal(await spool.commit()).parts()]).toString();
    spool.close();
    expect(stored === text.replace(/(?<=password": ")\w+/g, "[masked]")).toBe(true);
  },
);

test("a digest is kept without the secrets that it shows clipped or apart from their keys", async () => {
  const spool = new Spool({ dryRun: true });
  await spool.write(Buffer.from(`[{"user":"bob","password":"hunter2"},{"user":"ann","api_key":"${random(40)}"}]`));
  await spool.commit();
  expect(spool.maskExcerpt(`bob,hunter2\nann,${random(20)}…`)).toBe("bob,[masked]\nann,[masked]…");
});

const ENCODINGS = {
  utf8: (text) => Buffer.from(text),
  utf16le: (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
  utf16be: (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
};

test.each(Object.keys(ENCODINGS))("in %s, secrets that lie across a megabyte's end are masked", async (name) => {
  const encode = ENCODINGS[name];
  const filler = log(20_000).slice(0, (1 << 20) / (name === "utf8" ? 1 : 2) - (16 << 10));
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
    const bytes = /\.(?:zst|sent)$/.test(path) ? Bun.zstdDecompressSync(readFileSync(path)) : readFileSync(path);
    expect([TOKEN, "hunter2", KEY.split("\n")[3]].filter((secret) => bytes.includes(secret))).toEqual([]);
  }
  const line = input.split("\n").indexOf(`token ${TOKEN}`) + 1;
  const remark = "[secret values are masked in this stored copy]\n";
  expect(box.tc(["show", id, `${line}`]).stdout).toBe(`token [masked]\n${remark}`);
  expect(box.tc(["show", id, "--raw"])).toMatchObject({ stdout: maskSecrets(input), stderr: remark });
});
