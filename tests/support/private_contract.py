"""An import-linter contract: a leading underscore means "this package only"."""

import re

from importlinter import Contract, ContractCheck, output


def owner(module):
    """The package that may use a module, which is the one above its first private part."""
    found = re.match(r"(.*?)\._(?!_)", module)
    return found[1] if found else None


def trespasses(graph):
    for importer in sorted(graph.modules):
        for imported in graph.find_modules_directly_imported_by(importer):
            home = owner(imported)
            if home and not f"{importer}.".startswith(f"{home}."):
                yield f"{importer} imports {imported}"
            for detail in graph.get_import_details(importer=importer, imported=imported):
                origin, _, names = (
                    detail["line_contents"].removeprefix("from ").partition(" import ")
                )
                for name in re.findall(r"\b_(?!_)\w+", names):
                    if f"{origin}.{name}" not in graph.modules:
                        yield f"{importer} imports {name} from {imported}"


class PrivateContract(Contract):
    def check(self, graph, verbose):
        found = list(trespasses(graph))
        return ContractCheck(kept=not found, metadata={"found": found})

    def render_broken_contract(self, check):
        for line in check.metadata["found"]:
            output.print_error(line)
