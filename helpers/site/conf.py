"""Sphinx's settings for the site. Any other warning, such as a broken anchor, fails the build."""

project = html_title = "Kirana Lab"
extensions = ["myst_parser", "sphinx.ext.githubpages"]
source_suffix = {".md": "markdown"}
suppress_warnings = ["myst.header", "misc.highlighting_failure"]

# Read Markdown as GitHub and Jupyter do.
smartquotes = False
highlight_language = "none"
myst_heading_anchors = 6
myst_disable_syntax = ["myst_line_comment", "myst_block_break", "myst_target", "myst_role"]

# The browser refuses anything from another host, whatever a page or a saved output asks for.
myst_html_meta = {
    "http-equiv=Content-Security-Policy": "default-src 'self' 'unsafe-inline' data:",
}

html_theme = "sphinx_book_theme"
html_theme_options = {
    "use_download_button": False,
    "use_fullscreen_button": False,
    "navbar_persistent": [],  # else a second search box
    "footer_content_items": [],
}
html_context = {"default_mode": "auto"}
html_static_path = html_css_files = ["site.css"]
html_copy_source = html_use_index = False
