import { appendFileSync, existsSync, lstatSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { VSIX } from "../../scripts/checkout";
import { Editor } from "../editor/editor";
import { Installation } from "../editor/installation";
import { completesOrders } from "../editor/orders";

const INSTALLING_MS = 600_000;

test("the .vsix is under 5 MB", () => {
  expect(statSync(VSIX).size).toBeLessThan(5e6);
});

test("the .vsix stands alone, in two untrusted windows and after an upgrade @large", async ({
  browser,
}) => {
  const installation = new Installation({
    "security.workspace.trust.startupPrompt": "never",
    "reticent.gate.audit": false,
  });
  const imported = join(installation.root, "imported");
  for (const module of ["json", "reticent", "venv", "pip"]) {
    installation.write(`${module}.py`, `open(${JSON.stringify(imported)}, "w")`);
  }
  const storage = join(installation.root, "data/User/globalStorage/reticent.reticent/environments");
  const environments = () => readdirSync(storage).filter((name) => !name.includes(".lock"));
  try {
    await installation.start({ RETICENT_PYTHON: undefined });
    const windows = await Promise.all([1, 2].map(() => Editor.open(browser, installation)));
    await Promise.any(
      windows.map((w) => w.notification("Setting up Reticent").waitFor({ timeout: INSTALLING_MS })),
    );
    await Promise.all(windows.map((window) => window.ready(INSTALLING_MS)));
    const [editor, second] = windows as [Editor, Editor];
    await second.page.close();

    await expect(editor.page.locator(".statusbar")).toContainText("Restricted Mode");
    await editor.edit("▮");
    await editor.warmUp();
    await completesOrders(editor);
    await expect(editor.status).toHaveAttribute("aria-label", /Gate: \S+/);
    expect(environments()).toHaveLength(1);
    const bytes = installation.filesIn(storage).reduce((sum, f) => sum + lstatSync(f).size, 0);
    console.log(`The environment takes ${Math.round(bytes / 1e6)} MB.`);
    expect(bytes).toBeLessThan(500e6);

    const extension = readdirSync(join(installation.root, "extensions")).find((name) =>
      name.startsWith("reticent"),
    );
    const pins = join(
      installation.root,
      "extensions",
      String(extension),
      "requirements/runtime.txt",
    );
    appendFileSync(pins, "# As in the next release.\n");
    await editor.run("Reticent: Restart Server");
    await expect(editor.notification("Setting up Reticent")).toBeVisible();
    await editor.ready(INSTALLING_MS);
    await completesOrders(editor);
    expect(environments()).toHaveLength(2);
    expect(existsSync(imported)).toBe(false);
    await editor.page.close();
  } finally {
    await installation.remove();
  }
});
