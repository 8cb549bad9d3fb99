"""Turns the course into Markdown pages, and hands them to Sphinx: `build.py COURSE SCRATCH`.

`kirana-lab site` runs this beside the packages in requirements.txt. It imports nothing of ours.
"""

import html
import json
import posixpath
import re
import shutil
import sys
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

import nh3
from markdown_it import MarkdownIt
from sphinx.cmd.build import build_main

HERE = Path(__file__).resolve().parent
COURSE, SCRATCH = map(Path, sys.argv[1:])
INSTALLED = COURSE.name == "shipped" and COURSE.parent == HERE.parent
MENU = {
    "Lessons": ["notebooks/*.ipynb"],
    "Solutions": ["notebooks/solutions/*.ipynb"],
    "Examples": ["examples/**/*.md", "examples/**/*.py"],
    "Docs": ["docs/**/*.md"],
}
CODE_OR_LINK = re.compile(r"(?s)(`{3,}).*?\1|`[^`\n]*`|(?<=\]\()(?P<target>[^)\s]+)")
CLEANER = nh3.Cleaner(
    attributes=nh3.ALLOWED_ATTRIBUTES | {"*": {"style", "open"}},
    url_schemes={"https", "data"},
    url_relative="deny",  # an output may link to a file that the notebook wrote
)
made: set[str] = set()


def found(pattern: str) -> list[str]:
    names = (path.relative_to(COURSE).as_posix() for path in COURSE.glob(pattern))
    return sorted(name for name in names if "/." not in name)


def fenced(code: str) -> str:
    fence = "`" * max(map(len, re.findall("`+", f"{code} ``"))) + "`"
    return f"{fence}python\n{code}\n{fence}"


def shown(output: dict[str, Any]) -> str:
    """A saved output as one line of HTML with no script, so that none of it is read as Markdown."""
    data = output.get("data", {})
    if "text/html" in data:
        body = "".join(data["text/html"])
    elif "text/markdown" in data:
        body = MarkdownIt("js-default").render("".join(data["text/markdown"]))
    elif "image/png" in data:
        body = f'<img alt="A chart" src="data:image/png;base64,{"".join(data["image/png"])}">'
    else:
        error = "{ename}: {evalue}".format(**output) if "ename" in output else ""
        text = "".join(output.get("text") or data.get("text/plain") or error)
        body = f"<pre>{html.escape(text)}</pre>"
    body = re.sub("[\r\n]", "&#10;", CLEANER.clean(body).strip())
    return f'<div class="saved-output">{body}</div>' if body else ""


def relinked(text: str, name: str) -> str:
    """Point each link of the file `name` at its page, and add what it links to."""

    def relink(match: re.Match[str]) -> str:
        link, folder = urlsplit(match["target"] or ""), posixpath.dirname(name)
        if not match["target"] or link.scheme or link.netloc:
            return match[0]
        target = posixpath.normpath(posixpath.join(folder, unquote(link.path)))
        if target.startswith(("/", "../")) or not (INSTALLED or (COURSE / target).exists()):
            sys.exit(f"{name} links to {match[0]}, which is not in the course.")
        path = posixpath.relpath(add(target), folder or ".") if link.path else ""
        return quote(path) + (f"#{link.fragment.lower()}" if link.fragment else "")

    return CODE_OR_LINK.sub(relink, text)


def markdown(name: str, file: Path) -> str:
    if not file.exists():
        return f"# {file.name}\n\n`{name}` is in the course's repository, and is not installed."
    if file.is_dir():
        links = (f"- [{n}]({quote(posixpath.basename(n))})" for n in found(f"{name}/*.*"))
        return relinked("\n".join([f"# {name}", *links]), f"{name}/")
    text = file.read_text(encoding="utf-8")
    if file.suffix == ".md":
        return relinked(text, name)
    if file.suffix == ".py":
        return f"# `{file.name}`\n\n[Download it]({quote(file.name)})\n\n{fenced(text)}"
    parts = []
    for cell in json.loads(text)["cells"]:
        source = "".join(cell["source"])
        parts.append(relinked(source, name) if cell["cell_type"] == "markdown" else fenced(source))
        parts += map(shown, cell.get("outputs", []))
    return "\n\n".join(parts)


def add(name: str) -> str:
    """Add a file or folder of the course to the site, once. Returns where to link to."""
    file = (HERE.parents[1] if INSTALLED and name.startswith("helpers/") else COURSE) / name
    if (file / "README.md").is_file():
        return add(posixpath.normpath(f"{name}/README.md"))
    page = re.sub(r"\.ipynb$", ".md", re.sub(r"(^|/)README\.md$", r"\1index.md", name))
    if file.is_dir():
        page = f"{name}/index.md"
    elif file.suffix == ".py" or not (file.exists() or page.endswith(".md")):
        page = f"{name}.md"
    if name not in made:
        made.add(name)
        path = SCRATCH / "pages" / page
        path.parent.mkdir(parents=True, exist_ok=True)
        if file.is_file() and file.suffix not in (".md", ".ipynb"):
            shutil.copyfile(file, SCRATCH / "pages" / name)
        if page.endswith(".md"):
            try:
                text = markdown(name, file)
            except (ValueError, LookupError, TypeError) as error:
                sys.exit(f"{name} could not be read: {error}")
            path.write_text(f"---\norphan: true\n---\n{text}\n", encoding="utf-8")
    return page


with open(SCRATCH / "pages" / add("README.md"), "a", encoding="utf-8") as home:
    for caption, patterns in MENU.items():
        pages = "\n".join(add(name) for pattern in patterns for name in found(pattern))
        home.write(f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n{pages}\n```\n")
folders = [str(SCRATCH / "pages"), str(SCRATCH / "html"), "-d", str(SCRATCH / "cache")]
sys.exit(build_main([*folders, "-c", str(HERE), "--quiet", "--no-color", "--fail-on-warning"]))
