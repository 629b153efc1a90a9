"""Chunks of any sizes and kinds give the bits of a single call, and accumulators travel."""

import copy
import functools
import multiprocessing
import operator
import pickle

import numpy as np
import pytest
import treefold
from hypothesis import given
from hypothesis import strategies as st
from kinds import DTYPES, KINDS, assert_same_bits, mixed, opened
from treefold import Accumulator

SCANS = {"sum": "cumsum", "prod": "cumprod", "min": "cummin", "max": "cummax", "logsumexp": "logcumsumexp"}
OPS = [*SCANS, "any", "all", "argmin", "argmax", "mean", "norm", "count"]


@st.composite
def cut_arrays(draw, ops):
    op = draw(st.sampled_from(ops))
    unordered = op in ("sum", "prod", "any", "all", "mean", "norm", "count")
    dtype = draw(st.sampled_from([dtype for dtype in DTYPES if unordered or dtype.kind != "c"]))
    shape = (draw(st.integers(1, 300)), *draw(st.lists(st.integers(1, 4), max_size=2)))
    x = np.asarray(mixed(shape, dtype, draw(st.integers(0, 999))), order=draw(st.sampled_from("CF")))
    cuts = sorted(draw(st.lists(st.integers(0, shape[0]), max_size=6)))
    return op, x, cuts, draw(st.sampled_from([0, None]))


@given(cut_arrays(OPS))
def test_merged_chunks(case):
    op, x, cuts, axis = case
    parts = [
        Accumulator(op, axis, offset=at).add(chunk)
        for at, chunk in zip([0, *cuts], np.split(x, cuts), strict=True)
    ]
    assert_same_bits(functools.reduce(operator.add, parts[::-1]).result(), getattr(treefold, op)(x, axis))


@given(cut_arrays(list(SCANS)), st.booleans(), st.sampled_from([None, 1]))
def test_scanned_chunks(case, exclusive, initial):
    op, x, cuts, axis = case
    accumulator = Accumulator(op, axis, initial=initial)
    scanned = np.concatenate([accumulator.scan(chunk, exclusive=exclusive) for chunk in np.split(x, cuts)])
    assert_same_bits(scanned, getattr(treefold, SCANS[op])(x, axis, exclusive=exclusive, initial=initial))
    assert_same_bits(accumulator.result(), getattr(treefold, op)(x, axis, initial=initial))


@pytest.mark.parametrize("name", KINDS)
def test_chunks_of_each_kind_among_numpys(name):
    x = mixed((5000, 3))
    with opened(name) as kind:
        accumulator = Accumulator().add(x[:333]).add(kind.put(x[333:1777]), **kind.options)
        assert_same_bits(kind.call(accumulator.scan, x[1777:]), treefold.cumsum(x, 0)[1777:])
    assert_same_bits(accumulator.result(), treefold.sum(x, 0))


def test_a_variance_takes_a_second_pass():
    x = mixed((1000, 2), np.float16)
    x[5, 0] = np.nan
    mean = Accumulator("mean", skip_nan=True).add(x[:77]).add(x[77:])
    later = pickle.loads(pickle.dumps(mean.second_pass("std", offset=301, ddof=1))).add(x[301:])
    spread = mean.second_pass("std", ddof=1).add(x[:301]) + later
    assert_same_bits(spread.result(), treefold.std(x, 0, ddof=1, skip_nan=True))


def part_of(seed, first, last):
    return Accumulator(offset=first).add(mixed((9000,), seed=seed)[first:last])


def test_other_processes_carry_them():
    with multiprocessing.get_context("spawn").Pool(2) as pool:
        parts = pool.starmap(part_of, [(3, 0, 1234), (3, 1234, 1234), (3, 1234, 8191), (3, 8191, 9000)])
    assert_same_bits(sum(parts, Accumulator()).result(), treefold.sum(mixed((9000,), seed=3)))


def test_a_pickle_of_the_first_release():
    kept = bytes.fromhex(
        "80049591000000000000008c0874726565666f6c64948c0b416363756d756c61746f72949394298194436e7472656566"
        "6f6c640100000000000000030000000000000073756d0101000000000000000000000000000000010700000000000000"
        "666c6f6174333200000000000000000000010700000000000000666c6f61743332010000000000000003000000000000"
        "00000040400000404094622e"
    )
    assert pickle.loads(kept).add(np.float32([0.25])).result() == 6.25


def test_only_merge_and_the_chunks_change_one():
    head, tail = Accumulator().add([1, 2]), Accumulator(offset=2).add([4])
    for twin in (head.copy(), copy.copy(head), copy.deepcopy(head), Accumulator.load(bytearray(head.save()))):
        assert twin.merge(tail).result() == (head + tail).result() == 7
    assert (head.op, head.offset, head.rows, head.result()) == ("sum", 0, 2, 3)
    assert repr(tail) == "<treefold.Accumulator: sum of rows 2:3>"


def test_types_and_outputs():
    x = mixed((100, 2))
    assert_same_bits(Accumulator(dtype=np.float64).add(x).result(), treefold.sum(x, 0, np.float64))
    wide = np.empty((100, 4))[:, ::2]
    accumulator = Accumulator()
    assert accumulator.scan(x, wide) is wide
    assert_same_bits(wide, treefold.cumsum(x, 0, np.float64))
    assert_same_bits(accumulator.result(out=np.empty(2)), wide[-1])


@pytest.mark.parametrize(
    ("error", "words", "action"),
    [
        (ValueError, "two passes", lambda _: Accumulator("var")),
        (ValueError, "reverse scan starts at the end", lambda made: made.scan([1], reverse=True)),
        (ValueError, "op is 'total'", lambda _: Accumulator("total")),
        (TypeError, "must be a name", lambda _: Accumulator(np.sum)),
        (ValueError, "offset is -1", lambda _: Accumulator(offset=-1)),
        (np.exceptions.AxisError, "leave out axis 0", lambda _: Accumulator(axis=1).add([[1]])),
        (TypeError, "earlier ones were int64", lambda made: made.add([1.5])),
        (ValueError, "needs a leading one", lambda made: made.add(3)),
        (ValueError, "out has shape", lambda made: made.scan([1], np.empty(2, int))),
        (ValueError, "not adjacent", lambda made: made + made),
        (TypeError, "must be an Accumulator", lambda made: made.merge([1])),
        (ValueError, "no chunk", lambda _: Accumulator().result()),
        (ValueError, "damaged", lambda made: Accumulator.load(made.save()[:-1])),
    ],
)
def test_refusals_change_nothing(error, words, action):
    made = Accumulator().add([1, 2])
    with pytest.raises(error, match=words):
        action(made)
    assert made.save() == Accumulator().add([1, 2]).save()
