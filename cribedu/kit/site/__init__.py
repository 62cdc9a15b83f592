"""The course as static web pages.

`build` writes the pages. `in_page` runs their widgets in the browser, and `running` runs a
learner's code there, by the plan that `needs` makes.
"""
