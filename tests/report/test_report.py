import shutil
import subprocess
from xml.etree import ElementTree

import pandas as pd
import pytest
from typer.testing import CliRunner

from ciphermote.cli import app
from ciphermote.report import exports, write_report
from ciphermote.report.charts import charts, curves, energy, network
from ciphermote.report.charts.canvas import Chart
from ciphermote.report.view import View
from ciphermote.results import RunRecord, tabulate, write_tables
from ciphermote.results.studies import studies
from support.records import COSTS, full_record, record
from support.scafiles import write_sca

SPECIALS = r"a_b & 5% #1 $x$ {y} ~^ \input{z} <|>"


def view_of(records):
    results = tabulate(records)
    return View(results, studies(results)[0])


def drawn(records):
    return {chart.name: chart for chart in charts(view_of(records)) if isinstance(chart, Chart)}


def test_the_command_reports_on_sca_files_with_little_in_them(tmp_path):
    folder = tmp_path / "mes résultats"
    folder.mkdir()
    write_sca(folder / "a.sca", record(goodput_bps=12))
    (folder / "cut.sca").write_text("version 3\nrun cut")
    outcome = CliRunner().invoke(app, ["report", str(folder)])
    assert outcome.exit_code == 0
    assert "1 of 2 runs failed" in outcome.output
    page = (folder / "report.html").read_text()
    for expected in ("goodput is 12.0 bit/s", "lifetime (no node died)", "cut.sca is cut short"):
        assert expected in page
    assert (folder / "report/1-general-goodput.pdf").read_bytes().startswith(b"%PDF")
    assert "Engine: omnetpp" in "".join(
        ElementTree.parse(folder / "report/1-general-goodput.svg").getroot().itertext()
    )


def test_charts_drawn_side_by_side_are_the_same(tmp_path):
    write_tables(tmp_path, [full_record(cipher, 0) for cipher in list(COSTS)[:2]])

    def written(jobs):
        page = write_report(tmp_path, jobs=jobs)
        return {path.name: path.read_bytes() for path in [page, *(tmp_path / "report").iterdir()]}

    alone = written(1)
    assert sum(name.endswith(".pdf") for name in alone) > 2
    assert written(3) == alone


def test_a_new_report_removes_its_stale_charts_and_nothing_else(tmp_path):
    (tmp_path / "report").mkdir()
    for name in ("1-old-energy.svg", "mine.svg"):
        (tmp_path / "report" / name).touch()
    write_tables(tmp_path, [RunRecord(run_id="a", status="failed", error="No such cipher")])
    assert "Every run failed" in write_report(tmp_path).read_text()
    assert sorted(path.name for path in (tmp_path / "report").iterdir()) == [
        "mine.svg",
        "table.csv",
        "table.tex",
    ]


def test_each_swept_variable_gets_a_chart_that_holds_the_others_still():
    found = drawn(
        full_record(
            cipher, 0, side=2, load=load * size, itervars={"c": cipher, "gap": f"{60 / load}s", "mac": mac}
        )
        for load in (1, 2)
        for mac, size in (("xmac", 1), ("bmac", 3))
        for cipher in ("none", "ascon128")
    )
    assert found["lifetime-over-1"].title == "Lifetime over gap"
    assert found["lifetime-over-1"].caption.startswith("At mac = bmac.")
    assert list(found["lifetime-over-1"].figure.axes[0].lines[0].get_xdata()) == [30, 60]
    assert "latency-over-2" in found
    assert "goodput-over-2" not in found  # it is the same everywhere


def test_a_sweep_with_one_cipher_compares_its_settings():
    found = drawn(full_record("ascon128", 0, side=2, itervars={"payload": size}) for size in ("8B", "80B"))
    assert "lifetime" not in found
    labels = found["energy"].figure.axes[0].get_yticklabels()
    assert [label.get_text() for label in labels] == ["payload = 8B", "payload = 80B"]


def test_power_is_energy_over_the_time_alive_and_leaves_sinks_out():
    run = record(calendar_days=2)
    run.nodes = [
        {"node": "sink", "role": "sink", "energy_listen_j": 1e6},
        {"node": "a", "role": "sensor", "energy_listen_j": 8.64, "death_days": 1},
        {"node": "b", "role": "sensor", "energy_listen_j": 8.64},
    ]
    busiest, average = energy.energy_chart(view_of([run])).figure.axes
    assert (busiest.patches[0].get_width(), average.patches[0].get_width()) == pytest.approx((100, 75))


def test_the_map_of_a_thousand_nodes_has_every_route_and_projects_lifetimes():
    run = full_record("none", 0, side=32)
    panel = network.map_chart(view_of([run])).figure.axes[0]
    routes, _, dots, *_ = panel.collections
    assert len(routes.get_segments()) == 1023
    assert panel.get_title() == "none: sensor[0] dies first"
    assert dots.get_array()[31] == pytest.approx(run.values["first_death_days"] * 32**0.2)


def test_latency_pools_runs_whose_bins_differ():
    runs = [record(repetition=0), record(repetition=1)]
    runs[0].latency_bins, runs[1].latency_bins = [(1, 3, 2)], [(2, 3, 1), (3, None, 1)]
    (line,) = curves.latency_chart(view_of(runs)).figure.axes[0].lines
    assert line.get_xydata().tolist() == [[1, 0], [2, 25], [3, 75]]


def test_the_csv_table_has_numbers_and_names_its_engine(tmp_path):
    results = tabulate(full_record(cipher, 0, side=2) for cipher in COSTS)
    (tmp_path / "t.csv").write_text(exports.table_csv(results, studies(results)))
    table = pd.read_csv(tmp_path / "t.csv")
    assert set(table["engine"]) == {"omnetpp"}
    assert list(table["first_death_days_mean"]) == pytest.approx(list(results.runs["first_death_days"]))


def test_latex_specials_are_escaped():
    assert exports.latex(SPECIALS) == (
        r"a\_b \& 5\% \#1 \$x\$ \{y\} \textasciitilde{}\textasciicircum{} \textbackslash{}input\{z\} "
        r"\textless{}\textbar{}\textgreater{}"
    )


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_typesets_the_table(tmp_path):
    names = ["none", SPECIALS, "[1] été", "*`"]
    results = tabulate(full_record(name, k, side=2, cost=0.001 * len(name)) for name in names for k in (0, 1))
    (tmp_path / "table.tex").write_text(exports.table_latex(studies(results)))
    (tmp_path / "paper.tex").write_text(r"\documentclass{article}\begin{document}\input{table}\end{document}")
    done = subprocess.run(
        ["pdflatex", "-interaction=nonstopmode", "paper"], cwd=tmp_path, capture_output=True
    )
    assert done.returncode == 0, done.stdout.decode(errors="replace")
