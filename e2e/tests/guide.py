"""The commands in a page of the docs."""

import re

from sandbox.paths import REPOSITORY


def commands(page, heading):
    """Each shell block of that section."""
    text = (REPOSITORY / "docs" / page).read_text()
    section = text.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    blocks = re.findall(r"```sh\n(.*?)```", section, re.DOTALL)
    assert blocks, f"{page} has no commands under {heading}"
    return blocks
