import { expect, test } from "./fixtures";

test("ghost text extends the list's selection", async ({ editor, model, logs }) => {
  model.script({ "= w": "eight * 3", "= weight": " * 3" });
  await editor.edit("weight = 2\ntotal = ▮");
  await editor.type("w");
  await expect(editor.suggestList).toContainText("weight");
  await editor.shows("weight = 2\ntotal = w‹eight * 3›");
  await editor.press("Tab");
  await editor.shows("weight = 2\ntotal = weight‹ * 3›");
  await editor.press("Tab");
  await editor.shows("weight = 2\ntotal = weight * 3");
  const rows = await logs({ outcome: "accepted" });
  expect(rows.map(({ outcome }) => outcome)).not.toContain("rejected");
});

test("what the list keeps from view is unseen, and the override shows it", async ({
  editor,
  logs,
}) => {
  await editor.configure({ "reticent.gate.mode": "off" });
  await editor.edit("yaw = 2\nheight = y + 100\nheight = y + 100\nheight =▮");
  await editor.type(" ");
  await editor.shows(/height = ‹y \+ 100›$/);
  await editor.type("y");
  await expect(editor.suggestList).toContainText("yaw");
  await editor.reads(/height = y$/);
  await logs({ decision: "show", outcome: "unseen" });

  await editor.override();
  await editor.shows(/height = y‹ \+ 100›$/);
  await editor.press("Tab");
  const rows = await logs({ outcome: "accepted", chars_taken: 6 });
  expect(rows.map(({ outcome }) => outcome)).not.toContain("rejected");
});
