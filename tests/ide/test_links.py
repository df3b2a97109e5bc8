"""Links between the project's pages lead somewhere, and the README leads to every page of the manual."""

import re

import pytest

from ciphermote import paths

ROOT = paths.PROJECT
MANUAL = sorted(ROOT.glob("docs/*.md"))
READMES = [path for folder in ("examples", "simulations") for path in (ROOT / folder).rglob("README.md")]
PAGES = [ROOT / "README.md", *MANUAL, *sorted(READMES)]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.S)


def links(page):
    found = re.findall(r"]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", prose(page))
    return [((page.parent / target).resolve() if target else page, anchor) for target, anchor in found]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page).lower(), re.M)
    return [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_each_link_has_its_file_and_heading(page):
    for target, anchor in links(page):
        assert target.exists()
        assert not anchor or anchor in anchors(target), f"{target.name}#{anchor}"


def test_the_readme_lists_every_page_of_the_manual():
    assert set(MANUAL) <= {target for target, _ in links(ROOT / "README.md")}
