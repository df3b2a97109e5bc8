"""INET's showcases and tutorial, copied from the INET at hand and converted as docs/extending.md says."""

import re
import shutil
import subprocess
import sys

import pandas as pd
import pytest

from ciphermote import paths
from ciphermote.results import read_sca
from ciphermote.scenario.types import NedTypes, our_types

SENSORS, POWER, TUTORIAL = (
    "showcases/wireless/sensornetwork",
    "showcases/wireless/power",
    "tutorials/wireless",
)
CHANGED_TYPES = {SENSORS: "SensorNode", POWER: "AdhocHost", TUTORIAL: "WirelessHost|AodvRouter"}
NEEDED_PACKAGES = {POWER: "inet.applications.pingapp", TUTORIAL: "inet.physicallayer.wireless.generic"}
exhaustive = pytest.mark.exhaustive


@pytest.fixture
def copy_of(toolchain, tmp_path):
    def copy(scenario, name):
        source = toolchain.toolchain.inet / scenario
        if not source.is_dir():
            pytest.skip(f"needs {scenario} in the INET folder")
        if NEEDED_PACKAGES.get(scenario) in toolchain.ned_exclusions:
            pytest.skip(f"needs INET built with {NEEDED_PACKAGES[scenario]}")
        folder = shutil.copytree(source, tmp_path / name, ignore=shutil.ignore_patterns("doc", "results"))
        for file in folder.glob("*.ned"):
            file.write_text(re.sub(r"(?m)^package .*", "", file.read_text()))
        if scenario == SENSORS and "inet.node.ethernet" in toolchain.ned_exclusions:
            unwire(folder)
        if "inet.visualizer.common" in toolchain.ned_exclusions:
            blind(folder)
        return folder

    return copy


def blind(folder):
    """For an INET built without its visualizers."""
    for file in folder.glob("*.ned"):
        text = re.sub(r"(?s)import inet\.visualizer.*?;|visualizer: .*?\}", "", file.read_text())
        file.write_text(re.sub(r".*(@figure|record=figure).*", "", text))
    ini = folder / "omnetpp.ini"
    ini.write_text(re.sub(r"(?m)^[^#=\n]*[vV]isualizer.*(\\\n.*)*", "", ini.read_text()))


def unwire(folder):
    """For an INET built without Ethernet: the gateway stands in for the server behind it."""
    for file in folder.glob("*.ned"):
        file.write_text(re.sub(r".*Eth100M.*", "", file.read_text()))
    ini = folder / "omnetpp.ini"
    ini.write_text(re.sub(r".*\.configurator\..*", "", ini.read_text()).replace("server", "gateway"))


def convert(folder, scenario, cipher):
    imports = "import ciphermote.dropin.*;\nimport ciphermote.lifetime.Monitor;\n"
    for file in [*folder.glob("*.ned"), folder / "omnetpp.ini"]:
        text = re.sub(rf"(?<![.\w])({CHANGED_TYPES[scenario]})\b", r"Secured\1", file.read_text())
        if file.suffix == ".ned":
            text = imports + re.sub(r"(?s)(\nnetwork \w+\s*\{.*?submodules:)", r"\1 monitor: Monitor;", text)
        else:
            keys = f'[General]\n**.linkCipher = {cipher}\n*.monitor.stopAt = "time-limit"\n'
            text = keys + text.replace("[General]", "")
        file.write_text(text)
    return folder


def run(command, folder, config, seconds):
    options = ["-c", config, "-r", "0", f"--sim-time-limit={seconds}s", "--output-scalar-file=out.sca"]
    options += ["--**.scalar-recording=true", "--**.vector-recording=false", "--**.param-recording=false"]
    process = subprocess.run([*command, *options], cwd=folder, capture_output=True, text=True)
    assert process.returncode == 0, (process.stdout + process.stderr)[-2000:]
    return (folder / "out.sca").read_text()


def run_stock(toolchain, folder, config, seconds, *more_ned):
    """Without our library."""
    frameworks = toolchain.toolchain
    ned_path = ";".join(map(str, [folder, frameworks.inet / "src", *more_ned]))
    exclusions = ";".join([*toolchain.ned_exclusions, "castalia"])
    command = [frameworks.opp_run, "-u", "Cmdenv", "-l", frameworks.inet / "src" / "INET"]
    return run([*command, "-n", ned_path, "-x", exclusions], folder, config, seconds)


def run_ours(toolchain, folder, config, seconds):
    return run(toolchain.command(ned_folders=[folder]), folder, config, seconds)


