"""What the calls take, and the exceptions for what they do not."""

import array
import re

import numpy as np
import pytest
import treefold as tf
from kinds import assert_same_bits, mixed
from numpy.exceptions import AxisError

ONES = np.ones((2, 3))


class OnlyDlpack:
    def __dlpack__(self, **options):
        return ONES.__dlpack__(**options)

    def __dlpack_device__(self):
        return ONES.__dlpack_device__()


@pytest.mark.parametrize(
    ("x", "total"),
    [
        ([[1, 2], [3, 4]], np.int64(10)),
        ((0.5, 2), np.float64(2.5)),
        (range(5), np.int64(10)),
        (7, np.int64(7)),
        (True, np.int64(1)),
        (np.float32(2), np.float32(2)),
        ([], np.float64(0)),
        (array.array("f", [1, 2]), np.float32(3)),
        (memoryview(b"\xff\xff"), np.uint64(510)),
        (OnlyDlpack(), np.float64(6)),
    ],
)
def test_anything_that_numpy_takes(x, total):
    assert type(tf.sum(x)) is type(total)
    assert tf.sum(x) == total


@pytest.mark.parametrize("dtype", ["f8", "c8", ">c16"])
@pytest.mark.parametrize("before", ["u1", "f4"])
def test_a_field_of_records_in_and_out(dtype, before):
    records = np.zeros(100, [("before", before), ("x", dtype)])
    records["x"] = x = mixed((100,), np.dtype(dtype).name)
    field = records["x"]
    assert tf.cumsum(field, out=field) is field
    assert_same_bits(field.astype(x.dtype), tf.cumsum(x))
    assert not records["before"].any()


def test_out_picks_the_accumulator_and_may_be_strided():
    x = mixed((300, 2))
    whole = np.zeros(4)
    out = whole[::-2]
    assert tf.sum(x, 0, out=out) is out
    assert_same_bits(out, tf.sum(x, 0, np.float64))
    assert not whole[::2].any()


def test_a_sum_allocates_nothing_like_its_input():
    assert tf.sum(np.broadcast_to(np.uint8(1), (2**20, 2**10)), 1).tolist() == [1024] * 2**20


@pytest.mark.parametrize("initial", [2**63 - 1, np.int64(2**63 - 1), np.array(2**63 - 1)])
def test_an_initial_integer_stays_exact(initial):
    assert tf.max([1], initial=initial) == 2**63 - 1


def test_a_scan_of_some_segments_leaves_the_rest():
    assert tf.segment_scan([1, 2, 3, 4], [1, 3]).tolist() == [0, 2, 5, 0]
    out = np.full(4, 9, ">i8")
    assert tf.segment_scan([1, 2, 3, 4], [1, 3], out=out).tolist() == [9, 2, 5, 9]


def test_no_keys():
    assert tf.matvec(tf.CsrMatrix([0, 0], [], [], (1, 1)), [1]).tolist() == [0]
    assert tf.scatter_reduce([], [], 2, "max", fill=-1).tolist() == [-1, -1]


def test_a_recurrences_type_follows_its_arrays():
    b = np.ones((2, 2), np.float32)
    assert tf.linear_recurrence(0.1, b, initial=range(2)).dtype == np.float32
    assert tf.linear_recurrence(1j, b).dtype == np.complex64
    assert_same_bits(tf.linear_recurrence(2, [1, 1, 1]), [1.0, 3.0, 7.0])


def test_scipys_matrices():
    sparse = pytest.importorskip("scipy.sparse")
    matrix = sparse.csr_array([[0, 2, 0], [3, 0, 4]])
    assert tf.matvec(matrix, [1, 10, 100]).tolist() == [20, 403]
    assert tf.matvec(sparse.csr_matrix(matrix), [1, 10], transpose=True).tolist() == [30, 2, 40]
    with pytest.raises(TypeError, match="tocsr"):
        tf.matvec(matrix.tocoo(), [1, 1, 1])


