import { Agent, run, setTracingDisabled, tool } from "@openai/agents";
import { assistantMessage, functionCall, modelResponder, ScriptedModel } from "@openai/agents/testing";
import { withTc } from "tokcut/openai-agents";
import { execute, input, nextCall, TOOLS, trimmed } from "./common.mjs";

setTracingDisabled(true);

const isResult = ({ type }) => type === "function_call_result";
const resultsIn = (items) => items.filter(isResult).map(({ output }) => output.text);

export function mock(calls) {
  const step = (made) =>
    modelResponder(({ request }) => {
      const call = nextCall(calls, resultsIn(request.input), made);
      return [call ? functionCall(call.name, call.args, { callId: call.id }) : assistantMessage("done")];
    });
  const model = new ScriptedModel([...calls, "end"].map((_, made) => step(made)));
  const define = (name) =>
    tool({
      name,
      description: name,
      parameters: input,
      errorFunction: (_, error) => error.message,
      needsApproval: name === "deploy",
      execute: (args) => execute(name, args),
    });
  return {
    model,
    tools: TOOLS.map(define),
    requests: () => model.calls.map(({ request }) => resultsIn(request.input)),
  };
}

export async function converse(calls, { tc, approves, trims }) {
  const { model, tools, requests } = mock(calls);
  const second = new Agent({ name: "second", model, tools });
  const agent = new Agent({ name: "first", model, tools, handoffs: [second] });
  const trim = ({ modelData }) => ({ ...modelData, input: trimmed(modelData.input, isResult) });
  const own = { callModelInputFilter: trims ? trim : undefined };
  const [options, asked] = [{ maxTurns: 20, ...(tc ? withTc(agent, own) : own) }, []];
  let result = await run(agent, "go", options);
  while (result.interruptions.length) {
    const [request] = result.interruptions;
    asked.push(request.name);
    result.state[approves.shift() ? "approve" : "reject"](request);
    result = await run(agent, result.state, options);
  }
  return { requests: requests(), asked, kept: resultsIn(result.history) };
}
