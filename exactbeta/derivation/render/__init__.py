"""Steps as text, LaTeX and Markdown."""

from exactbeta.derivation.render import pages
from exactbeta.derivation.render.layout import plain
from exactbeta.derivation.render.pages import conditions

__all__ = ["conditions", "pages", "plain"]
