"""The docs' example commands run, and their links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = {
    page.name: commands
    for page in PAGES
    if (commands := re.findall(r"^ridgelab fit (?!FILE)(.*)", page.read_text("utf-8"), re.M))
}


@pytest.mark.parametrize("page", EXAMPLES)
def test_example_commands(page, command, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "docs/examples", tmp_path / "docs/examples")
    monkeypatch.chdir(tmp_path)
    for line in EXAMPLES[page]:
        result = command(*shlex.split(line))
        assert result.status == 0, f"{line}\n{result.err}"
        assert result.out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
