/**
 * What tc needs of the machine, whatever the output: its own folders and private files, the words that reach it from
 * a shell, and programs run within limits. Nothing here knows of digests or settings.
 */

export * from "./confined.ts";
export * from "./files.ts";
export * from "./shell.ts";
