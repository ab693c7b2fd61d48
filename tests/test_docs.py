import re
import subprocess
import sys

import pytest
from transcripts import PAGES, ROOT, rerun


def without_figures(text):
    """Last digits, and what is drawn from them, may differ between processors."""
    return re.sub(r"runner-up \w+|[-+]?\d[\d.e-]*|[\u2500-\u28ff]", "", text).split()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_docs_show_what_the_commands_print(page):
    assert without_figures(rerun(page)) == without_figures(page.read_text())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http)([^)#]+)", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_command_reference_is_up_to_date():
    done = subprocess.run([sys.executable, "-m", "cogapp", "--check", ROOT / "docs/commands.md"])
    assert done.returncode == 0


def test_the_docs_state_every_limit():
    from perceptron_cli import limits

    page = (ROOT / "docs/inputs.md").read_text()
    values = [value for name, value in vars(limits).items() if name.isupper()]
    assert [value for value in values if f"{value:,}" not in page] == []
