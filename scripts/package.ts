/** Builds the .vsix: the bundled extension, the wheel, and the pins that it is installed with. */

import { buildSync } from "esbuild";
import { inVenv, ROOT, run, runNode, VSIX } from "./checkout";

run(inVenv("python"), "-m", "hatchling", "build", "--clean", "--target", "wheel");
buildSync({
  absWorkingDir: ROOT,
  entryPoints: ["extension/extension.ts"],
  outfile: "dist/extension.js",
  bundle: true,
  minify: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
});
runNode(
  "@vscode/vsce/vsce",
  "package",
  "--no-dependencies",
  "--allow-missing-repository",
  "--readme-path=extension/README.md",
  `--out=${VSIX}`,
);
