import pytest

from tests.tidy.check import check

everywhere = pytest.mark.parametrize("language", ["python", "go", "ruby", "sql", "plaintext"])


@everywhere
def test_drops_indentation_that_is_already_typed(language):
    for model in ("    b = 2", " b = 2", "\n    b = 2\n"):
        check("    a = 1\n    ▮\n", model, "    a = 1\n    b = 2\n", language)
    check("\ta = 1\n\t▮\n", "\tb = 2", "\ta = 1\n\tb = 2\n", language)


def test_keeps_indentation_that_is_missing():
    expected = "def f():\n    if a:\n        b()\n"
    check("def f():\n    if a:\n▮\n", "        b()\n", expected)
    check("def f():\n    if a:\n    ▮\n", "    b()\n", expected)
    check("def f():\n    if a:\n    ▮\n", "        b()\n", expected)
    check("def f():\n    if a:\n        ▮\n", "        b()\n", expected)
    check("  rows\n  ▮\n", "  .map(f)\n", "  rows\n    .map(f)\n", "javascript")
    check("    total(a,\n    ▮\n", "      b)\n", "    total(a,\n          b)\n")


@everywhere
def test_drops_a_space_that_is_already_typed(language):
    check("x = ▮\n", " 1", "x = 1\n", language)
    check("x =▮\n", " 1", "x = 1\n", language)


def test_keeps_spaces_that_mean_something():
    check("x = 1 ▮\n", " # one\n", "x = 1  # one\n")
    check('x = "a ▮"\n', " b", 'x = "a  b"\n')
    check("\tcount int\n\tid ▮\n", "   int\n", "\tcount int\n\tid    int\n", "go")
    check("x = ▮f()\n", "await ", "x = await f()\n")


@everywhere
def test_suggests_nothing_for_whitespace(language):
    for model in ("", " ", "  \n\n", "\n" * 50, "\t\r\n"):
        check("x = 1\n▮", model, None, language)


def test_takes_any_line_end_from_the_model():
    check("def f():▮\n", "\r\n    a()\r\n    b()\r\n", "def f():\n    a()\n    b()\n")


def test_indents_as_the_file_does():
    tabs = "func a() {\n\tx()\n}\nfunc b() {"
    check(
        f"{tabs}▮\n}}\n",
        "\n    if c {\n        d()\n    }\n}",
        f"{tabs}\n\tif c {{\n\t\td()\n\t}}\n}}\n",
        "go",
    )
    spaces = "def a():\n  x()\ndef b():"
    check(f"{spaces}▮\n", "\n\tif c:\n\t\td()\n", f"{spaces}\n  if c:\n    d()\n")


def test_leaves_indentation_in_a_string_alone():
    check("func b() {\n\t▮\n}\n", "s := `\n    a`\n}", "func b() {\n\ts := `\n    a`\n}\n", "go")


def test_puts_a_whole_line_above_the_one_that_the_cursor_is_in_front_of():
    expected = "def f():\n    x = 1\n    return x\n"
    check("def f():\n▮    return x\n", "    x = 1\n", expected)
    check("def f():\n    ▮return x\n", "x = 1\n    return x\n", expected)
    check("def f():\n    ▮return x\n", "return x\n", None)
    check("    ▮load()\n", "await load()\n", "    await load()\n")


def test_drops_indentation_that_is_doubled_on_every_line():
    expected = "def f():\n    if a:\n        b()\n    c()\n"
    check("def f():\n    ▮\n", "    if a:\n            b()\n        c()\n", expected)
    check("def f():\n    ▮\n", "    if a:\n        b()\n    c()\n", expected)
    check("def f():\n    ▮\n", "    a()\n        b()\n", "def f():\n    a()\n    b()\n")


def test_suggests_no_branch_that_belongs_left_of_the_cursor():
    check("def f():\n    if a:\n        b()\n        ▮\n", "    else:\n", None)
