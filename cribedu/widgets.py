"""Things to click in a notebook. Each is an ipywidgets widget, with traits to read and observe."""

from collections.abc import Mapping
from typing import Any

from cribedu.cards import DECK, CardsLike
from cribedu.deal import GAME
from cribedu.kit.lab.host import Host, Mirror
from cribedu.kit.lessons import outline
from cribedu.kit.panels.analyser import AnalyserPanel
from cribedu.kit.panels.ceiling import CeilingPanel
from cribedu.kit.panels.counter import CounterPanel
from cribedu.kit.panels.desk import DeskPanel
from cribedu.kit.panels.drill import DrillPanel
from cribedu.kit.panels.events import CutsPanel, EventsPanel
from cribedu.kit.panels.exercise import OwnExercisePanel
from cribedu.kit.panels.explorer import AdderPanel, ExplorerPanel, SketcherPanel
from cribedu.kit.panels.game import FirstDealPanel, GamePanel
from cribedu.kit.panels.matches import MatchesPanel
from cribedu.kit.panels.pegging import PeggingPanel
from cribedu.kit.panels.progress import ProgressPanel
from cribedu.kit.panels.simulator import SimulatorPanel
from cribedu.kit.panels.steppers import DealPanel, HandPanel, Stepper
from cribedu.kit.panels.tools import ToolsPanel
from cribedu.kit.panels.trainer import TrainerPanel
from cribedu.kit.panels.trees import BackwardPanel, TreePanel
from cribedu.kit.panels.winning import RacePanel, WinMapPanel
from cribedu.kit.progress import log

__all__ = [
    "Analyser", "CeilingTester", "CutSimulator", "DealStepper", "DiscardTrainer",
    "DistributionExplorer", "DistributionSketcher", "Drill", "EventExplorer", "Exercise",
    "FirstDeal", "Game", "HandAdder", "HandCounter", "HandStepper", "MatchSimulator", "MyProgress",
    "PeggingTrainer", "RaceSolver", "Simulator", "TableTools", "TeacherDesk", "TreeBuilder",
    "TreeReader", "WinMap",
]  # fmt: skip


class HandCounter(Host):
    """Pick four cards and a starter, and read the count.

    `hand`, `starter` and `crib` can be read, set and observed. `total` and `explanation` can be
    read and observed, and are None until five cards are chosen.
    """

    hand = Mirror(CounterPanel.with_hand)
    starter = Mirror(CounterPanel.with_starter)
    crib = Mirror(CounterPanel.with_crib)
    total = Mirror()
    explanation = Mirror()

    def __init__(
        self, hand: CardsLike | None = None, starter: CardsLike | None = None, *, crib: bool = False
    ) -> None:
        super().__init__(CounterPanel.start(hand, starter, crib=crib))


class Drill(Host):
    """Hands made for a topic, answered before anything is revealed.

    `style` is "tap", "total" or "subtotals". Everyone with the same `seed` gets the same hands,
    apart from those that retest their own mistakes. `topic` and `style` can be read, set and
    observed. `hand`, `starter`, `crib` and the `mastered` topics can be read and observed.
    """

    topic = Mirror(DrillPanel.move_on)
    style = Mirror(DrillPanel.restyle)
    hand = Mirror()
    starter = Mirror()
    crib = Mirror()
    mastered = Mirror()

    def __init__(
        self, topic: str = "fifteens", *, style: str = "tap", seed: int | None = None
    ) -> None:
        super().__init__(DrillPanel.start(topic, style=style, seed=seed))


class DistributionExplorer(Host):
    """Pick held cards and a starter, and compare their distribution with that of all hands.

    `holding`, `starter`, `excluding`, `crib`, `part`, `log_scale` and `score` can be read, set and
    observed. `distribution`, and the `code` that gives it, can be read and observed.
    """

    holding = Mirror(lambda state, cards: state.asking(holding=cards))
    starter = Mirror(lambda state, card: state.asking(starter=card))
    excluding = Mirror(lambda state, cards: state.asking(excluding=cards))
    crib = Mirror(lambda state, crib: state.asking(crib=crib))
    part = Mirror(lambda state, part: state.asking(part=part))
    log_scale = Mirror(ExplorerPanel.with_log)
    score = Mirror(ExplorerPanel.with_score)
    distribution = Mirror()
    code = Mirror()

    def __init__(
        self,
        *,
        holding: CardsLike = (),
        starter: CardsLike | int | None = None,
        crib: bool = False,
        part: str | None = None,
        excluding: CardsLike = (),
    ) -> None:
        panel = ExplorerPanel.start(
            holding=holding, starter=starter, crib=crib, part=part, excluding=excluding
        )
        super().__init__(panel)


