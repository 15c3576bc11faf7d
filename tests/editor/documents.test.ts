import { expect, test } from "./fixtures";

test("Tab accepts a suggestion that starts with indentation", async ({ editor, model, logs }) => {
  model.script({ "():\n": "    return 1" });
  await editor.edit("def one():\n▮");
  await editor.override();
  await editor.shows("def one():\n‹    return 1›");
  await editor.press("Tab");
  await editor.shows("def one():\n    return 1");
  await logs({ outcome: "accepted" });
});

test("one line of a block is partial", async ({ editor, model, logs }) => {
  model.script({ "():\n    ": "first()\n    second()" });
  await editor.edit("def both():▮");
  await editor.press("Enter");
  await editor.shows("def both():\n    ‹first()›\n‹    second()›");
  await editor.press("Shift+Alt+Enter");
  await editor.shows(/^def both\(\):\n {4}first\(\)\n‹? *‹?second\(\)›/);
  await editor.press("Escape");
  await logs({ outcome: "partial" });
});

test("a block is accepted in a CRLF file", async ({ editor, model, logs }) => {
  model.script({ "():\n    ": "first()\n    second()" });
  await editor.edit("import os\r\ndef both():▮");
  await editor.press("Enter");
  await editor.shows(/second\(\)›/);
  await editor.press("Tab");
  await editor.shows("import os\ndef both():\n    first()\n    second()");
  await logs({ outcome: "accepted" });
});

test("an untitled file gets suggestions", async ({ editor, model, logs }) => {
  model.script({ "1 + ": "one more" });
  await editor.run("File: New Untitled Text File");
  await expect(editor.page.locator(".tab.active.selected")).toContainText("Untitled");
  await editor.warmUp();
  await editor.type("1 + ");
  await editor.shows("1 + ‹one more›");
  await editor.press("Tab");
  await logs({ outcome: "accepted" });
});

test("a notebook's cells above are in the prompt", async ({
  editor,
  installation,
  model,
  logs,
}) => {
  model.script({ "area = ": "radius ** 2" });
  const cells = ["from circle import radius", "area ="].map((source) => ({
    cell_type: "code",
    source,
    metadata: {},
    outputs: [],
  }));
  const metadata = { language_info: { name: "python" } };
  const notebook = JSON.stringify({ cells, metadata, nbformat: 4, nbformat_minor: 4 });
  await editor.openFile(installation.write("circle.ipynb", notebook));
  await editor.page.locator(".cell-editor-container .view-line", { hasText: "area" }).click();
  await editor.press("End");
  await editor.warmUp();
  await editor.type(" ");
  await editor.shows("area = ‹radius ** 2›");
  expect(model.requests.at(-1)?.body).toMatch(/import radius(\\n)+area = "/);
  await editor.press("Tab");
  await logs({ outcome: "accepted" });
});

test("another assistant is mentioned, and nothing of its is ours", async ({
  editor,
  installation,
  scripted,
  model,
  logs,
}) => {
  const settings = { ...scripted, "continue.enableTabAutocomplete": true };
  await editor.configure(settings);
  await editor.notification("Neighbour also suggests code").getByText("Keep Both").click();
  expect(installation.settings()).toMatchObject(settings);

  model.script({ "a = ": "ours()", "b + ": "ours()", "c = ": "last()" });
  await editor.edit("a =▮", "contested*.py");
  await editor.type(" ");
  await editor.reads("a = ‹from_the_neighbour()›");
  await editor.press("Tab");
  // This time ours comes late for certain. A near tie can't be told from a win.
  model.delay = editor.reads(/b \+ ‹from_the_neighbour\(\)›/);
  await editor.type("\nb + ");
  await model.delay;
  await editor.reads(/b \+ ‹from_the_neighbour\(\)›/);
  await editor.press("Escape");

  await editor.edit("c =▮");
  await editor.type(" ");
  await editor.shows("c = ‹last()›");
  await editor.press("Tab");
  const rows = await logs({ outcome: "accepted" });
  expect(rows.filter(({ outcome }) => outcome !== "unseen")).toHaveLength(1);
});
