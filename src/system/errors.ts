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

/** A system error's code, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException).code;
}

/** The result of `work`, or nothing if it throws. */
export function orNothing<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
