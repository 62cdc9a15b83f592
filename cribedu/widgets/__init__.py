"""Things to click in a notebook. Each is an ipywidgets widget, with traits to read and observe."""

from cribedu.widgets._counter import HandCounter
from cribedu.widgets._drill import Drill
from cribedu.widgets._explorer import DistributionExplorer
from cribedu.widgets._pegging import PeggingTrainer
from cribedu.widgets._steppers import DealStepper, HandStepper
from cribedu.widgets._trainer import DiscardTrainer

__all__ = [
    "DealStepper",
    "DiscardTrainer",
    "DistributionExplorer",
    "Drill",
    "HandCounter",
    "HandStepper",
    "PeggingTrainer",
]
