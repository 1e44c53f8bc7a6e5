/** A fault in what the user gave. Its message names the cause and is shown without a stack trace. */
export class UserError extends Error {
  override name = "UserError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A system error in plain words, such as "no such file or directory". */
export function causeOf(error: unknown): string {
  return /^\w+: ([^,]+)/.exec(messageOf(error))?.[1] ?? messageOf(error);
}
