"""TSCH in steady state: its keys, the frames of its own, and the delays and cipher calls of all."""

import re
from dataclasses import replace

import numpy as np

from ciphermote.errors import UserError
from ciphermote.estimate.arrays import Floats, ratio
from ciphermote.estimate.keys import Keys, UnmodelledError, type_of
from ciphermote.estimate.macs import base
from ciphermote.estimate.macs.base import (
    Access,
    Mac,
    OwnWork,
    RadioTime,
    Scheduled,
    Traffic,
    at_parent,
    heard,
)
from ciphermote.estimate.macs.tsch.contention import MOST_FAILURES, attempts, failures
from ciphermote.estimate.macs.tsch.fit import (
    ENHANCED_ACK_BYTES,
    ENHANCED_BEACON_BYTES,
    UNICAST_HEADER_BYTES,
    settle,
)
from ciphermote.estimate.macs.tsch.frames import Frames, count_frames, fill_slots
from ciphermote.estimate.macs.tsch.radio import radio_time
from ciphermote.estimate.macs.tsch.schedules import SCHEDULES
from ciphermote.estimate.nodes import Hops, Nodes
from ciphermote.estimate.packets import CHECKSUM_BYTES
from ciphermote.estimate.spec import Framing
from ciphermote.estimate.tree import Tree
from ciphermote.scenario import Module

STANDARD_SLOT = 0.01
# The means of the shares of their intervals that beacons, and the silences before keep-alives, last.
_BEACON_GAP, _SILENCE = 0.875, 0.95
# Beyond these, the estimate is flagged.
_MOST_CONTENTION, _MOST_FOR_JOINING = 0.25, 0.03


