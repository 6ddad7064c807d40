"""The two ways to run the search: the paper's, and the one that generalised best."""

from dataclasses import dataclass

from warpspot.training.templates.sizing import Demands

FEWEST_POINTS, MOST_POINTS = 4, 70
POPULATION = 210  # one member for each weight of five objectives in sixths


@dataclass(frozen=True)
class Protocol:
    evaluations: int  # for each gesture
    shares: tuple[float, ...]  # of Z1, Z2 and Z3; with one share, the whole stream serves as each of them
    demands: Demands
    reward: int
    most_penalty: int
    squared: bool  # penalties grow with the square of the distance
    min_max: bool  # each channel has its own scale, instead of each sensor
    informed: bool  # new points are steps of the stream, instead of lying anywhere in the gesture's box
    guarded: bool  # thresholds lie between stillness and the examples' scores, instead of from half their mean up
    margin: int  # F1 is averaged over this many thresholds on either side, which favours a wide gap
    normalised: bool  # the criterion is a share of a perfect table's
    channel_price: float  # what a member's F1 must gain to be chosen with every channel instead of none


PAPER = Protocol(
    evaluations=100_000,
    shares=(0.7, 0.15, 0.15),
    demands=Demands(ample_cells=4096, allowances=(2.0, 1.5, 1.1, 1.0), windows=(5, 15), own_quantizers=True),
    reward=64,
    most_penalty=64,
    squared=True,
    min_max=True,
    informed=False,
    guarded=False,
    margin=0,
    normalised=False,
    channel_price=0,
)

DEFAULT = Protocol(
    evaluations=4000,
    shares=(1.0,),
    demands=Demands(own_quantizers=True),
    reward=32,
    most_penalty=160,
    squared=False,
    min_max=False,
    informed=True,
    guarded=True,
    margin=4,
    normalised=True,
    channel_price=0.02,
)
