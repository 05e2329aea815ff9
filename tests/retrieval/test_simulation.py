import numpy as np
import pytest
from pytest import approx

from retrieval import metrics
from retrieval.simulation import Mark, Simulation, Trial


def fixed(order):
    return lambda marks: order


def test_relevant_results_at_ranks_one_and_three():
    hits = np.array([True, False, True, False])
    assert metrics.average_precision(hits, 2) == approx(0.8333, abs=1e-4)
    assert metrics.average_precision(hits, 4) == approx(0.8333 / 2, abs=1e-4)
    assert metrics.precision_at(hits, 10) == 0.2
    assert metrics.recall_at(hits, 2, 2) == 0.5


def test_only_the_paper_protocol_counts_the_query():
    trial = Trial(fixed("qxa"), {"a"}, own="q")
    [strict], [paper] = (Simulation(protocol=protocol).run([trial]) for protocol in ("strict", "paper"))
    assert (strict["top1"], strict["map"], strict["precision"]["10"]) == (0, 50, 10)
    assert (paper["top1"], paper["map"], paper["precision"]["10"]) == (100, approx(83.33, abs=0.01), 20)


def test_strict_rounds_show_each_picture_once():
    rounds = Simulation(rounds=3, page=2).run([Trial(fixed("qaxybcz"), set("abc"), own="q")])
    assert [figures["found"] for figures in rounds] == approx([50, 200 / 3, 100, 100])
    assert [figures["top1"] for figures in rounds] == [100, 0, 100, None]


def test_paper_rounds_mark_a_picture_again_but_find_it_once():
    given = []
    trial = Trial(lambda marks: given.append(marks) or "axbcd", set("abcd"))
    rounds = Simulation(rounds=2, page=2, protocol="paper").run([trial])
    assert given[-1] == (Mark("a", 1, 0), Mark("x", -1, 0), Mark("a", 1, 1), Mark("x", -1, 1))
    assert [figures["found"] for figures in rounds] == [50, 25, 25]


def test_a_query_without_an_answer_is_left_out():
    [figures] = Simulation().run([Trial(fixed("ab"), {"a"}), Trial(fixed("ab"), set())])
    assert figures["top1"] == figures["found"] == 100


def test_mistakes_are_seeded_and_as_frequent_as_asked():
    given = []
    trial = Trial(lambda marks: given.append(marks) or range(1000), range(1000))
    for _ in range(2):
        Simulation(rounds=1, page=1000, mistakes=0.1, seed=3).run([trial])
    assert given[1] == given[3]
    assert 70 < sum(mark.grade < 0 for mark in given[1]) < 130


@pytest.mark.parametrize("options", [{"protocol": "kind"}, {"page": 0}, {"rounds": -1}, {"mistakes": 2}])
def test_impossible_settings_are_refused(options):
    with pytest.raises(ValueError, match="must be"):
        Simulation(**options)
