// The kernels of code search. They are a module of their own, so that other commands never load them.
// src/kernel/search.ts is the only caller. Every text that they are given ends in "\n".
export { releaseScratch, scratch } from "../memory";
export { splitBlocks } from "./blocks";
export { keysOf } from "./identifiers";
export { scoreBlocks, setQuery } from "./score";
export { addToSegment, finishSegment } from "./segment";
