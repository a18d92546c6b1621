#!/usr/bin/env python3
"""Checks that the docs' links lead somewhere, and that the README lists every page."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

FENCED = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)
CODE = re.compile(r"^    .*|`[^`\n]*`", re.MULTILINE)
HEADING = re.compile(r"^#+ (.*)", re.MULTILINE)
RELATIVE_LINK = re.compile(r"\]\((?![a-z]+:)([^)#]*)#?([^)]*)\)")


def git(*arguments: str) -> list[str]:
    return subprocess.check_output(["git", *arguments], text=True).splitlines()


def prose(page: Path) -> str:
    return FENCED.sub("", page.read_text(encoding="utf-8"))


def anchors(page: Path) -> set[str]:
    """The names that GitHub gives to the page's headings."""
    headings = HEADING.findall(prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page: Path) -> Iterator[tuple[Path, str]]:
    for name, anchor in RELATIVE_LINK.findall(CODE.sub("", prose(page))):
        yield Path(os.path.normpath(page.parent / name)) if name else page, anchor


def faults() -> Iterator[str]:
    pages = [Path(name) for name in git("ls-files", "*.md")]
    listed = {target for target, _ in links(Path("README.md"))}
    for page in pages:
        if page.parts[0] == "docs" and page not in listed:
            yield f"README.md: {page} is not listed"
        for target, anchor in links(page):
            if not target.exists():
                yield f"{page}: there is no {target}"
            elif anchor and anchor not in anchors(target):
                yield f"{page}: {target} has no heading #{anchor}"
    for mention in git("grep", "--only-matching", "-E", r"\bdocs/[a-z/-]+\.md"):
        file, target_name = mention.split(":")
        if not Path(target_name).exists():
            yield f"{file}: there is no {target_name}"


if __name__ == "__main__":
    os.chdir(Path(__file__).parent.parent)
    sys.exit("\n".join(faults()) or None)
