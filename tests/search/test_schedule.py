"""Turns and patience, with searches that only count work."""

import math

import pytest

from ilp.search.schedule import Proposer, run_in_turns
from ilp.work.events import Run
from ilp.work.meter import SECOND, Meter

STEP = 0.01 * SECOND


class Board:
    """It improves at the steps that a test names."""

    is_exact = suspects_noise = False

    def __init__(self, patience=SECOND, improving=()):
        self.patience, self.steps, self.ended = patience, [], []
        self._improving, self._is_better = improving, False

    def has_improved(self):
        is_better, self._is_better = self._is_better, False
        return is_better

    def search(self, name, steps=math.inf):
        def search(run):
            meter, done = Meter(run), 0
            try:
                while done < steps and not meter.over:
                    meter.spend(STEP)
                    self.steps.append(name)
                    done += 1
                    self._is_better |= (name, done) in self._improving
            finally:
                self.ended.append(name)

        return search


def test_work_is_shared_as_asked_and_ends_with_the_patience():
    board = Board()
    assert run_in_turns([Proposer(board.search("a"), share=3), Proposer(board.search("b"))], board, Run())
    assert board.steps.count("a") == pytest.approx(3 * board.steps.count("b"), rel=0.5)
    assert 100 <= len(board.steps) <= 140
    assert sorted(board.ended) == ["a", "b"]


def test_an_improvement_renews_the_patience():
    board = Board(improving=[("a", 90)])
    run_in_turns([Proposer(board.search("a"))], board, Run())
    assert len(board.steps) >= 190


def test_more_effort_only_goes_on_where_less_stops():
    def steps(effort):
        board = Board(improving=[("b", 5), ("a", 120)])
        run_in_turns([Proposer(board.search(name)) for name in "abc"], board, Run(effort=effort))
        return board.steps

    usual, more = steps(1), steps(5)
    assert len(more) > 4 * len(usual) and more[: len(usual)] == usual


def test_searches_that_finish_end_even_the_most_effort():
    board = Board()
    searches = [Proposer(board.search("a", 300)), Proposer(board.search("b", 2))]
    assert not run_in_turns(searches, board, Run(effort=math.inf))
    assert len(board.steps) == 302


def test_a_search_that_waits_in_vain_never_runs():
    board = Board()

    def waiting(run):
        run.wait_until(lambda: False)
        board.steps.append("waiting")

    assert not run_in_turns([Proposer(waiting), Proposer(board.search("a", 3))], board, Run())
    assert board.steps == ["a"] * 3


def test_at_the_time_limit_each_search_gets_to_hand_in():
    board, run = Board(), Run()

    def handing_in(own):
        meter = Meter(own)
        while not meter.over:
            meter.spend(STEP)
        board.steps.append("handed in")

    def interrupting(_):
        run.interrupted = True

    run_in_turns([Proposer(handing_in), Proposer(interrupting)], board, run)
    assert board.steps == ["handed in"]


def test_an_error_in_one_search_ends_them_all():
    board = Board()
    with pytest.raises(ZeroDivisionError):
        run_in_turns([Proposer(board.search("a")), Proposer(lambda _: 1 / 0)], board, Run())
    assert board.ended == ["a"]
