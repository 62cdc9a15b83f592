"""The expert of a release, taken from git's history, as a player for today's games."""

import importlib
import re
import subprocess
import sys
import tarfile
from io import BytesIO
from pathlib import Path

import cribedu as cb

ROOT = Path(__file__).parents[2]


class Released:
    def __init__(self, commit, folder):
        """Its package is unpacked in `folder` under another name, so that both can be loaded."""
        archive = subprocess.check_output(["git", "archive", commit, "cribedu"], cwd=ROOT)
        name = f"cribedu_{commit}"
        with tarfile.open(fileobj=BytesIO(archive)) as files:
            for file in filter(tarfile.TarInfo.isfile, files):
                path = folder / file.name.replace("cribedu", name, 1)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(
                    re.sub(rb"\bcribedu\b", name.encode(), files.extractfile(file).read())
                )
        sys.path.append(str(folder))
        self._old, self._game = map(importlib.import_module, (name, f"{name}.game"))
        self._expert = self._game.player("expert")
        self._cards = {card: self._old.Card(card.rank, card.suit) for card in cb.DECK}

    def discard(self, view):
        return [card.code for card in self._expert.discard(self._view(view))]

    def lay(self, view):
        return self._expert.lay(self._view(view)).code

    def _view(self, view):
        def old(cards):
            return self._old.cards.Cards(map(self._cards.get, cards))

        return self._game.View(
            cards=old(view.cards),
            dealer=view.dealer,
            scores=view.scores,
            thrown=old(view.thrown),
            starter=self._cards.get(view.starter),
            pile=old(view.pile),
            laid=tuple(map(old, view.laid)),
            legal=old(view.legal),
        )
