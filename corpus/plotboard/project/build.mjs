import { copyFile } from "node:fs/promises";
import { build } from "esbuild";

await build({
  entryPoints: ["server/index.ts"],
  outfile: "dist/server.js",
  bundle: true,
  platform: "node",
  format: "esm",
  packages: "external",
});

await build({
  entryPoints: ["client/main.tsx", "client/style.css"],
  outdir: "dist/public",
  bundle: true,
  minify: true,
});

await copyFile("client/index.html", "dist/public/index.html");
