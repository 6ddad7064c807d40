"""A model's front in words and figures, and the members that a user's choice allows."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from warpspot.errors import ModelError
from warpspot.model.templates.schema import Front, Member, Templates
from warpspot.recordings.labels import label_key
from warpspot.training.trade_offs import Choice, Kept, Selection, TradeOff, TradeOffs


def trade_offs(model: Templates, kept: Front) -> TradeOffs:
    def described(number: int, chosen: int, own: Member) -> TradeOff:
        sizes = _names(own, kept), own.size, len(own.spotter.template)
        return TradeOff(number, number == chosen, own.f1, *sizes, own.likeness, own.criterion, own.entropy)

    gestures = {
        label: [described(number, chosen, each) for number, each in enumerate(members)]
        for label, members, chosen in zip(model.labels, kept.members, kept.chosen, strict=True)
    }
    unused = [each.name for each in kept.sensor.channels if each not in model.sensor.channels]
    return TradeOffs(kept.criterion, gestures, unused)


def allowed_members(model: Templates, kept: Front, choice: Choice) -> list[list[int]]:
    offered = [each.name for each in kept.sensor.channels]
    wanted = {name.strip().lower() for name in choice.channels or offered}
    if unknown := sorted(wanted - set(offered)):
        raise ModelError(f"the search had no channel {unknown[0]!r}; it had {', '.join(offered)}")
    fixed = {label_key(label): number for label, number in choice.members.items()}
    if unknown := sorted(fixed.keys() - set(map(label_key, model.labels))):
        raise ModelError(f"the model has no gesture {unknown[0]!r}; it has {', '.join(model.labels)}")

    allowed = []
    for label, own, chosen in zip(model.labels, kept.members, kept.chosen, strict=True):
        numbers = [number for number, each in enumerate(own) if wanted.issuperset(_names(each, kept))]
        numbers = [number for number in numbers if len(own[number].channels) <= (choice.most_channels or len(offered))]
        if label_key(label) in fixed:
            numbers = [fixed[label_key(label)]]
            if not 0 <= numbers[0] < len(own):
                raise ModelError(f"the members of {label!r} are numbered from 0 to {len(own) - 1}")
        elif fixed and not (choice.channels or choice.most_channels or choice.board):
            numbers = [chosen]
        if not numbers:
            raise ModelError(f"no member of {label!r} keeps to these channels; train again with `channels`")
        allowed.append(numbers)
    return allowed


def measure_selection(models: Sequence[Templates]) -> Selection:
    """How many channels and points the searches kept, on average."""
    rows, unions = defaultdict(list), []
    for model in models:
        front = model.front
        assert front
        offered = len(front.sensor.channels)
        unions.append((len(model.sensor.channels), 1 - len(model.sensor.channels) / offered))
        for label, members, chosen in zip(model.labels, front.members, front.chosen, strict=True):
            member, kept = members[chosen], len(members[chosen].channels)
            rows[label].append((kept, 1 - kept / offered, member.size, len(set(member.spotter.template)), member.f1))
    means = {label: np.mean(each, axis=0).tolist() for label, each in rows.items()}
    gestures, mean = {label: Kept(*each) for label, each in means.items()}, np.mean(list(means.values()), axis=0)
    return Selection(gestures, Kept(*mean.tolist()), *np.mean(unions, axis=0).tolist())


def _names(member: Member, kept: Front) -> list[str]:
    return [kept.sensor.channels[index].name for index in member.channels]
