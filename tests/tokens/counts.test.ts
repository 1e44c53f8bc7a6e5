import { expect, test } from "bun:test";
import { countTokens as cl100k } from "gpt-tokenizer/encoding/cl100k_base";
import { countTokens as o200k } from "gpt-tokenizer/encoding/o200k_base";
import { sandbox, TC } from "../support/tc.ts";

const box = sandbox();
const plain = { disallowedSpecial: new Set() };
const TEXT = "größer 語語 🦊 <|endoftext|>\n";

function counted(model, input) {
  const { stdout, stderr } = box.tc(["pipe", "--json", "--model", model], { input });
  return { ...JSON.parse(stdout), stderr };
}

test.each([
  ["gpt-4o", "o200k_base", o200k],
  ["openai/GPT-5-mini", "o200k_base", o200k],
  ["o3", "o200k_base", o200k],
  ["gpt-4", "cl100k_base", cl100k],
  ["cl100k_base", "cl100k_base", cl100k],
])("%s counts with %s", (model, counter, count) => {
  expect(counted(model, TEXT)).toMatchObject({ counter, tokensBefore: count(TEXT, plain), stderr: "" });
});

test("a digest is counted with its footer, and does not depend on the model", () => {
  const input = Array.from({ length: 3000 }, (_, index) => `worker ${index} polled the queue\n`).join("");
  const result = counted("gpt-4o", input);
  expect(result).toMatchObject({ compressed: true, tokensBefore: o200k(input), tokensAfter: o200k(result.content) });
  expect(counted("", input)).toMatchObject({ counter: "estimate", content: result.content });
});

test("a Hugging Face tokenizer counts, by its path or its folder's", () => {
  const model = {
    type: "BPE",
    vocab: { l: 0, o: 1, w: 2, e: 3, r: 4, lo: 5, low: 6, er: 7 },
    merges: ["l o", "lo w", "e r"],
  };
  const rest = { added_tokens: [], normalizer: null, post_processor: null, decoder: null };
  box.write("tiny/tokenizer.json", JSON.stringify({ model, pre_tokenizer: { type: "Whitespace" }, ...rest }));
  // low, low+er, r+o+w
  for (const path of ["tiny/tokenizer.json", "./tiny"]) expect(counted(path, "low lower row\n").tokensBefore).toBe(6);
});

test.each([
  ["llama-3", "no tokenizer is built in"],
  ["missing.json", "cannot load missing.json"],
])("%s gives labelled estimates, and says why", (model, message) => {
  expect(counted(model, TEXT)).toMatchObject({
    content: TEXT,
    counter: "estimate",
    stderr: expect.stringContaining(message),
  });
});

test("Anthropic's endpoint is asked only after opting in, and gets no secret", async () => {
  const requests = [];
  using server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      if (request.headers.get("x-api-key") !== "dummy")
        return Response.json({ error: { message: "bad key" } }, { status: 401 });
      requests.push({ path: new URL(request.url).pathname, ...(await request.json()) });
      return Response.json({ input_tokens: 42 });
    },
  });
  const secret = `ghp_${"a1B2".repeat(9)}`;
  const count = async (more) => {
    const env = { ...box.env, ANTHROPIC_BASE_URL: server.url.href, ANTHROPIC_API_KEY: "dummy", ...more };
    const stdin = Buffer.from(`pushed with ${secret}\n`);
    const run = Bun.spawn([TC, "pipe", "--json", "--model", "claude-sonnet-4-5"], { env, stdin, stderr: "pipe" });
    return { ...(await run.stdout.json()), stderr: await run.stderr.text() };
  };
  expect([(await count()).counter, requests]).toEqual(["estimate", []]);
  expect(await count({ TC_ANTHROPIC_COUNTING: "1" })).toMatchObject({
    counter: "anthropic:claude-sonnet-4-5",
    tokensBefore: 42,
  });
  expect(requests).toMatchObject([
    { path: "/v1/messages/count_tokens", model: "claude-sonnet-4-5", messages: [{ role: "user" }] },
  ]);
  expect(JSON.stringify(requests)).not.toContain(secret);
  const refused = await count({ TC_ANTHROPIC_COUNTING: "1", ANTHROPIC_API_KEY: "other" });
  expect(refused).toMatchObject({ counter: "estimate", stderr: expect.stringContaining("401: bad key") });
});
