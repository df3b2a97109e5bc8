"""The frames of each kind that a node sends and hears, and the slots that they fill."""

from dataclasses import dataclass

import numpy as np

from ciphermote.estimate.arrays import Floats, ratio, total_at
from ciphermote.estimate.macs import base
from ciphermote.estimate.macs.base import Access, Traffic, at_parent, heard
from ciphermote.estimate.macs.tsch.fit import BROADCAST_HEADER_BYTES, UNICAST_HEADER_BYTES
from ciphermote.estimate.macs.tsch.radio import Slots
from ciphermote.estimate.macs.tsch.schedules import Schedule
from ciphermote.estimate.packets import CHECKSUM_BYTES
from ciphermote.estimate.tree import Tree


@dataclass(frozen=True)
class Frames:
    """Rates for each node. Unicasts count each attempt."""

    up: Floats
    down: Floats
    keep_alives: Floats
    beacons: Floats
    beacons_heard: Floats
    broadcasts_heard: Floats
    addressed: Floats
    """Data that arrives for the node."""
    overheard: Floats
    keep_alives_heard: Floats
    acks_sent: Floats
    acks_received: Floats


def count_frames(
    schedule: Schedule,
    slot: float,
    tree: Tree,
    traffic: Traffic,
    access: Access,
    beacons: Floats,
    keep_alives: Floats,
) -> Frames:
    channel, gap = tree.channel, slot * schedule.unicast_gap
    listening = traffic.reachable * (tree.routed | tree.sink)
    up = traffic.up * access.transmissions
    listener, sender = channel.listener[channel.audible], channel.sender[channel.audible]
    bystander = schedule.share_cell(tree.parent[sender], listener) & (tree.parent[sender] != listener)

    def beside(rate: Floats) -> Floats:
        return total_at(listener, rate[sender] * bystander, len(rate))

    down = at_parent(tree, traffic.down)
    overheard = beside(up) + np.maximum(
        0, heard(tree, schedule.others_in_cell(down) / schedule.unicast_gap) - traffic.down
    )
    # Of frames that share a cell, a node receives one, and none if it sends there itself.
    others = slot * (traffic.broadcast + beacons)
    crowd = gap * (overheard + at_parent(tree, up)) + heard(tree, schedule.others_in_cell(others))
    alone = ratio(-np.expm1(-crowd) + 1e-12, crowd + 1e-12) * listening
    alone *= np.maximum(0, 1 - schedule.deaf(tree, slot * (up + down), others))
    apart = listening if schedule.others_in_cell(others).max() == 0 else alone
    answered = (traffic.up + keep_alives) * access.delivered
    return Frames(
        up=up,
        down=down,
        keep_alives=keep_alives * access.transmissions,
        beacons=beacons,
        beacons_heard=schedule.beacons_heard(tree, beacons) * apart,
        broadcasts_heard=heard(tree, traffic.broadcast) * schedule.hears_broadcasts * apart,
        addressed=at_parent(tree, traffic.up * access.delivered) + traffic.down,
        overheard=overheard * alone,
        keep_alives_heard=at_parent(tree, keep_alives * access.delivered) + beside(keep_alives) * alone,
        acks_sent=at_parent(tree, answered) + traffic.down,
        acks_received=answered + down,
    )


def fill_slots(
    schedule: Schedule,
    slot: float,
    tree: Tree,
    traffic: Traffic,
    access: Access,
    frames: Frames,
    beacon: Floats,
    keep_alive: Floats,
) -> tuple[Slots, base.Frames]:
    """The slots, and the frames in them that are the node's own. `beacon` and `keep_alive` are in bytes."""
    joined = tree.routed | tree.sink
    unicast, broadcast = (
        header + CHECKSUM_BYTES for header in (UNICAST_HEADER_BYTES, BROADCAST_HEADER_BYTES)
    )
    broadcasts = traffic.broadcast * joined
    sent = [
        (frames.up, unicast + traffic.up_bytes),
        (frames.down, unicast + ratio(at_parent(tree, traffic.down * traffic.down_bytes), frames.down)),
        (frames.keep_alives, keep_alive),
        (frames.beacons, beacon),
        (broadcasts, broadcast + traffic.broadcast_bytes),
    ]
    addressed = (
        at_parent(tree, traffic.up * access.delivered * traffic.up_bytes) + traffic.down * traffic.down_bytes
    )
    received = [
        (frames.addressed, unicast + ratio(addressed, frames.addressed)),
        (
            frames.overheard,
            unicast + ratio(heard(tree, frames.up * traffic.up_bytes), heard(tree, frames.up)),
        ),
        (frames.keep_alives_heard, keep_alive),
        (frames.beacons_heard, beacon),
        (frames.broadcasts_heard, broadcast + traffic.broadcast_bytes),
    ]
    arrivals = np.sum([rate for rate, _ in received], axis=0)
    unicasts_instead, beacons_instead = schedule.sending_while_listening(tree)
    instead = (frames.up + frames.keep_alives + frames.down) * unicasts_instead
    instead += frames.beacons * beacons_instead + broadcasts
    idle = traffic.reachable * joined * (schedule.listening(tree) / slot - instead) - arrivals
    slots = Slots(
        idle=np.maximum(0, idle),
        sent=np.sum([rate for rate, _ in sent], axis=0),
        sent_bytes=np.sum([rate * size for rate, size in sent], axis=0),
        received=arrivals,
        received_bytes=np.sum([rate * size for rate, size in received], axis=0),
        acks_sent=frames.acks_sent,
        acks_awaited=frames.up + frames.keep_alives + frames.down,
        acks_received=frames.acks_received,
    )
    overheard, overheard_size = received[1]
    alive = frames.keep_alives_heard - at_parent(tree, frames.keep_alives)
    own = base.Frames(
        slots.sent,
        slots.sent_bytes,
        arrivals - overheard - np.maximum(0, alive),
        slots.received_bytes - overheard * overheard_size - np.maximum(0, alive) * keep_alive,
    )
    return slots, own
