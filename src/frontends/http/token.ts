import { createHmac, randomBytes } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { createOnce } from "../../store/keep.ts";
import { UserError } from "../../system/errors.ts";
import { statePaths } from "../../system/files.ts";

const TOKEN = /^[0-9a-f]{64}$/;
const OTHERS_ACCESS = 0o077;

function tokenPath(): string {
  return join(statePaths().data, "serve-token");
}

/** The user's bearer token, which is made on first use and outlives restarts. */
export function serveToken(): string {
  const path = tokenPath();
  if (!statSync(path, { throwIfNoEntry: false })) createOnce(path, `${randomBytes(32).toString("hex")}\n`);
  if (process.platform !== "win32" && statSync(path).mode & OTHERS_ACCESS) {
    throw new UserError(`${path} is open to other users; delete it to get a new token`);
  }
  const token = readFileSync(path, "utf8").trim();
  if (!TOKEN.test(token)) throw new UserError(`${path} does not hold a token; delete it to get a new one`);
  return token;
}

/** The key in a feature's link. Links end up in histories and settings, so it does not reveal the token. */
export function linkKey(token: string, name: string): string {
  return createHmac("sha256", token).update(name).digest("hex").slice(0, 32);
}

/** The base URL of the linked feature `name`, with no closing slash. */
export function linkTo(name: string, port: number, token: string = serveToken()): string {
  return `http://127.0.0.1:${port}/${name}/${linkKey(token, name)}`;
}
