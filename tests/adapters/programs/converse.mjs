// Usage: converse.mjs SDK CALLS OPTIONS, the last two as JSON.
import { ran } from "./common.mjs";

const [sdk, calls, options] = process.argv.slice(2);
const { converse } = await import(`./${sdk}.mjs`);
console.log(JSON.stringify({ ...(await converse(JSON.parse(calls), JSON.parse(options))), ran }));
