/** Runs the linters and the tests. `--all` adds those that need large downloads. */

import { inVenv, run, runNode } from "./checkout";
import { installChromium } from "./chromium";

const all = process.argv.includes("--all");

run(inVenv("ruff"), "check");
run(inVenv("ruff"), "format", "--check");
run(inVenv("mypy"));
run(inVenv("lint-imports"));
runNode("prettier/bin/prettier.cjs", "--check", "**/*.{ts,mjs}");
runNode("eslint/bin/eslint.js");
runNode("typescript/bin/tsc");

run(inVenv("pytest"), ...(all ? ["-m", "large or not large"] : []));

installChromium();
runNode("tsx/dist/cli.mjs", "scripts/package.ts");
runNode("playwright/cli.js", "test", "--project=editor", ...(all ? ["--project=large"] : []));