@pytest.mark.parametrize(
    ("error", "words", "call"),
    [
        (AxisError, "axis 2", lambda: tf.sum(ONES, 2)),
        (AxisError, "axis -3", lambda: tf.cumsum(ONES, -3)),
        (AxisError, "twice", lambda: tf.sum(ONES, (0, -2))),
        (AxisError, "out of range", lambda: tf.sum(ONES, 2**70)),
        (TypeError, "integer", lambda: tf.sum(ONES, 1.0)),
        (TypeError, "integer", lambda: tf.sum(ONES, True)),
        (TypeError, "integer", lambda: tf.cumsum(ONES, (0, 1))),
        (TypeError, "str32", lambda: tf.sum(["a"])),
        (TypeError, "object", lambda: tf.sum([2**70])),
        (TypeError, "object", lambda: tf.sum(None)),
        (TypeError, "datetime64", lambda: tf.max(np.zeros(2, "M8[s]"))),
        (TypeError, "float128", lambda: tf.sum(np.ones(2, np.longdouble))),
        (TypeError, "float128", lambda: tf.sum(ONES, dtype=np.longdouble)),
        (TypeError, "mask", lambda: tf.sum(np.ma.array([1, 2], mask=[0, 1]))),
        (TypeError, "cannot give float32", lambda: tf.sum(ONES, dtype=np.float32)),
        (TypeError, "no order", lambda: tf.max([1j])),
        (TypeError, "initial is a str", lambda: tf.sum(ONES, initial="1")),
        (TypeError, "must be a NumPy array", lambda: tf.sum(ONES, 0, out=[0, 0, 0])),
        (TypeError, "but out is float64", lambda: tf.sum(ONES, 0, complex, np.ones(3))),
        (TypeError, "needs num_groups", lambda: tf.scatter_reduce([1], [0])),
        (TypeError, "must be integers", lambda: tf.scatter_reduce([1], [0.0], 1)),
        (ValueError, "initial value", lambda: tf.max([])),
        (ValueError, "initial is 0.5", lambda: tf.sum([1], initial=0.5)),
        (ValueError, "holds whole numbers", lambda: tf.sum([1], initial=-(2**63) - 1)),
        (TypeError, "MaskedConstant", lambda: tf.prod([2.0], initial=np.ma.masked)),
        (TypeError, "a name such as 'sum'", lambda: tf.segment_reduce([1], [0, 1], ["sum"])),
        (TypeError, "op='max'", lambda: tf.scatter_reduce([1], tf.Grouping([0], 1), "max")),
        (TypeError, "must be a name", lambda: tf.segment_reduce([1], [0, 1], np.add)),
        (ValueError, "read-only", lambda: tf.sum(ONES, 0, out=np.broadcast_to(0.0, 3))),
        (ValueError, "shape (3,)", lambda: tf.sum(ONES, 0, out=np.ones((1, 3)))),
        (ValueError, "overlaps", lambda: tf.sum(ONES, 0, out=ONES[0])),
        (ValueError, "32 dimensions", lambda: tf.sum(np.ones((1,) * 33))),
        (ValueError, "not aligned", lambda: tf.dot([1], [1, 2])),
        (ValueError, "two axes", lambda: tf.matvec([1], [1])),
        (ValueError, "one for each column", lambda: tf.matvec(ONES, [1, 2])),
        (ValueError, "op is 'add'", lambda: tf.segment_reduce([1], [0, 1], "add")),
        (ValueError, "offsets[1] is 2", lambda: tf.segment_reduce([1], [0, 2])),
        (ValueError, "offsets has shape (0,)", lambda: tf.segment_reduce([1], [])),
        (ValueError, "keys[0] is -1", lambda: tf.scatter_reduce([1], [-1], 1)),
        (ValueError, "num_groups is -1", lambda: tf.Grouping([0], -1)),
        (ValueError, "threads is -1", lambda: tf.set_num_threads(-1)),
        (RuntimeError, "unknown device 'tpu'", lambda: tf.sum(ONES, device="tpu")),
        (ValueError, "min of nothing", lambda: tf.min(np.zeros(0, bool))),
        (RuntimeError, "OpenCL|opencl:99", lambda: tf.sum(ONES, device="opencl:99")),
        (RuntimeError, "CUDA|cuda:99", lambda: tf.sum(ONES, device="cuda:99")),
        (MemoryError, "allocate", lambda: tf.scatter_reduce([1], [0], 2**50)),
    ],
)
def test_errors(error, words, call):
    with pytest.raises(error, match="|".join(map(re.escape, words.split("|")))):
        call()


@pytest.mark.parametrize(
    "call",
    [
        lambda axis: tf.sum(ONES, (0, axis)),
        lambda axis: tf.cumsum(ONES, axis),
        lambda axis: tf.linear_recurrence(0.5, ONES, axis),
        lambda axis: tf.Accumulator(axis=(0, axis)).add(ONES),
    ],
)
@pytest.mark.parametrize("axis", [2, -3])
def test_an_axis_error_has_numpys_attributes(call, axis):
    with pytest.raises(AxisError) as caught:
        call(axis)
    assert (caught.value.axis, caught.value.ndim) == (axis, 2)


@pytest.mark.parametrize("dtype", ["?", "i1", "u2", "i8", "f2", "f4", ">f4", "f8"])
@pytest.mark.parametrize("shape", [(), (5,), (3, 70)])
@pytest.mark.parametrize("name", ["sum", "max", "argmin", "all", "mean", "std", "count", "cumsum", "cummin"])
def test_the_shortcut_for_plain_calls_agrees_with_the_general_way(name, shape, dtype):
    x = mixed(shape, np.dtype(dtype).name).astype(dtype).T
    for axis in [None, 0, -1]:
        short, general = (getattr(tf, name)(given, axis) for given in (np.asarray(x), memoryview(x)))
        assert type(short) is type(general)
        assert_same_bits(short, general)
