"""The manual's Markdown pages, parsed with GitHub's table syntax."""

from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

PROJECT_ROOT = Path(__file__).parents[2]
DOCS_DIRECTORY = PROJECT_ROOT / "docs"
PAGE_PATHS = [
    *sorted(PROJECT_ROOT.glob("*.md")),
    *sorted(DOCS_DIRECTORY.glob("*.md")),
    *sorted(PROJECT_ROOT.glob("assets/*/*.md")),
]


def get_relative_path(page):
    return page.relative_to(PROJECT_ROOT).as_posix()


def find_nodes(page, *node_types):
    tokens = MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))
    return [node for node in SyntaxTreeNode(tokens).walk() if node.type in node_types]


def extract_text(node):
    fragments = (
        " " if leaf.type == "softbreak" else leaf.content
        for leaf in node.walk()
        if leaf.type in ("text", "code_inline", "softbreak")
    )
    return "".join(fragments)
