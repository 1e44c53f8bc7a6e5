import { Command, MemorySaver } from "@langchain/langgraph";
import {
  AIMessage,
  createAgent,
  createMiddleware,
  fakeModel,
  humanInTheLoopMiddleware,
  ToolMessage,
  tool,
} from "langchain";
import { tcMiddleware } from "tokcut/langchain";
import { execute, input, nextCall, TOOLS, trimmed } from "./common.mjs";

const resultsIn = (messages) => messages.filter(ToolMessage.isInstance).map(({ content }) => content);

export function mock(calls) {
  const model = fakeModel();
  for (let made = 0; made <= calls.length; made++) {
    model.respond((messages) => {
      const call = nextCall(calls, resultsIn(messages), made);
      return new AIMessage({ content: "done", tool_calls: call ? [call] : [] });
    });
  }
  const tools = TOOLS.map((name) => tool((args) => execute(name, args), { name, description: name, schema: input }));
  return { model, tools, requests: () => model.calls.map(({ messages }) => resultsIn(messages)) };
}

export async function converse(calls, { tc, approves, trims }) {
  const { model, tools, requests } = mock(calls);
  const trim = createMiddleware({
    name: "trim",
    wrapModelCall: (request, handler) =>
      handler({ ...request, messages: trimmed(request.messages, ToolMessage.isInstance) }),
  });
  const approval = humanInTheLoopMiddleware({ interruptOn: { deploy: true } });
  const middleware = [approval, trims && trim, tc && tcMiddleware()].filter(Boolean);
  const agent = createAgent({ model, tools, middleware, checkpointer: new MemorySaver() });
  const [config, asked] = [{ configurable: { thread_id: "1" }, recursionLimit: 100 }, []];
  let state = await agent.invoke({ messages: ["go"] }, config);
  while (state.__interrupt__) {
    asked.push(state.__interrupt__[0].value.actionRequests[0].name);
    const decisions = [{ type: approves.shift() ? "approve" : "reject" }];
    state = await agent.invoke(new Command({ resume: { decisions } }), config);
  }
  return { requests: requests(), asked, kept: resultsIn(state.messages) };
}
