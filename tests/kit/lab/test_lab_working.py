"""A learner's answers outlive the kernel."""

import nbformat

from tests.support.answering import IN_BOTH_HOSTS, settle
from tests.support.jupyterlab_driver import CURRENT, Lab, server


def call(name, how):
    widget = f"cb.widgets.{name.removeprefix('Own')}"
    return f"import cribedu as cb\n{widget}(*{how.arguments!r}, **{how.options!r})"


def test_every_widget_that_takes_an_answer_has_it_after_the_kernel_restarts(browser, tmp_path):
    cells = [nbformat.v4.new_code_cell(call(*each)) for each in IN_BOTH_HOSTS.items()]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    (tmp_path / "lessons").mkdir()
    notebook = nbformat.v4.new_notebook(cells=cells, metadata=kernel)
    nbformat.write(notebook, tmp_path / "lessons" / "all.ipynb")
    with server(tmp_path) as address:
        lab = Lab(browser, address)
        widgets = lab.run("all")
        widgets.nth(len(cells) - 1).wait_for()
        for place, how in enumerate(IN_BOTH_HOSTS.values()):
            how.give(widgets.nth(place))
            settle(widgets.nth(place))
        lab.command("notebook:clear-all-cell-outputs")
        lab.page.evaluate(f"{CURRENT}.sessionContext.restartKernel()")
        lab.run("all").nth(len(cells) - 1).wait_for()
        for place, how in enumerate(IN_BOTH_HOSTS.values()):
            how.find(widgets.nth(place))
        lab.page.close()
