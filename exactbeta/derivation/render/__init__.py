"""Steps as LaTeX, Markdown, HTML and text."""
