/**
 * Search and listing for readers that have no shell. Nothing is digested here: `grep` and `listFolder`
 * give every match and entry in order, a page at a time, and say what a cap has left out.
 */
export { type GrepOptions, grep } from "./grep.ts";
export { type ListFolderOptions, listFolder } from "./list.ts";
