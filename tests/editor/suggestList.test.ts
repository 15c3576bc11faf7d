import { expect, test } from "./fixtures";

test.beforeEach(async ({ editor }) => {
  await editor.edit("quantity = 2\ntotal = ▮");
});

test("ghost text extends the list's selection", async ({ editor, model, logs }) => {
  model.script({ "= q": "uantity * 3", "= quantity": " * 3" });
  await editor.type("q");
  await expect(editor.suggestList).toContainText("quantity");
  await editor.shows("quantity = 2\ntotal = q‹uantity * 3›");
  await editor.press("Tab");
  await editor.shows("quantity = 2\ntotal = quantity‹ * 3›");
  await editor.press("Tab");
  await editor.shows("quantity = 2\ntotal = quantity * 3");
  const rows = await logs({ outcome: "accepted" });
  expect(rows.map(({ outcome }) => outcome)).not.toContain("rejected");
});

test("what the list kept from view is unseen", async ({ editor, model, logs }) => {
  model.script({ "= q": "ed()" });
  await editor.type("q");
  await expect(editor.suggestList).toContainText("quantity");
  await editor.reads("quantity = 2\ntotal = q");
  await editor.type("x");
  await editor.press("Home");
  const rows = await logs({ outcome: "unseen" });
  expect(rows.map(({ outcome }) => outcome)).not.toContain("rejected");
});

test("the override closes the list, and shows what it hid", async ({ editor, model, logs }) => {
  model.script({ "= q": "ed()" });
  await editor.type("q");
  await expect(editor.suggestList).toBeVisible();
  await editor.override();
  await editor.shows("quantity = 2\ntotal = q‹ed()›");
  await editor.press("Tab");
  await logs({ outcome: "accepted", chars_taken: 4 });
});
