/** Builds the .vsix: the bundled extension, the wheel, and the pins that it is installed with. */

import { buildSync } from "esbuild";
import { inVenv, ROOT, run, runNode, VSIX } from "./checkout";

run(inVenv("python"), "-m", "hatchling", "build", "--clean", "--target", "wheel");
buildSync({
  absWorkingDir: ROOT,
  entryPoints: ["extension/extension.ts", "extension/client.ts"],
  outdir: "dist",
  bundle: true,
  minify: true,
  platform: "node",
  target: "node20",
  external: ["vscode", "./client.js"],
  // VS Code hands an extension its API through `require`.
  supported: { "dynamic-import": false },
});
runNode(
  "@vscode/vsce/vsce",
  "package",
  "--no-dependencies",
  "--allow-missing-repository",
  "--readme-path=extension/README.md",
  `--out=${VSIX}`,
);