class Tsch(Mac):
    ned_type = "ciphermote.mac.TschMac"
    parameters = (
        *("guardTime", "ebInterval", "keepAliveInterval", "desyncTimeout"),
        *("maxRetries", "minBackoffExponent", "maxBackoffExponent"),
    )
    address_bytes = 8
    framing = Framing(UNICAST_HEADER_BYTES, with_counter=False)

    @classmethod
    def read(cls, keys: Keys, mac: Module) -> tuple[dict[str, float], dict[str, str]]:
        assert mac.parent
        numbers, schedule = super().read(keys, mac)[0], keys.part(mac.parent, "schedule", *SCHEDULES)
        numbers |= {name: keys.number(schedule, name) for name in SCHEDULES[type_of(schedule)].parameters}
        channels = re.findall(r"[^ ,;\t]+", keys.text(mac, "hoppingSequence"))
        if not channels or not set(channels) <= {str(number) for number in range(11, 27)}:
            raise UserError(f"{keys.setting(mac, 'hoppingSequence')}: it must list channels from 11 to 26.")
        timeslot = keys.text(mac, "timeslot").strip().lower()
        return numbers, {
            "tschSchedule": type_of(schedule),
            "timeslot": timeslot,
            "hoppingSequence": " ".join(channels),
        }

    def __init__(self, nodes: Nodes) -> None:
        super().__init__(nodes)
        self._check_keys()
        keys, names = dict(nodes.kinds[0].spec.mac_keys), dict(nodes.kinds[0].spec.mac_names)
        self.timeslot, self._margin = settle(nodes.kinds, self.turn, names["timeslot"])
        self.slot = self.timeslot.slot_us / 1e6
        stretch = self.slot / STANDARD_SLOT if names["timeslot"] == "fit" else 1
        schedule = SCHEDULES[names["tschSchedule"]]
        lengths = [keys[name] for name in schedule.parameters]
        self.schedule = schedule(lengths, stretch, nodes.size, len(names["hoppingSequence"].split()))
        gaps = self.schedule.gaps
        self._gap = self.slot * self.schedule.unicast_gap
        self.wake_period = max(self._gap, self.slot * self.schedule.broadcast_gap)
        if (nodes.mac_key("desyncTimeout") - nodes.mac_key("keepAliveInterval") <= self.wake_period).any():
            raise UserError(
                f"A frame waits up to {self.wake_period:g}s for its cell, so desyncTimeout must exceed "
                "keepAliveInterval by more."
            )
        if stretch > 1 and min(gaps) < 1 + 1e-9:
            nodes.kinds[0].warnings.append(
                "The slot is too long for nodes to wake as often as with 10 ms slots, so the lifetime is "
                "flattered: lengthen the slotframes"
            )
        self._ack, self._beacon, self._keep_alive = (
            nodes.mac_frame(size, 0, encrypted=False)
            for size in (ENHANCED_ACK_BYTES, ENHANCED_BEACON_BYTES, UNICAST_HEADER_BYTES)
        )
        self.ack_bytes = self._ack.bytes + CHECKSUM_BYTES
        self._beacon_gap = np.maximum(_BEACON_GAP * nodes.mac_key("ebInterval"), self.slot * gaps[-1])

    def _check_keys(self) -> None:
        nodes = self.nodes
        settings = [dict(kind.spec.mac_names) | dict(kind.spec.mac_keys) for kind in nodes.kinds]
        for name in (name for name in settings[0] | settings[-1] if name not in self.parameters):
            if len({each.get(name) for each in settings}) > 1:
                raise UserError(f"All nodes of a TSCH network need the same {name}.")
        if (nodes.mac_key("minBackoffExponent") > nodes.mac_key("maxBackoffExponent")).any():
            raise UserError("minBackoffExponent must not exceed maxBackoffExponent.")
        if np.ptp(nodes.byte_time):
            raise UnmodelledError("TSCH on radios of different bit rates")

    def columns(self) -> dict[str, float]:
        bits = 8 * min(kind.link.capacity for kind in self.nodes.kinds)
        return {
            "timeslot_s": self.slot,
            "slot_margin_s": self._margin,
            "slotframe_s": self._gap,
            "link_capacity_bps": bits / self._gap,
            "slot_capacity_bps": bits / self.slot,
        }

    def _beacons(self, tree: Tree) -> Floats:
        return np.asarray((tree.routed & ~self.nodes.leaf | tree.sink & tree.alive) / self._beacon_gap)

    def longest_silence(self) -> Floats:
        return self.nodes.mac_key("keepAliveInterval")

    def _keep_alives(self, tree: Tree, traffic: Traffic) -> Floats:
        """Any frame from the parent postpones one."""
        beacons = self._beacons(tree)[tree.parent] * ~self.nodes.leaf
        timeout = _SILENCE * self.nodes.mac_key("keepAliveInterval")
        by_beacons = beacons * np.floor(ratio(1.0, beacons) / timeout)
        by_traffic = base.silences(self.nodes, traffic.up_bursts, timeout)[0]
        return np.asarray(np.where(beacons > 0, np.minimum(by_beacons, by_traffic), by_traffic) * tree.routed)

    def access(self, tree: Tree, traffic: Traffic, starts: Floats, airtime: Floats) -> Access:
        nodes, gap, none = self.nodes, self._gap, np.zeros(self.nodes.size)
        failure = failures(self.schedule, self.slot, tree, traffic, starts, self._beacons(tree))
        tries = attempts(nodes, failure)
        sending = (traffic.up + self._keep_alives(tree, traffic)) * tries.transmissions

        # A packet is handed up when its ACK has left, which only on its last hop is not before a later slot.
        waits = (self.timeslot.tx_offset_us + self.timeslot.tx_ack_delay_us) * 1e-6
        exchange = waits + nodes.byte_time * (
            2 + UNICAST_HEADER_BYTES + CHECKSUM_BYTES + traffic.up_bytes + self.ack_bytes
        )
        beacons = self.schedule.others_in_cell(self.slot * self._beacons(tree))
        onward = self.slot * self.schedule.onward(tree)
        calm = onward + exchange * tree.sink[tree.parent]
        return Access(
            seconds=gap * (1 + tries.cells) / np.maximum(1 - beacons, 1 - MOST_FAILURES),
            delay=calm + gap * (tries.late + beacons),
            variance=gap**2 * tries.late_variance,
            upset=failure,
            calm_delay=calm,
            calm_variance=none,
            transmissions=tries.transmissions,
            delivered=tries.delivered,
            congested=none,
            broadcast_seconds=self.schedule.others_in_cell(none + self.slot),
            deferrals=none,
            starts=sending,
            airtime=sending * self.slot,
            scheduled=Scheduled(gap / 2 - onward, gap**2 / 12),
        )

    def down_excess(self, tree: Tree) -> Floats:
        # From a node's cell to its parent's and back is a slotframe, or two if both have the same slot.
        onward = self.slot * self.schedule.onward(tree)
        back = np.where(onward < self._gap - self.slot / 2, self._gap - onward, self._gap)
        return np.where(tree.sink[tree.parent], self._gap / 2 - self.slot / 2, back) - onward

    def _frames(self, tree: Tree, traffic: Traffic, access: Access) -> Frames:
        beacons, keep_alives = self._beacons(tree), self._keep_alives(tree, traffic)
        return count_frames(self.schedule, self.slot, tree, traffic, access, beacons, keep_alives)

    def radio_time(self, tree: Tree, traffic: Traffic, access: Access) -> RadioTime:
        frames, joined = self._frames(tree, traffic, access), tree.routed | tree.sink
        sizes = (each.bytes + CHECKSUM_BYTES for each in (self._beacon, self._keep_alive))
        slots, own = fill_slots(self.schedule, self.slot, tree, traffic, access, frames, *sizes)
        time = radio_time(self.nodes, self.timeslot, self.ack_bytes, slots)
        return replace(time, frames=own, listen=np.where(joined, time.listen, 1))  # The others scan.

    def own_work(self, tree: Tree, traffic: Traffic, access: Access) -> OwnWork:
        """All but a frame's first attempt, and its verification by its receiver."""
        frames, data = self._frames(tree, traffic, access), self._mean_frame(traffic)
        return OwnWork(
            secured=[
                (frames.up - traffic.up, data),
                (frames.keep_alives, self._keep_alive),
                (frames.beacons, self._beacon),
                (frames.acks_sent, self._ack),
            ],
            verified=[
                (frames.overheard, data),
                (frames.keep_alives_heard, self._keep_alive),
                (frames.beacons_heard, self._beacon),
                (frames.acks_received, self._ack),
            ],
        )

    def _mean_frame(self, traffic: Traffic) -> Hops:
        secured = np.average(traffic.up_bytes, weights=traffic.up + 1e-12)
        return self.nodes.mac_frame(UNICAST_HEADER_BYTES, self.nodes.kinds[0].link.plain_in(round(secured)))

    def cautions(self, tree: Tree) -> list[str]:
        nodes, found = self.nodes, []
        # Each hop waits for a beacon on the channel that it scans, with the receiver on.
        scanning = tree.hops * self._beacon_gap * self.schedule.channels
        joules = scanning * nodes.each(
            lambda kind: kind.radio.listen_ma * 1e-3 * kind.supply.joules_per_coulomb
        )
        if (joules > _MOST_FOR_JOINING * nodes.each(lambda kind: kind.supply.capacity)).any():
            found.append("scanning for the network, which is left out, takes a real part of such a battery")
        readings = tree.subtrees @ (nodes.reading_rate * nodes.reading.frames.max(axis=1, initial=0))
        busy = self.schedule.others_in_cell(self.slot * (readings + self._beacons(tree)))
        if (
            np.maximum(heard(tree, busy) + busy, self._gap * at_parent(tree, readings)).max()
            > _MOST_CONTENTION
        ):
            found.append(f"frames take more than {_MOST_CONTENTION:.0%} of a shared cell's slots")
        return found
