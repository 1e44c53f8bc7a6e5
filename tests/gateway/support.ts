import { checkOutput } from "../support/ledger.ts";
import { startServer } from "../support/serve.ts";

export const FAILURE = checkOutput(400);

/** An upstream on loopback that keeps each request, and answers as `answer` does. */
export function fakeUpstream(answer = () => Response.json({ ok: true })) {
  const requests = [];
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    idleTimeout: 0,
    async fetch(request) {
      const { pathname, search } = new URL(request.url);
      const bytes = Buffer.from(await request.arrayBuffer());
      requests.push({ method: request.method, path: pathname + search, headers: request.headers.toJSON(), bytes });
      return answer(request);
    },
  });
  return { url: server.url.origin, requests, [Symbol.dispose]: () => void server.stop(true) };
}

/** `tc serve --upstream`. `send` posts a request, and resolves to the text that the upstream got. */
export async function startGateway(box, upstream, { args = [], env = {} } = {}) {
  const server = await startServer(box, ["--upstream", upstream.url, ...args], env);
  const link = server.links.gateway;
  async function send(path, body) {
    const tag = crypto.randomUUID();
    const text = typeof body === "string" ? body : JSON.stringify(body);
    await (await fetch(link + path, { method: "POST", body: text, headers: { "x-tag": tag } })).text();
    return upstream.requests.find(({ headers }) => headers["x-tag"] === tag).bytes.toString();
  }
  /** The outputs that the upstream gets for a conversation of `steps`. */
  const outputs = async (steps, api = APIS.responses) => api.outputs(JSON.parse(await send(api.path, api.body(steps))));
  return { ...server, link, send, outputs };
}

/** A call and its result. */
export const step = (id, output = FAILURE, input = { command: "./check" }, name = "bash") => ({
  id,
  name,
  input,
  output,
});

export const APIS = {
  messages: {
    path: "v1/messages",
    body: (steps) => ({
      messages: steps.flatMap(({ id, name, input, output }) => [
        { role: "assistant", content: [{ type: "tool_use", id, name, input }] },
        { role: "user", content: [{ type: "tool_result", tool_use_id: id, content: output }] },
      ]),
    }),
    outputs: ({ messages }) => messages.filter(({ role }) => role === "user").map(({ content }) => content[0].content),
  },
  chat: {
    path: "v1/chat/completions",
    body: (steps) => ({
      messages: steps.flatMap(({ id, name, input, output }) => [
        {
          role: "assistant",
          tool_calls: [{ id, type: "function", function: { name, arguments: JSON.stringify(input) } }],
        },
        { role: "tool", tool_call_id: id, content: output },
      ]),
    }),
    outputs: ({ messages }) => messages.filter(({ role }) => role === "tool").map(({ content }) => content),
  },
  responses: {
    path: "v1/responses",
    body: (steps) => ({
      input: steps.flatMap(({ id: call_id, name, input, output }) =>
        typeof input === "string"
          ? [
              { type: "custom_tool_call", call_id, name, input },
              { type: "custom_tool_call_output", call_id, output },
            ]
          : [
              { type: "function_call", call_id, name, arguments: JSON.stringify(input) },
              { type: "function_call_output", call_id, output },
            ],
      ),
    }),
    outputs: ({ input }) => input.flatMap((item) => ("output" in item ? [item.output] : [])),
  },
};
