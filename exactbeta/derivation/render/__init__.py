"""Steps as text, LaTeX and Markdown."""

from exactbeta.derivation.render import pages
from exactbeta.derivation.render.chains import decimal_of, sign_of

__all__ = ["decimal_of", "pages", "sign_of"]
