"""A forest's tables, and the bytes that the device walks; warpspot_forest.h describes those."""

from functools import lru_cache
from typing import Annotated

from msgspec import Meta

from warpspot.model.schema import Byte, Part, Word, require

FOREST_FEATURES = 128
_VOTE, _REST, _NO_REST = 0x80, 0xC0, 0xFF


class Forest(Part, frozen=True, tag="forest", tag_field="kind"):
    """A node goes left if feature <= threshold. A root or a child is a node's index, or ~index of a leaf."""

    roots: Annotated[tuple[int, ...], Meta(min_length=1, max_length=2**16 - 1)]
    features: tuple[Annotated[int, Meta(ge=0, lt=FOREST_FEATURES)], ...]
    thresholds: tuple[Word, ...]
    lefts: tuple[int, ...]
    rights: tuple[int, ...]
    leaves: tuple[tuple[tuple[Byte, Byte], ...], ...]  # labels and their votes
    biases: tuple[Word, ...]
    whole: Byte  # the usual sum of a leaf's votes, which the device then need not store
    decisive: Word  # a label with more votes than this ends the count

    @property
    def codes(self) -> list[bytes]:
        return _tree_codes(self)

    @property
    def depths(self) -> list[int]:
        def depth(link: int) -> int:
            return 0 if link < 0 else 1 + max(depth(self.lefts[link]), depth(self.rights[link]))

        return [depth(root) for root in self.roots]

    def check(self, features: int, labels: int) -> None:
        size = len(self.features)
        require(
            {*map(len, (self.thresholds, self.lefts, self.rights))} == {size}, "the forest's lists differ in length"
        )
        require(max(self.features, default=0) < features, "a tree reads a feature that does not exist")
        require(max(self.biases, default=0) <= self.decisive, "a label's bias alone would end the forest's count")
        require(len(self.biases) == labels, "the forest does not have one bias per label")
        require(all(label < labels for leaf in self.leaves for label, _ in leaf), "a leaf's label does not exist")
        links = [*self.roots, *self.lefts, *self.rights]
        require(min(links) >= -len(self.leaves), "a tree's leaf does not exist")
        require(
            sorted(link for link in links if link >= 0) == list(range(size)), "the forest's nodes do not form trees"
        )
        reach = list(self.biases)
        for root in self.roots:
            most, level, depth = [0] * labels, [root], 0
            while level:
                for leaf in {link for link in level if link < 0}:
                    votes = self.leaves[~leaf]
                    for label, _ in votes:
                        most[label] = max(most[label], sum(count for other, count in votes if other == label))
                level, depth = (
                    [side[link] for link in level if link >= 0 for side in (self.lefts, self.rights)],
                    depth + 1,
                )
            require(depth <= 500, "a tree is more than 500 levels deep")
            reach = [*map(sum, zip(reach, most, strict=True))]
        require(max(reach) < 2**16, "the forest's votes could overflow 16 bits")


@lru_cache(maxsize=2)
def _tree_codes(forest: Forest) -> list[bytes]:
    leaves = [_leaf(votes, forest.whole) for votes in forest.leaves]

    def code(link: int) -> bytes:
        if link < 0:
            return leaves[~link]
        left = code(forest.lefts[link])
        high, low = forest.thresholds[link].to_bytes(2)
        skip = len(left) + 1
        near = skip < 2**16
        size = (skip * near).to_bytes(2, "little") + bytes([low]) + (b"" if near else len(left).to_bytes(3, "little"))
        return bytes([forest.features[link], high]) + size + left + code(forest.rights[link])

    return [code(root) for root in forest.roots]


def _leaf(votes: tuple[tuple[int, int], ...], whole: int) -> bytes:
    implied = bool(votes) and sum(count for _, count in votes) == whole and _REST + votes[-1][0] != _NO_REST
    stored = [byte for label, count in votes[: len(votes) - implied] for byte in (_VOTE + label, count)]
    return bytes([*stored, _REST + votes[-1][0] if implied else _NO_REST])
