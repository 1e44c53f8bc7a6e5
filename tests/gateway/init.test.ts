import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { sandbox } from "../support/tc.ts";
import { fakeUpstream, startGateway } from "./support.ts";

const LINK = /^http:\/\/127\.0\.0\.1:7483\/gateway\/\w{32}$/;
const OWN = `model_provider = "b"

[model_providers.a]
base_url = "https://a.example/v1"

[model_providers.b]
base_url = 'https://b.example/v1'  # ours
env_key = "B_KEY"
`;

function withConfig(text) {
  const box = sandbox();
  const file = box.write(join(box.home, ".codex", "config.toml"), text);
  const read = () => readFileSync(file, "utf8");
  return { ...box, file, read, init: (...args) => box.tc(["init", "codex", ...args]) };
}

test.each([
  ["the built-in provider", '# mine\nmodel = "x"\n', (it) => it.openai_base_url, "https://api.openai.com/v1"],
  ["its own address", 'openai_base_url = "https://eu.example"\n', (it) => it.openai_base_url, "https://eu.example"],
  ["another provider", OWN, (it) => it.model_providers.b.base_url, "https://b.example/v1"],
  [
    "CRLF and a BOM",
    `\ufeff${OWN.replaceAll("\n", "\r\n")}`,
    (it) => it.model_providers.b.base_url,
    "https://b.example/v1",
  ],
])("%s is pointed at the gateway, and restored even after other edits", (_, text, urlOf, upstream) => {
  const box = withConfig(text);
  expect(box.init("--gateway").stdout).toContain(`serve --upstream ${upstream}\``);
  expect(urlOf(Bun.TOML.parse(box.read().trimStart()))).toMatch(LINK);
  expect(box.init().stdout).toContain("nothing to change");
  box.init("--no-gateway");
  expect(box.read()).toBe(text);

  box.init("--gateway", "--mcp");
  const edit = text.includes("\r") ? "[tui]\r\nx = 1\r\n" : "[tui]\nx = 1\n";
  box.init("--no-mcp");
  box.write(box.file, box.read() + edit);
  expect(box.init("--uninstall").status).toBe(0);
  expect(box.read()).toBe(text + edit);
});

test("a provider whose address cannot be changed is named, and nothing is touched", () => {
  for (const text of [
    'model_provider = "ollama"\n',
    'model_provider = "p"\nmodel_providers.p = { base_url = "http://p" }\n',
  ]) {
    const box = withConfig(text);
    expect(box.init("--gateway")).toMatchObject({ status: 2, stderr: expect.stringContaining("needs a base_url") });
    expect(box.read()).toBe(text);
  }
});

test("doctor says whether the gateway answers", async () => {
  const box = withConfig("");
  using upstream = fakeUpstream();
  await using gateway = await startGateway(box, upstream);
  box.init("--gateway", "--port", new URL(gateway.url).port);
  expect(box.read()).toContain(gateway.link.slice(0, -1));
  expect(box.tc(["doctor"]).stdout).toContain("the gateway answers");
  await gateway.stop();
  expect(box.tc(["doctor"]).stdout).toContain("The gateway does not answer");
});
