"""Builds the page as a tree, so that no text from the data can ever be read as markup."""

import math
from xml.etree.ElementTree import Element

Content = Element | str | None


def tag(selector: str, *contents: Content, **attributes: str) -> Element:
    """An element, named as in CSS: `p`, or `p.note.wide`. None among the contents is left out."""
    name, *classes = selector.split(".")
    element = Element(name, {key.replace("_", "-"): value for key, value in attributes.items()})
    if classes:
        element.set("class", " ".join(classes))
    for content in contents:
        if isinstance(content, Element):
            element.append(content)
        elif content and len(element):
            element[-1].tail = (element[-1].tail or "") + content
        elif content:
            element.text = (element.text or "") + content
    return element


def section(anchor: str, question: str, answer: str, *contents: Content) -> Element:
    return tag("section", tag("h2", question), tag("p.answer", answer), *contents, id=anchor)


def tile(label: str, value: str, note: str) -> Element:
    return tag("div.tile", tag("h3", label), tag("p.value", value), tag("p.note", note))


def figure(title: str, *charts: Element) -> Element:
    """Of two charts, the first is for a wide window and the second for a narrow one."""
    for chart in charts:
        chart.set("aria-label", title)
    return tag("figure", tag("figcaption", title), *charts)


def grid(headings: list[str], rows: list[Element]) -> Element:
    head = tag("thead", tag("tr", *(tag("th", heading, scope="col") for heading in headings)))
    return tag("div.scrolls", tag("table", head, tag("tbody", *rows)))


def percent(share: float) -> str:
    """With a decimal near either end, where 0% or 100% would say too much."""
    if math.isnan(share):
        return "–"
    return f"{share:.1%}" if 0.0005 <= share < 0.0995 or 0.99 < share < 0.9995 else f"{share:.0%}"


def counted(count: float, noun: str) -> str:
    return f"{count:,.0f} {noun}{'' if round(count) == 1 else 's'}"


def duration(seconds: float) -> str:
    size = abs(seconds)
    sign = "−" if seconds <= -0.5 else ""
    if size < 90:
        return f"{sign}{size:.0f} s"
    return f"{sign}{size / 60:.0f} min" if size < 90 * 60 else f"{sign}{size / 3600:.1f} h"
