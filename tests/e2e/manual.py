"""Reading the examples in the manual's pages."""
import os
import re
import sys
from pathlib import Path

from harness import FORAGE
from shell import BUILD

GYMNASIUM = next(BUILD.glob("gymnasium/lib/python*/site-packages"), None)  # see scripts/setup.sh
ENVIRONMENT = {**os.environ, "PATH": f"{Path(FORAGE).parent}:{os.environ['PATH']}",
               "FORAGE_PYTHON": sys.executable}
FILE = re.compile(r"as\s`([\w.]+)`:\n\n```\w+\n(.*?)^```", re.M | re.S)


def save_files(page):
    """Writes each block that the page says to save as a file."""
    for name, text in FILE.findall(page.read_text()):
        Path(name).write_text(text)


def examples(page):
    """The language and the code of each block that is to be run."""
    return re.findall(r"^```(sh|python)\n(.*?)^```", FILE.sub("", page.read_text()), re.M | re.S)


def example(page, words):
    (code,) = [code for _, code in examples(page) if words in code]
    return code
