/** Rewrites the files that follow from `pyproject.toml` and from the settings classes. */

import { inVenv, run } from "./checkout";

run(inVenv("python"), "-m", "scripts.settings");
run(inVenv("python"), "-m", "scripts.pins", ...process.argv.slice(2));
