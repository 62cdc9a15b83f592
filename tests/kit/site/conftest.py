import shutil
import tarfile

import pytest

from cribedu.kit.site.build import build
from cribedu.kit.site.bundles import PYODIDE
from tests.support.site_driver import Visitor, npm_pack, serving


@pytest.fixture(scope="session")
def downloads(tmp_path_factory, need):
    need(shutil.which("npm"), "npm was not found, and the site's tests get Pyodide with it.")
    return tmp_path_factory.mktemp("npm")


@pytest.fixture(scope="session")
def pyodide(downloads):
    return npm_pack(PYODIDE.release, downloads)


@pytest.fixture(scope="session")
def built(tmp_path_factory, pyodide):
    folder = tmp_path_factory.mktemp("www") / "a class" / "course"
    build(folder, pyodide=pyodide)
    return folder


@pytest.fixture(scope="session")
def address(built):
    with serving(built.parent.parent) as root:
        yield f"{root}a%20class/course/"


@pytest.fixture
def visit(browser, address):
    """Gives new visitors, and fails the test if any of them saw a fault."""
    visitors = []

    def new_visitor(at=address, **options):
        visitors.append(Visitor(browser, at, **options))
        return visitors[-1]

    yield new_visitor
    for visitor in visitors:
        visitor.context.close()
    assert [fault for visitor in visitors for fault in visitor.faults] == []


@pytest.fixture(scope="session")
def axe(downloads):
    with tarfile.open(npm_pack("axe-core@4.14.1", downloads)) as archive:
        return archive.extractfile("package/axe.min.js").read().decode()
