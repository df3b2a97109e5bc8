"""Our future event set against OMNeT++'s own."""

import re

import pytest

from support.simulate import simulate

STACKS = {
    "xmac": "",
    "lmac": '**.macProtocol = "lmac"',
    "tsch": '**.macProtocol = "tsch"\n**.routingProtocol = "rpl"',
    "leach": '**.routingProtocol = "leach"',
}


@pytest.mark.parametrize("stack", STACKS)
def test_events_come_in_the_same_order(toolchain, tmp_path, stack):
    # Slots and rounds make many timers fall due together, and each death cancels some.
    settings = f"""
        {STACKS[stack]}
        *.numSensors = 9
        **.linkCipher = "aes128-ccm"
        **.sendInterval = 5s
        **.batteryEnergy = 1J
        *.lifetimeMode = "exact"
        *.stopAt = "all-dead"
        fingerprint = 0000-0000/tplx
    """

    def fingerprint(more):
        return re.search(r"calculated: (\S+)", simulate(toolchain, tmp_path, settings + more).output)[1]

    assert fingerprint("") == fingerprint('futureeventset-class = "omnetpp::cEventHeap"')
