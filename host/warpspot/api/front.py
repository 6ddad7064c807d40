"""`front`: the trade-offs that a search found."""

from warpspot.model.file import ModelSource, load_model
from warpspot.training.methods import trainer_of
from warpspot.training.trade_offs import TradeOffs


def front(model: ModelSource) -> TradeOffs:
    """List each gesture's Pareto front."""
    model = load_model(model)
    return trainer_of(model).front(model)
