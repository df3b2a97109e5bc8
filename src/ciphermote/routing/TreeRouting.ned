// SPDX-License-Identifier: LGPL-3.0-or-later
package ciphermote.routing;

//
// A collection tree towards the cheapest sink, with a 6 B header.
//
// Beacons advertise each node's path cost. A link costs one hop, plus half a hop for each decibel by
// which its weaker direction is short of `goodMargin` above the receiver's sensitivity. A link that
// works one way only is ignored. The parent is the neighbour with the cheapest path; ties go to the
// stronger signal, in whole decibels, then to the lowest address.
// With `parentMetric` "etx", a link costs its expected transmissions instead: see docs/routing.md.
// Beacons are a few seconds apart after a change, and the gap doubles up to `beaconInterval`.
//
// A parent is given up after `maxFailures` frames in a row went unacknowledged, or `maxMissedBeacons`
// beacons were missed. To avoid loops, the node then moves only to a neighbour that is nearer a sink
// than itself. If there is none, it tells its children, waits, and asks for fresh beacons. Data that
// comes from a node no farther out than the receiver reveals a loop, and triggers beacons too.
// A leaf learns from a bit in the acknowledgement that its parent has no route. Under a MAC without
// acknowledgements, it asks for beacons once in each `beaconInterval`.
//
// With an ~Aggregator, a node holds its children's readings, and sends them merged with its own next one.
//
// Packets from a sink to a sensor retrace the path of that sensor's latest packet. Where sinks send requests, a sensor
// announces each change of its path with a packet of 1 B, and repeats that until the sink confirms it. It learns of a
// change nearer the sink from its parent's beacons or, if it is a leaf, acknowledgements.
//
simple TreeRouting like IRouting
{
    parameters:
        bool isSink; // advertise cost 0, and deliver readings
        bool leaf = default(false); // never be a parent, and listen only while looking for one
        double beaconInterval @unit(s) = default(120s); // mean gap between beacons in a steady network
        double minBeaconInterval @unit(s) = default(4s); // the gap after a change
        string parentMetric @enum("auto", "signal", "etx") = default("auto"); // "auto" is "etx" under a link table or a measured site
        double goodMargin @unit(dB) = default(3dB); // a link this far above the sensitivity costs one hop
        int maxFailures = default(3); // unacknowledged frames in a row that end a link that has been silent for minBeaconInterval
        int maxMissedBeacons = default(4); // beacon intervals of silence that end a link
        int maxHops = default(64); // longer paths are refused, and packets that took one are dropped
        int waitingCapacity = default(8); // packets kept while there is no parent
        double maxWait @unit(s) = default(60s); // how long they are kept
        string macModule = default("^.wlan.mac"); // says how long it sleeps, and whether it acknowledges
        string radioModule = default("^.wlan.radio"); // gives the sensitivity and the output power
        @display("i=block/routing");
        @signal[packetDropped](type=inet::Packet);
        @signal[parentChanged](type=long);
        @statistic[parentChanged](title="changes of parent"; record=count; unit=changes);
    gates:
        input upperLayerIn;
        output upperLayerOut;
        input lowerLayerIn;
        output lowerLayerOut;
}
