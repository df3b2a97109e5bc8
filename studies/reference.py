"""Writes the manual's tables of keys and result columns from the NED files that declare them."""

import re
from collections.abc import Iterator
from pathlib import Path

from ciphermote import paths
from ciphermote.scenario.rules import limit_of, rules
from ciphermote.scenario.types import OUR_NED

DOCS = paths.PROJECT / "docs"
PAGES = (DOCS / "scenarios.md", DOCS / "columns.md")

_BLOCK = re.compile(r"(<!-- `make reference` writes this from (\S+)\. -->\n).*?(?=<!-- end -->)", re.DOTALL)
_KEY = re.compile(r"^ +(?:volatile )?\w+ (\w+) (.*?)= default\((.*?)\); // (.*)", re.MULTILINE)
_COLUMN = re.compile(r'@statistic\[(\w+)\]\(title="(.*?)"; record=last.*?\);(?: // (.*))?')
_CODE = re.compile(r'`.*?`|"[^"]*"|<cipher>\S+\]|models/\w+|\b[a-z]+\.[a-z.]*typename|\b[a-z]+[A-Z]\w*')


def _link(page: re.Match[str]) -> str:
    title = re.findall(r"^# (.*)", (DOCS / page[1]).read_text(encoding="utf-8"), re.MULTILINE)[0]
    return f"[{title}]({page[1]})"


def _prose(comment: str) -> str:
    """A NED comment as Markdown."""

    def code(word: re.Match[str]) -> str:
        plain = word[0].startswith("`") or (word[0].isalpha() and word[0] not in rules())
        return word[0] if plain else f"`{word[0]}`"

    text = re.sub(r"docs/(\S+\.md)", _link, _CODE.sub(code, comment))
    return text if text.startswith("nan") else text[0].upper() + text[1:]


def _values(name: str, properties: str) -> str:
    if choices := re.findall(r'"[\w-]+"', properties):
        return ", ".join(f"`{choice}`" for choice in choices)
    if "range" not in limit_of(name).fields:
        return ""
    least, most, unit = limit_of(name).limits
    return f"{least:,.12g} to {most:,.12g} {unit}".strip()


def _keys(ned: str) -> Iterator[str]:
    """A table for each `//#` heading."""
    for section in ned.split("//# ")[1:]:
        title, _, pages = section.partition("\n")[0].partition("; ")
        yield from (f"### {title}", "", f"{_prose(pages)}.", "")
        yield from ("| Key | Default | Values | Meaning |", "|---|---|---|---|")
        for name, properties, default, comment in _KEY.findall(section):
            shown = "depends" if "this." in default else f"`{re.sub('^nan .*', 'nan', default)}`"
            yield f"| `{name}` | {shown} | {_values(name, properties)} | {_prose(comment)} |"
        yield ""


def _columns(ned: str) -> Iterator[str]:
    yield from ("| Column | Meaning |", "|---|---|")
    for name, title, remark in _COLUMN.findall(ned):
        yield f"| `{name}` | {_prose(f'{title}: {remark}' if remark else title)} |"
    yield ""


def rewritten(page: Path) -> str:
    def filled(block: re.Match[str]) -> str:
        ned = (OUR_NED / block[2]).read_text(encoding="utf-8")
        return block[1] + "".join(f"{line}\n" for line in (_keys if "//# " in ned else _columns)(ned))

    return _BLOCK.sub(filled, page.read_text(encoding="utf-8"))


if __name__ == "__main__":
    for each in PAGES:
        each.write_text(rewritten(each), encoding="utf-8")
