// The four wire protocols that agents speak, as far as a scripted model needs them.
// `results` lists [call id, text, is error] in a request; `events` streams one turn.

const textOf = (content) =>
  typeof content === "string" ? content : (content ?? []).map((part) => part.text ?? `[${part.type}]`).join("\n");
const blocksOf = (message) => (Array.isArray(message.content) ? message.content : []);
const named = (events) => events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
const unnamed = (events) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`);

const anthropicMessages = {
  path: /\/v1\/messages$/,
  hasTools: (body) => body.tools?.length > 0,
  opening: (body) => body.messages[0],
  results: (body) =>
    body.messages
      .flatMap(blocksOf)
      .filter((block) => block.type === "tool_result")
      .map((block) => [block.tool_use_id, textOf(block.content), block.is_error === true]),
  events({ id, say, calls, signature, inputTokens = 10 }, body) {
    const usage = { input_tokens: inputTokens, output_tokens: 10 };
    const blocks = calls.map((call) => [
      { type: "tool_use", id: call.id, name: call.name, input: {} },
      { type: "input_json_delta", partial_json: JSON.stringify(call.input) },
    ]);
    if (say) {
      blocks.unshift([
        { type: "text", text: "" },
        { type: "text_delta", text: say },
      ]);
    }
    if (signature) {
      blocks.unshift([
        { type: "thinking", thinking: "Let me see.", signature: "" },
        { type: "signature_delta", signature },
      ]);
    }
    const message = { id, type: "message", role: "assistant", model: body.model, content: [], usage };
    return named([
      { type: "message_start", message },
      ...blocks.flatMap(([content_block, delta], index) => [
        { type: "content_block_start", index, content_block },
        { type: "content_block_delta", index, delta },
        { type: "content_block_stop", index },
      ]),
      { type: "message_delta", delta: { stop_reason: calls.length ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ]);
  },
};

const openaiResponses = {
  path: /\/v1\/responses$/,
  hasTools: () => true,
  opening: () => "",
  results: (body) =>
    body.input.filter((item) => item.type?.endsWith("_call_output")).map((item) => [item.call_id, textOf(item.output)]),
  events({ id, say, calls, inputTokens = 10 }) {
    const usage = { input_tokens: inputTokens, output_tokens: 10, total_tokens: inputTokens + 10 };
    // A call whose input is a string is a custom tool's, such as the JavaScript of Codex's code mode.
    const items = calls.map(({ id: call_id, name, namespace, input }) =>
      typeof input === "string"
        ? { type: "custom_tool_call", call_id, name, input }
        : { type: "function_call", call_id, name, namespace, arguments: JSON.stringify(input) },
    );
    if (say) items.unshift({ type: "message", role: "assistant", content: [{ type: "output_text", text: say }] });
    return named([
      { type: "response.created", response: { id } },
      ...items.map((item) => ({ type: "response.output_item.done", item })),
      { type: "response.completed", response: { id, usage } },
    ]);
  },
};

const openaiChat = {
  path: /\/chat\/completions$/,
  hasTools: (body) => body.tools?.length > 0,
  opening: (body) => body.messages.find((message) => message.role === "user"),
  results: (body) =>
    body.messages.filter(({ role }) => role === "tool").map((tool) => [tool.tool_call_id, textOf(tool.content)]),
  events({ id, say, calls, inputTokens = 10 }, body) {
    const usage = { prompt_tokens: inputTokens, completion_tokens: 10 };
    const chunk = (choice) => ({ id, object: "chat.completion.chunk", model: body.model, choices: [choice] });
    const tool_calls = calls.map((call, index) => ({
      index,
      id: call.id,
      type: "function",
      function: { name: call.name, arguments: JSON.stringify(call.input) },
    }));
    const chunks = [
      chunk({ index: 0, delta: { role: "assistant", content: say, ...(calls.length && { tool_calls }) } }),
      { ...chunk({ index: 0, delta: {}, finish_reason: calls.length ? "tool_calls" : "stop" }), usage },
    ];
    return [...unnamed(chunks), "data: [DONE]\n\n"];
  },
};

const gemini = {
  path: /:(?:streamG|g)enerateContent$/,
  hasTools: (body) => body.tools?.length > 0,
  opening: (body) => body.contents[0],
  results: (body) =>
    body.contents
      .flatMap((content) => content.parts)
      .flatMap((part) => part.functionResponse ?? [])
      .map(({ id, response }) => [id, response.output ?? response.error, "error" in response]),
  events({ say, calls, inputTokens = 10 }) {
    const parts = calls.map(({ id, name, input }) => ({ functionCall: { id, name, args: input } }));
    if (say) parts.unshift({ text: say });
    return unnamed([
      {
        candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }],
        usageMetadata: { promptTokenCount: inputTokens },
      },
    ]);
  },
};

export const PROTOCOLS = [anthropicMessages, openaiResponses, openaiChat, gemini];
