// What `tc init` and `tc doctor` say and check about the gateway.

import { programName, shellWord } from "../../../system/shell.ts";
import { DEFAULT_PORT } from "../../http/feature.ts";
import { linkTo } from "../../http/token.ts";
import type { GatewayRoute } from "../types.ts";
import type { Extras } from "./selection.ts";

const UPGRADE_REQUIRED = 426;

export const gatewayLink = ({ port = DEFAULT_PORT }: Extras): string => linkTo("gateway", port);

/** The command that starts the gateway, or the choice of them. */
export function howToStart(route: GatewayRoute, { port = DEFAULT_PORT }: Extras): string {
  const serve = `${programName()} serve${port === DEFAULT_PORT ? "" : ` --port ${port}`} --upstream`;
  const commands = route.upstreams().map(({ url, when }) => `\`${serve} ${shellWord(url)}\`${when ? ` ${when}` : ""}`);
  return commands.join(", or ");
}

/** The gateway refuses a WebSocket by itself, so this reaches no upstream. */
export async function greetGateway(extras: Extras): Promise<void> {
  const request = { headers: { upgrade: "websocket" }, signal: AbortSignal.timeout(5000) };
  const answer = await fetch(`${gatewayLink(extras)}/`, request).catch(() => undefined);
  if (answer?.status !== UPGRADE_REQUIRED) throw new Error(answer ? `status ${answer.status}` : "no connection");
}
