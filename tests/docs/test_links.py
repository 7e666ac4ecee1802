"""Tests that every reference in the manual resolves, and that every page and image is referenced."""

import re
from urllib.parse import urlsplit

import pytest

from tests.docs.markdown_pages import (
    DOCS_DIRECTORY,
    PAGE_PATHS,
    PROJECT_ROOT,
    extract_text,
    find_nodes,
    get_relative_path,
)

SOURCE_PATH_PATTERN = re.compile(r"(assets|benchmarks|docs|recognizer|sketch|tests)/[\w./-]*")
MODULE_COMMAND_PATTERN = re.compile(r"python -m ((?:benchmarks|docs|tests)[\w.]*)")


def find_link_targets(page):
    """Return the (file, anchor) of each local link and image in `page`."""
    links = (
        urlsplit(node.attrs.get("href") or node.attrs["src"]) for node in find_nodes(page, "link", "image")
    )
    return [
        ((page.parent / link.path).resolve() if link.path else page, link.fragment)
        for link in links
        if not link.scheme
    ]


def find_anchors(page):
    headings = (extract_text(heading).lower() for heading in find_nodes(page, "heading"))
    return {re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGE_PATHS, ids=get_relative_path)
def test_link_and_image_targets_exist(page):
    broken_links = [
        f"{file}#{anchor}"
        for file, anchor in find_link_targets(page)
        if not file.exists() or (anchor and anchor not in find_anchors(file))
    ]
    assert not broken_links


@pytest.mark.parametrize("page", PAGE_PATHS, ids=get_relative_path)
def test_referenced_files_and_modules_exist(page):
    code_spans = [node.content for node in find_nodes(page, "code_inline", "fence")]
    paths = [text for text in code_spans if SOURCE_PATH_PATTERN.fullmatch(text)]
    modules = [
        module.replace(".", "/") for text in code_spans for module in MODULE_COMMAND_PATTERN.findall(text)
    ]
    assert not [path for path in paths if not (PROJECT_ROOT / path).exists()]
    assert not [
        m
        for m in modules
        if not any((PROJECT_ROOT / (m + suffix)).exists() for suffix in (".py", "/__main__.py"))
    ]


def test_readme_links_to_every_page():
    assert set(DOCS_DIRECTORY.glob("*.md")) <= {
        file for file, _ in find_link_targets(PROJECT_ROOT / "README.md")
    }


def test_every_image_is_referenced():
    assert set(DOCS_DIRECTORY.glob("pictures/**/*.*")) <= {
        file for page in PAGE_PATHS for file, _ in find_link_targets(page)
    }
