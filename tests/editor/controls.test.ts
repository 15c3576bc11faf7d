import { expect, test } from "./fixtures";

test("the override says why there is nothing, each time", async ({ editor, model }) => {
  model.script({});
  await editor.edit("nothing = ▮");
  for (let round = 0; round < 2; round++) {
    await editor.run("Notifications: Clear All Notifications");
    await editor.run("Reticent: Show Suggestion Now");
    await expect(editor.notification(/no suggestion|nothing/i)).toBeVisible();
  }
});

test("a snooze is quiet until it is ended", async ({ editor, model }) => {
  model.script({ "a = ": "one()", "b + ": "two()" });
  await editor.edit("a =▮");
  await editor.run("Reticent: Snooze");
  await editor.pick("30 minutes");
  await expect(editor.status).toContainText("paused");
  await editor.type(" 1\nb +");
  await editor.status.click();
  await editor.pick("Resume");
  await expect(editor.status).not.toContainText("paused");
  await editor.press("Control+1");
  await editor.type(" ");
  await editor.shows("a = 1\nb + ‹two()›");
  expect(model.requests.filter(({ body }) => body.includes('a = "'))).toEqual([]);
});

test("manual mode suggests only on the override", async ({ editor, model, logs }) => {
  model.script({ "a = ": "one()" });
  await editor.edit("a =▮");
  await editor.run("Reticent: Change Mode");
  await editor.pick("manual");
  await expect(editor.status).toContainText("manual");
  await editor.type(" ");
  await editor.reads("a = ");
  await editor.override();
  await editor.shows("a = ‹one()›");
  await editor.press("Tab");
  await logs({ decision: "override", outcome: "accepted" });
});

test("a language can be switched off", async ({ editor, installation }) => {
  await editor.edit("Some ▮", "notes*.md");
  await editor.run("Reticent: Switch On or Off for This Language");
  await expect(editor.notification("off for markdown")).toBeVisible();
  expect(installation.settings()["reticent.languages"]).toEqual({ markdown: false });
  await editor.override();
  await expect(editor.notification(/reticent\.languages/)).toBeVisible();
});

test("a server that dies is restarted", async ({ editor, installation, model }) => {
  const before = await installation.serverId();
  process.kill(before, "SIGKILL");
  await expect.poll(() => installation.serverId().catch(() => before)).not.toBe(before);
  await editor.ready();
  model.script({ "a = ": "one()" });
  await editor.edit("a =▮");
  await editor.type(" ");
  await editor.shows("a = ‹one()›");
});

test("a wrong Python is named, and mending it is enough", async ({
  editor,
  installation,
  scripted,
}) => {
  await editor.configure({ ...scripted, "reticent.python": `${installation.root}/missing` });
  await expect(editor.notification("Correct or clear the setting reticent.python")).toBeVisible();
  await editor.configure(scripted);
  await editor.ready();
});

test("the last decision is explained", async ({ editor, model }) => {
  model.script({ "why = ": "because()" });
  await editor.edit("why =▮");
  await editor.type(" ");
  await editor.shows("why = ‹because()›");
  await editor.run("Reticent: Explain the Last Decision");
  await expect(editor.picker).toContainText("Why the last decision");
  await expect(editor.picker.getByRole("option").first()).toBeVisible();
  await editor.press("Escape");
});

test("the context is shown, and can't be edited", async ({ editor }) => {
  await editor.edit("from tariff import tariff_for\ncost = tariff_for(▮");
  await editor.run("Reticent: Show Context");
  await expect(
    editor.page.locator(".tab.active.selected", { hasText: "Reticent Context" }),
  ).toBeVisible();
  await editor.shows(/tariff/);
  await editor.type("x");
  await expect(editor.page.getByText("Cannot edit in read-only editor").first()).toBeVisible();
  await editor.run("View: Close Editor");
});
