// The SDK's transport reads messages with JSON.parse, which rounds a 64-bit id. Such numbers pass through it as strings.
import { orNothing } from "../../../system/errors.ts";
import { messageLines, parseExactly } from "../wire.ts";

const TAG = crypto.randomUUID();
const MAY_BE_ROUNDED = /\d[\d.]{15}|\de\+?\d{3}/i;

/** `parseExactly` leaves an object with no prototype in place of each number that would not be written back as it was. */
function tagNumbers(json: string): string {
  const tag = (_key: string, value: { rawJSON?: string } | null): unknown =>
    value?.rawJSON && !Object.getPrototypeOf(value) ? TAG + value.rawJSON : value;
  return (MAY_BE_ROUNDED.test(json) && orNothing(() => JSON.stringify(parseExactly(Buffer.from(json)), tag))) || json;
}

export function restoreNumbers(json: string): string {
  return json.replace(new RegExp(`"${TAG}([^"]+)"`, "g"), "$1");
}

async function* taggedEvents(body: ReadableStream<Uint8Array>): AsyncGenerator<string> {
  for await (const line of messageLines(body)) yield line.toString().replace(/(?<=^data:)[^\r\n]+/, tagNumbers);
}

export async function fetchKeepingNumbers(url: string | URL, init?: RequestInit): Promise<Response> {
  // A tool may work for a long time in silence, and the client has its own time limit.
  const response = await fetch(url, { ...init, timeout: false } as RequestInit);
  if (!response.ok || !response.body) return response;
  const isStream = response.headers.get("content-type")?.includes("text/event-stream");
  return new Response(
    isStream ? (taggedEvents(response.body) as unknown as BodyInit) : tagNumbers(await response.text()),
    response,
  );
}
