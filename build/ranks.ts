import type { BunPlugin } from "bun";

/**
 * The tokenizers' rank tables are arrays of up to 200,000 literals, which are slow to compile and make
 * the executable large. Embed each as compressed JSON instead.
 */
export const packedRanks: BunPlugin = {
  name: "packed-ranks",
  setup(build) {
    build.onLoad({ filter: /gpt-tokenizer.esm.bpeRanks.\w+\.js$/ }, async ({ path }) => {
      const packed = Bun.zstdCompressSync(JSON.stringify((await import(path)).default)).toBase64();
      const json = `Bun.zstdDecompressSync(Buffer.from("${packed}", "base64")).toString()`;
      return { loader: "js", contents: `export default JSON.parse(${json});` };
    });
  },
};
