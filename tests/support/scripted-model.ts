import { PROTOCOLS } from "./model-protocols.ts";

/**
 * A model on loopback that plays `turns`, one for each request, and then says "done".
 *
 * A turn is a call `{ as, name, input }`, a list of parallel calls, `{ say, calls, inputTokens }`, or a
 * function from the results so far to one of those. A turn with no calls ends the agent's reply to one prompt.
 * `subagents` maps a phrase in a subagent's prompt to that subagent's own turns.
 *
 * `results[as]` is the `{ text, isError }` that the model first received for a call; a call without `as`
 * is named by its number, from 0. `requests` holds each `{ path, headers, body }`.
 */
export function scriptedModel(turns, subagents = {}) {
  const main = [...turns];
  const others = Object.entries(subagents).map(([phrase, own]) => ({ phrase, turns: [...own] }));
  const labels = new Map();
  const results = {};
  const requests = [];

  async function nextTurn(opening) {
    const script = others.find(({ phrase }) => JSON.stringify(opening).includes(phrase))?.turns ?? main;
    const next = script.shift() ?? { say: "done" };
    const turn = typeof next === "function" ? await next(results) : next;
    const { calls = [], ...rest } = Array.isArray(turn) || turn.name ? { calls: [turn].flat() } : turn;
    return { ...rest, calls: calls.map(identify) };
  }

  function identify(call) {
    const id = `call_${String(labels.size).padStart(4, "0")}`;
    labels.set(id, call.as ?? labels.size);
    return { ...call, id };
  }

  async function fetch(request) {
    const path = new URL(request.url).pathname;
    const protocol = PROTOCOLS.find((candidate) => candidate.path.test(path));
    if (!protocol || request.method !== "POST") return Response.json({ error: "not scripted" }, { status: 404 });
    const body = await request.json();
    requests.push({ path, headers: request.headers.toJSON(), body });
    for (const [id, text, isError = false] of protocol.results(body)) {
      // Some clients put the tool's name in front of the id.
      results[labels.get(id.match(/call_\d{4}/)?.[0])] ??= { text, isError };
    }
    // A request without tools is a side request, such as for a title.
    const turn = protocol.hasTools(body) ? await nextTurn(protocol.opening(body)) : { say: "aside", calls: [] };
    const events = protocol.events({ id: `turn_${requests.length}`, ...turn }, body);
    // Gemini CLI asks for a summary without streaming.
    if (path.endsWith(":generateContent")) return Response.json(JSON.parse(events[0].slice("data: ".length)));
    return new Response(events.join(""), { headers: { "content-type": "text/event-stream" } });
  }

  const server = Bun.serve({ hostname: "127.0.0.1", port: 0, idleTimeout: 0, fetch });
  const stop = () => server.stop(true);
  return { url: `http://127.0.0.1:${server.port}`, results, requests, stop, [Symbol.dispose]: stop };
}
