import type { FrameLocator } from "@playwright/test";
import type { Editor } from "./editor";
import { expect, test } from "./fixtures";

async function openReport(editor: Editor): Promise<FrameLocator> {
  await editor.run("Reticent: Show Report");
  return editor.page
    .frameLocator("iframe.webview[src*='extensionId=reticent']")
    .frameLocator("#active-frame");
}

test.afterEach(({ editor }) => editor.run("View: Close Editor"));

test("after forgetting, the report is empty", async ({ editor, installation }) => {
  await installation.simulateUse(1);
  await editor.run("Reticent: Forget Everything");
  await editor.dialog("Erase everything").getByRole("button", { name: "Erase" }).click();
  await expect(editor.notification("Erased")).toBeVisible();
  const report = await openReport(editor);
  await expect(report.locator("#empty")).toBeVisible();
});

test("the report loads nothing, and applies the setting chosen on it", async ({
  editor,
  installation,
}) => {
  await installation.simulateUse(3);
  const report = await openReport(editor);
  await expect(report.locator("#saved")).toBeVisible();
  await expect(report.locator("meta[http-equiv=Content-Security-Policy]")).toHaveAttribute(
    "content",
    /^default-src 'none'(?!.*(https?:|unsafe|\*))/,
  );

  const link = report.locator("a.apply").last();
  const query = (await link.getAttribute("href"))?.split("?")[1] ?? "";
  const [{ maxLost }] = JSON.parse(decodeURIComponent(query)) as [{ maxLost: number }];
  await link.click();
  await expect(report.locator(`a.apply[href$="${query}"]`)).toHaveCount(0);
  await expect(report.locator("#eagerness")).toBeVisible();
  expect(installation.settings()["reticent.gate.maxLost"]).toBe(maxLost);
});
