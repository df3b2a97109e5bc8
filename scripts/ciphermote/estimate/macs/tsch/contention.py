"""How often a unicast fails in a shared cell, and what its retries take."""

from typing import NamedTuple

import numpy as np

from ciphermote.estimate.arrays import Floats, total_at
from ciphermote.estimate.macs.base import Traffic, at_parent
from ciphermote.estimate.macs.tsch.fit import UNICAST_HEADER_BYTES
from ciphermote.estimate.macs.tsch.schedules import Schedule
from ciphermote.estimate.nodes import Nodes
from ciphermote.estimate.tree import Tree

MOST_FAILURES = 1 - 1e-6


class Attempts(NamedTuple):
    """Means for each node's frames. Times are in unicast cells, and the first attempt takes none."""

    transmissions: Floats
    delivered: Floats
    cells: Floats
    late: Floats
    """The cells of those frames that arrive."""
    late_variance: Floats


def failures(
    schedule: Schedule, slot: float, tree: Tree, traffic: Traffic, up: Floats, beacons: Floats
) -> Floats:
    """The chance that an attempt towards the parent fails, if all nodes make so many a second."""
    rivals, gap = tree.contenders, slot * schedule.unicast_gap
    others = slot * (traffic.broadcast + beacons + at_parent(tree, traffic.down))
    receiver, bits = tree.parent[rivals.sender], 8 * (traffic.up_bytes + UNICAST_HEADER_BYTES + 4)
    present = up[rivals.rival] * gap * schedule.share_cell(tree.parent[rivals.rival], receiver)
    present += schedule.others_in_cell(others)[rivals.rival]
    # The receiver locks on to the stronger, which must then survive the other.
    locked = np.where(
        np.isclose(rivals.log_ours, rivals.log_theirs, atol=0), 0.5, rivals.log_ours > rivals.log_theirs
    )
    survival = np.exp((rivals.log_ours - tree.log_quiet[rivals.sender]) * bits[rivals.sender])
    harm = np.minimum(present, 1) * (1 - np.where(rivals.audible, locked, 1) * survival)
    spared = np.exp(total_at(rivals.sender, np.log1p(-np.minimum(harm, MOST_FAILURES)), len(up)))
    free = 1 - np.minimum(1, schedule.deaf(tree, slot * up, others))[tree.parent]
    return np.asarray(
        np.clip(1 - free * spared * np.exp(tree.log_quiet * bits), 0, MOST_FAILURES) * tree.routed
    )


def attempts(nodes: Nodes, failure: Floats) -> Attempts:
    retries = nodes.mac_key("maxRetries")
    # After each failure, the chance of getting so far, and the cells until the next attempt.
    rounds = np.arange(1, retries.max() + 1)[:, None]
    window = 2 ** np.minimum(
        nodes.mac_key("minBackoffExponent") + rounds, nodes.mac_key("maxBackoffExponent")
    )
    reached, cells = failure**rounds * (rounds <= retries), (window + 1) / 2
    delivered, so_far = 1 - failure ** (retries + 1), np.cumsum(cells, axis=0)
    ending = reached * (1 - failure) / delivered
    late = (ending * so_far).sum(axis=0)
    squared = (ending * (so_far**2 + np.cumsum((window**2 - 1) / 12, axis=0))).sum(axis=0)
    return Attempts(
        1 + reached.sum(axis=0), delivered, (reached * cells).sum(axis=0), late, squared - late**2
    )