class DistributionSketcher(Host):
    """Draw the bars that you expect for all hands, and then see the true ones over them.

    `sketch`, each score's bar in per cent, can be read and observed. It is empty until then.
    """

    sketch = Mirror()

    def __init__(self) -> None:
        super().__init__(SketcherPanel.start())


class Simulator(Host):
    """Deal random hands, and watch their histogram and their mean settle. A class can pool theirs.

    Each gets its own shuffle, unless it has a `seed`. `show` is "scores", "mean" or "both".
    The `scores` dealt here, and their `mean`, can be read and observed.
    """

    scores = Mirror()
    mean = Mirror()

    def __init__(self, *, seed: int | None = None, show: str = "both") -> None:
        super().__init__(SimulatorPanel.start(seed=seed, show=show))


class CutSimulator(Host):
    """Cut the deck again and again, and watch an event's relative frequency settle.

    The events are those of `EventExplorer`. `exact` adds the probability and the expected
    frequency. The `cuts`, and the event's `frequency` among them, can be read and observed.
    """

    cuts = Mirror()
    frequency = Mirror()

    def __init__(
        self, event: str = "worth-ten", *, exact: bool = False, seed: int | None = None
    ) -> None:
        super().__init__(CutsPanel.start(event, exact=exact, seed=seed))


class EventExplorer(Host):
    """See one event in the deck, or two there, in a Venn diagram and in a two-way table.

    An event is "five", "jack", "picture", "worth-ten", "under-five", "heart" or "red". For two,
    `show` is "counts", "addition" or "given". `a` and `b` can be read and observed.
    """

    a = Mirror()
    b = Mirror()

    def __init__(self, a: str = "five", b: str | None = None, *, show: str = "counts") -> None:
        super().__init__(EventsPanel.start(a, b, show=show))


class TreeBuilder(Host):
    """Fill in the tree for two cards drawn from a pile, with a hint for each slip.

    The events are those of `EventExplorer`. `put_back` can be read and observed.
    """

    put_back = Mirror()

    def __init__(
        self, event: str = "heart", *, pile: CardsLike = DECK, put_back: bool = False
    ) -> None:
        super().__init__(TreePanel.start(event, pile=pile, put_back=put_back))


class TreeReader(Host):
    """Read a frequency tree backward. `story` is "go", or "lead" for the reply to a king."""

    def __init__(self, story: str = "go") -> None:
        super().__init__(BackwardPanel.start(story))


class CeilingTester(Host):
    """Choose ranks, and try to beat the ceiling of one case in the proof of 29.

    `case` is "four-of-a-kind", "run" or "other". The five `ranks`, and their `total` with the best
    suits, can be read and observed.
    """

    ranks = Mirror()
    total = Mirror()

    def __init__(self, case: str) -> None:
        super().__init__(CeilingPanel.start(case))


class HandAdder(Host):
    """Slide from 1 to 16 of pone's kept hands, and see the distribution of their total.

    `hands` can be read, set and observed, and the `distribution` read and observed.
    """

    hands = Mirror(lambda _, hands: AdderPanel.start(hands))
    distribution = Mirror()

    def __init__(self, hands: int = 1) -> None:
        super().__init__(AdderPanel.start(hands))


class MatchSimulator(Host):
    """Toss a weighted coin for each game of many matches, and see which intervals miss the truth.

    The `matches`, and the number of `misses`, can be read and observed.
    """

    matches = Mirror()
    misses = Mirror()

    def __init__(self, *, seed: int | None = None) -> None:
        super().__init__(MatchesPanel.start(seed=seed))


class PeggingTrainer(Host):
    """Lay cards for both players, predicting the points for each before they are shown.

    `laid` can be read, set and observed, and its `plays` read and observed.
    """

    laid = Mirror(PeggingPanel.with_laid)
    plays = Mirror()

    def __init__(self, laid: CardsLike = ()) -> None:
        super().__init__(PeggingPanel.start(laid))


class DiscardTrainer(Host):
    """Pick or deal six cards, choose two to throw, and only then see the ranking.

    `deal`, `dealer`, `toss`, `opponent` and `players` can be read, set and observed. `cost` is None
    until the ranking is shown, and then the points that the choice gives up on average.
    """

    deal = Mirror(TrainerPanel.with_deal)
    dealer = Mirror(TrainerPanel.with_dealer)
    opponent = Mirror(TrainerPanel.with_opponent)
    players = Mirror(TrainerPanel.with_players)
    toss = Mirror(TrainerPanel.with_toss)
    cost = Mirror()

    def __init__(
        self,
        deal: CardsLike = (),
        *,
        dealer: bool = True,
        opponent: str = "random",
        players: int = 2,
    ) -> None:
        super().__init__(
            TrainerPanel.start(deal, dealer=dealer, opponent=opponent, players=players)
        )