def received(scalars):
    """Datagrams or answered pings, by INET's own count, for each application."""
    counts = re.findall(r"(?m)^scalar (\S+\.app\[0\]) (?:packetReceived|pingRxSeq):count (\d+)", scalars)
    return {module: int(count) for module, count in counts}


def test_no_short_name_of_ours_competes_with_one_of_inets(inet_toolchain):
    inet = NedTypes([inet_toolchain.inet / "src"])
    both = NedTypes([inet_toolchain.inet / "src", paths.SOURCES / "ciphermote"])

    def interfaces(types, name):
        lineage = types.lineage(next(each for each in types.named(name) if each.name == name))[0]
        return {like.rpartition(".")[2] for each in lineage for like in each.like}

    competing = {
        theirs.name
        for ours in our_types().all()
        for theirs in inet.named(ours.name.rpartition(".")[2])
        if interfaces(both, ours.name) & interfaces(inet, theirs.name)
    }
    settled = re.findall(
        r"(?m)^module (\w+) extends (\S+\.\1)$", (paths.SOURCES / "InetMacs.ned").read_text()
    )
    assert competing == {original for _, original in settled}


@pytest.mark.parametrize("config", ["BMac", "XMac", "LMac"])
def test_an_unchanged_showcase_runs_beside_us(toolchain, copy_of, config):
    folder = copy_of(SENSORS, "stock")
    alone = received(run_stock(toolchain, folder, config, 10))
    assert sum(alone.values()) > 0
    assert received(run_stock(toolchain, folder, config, 10, paths.SOURCES)) == alone
    assert received(run_ours(toolchain, folder, config, 10)) == alone


QUICK_STEPS = (1, 7, 10)
CONFIGS = [
    (SENSORS, "BMac", 25),
    pytest.param(SENSORS, "XMac", 25, marks=exhaustive),
    pytest.param(SENSORS, "LMac", 25, marks=exhaustive),
    (POWER, "General", 3),
    pytest.param(POWER, "General", 100, marks=exhaustive),
    *(
        pytest.param(TUTORIAL, f"Wireless{step:02}", 3, marks=[] if step in QUICK_STEPS else exhaustive)
        for step in range(1, 15)
    ),
]


@pytest.mark.parametrize(("scenario", "config", "seconds"), CONFIGS)
def test_a_converted_scenario_delivers_as_before_and_pays_for_a_cipher(
    toolchain, copy_of, scenario, config, seconds
):
    stock = sum(received(run_stock(toolchain, copy_of(scenario, "stock"), config, seconds)).values())
    plain = convert(copy_of(scenario, "plain"), scenario, '"none"')
    # LMac's first slot comes from a module id, which our modules shift.
    # The CPU's draw moves the power showcase's shutdowns, and with them its later random numbers.
    slack = 0.03 if config == "LMac" or (scenario == POWER and seconds > 12) else 0
    assert sum(received(run_ours(toolchain, plain, config, seconds)).values()) == pytest.approx(
        stock, rel=slack
    )

    secured = convert(copy_of(scenario, "secured"), scenario, '"aes128-ccm"')
    delivered = sum(received(run_ours(toolchain, secured, config, seconds)).values())
    (without,), (record,) = read_sca(plain / "out.sca"), read_sca(secured / "out.sca")
    assert record.values["link_cipher"] == "aes128-ccm"
    assert sum(node["energy_crypto_j"] for node in without.nodes) == 0
    assert sum(node["energy_crypto_j"] for node in record.nodes) > 0
    assert sum(node["decryptions"] for node in record.nodes) >= delivered
    assert delivered > 0 or stock == 0


@pytest.mark.parametrize(
    ("scenario", "config"),
    [
        pytest.param(SENSORS, "XMac", marks=exhaustive),
        pytest.param(POWER, "General", marks=exhaustive),
        pytest.param(TUTORIAL, "Wireless14", marks=exhaustive),
    ],
)
def test_the_command_sweeps_a_converted_scenario(toolchain, copy_of, scenario, config):
    folder = convert(copy_of(scenario, "swept"), scenario, '${cipher="none", "aes128-ccm"}')
    command = [
        sys.executable,
        "-m",
        "ciphermote",
        "run",
        "omnetpp.ini",
        "-c",
        config,
        "-j",
        "1",
        "--no-report",
    ]
    process = subprocess.run([*command, "-o", "out"], cwd=folder, capture_output=True, text=True)
    assert process.returncode == 0, process.stdout + process.stderr
    share = pd.read_csv(folder / "out" / "runs.csv").set_index("cipher").crypto_energy_share
    assert share["none"] == 0 < share["aes128-ccm"]
