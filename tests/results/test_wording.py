import io
import math

import pytest
from rich.console import Console

from ciphermote.results import RunRecord, tabulate, units
from ciphermote.results.findings import answer
from ciphermote.results.studies import studies
from ciphermote.results.terminal import summary_view
from support.records import full_record, record, two_configs


def say(**series):
    records = [
        record(cipher, repetition, first_death_days=days, calendar_days=days or 3650, ended_by=ending)
        for cipher, values in series.items()
        for repetition, days in enumerate(values)
        for ending in ["first-death" if days else "horizon"]
    ]
    return answer(studies(tabulate(records))[0])


def terminal(records):
    output = io.StringIO()
    Console(file=output, width=80).print(summary_view(tabulate(records)))
    return output.getvalue()


def test_the_answer_tells_a_cost_from_noise():
    assert say(none=[100, 100, 100], aes=[89, 90, 91], ascon=[98, 101, 100]) == (
        "With no cipher, the first node dies after 100 days. Against that, aes shortens lifetime by "
        "10.0 ± 2.5%; ascon (\N{MINUS SIGN}0.3 ± 3.8%) makes no measurable difference."
    )


def test_one_repetition_claims_nothing_about_noise():
    text = say(none=[100], aes=[99.9])
    assert "One repetition gives no interval" in text
    assert "no measurable" not in text


def test_the_horizon_is_not_reported_as_a_lifetime():
    assert "more than 9.99 years" in say(none=[None, None], aes=[None, None])
    assert "more than 9.99 years" in say(none=[None, None], aes=[900, 910])


def test_a_config_without_deaths_answers_with_goodput():
    quiet, saturated = map(answer, studies(tabulate(two_configs())))
    assert "shortens lifetime" in quiet
    assert "goodput" not in quiet
    assert "cuts goodput" in saturated
    assert "lifetime" not in saturated


def test_estimates_say_that_they_are():
    assert all("estimated" in answer(study) for study in studies(tabulate(two_configs(engine="estimate"))))


def test_the_terminal_loses_no_figure_at_80_columns():
    records = [
        *two_configs(),
        *(full_record("aes128-ccm@" + "x" * 30, k, cost=0.001, config="Quiet") for k in (0, 1)),
    ]
    text = terminal(records)
    assert "…" not in text
    assert "403±27" in text
    assert max(map(len, text.splitlines())) <= 80
    for expected in (
        "Engine: omnetpp",
        "vs none",
        "Delivery",
        "Latency",
        "Crypto",
        "@fast",
        "4,200 B",
        "measured",
    ):
        assert expected in text


def test_names_are_neither_markup_nor_terminal_commands():
    text = terminal(
        [record("[/bold]\x1b[2J", goodput_bps=1), RunRecord(run_id="x", config="B", status="failed")]
    )
    assert "[/bold]" in text
    assert "\x1b" not in text
    assert "Every run failed" in text


@pytest.mark.parametrize(
    ("percent", "interval", "text"),
    [
        (0, 0, "0%"),
        (-1e-5, 2e-5, "0.000 ± 0.001%"),
        (12.34, math.nan, "+12.3%"),
        (0.0123, 0.004, "+0.012 ± 0.004%"),
        (5, 0.0001, "+5.00 ± 0.01%"),
    ],
)
def test_changes_are_rounded_without_hiding_anything(percent, interval, text):
    assert units.change(percent, interval) == text


def test_a_share_is_not_rounded_to_all_or_nothing():
    assert [units.share(ratio) for ratio in (0, 1e-7, 0.99999, 1)] == ["0%", "<0.01%", ">99.9%", "100%"]


def test_a_run_to_the_last_death_prints_it():
    days = {"first_death_days": 80, "all_dead_days": 136, "calendar_days": 136}
    text = terminal([record("none", 0, ended_by="all-dead", **days)])
    assert "Last death" in text and "136" in text
