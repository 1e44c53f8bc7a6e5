// The adapter for LangChain's agents.
import { type AgentMiddleware, AIMessage, type BaseMessage, createMiddleware, ToolMessage, tool } from "langchain";
import type { AdapterOptions } from "../types.ts";
import { ModelRequest, SHOW, type ShowInput } from "./shared.ts";

const VIA = "langchain";

async function digested(original: BaseMessage[], canShow: boolean, options: AdapterOptions): Promise<BaseMessage[]> {
  const [request, messages] = [new ModelRequest(), [...original]];
  for (const [index, message] of original.entries()) {
    if (AIMessage.isInstance(message)) {
      request.addReply();
      for (const { id = "", args } of message.tool_calls ?? []) request.addCall(id, args);
    }
    if (!ToolMessage.isInstance(message)) continue;
    const [{ content }, source] = [message, { id: message.tool_call_id, tool: message.name ?? "" }];
    const replace = (digest: ToolMessage["content"]): void => {
      messages[index] = new ToolMessage({ ...message, content: digest });
    };
    if (typeof content === "string") request.addResult(source, content, replace);
    const blocks = typeof content === "string" ? [] : content.map((block) => ({ ...block }));
    for (const block of blocks) {
      if (block.type !== "text" || typeof block.text !== "string") continue;
      request.addResult(source, block.text, (text) => {
        block.text = text;
        replace(blocks);
      });
    }
  }
  await request.digest(VIA, canShow, options);
  return messages;
}

/**
 * Middleware for `createAgent`. The model gets digests of the tools' results, and a tool that fetches what they hide.
 * The agent's state keeps the originals. List it last, so that it sees the messages that the model will see.
 */
export function tcMiddleware(options: AdapterOptions = {}): AgentMiddleware<undefined, undefined> {
  const { name, description, input: schema } = SHOW;
  return createMiddleware({
    name: "tc",
    tools: [tool((args: ShowInput) => SHOW.run(args, VIA), { name, description, schema })],
    async wrapModelCall(request, handler) {
      const canShow = request.tools.some((offered) => offered.name === name);
      return handler({ ...request, messages: await digested(request.messages, canShow, options) });
    },
  });
}
