/** Installs Reticent and its development tools into `.venv`, with the extension's own installer. */

import { findPython, PYTHON_FLAGS } from "../extension/python";
import { run } from "./checkout";

findPython(process.env.RETICENT_PYTHON, console.error).then(
  ({ executable }) =>
    run(executable, ...PYTHON_FLAGS, "extension/install.py", ".venv", "requirements/dev.txt", "."),
  () => {
    console.error("Reticent needs Python 3.11 or newer, on the PATH or in RETICENT_PYTHON.");
    process.exit(1);
  },
);
