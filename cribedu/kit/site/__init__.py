"""The course as static web pages. `build` writes them, and `in_page` runs inside them."""
