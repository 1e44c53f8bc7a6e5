// Carries one request to the upstream, and its answer back as it comes.

/** These describe one connection, as does whatever `Connection` names (RFC 9110, 7.6.1). */
const HOP_BY_HOP = [
  "connection",
  "keep-alive",
  "proxy-authenticate",
  "proxy-authorization",
  "proxy-connection",
  "te",
  "trailer",
  "transfer-encoding",
  "upgrade",
];
/** `fetch` works these out for the new request. */
const OF_THIS_REQUEST = ["host", "content-length", "expect"];

function endToEnd(headers: Headers, also: string[] = []): Headers {
  const named = headers.get("connection")?.match(/[\w-]+/g) ?? [];
  const kept = new Headers(headers);
  for (const name of [...HOP_BY_HOP, ...named, ...also]) kept.delete(name);
  return kept;
}

/** A stream that breaks where `source` does. The server would print the reason, with the URL and any key in it. */
function breakingQuietly(source: ReadableStream<Uint8Array>): ReadableStream<Uint8Array> {
  const reader = source.getReader();
  return new ReadableStream({
    pull: (controller) =>
      reader.read().then(
        ({ done, value }) => (done ? controller.close() : controller.enqueue(value)),
        () => controller.error(),
      ),
    cancel: () => reader.cancel().catch(() => {}),
  });
}

/** The gateway's own error, in a form that the clients of all three APIs can show. */
export function refusal(status: number, message: string): Response {
  return Response.json({ type: "error", error: { type: "api_error", message: `tc gateway: ${message}` } }, { status });
}

/** `beta` is added to the client's `anthropic-beta` header. */
export async function relay(request: Request, url: string, body?: Buffer, beta?: string): Promise<Response> {
  const headers = endToEnd(request.headers, OF_THIS_REQUEST);
  const betas = headers.get("anthropic-beta");
  if (beta && !betas?.includes(beta)) headers.set("anthropic-beta", betas ? `${betas},${beta}` : beta);
  try {
    const answer = await fetch(url, {
      method: request.method,
      headers,
      body: body as Uint8Array<ArrayBuffer> | undefined,
      // A client that leaves stops the model, and with it the bill.
      signal: request.signal,
      // The key goes to the upstream that the user named, and nowhere else.
      redirect: "manual",
      decompress: false,
      // A model may think for longer than the default allows.
      timeout: false,
    });
    return new Response(answer.body && breakingQuietly(answer.body), {
      status: answer.status,
      headers: endToEnd(answer.headers),
    });
  } catch (error) {
    // The error's message may quote the URL, and a query may hold a key.
    const { code, name } = error as NodeJS.ErrnoException;
    return refusal(502, `no answer from ${new URL(url).origin} (${code ?? name})`);
  }
}
