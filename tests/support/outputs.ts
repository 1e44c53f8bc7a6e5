// Outputs for the tests of the store and the runner, which need a digest that hides lines but no format in particular.
import { readdirSync } from "node:fs";
import { join } from "node:path";

export const ALL = process.env.TC_TEST_ALL === "1";

export const logLine = (number, tag = "api") =>
  `2026-03-01T10:00:00.${String(number % 1000).padStart(3, "0")}Z INFO ${tag} request ${number} served in ${(number * 7) % 90}ms\n`;

/** About 60 bytes a line. */
export const log = (lines = 500, tag = "api") =>
  Array.from({ length: lines }, (_, at) => logLine(at + 1, tag)).join("");

export const dataOf = (box) => join(box.home, ".local", "share", "tc");

export const filesUnder = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));

export const fileOf = (box, id) => join(dataOf(box), "outputs", id.slice(0, 2), `${id}.zst`);

/** Cuts bytes into chunks of the given sizes, over and over. */
export function chunked(bytes, sizes) {
  const chunks = [];
  for (let at = 0; at < bytes.length; at += chunks.at(-1).length) {
    chunks.push(bytes.subarray(at, at + sizes[chunks.length % sizes.length]));
  }
  return chunks;
}

export const range = (count) => [...Array(count).keys()];
