import { mkdirSync, writeFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { findPython } from "../../extension/python";
import { inVenv } from "../../scripts/checkout";

const path = process.env.PATH;

test.beforeEach(({}, info) => {
  mkdirSync((process.env.PATH = info.outputPath("bin")));
});

test.afterEach(() => {
  process.env.PATH = path;
});

function putOnPath(name: string, script: string): void {
  writeFileSync(test.info().outputPath("bin", name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
}

test("without a Python, the message says what to install", async () => {
  await expect(findPython(undefined, () => undefined)).rejects.toThrow("Python 3.11 or newer");
});

test("a Python that is too old is passed over, and the log says why", async () => {
  const python = inVenv("python");
  // The script to run is the last of five arguments.
  putOnPath("python3", `exec "${python}" -c "import sys; sys.version_info = (3, 9); $5"`);
  putOnPath("python3.12", `exec "${python}" "$@"`);
  const log: string[] = [];
  expect(await findPython(undefined, (line) => log.push(line))).toMatchObject({
    executable: python,
  });
  expect(log).toContain("Not using python3: it is version 3.9");
});