class HandStepper(Host):
    """Lay out a hand card by card, then count it combination by combination.

    `step` can be read, set and observed. It runs from 0 to `last_step`.
    """

    step = Mirror(Stepper.at)
    last_step = Mirror()

    def __init__(
        self, hand: CardsLike, starter: CardsLike | None = None, *, crib: bool = False
    ) -> None:
        super().__init__(HandPanel.start(hand, starter, crib=crib))


class DealStepper(Host):
    """Step through one deal on a board. It stops as soon as a player reaches 121.

    The cards are as for `score_deal`. `start` is pone's score and the dealer's before the deal.
    `step` can be read, set and observed, and `scores` read and observed.
    """

    step = Mirror(Stepper.at)
    last_step = Mirror()
    scores = Mirror()

    def __init__(
        self,
        *,
        pone: CardsLike,
        dealer: CardsLike,
        crib: CardsLike,
        starter: CardsLike,
        start: tuple[int, int] = (0, 0),
    ) -> None:
        cards = {"pone": pone, "dealer": dealer, "crib": crib, "starter": starter}
        super().__init__(DealPanel.start(start=start, **cards))


class Game(Host):
    """A game against the computer. You count your own cards, and a coach looks on.

    `level` is "random", "casual" or "expert". Everyone with the same `seed` gets the same deals.
    `scores`, yours and then the computer's, can be read and observed.
    """

    scores = Mirror()

    def __init__(
        self, level: str = "casual", *, seed: int | None = None, muggins: bool = False
    ) -> None:
        super().__init__(GamePanel.start(level, seed=seed, muggins=muggins))


class FirstDeal(Host):
    """One deal with chosen cards, and each rule as it is needed. The game then goes on to 121.

    `scores`, yours and then the computer's, can be read and observed.
    """

    scores = Mirror()

    def __init__(self) -> None:
        super().__init__(FirstDealPanel.start())


class TableTools(Host):
    """The counter, a pegging checker, a discard adviser and the analyser, for a real game."""

    def __init__(self) -> None:
        super().__init__(ToolsPanel.start())


class RaceSolver(Host):
    """Work out a coin race backward from its end. The squares `solved` can be read and observed."""

    solved = Mirror()

    def __init__(self) -> None:
        super().__init__(RacePanel.start())


class WinMap(Host):
    """A heat map of the chance of winning.

    `dealer`, `pone` and the dealer's `chance` can be read and observed.
    """

    dealer = Mirror()
    pone = Mirror()
    chance = Mirror()

    def __init__(self, dealer: int = 0, pone: int = 0) -> None:
        super().__init__(WinMapPanel.start(dealer, pone))


class Analyser(Host):
    """Every throw or card in a position, ranked by the chance of winning, with its reason.

    Give six `cards` for a throw. In the play, give those still held and the `starter`. `scores` and
    `laid` are yours and then theirs. `choices` can be read and observed.
    """

    choices = Mirror()

    def __init__(
        self,
        cards: CardsLike = "",
        *,
        dealer: bool = True,
        scores: tuple[int, int] = (0, 0),
        starter: CardsLike = "",
        thrown: CardsLike = "",
        laid: tuple[CardsLike, CardsLike] = ("", ""),
        target: int = GAME,
    ) -> None:
        super().__init__(
            AnalyserPanel.start(
                cards,
                dealer=dealer,
                scores=scores,
                starter=starter,
                thrown=thrown,
                laid=laid,
                target=target,
            )
        )


class Exercise(Host):
    """A question of your own, whose answer is a number. It is marked as ours are.

    `slips` has a hint for each likely wrong answer, and `hint` is for any other. Whether the
    latest answer is `correct` can be read and observed.
    """

    correct = Mirror()

    def __init__(
        self,
        question: str,
        answer: object,
        *,
        hint: str = "",
        slips: Mapping[Any, str] | None = None,
    ) -> None:
        super().__init__(OwnExercisePanel.start(question, answer, hint=hint, slips=slips))
        self._started_with = (question, answer), {"hint": hint, "slips": slips}


class MyProgress(Host):
    """What has been done under `cribedu lab`, with Hand in, Restore and Start again."""

    def __init__(self) -> None:
        current = log.current()
        beside_the_log = outline(current.folder) if current and current.folder else []
        super().__init__(ProgressPanel.start(beside_the_log or outline()))


class TeacherDesk(Host):
    """Paste a class list, get a worksheet, and drop in the answers.

    `report` can be read and observed. It is None until something has been marked.
    """

    report = Mirror()

    def __init__(self) -> None:
        super().__init__(DeskPanel.start())
