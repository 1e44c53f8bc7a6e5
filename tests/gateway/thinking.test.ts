// Against a stand-in for Anthropic's API, written from its "Preserved thinking" pages.
import { expect, test } from "bun:test";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { checkOutput } from "../support/ledger.ts";
import { dataOf, filesUnder } from "../support/outputs.ts";
import { sandbox } from "../support/tc.ts";
import { fakeUpstream, startGateway } from "./support.ts";

const BETA = "thinking-binding-controls-2026-08-01";
const isThinking = ({ type }) => type.endsWith("thinking");
const signatureOf = (blocks) => String(Bun.hash(JSON.stringify(blocks)));
const refusal = (message) =>
  new Response(Bun.gzipSync(JSON.stringify({ type: "error", error: { type: "invalid_request_error", message } })), {
    status: 400,
    headers: { "content-encoding": "gzip" },
  });

/** Signs each new thinking block with all blocks before it, and checks those that come back. */
function answer({ messages, thinking = {} }, betas = "") {
  if (thinking.block_binding && (!betas.split(",").includes(BETA) || thinking.type !== "adaptive"))
    return refusal("thinking.block_binding: Extra inputs are not permitted");
  if (messages.some(({ content }) => !content.length)) return refusal("all messages must have non-empty content");
  const read = [];
  for (const block of messages.flatMap(({ content }) => content)) {
    if (!isThinking(block) || (block.signature ?? block.data) === signatureOf(read)) read.push(block);
    else if (thinking.block_binding?.prefix_mismatch_behavior !== "drop_block")
      return refusal("Invalid `signature` in `thinking` block. The block is bound to a different conversation.");
  }
  const turn = messages.length;
  const signed =
    turn % 3
      ? { type: "thinking", thinking: "Hm.", signature: signatureOf(read) }
      : { type: "redacted_thinking", data: signatureOf(read) };
  const call = { type: "tool_use", id: `call_${turn}`, name: "bash", input: { command: "./check" } };
  return Response.json({ content: [signed, call], thinkingRead: read.filter(isThinking).length });
}

function signingUpstream() {
  const upstream = fakeUpstream(() => {
    const { bytes, headers } = upstream.requests.at(-1);
    return answer(JSON.parse(bytes), headers["anthropic-beta"]);
  });
  return upstream;
}

const opening = () => [{ role: "user", content: [{ type: "text", text: "Check it." }] }];

/** Plays one turn, and adds it to `messages` if it is taken. */
async function turn(url, messages, more = {}) {
  const headers = { "anthropic-beta": "some-other-beta" };
  const response = await fetch(`${url}v1/messages`, {
    method: "POST",
    headers,
    body: JSON.stringify({ messages, ...more }),
  });
  const { content, ...rest } = await response.json();
  if (content) {
    const result = { type: "tool_result", tool_use_id: content[1].id, content: checkOutput(400 + messages.length) };
    messages.push({ role: "assistant", content }, { role: "user", content: [result] });
  }
  return { status: response.status, ...rest };
}

/** Three turns through a gateway, whose pins then meet with `mishap`. */
async function afterMishap(upstream, mishap) {
  const [box, messages] = [sandbox(), opening()];
  await using gateway = await startGateway(box, upstream);
  for (const read of [0, 1, 2]) expect(await turn(gateway.link, messages)).toEqual({ status: 200, thinkingRead: read });
  for (const path of filesUnder(join(dataOf(box), "pins"))) mishap(path);
  upstream.requests.length = 0;
  return { box, messages };
}

test.each([
  ["lost", rmSync],
  ["damaged", (path) => writeFileSync(path, "damaged")],
])("after a pin is %s, the conversation goes on, and later thinking counts", async (_, mishap) => {
  using upstream = signingUpstream();
  const { box, messages } = await afterMishap(upstream, mishap);
  for (const reads of [[1, 2], [3]]) {
    await using gateway = await startGateway(box, upstream);
    for (const read of reads) expect(await turn(gateway.link, messages)).toEqual({ status: 200, thinkingRead: read });
  }
  // One refusal after each start of the gateway.
  const [plain, mended] = ["some-other-beta", `some-other-beta,${BETA}`];
  expect(upstream.requests.map(({ headers }) => headers["anthropic-beta"])).toEqual([
    plain,
    mended,
    mended,
    plain,
    mended,
  ]);
});

test("with thinking off, the blocks after the lost pin are removed instead", async () => {
  using upstream = signingUpstream();
  const { box, messages } = await afterMishap(upstream, rmSync);
  await using gateway = await startGateway(box, upstream);
  const thinking = { type: "disabled" };
  expect(await turn(gateway.link, messages, { thinking })).toEqual({ status: 200, thinkingRead: 1 });
  expect(JSON.parse(upstream.requests.at(-1).bytes).thinking).toEqual(thinking);
});

test("a refusal that the client caused, or asked for, reaches it", async () => {
  using upstream = signingUpstream();
  const { box, messages } = await afterMishap(upstream, () => {});
  await using gateway = await startGateway(box, upstream);
  messages[0].content[0].text = "Check it twice.";
  expect((await turn(gateway.link, messages)).error.message).toContain("bound to a different conversation");
  await using fresh = await startGateway(sandbox(), upstream);
  const thinking = { type: "adaptive", block_binding: { prefix_mismatch_behavior: "error" } };
  expect((await turn(fresh.link, messages, { thinking })).status).toBe(400);
  expect(upstream.requests).toHaveLength(2);
});

test("a compacted copy is taken, and has the thinking from before its first change", async () => {
  using upstream = signingUpstream();
  const messages = opening();
  for (let count = 0; count < 4; count++) await turn(`${upstream.url}/`, messages);
  const last = {
    type: "thinking",
    thinking: "Cut off.",
    signature: signatureOf(messages.flatMap(({ content }) => content)),
  };
  messages.push({ role: "assistant", content: [last] }, ...opening());
  const box = sandbox();
  const compacted = (input, ...args) => box.tc(["compact", "--recent", "1", "--json", ...args], { input });
  const { stdout, stderr } = compacted(JSON.stringify(messages, null, 1));
  expect(JSON.parse(stderr).thinkingBlocks).toBe(4);
  expect(await turn(`${upstream.url}/`, JSON.parse(stdout))).toEqual({ status: 200, thinkingRead: 1 });
  const asLines = (list) => list.map((message) => `${JSON.stringify(message)}\n`).join("");
  expect(compacted(asLines(messages)).stdout).toBe(asLines(JSON.parse(stdout)));
  const kept = compacted(JSON.stringify(messages), "--keep-thinking").stdout;
  expect((await turn(`${upstream.url}/`, JSON.parse(kept))).status).toBe(400);
});
