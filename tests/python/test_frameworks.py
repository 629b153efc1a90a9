"""Every kind of array gives NumPy's bits, and comes back as that kind."""

import gc

import numpy as np
import pytest
import treefold as tf
from kinds import DTYPES, KINDS, assert_same_bits, mixed, need_gpu, need_torch, opened

ALONG_AXES = [
    name
    for name in tf.__all__
    if getattr(getattr(tf, name), "__module__", "").endswith(("_reductions", "_scans"))
]


@pytest.fixture(params=KINDS)
def kind(request):
    with opened(request.param) as kind:
        yield kind


def check(kind, function, *arguments, **options):
    expected = np.asarray(function(*arguments, **options))
    if kind.name.startswith("torch") and expected.dtype == np.uint64 and arguments[0].dtype != np.uint64:
        expected = expected.view(np.int64)
    assert_same_bits(kind.call(function, *arguments, **options), expected)


@pytest.mark.parametrize("dtype", [*(dtype.name for dtype in DTYPES), "bfloat16"])
def test_every_type(kind, dtype):
    if dtype == "bfloat16":
        dtype = pytest.importorskip("ml_dtypes").bfloat16
    x = mixed((3, 5000), dtype)
    check(kind, tf.sum, x, 1)
    check(kind, tf.cumsum, x, 1)
    check(kind, tf.mean, x)
    check(kind, tf.dot, x, x[0])


def test_every_call(kind):
    x = mixed((1027, 40))
    assert len(ALONG_AXES) == 19
    for name in ALONG_AXES:
        for axis in (None, 0, 1):
            check(kind, getattr(tf, name), x, axis)
    keys = np.random.default_rng(1).integers(0, 9, len(x))
    check(kind, tf.segment_reduce, x, [0, 5, 5, 1027], "std", fill=-1)
    check(kind, tf.segment_scan, x, np.array([2, 5, 1000], np.int32), reverse=True)
    check(kind, tf.scatter_reduce, x, keys, 10, "mean")
    check(kind, tf.matvec, x, x[:, 0], transpose=True)
    check(kind, tf.linear_recurrence, np.tanh(x), x, 0, x[0].astype(np.float16))
    check(
        kind,
        lambda *parts, **options: tf.matvec(tf.CsrMatrix(*parts[:3], (2, 40)), parts[3], **options),
        np.array([0, 27, 1027]),
        keys,
        x[:, 1],
        x[0],
    )
    grouping = tf.Grouping(kind.put(keys), 9, **kind.options)
    assert_same_bits(kind.call(tf.scatter_reduce, x, grouping), tf.scatter_reduce(x, keys, 9))


def test_empty_and_single(kind):
    for x in (np.zeros((0, 3), np.float32), np.zeros((3, 0), np.float32), np.array(2, np.float32)):
        check(kind, tf.sum, x, 0)
        check(kind, tf.cumsum, x)


def test_views(kind):
    x = mixed((60, 70, 8))
    views = [lambda a: a[1::3, :, 2], lambda a: a.swapaxes(0, 2), lambda a: a[5:, 3:]]
    if not kind.name.startswith("torch"):
        views.append(lambda a: a[::-1, ::-2])
    for view in views:
        assert_same_bits(kind.fetch(tf.cumsum(view(kind.put(x)), 1, **kind.options)), tf.cumsum(view(x), 1))


def test_out(kind):
    x = mixed((50, 3))
    placed = kind.put(x)
    if kind.name.startswith("jax"):
        with pytest.raises(TypeError, match="cannot be written"):
            tf.cumsum(placed, 0, out=placed, **kind.options)
        assert_same_bits(kind.fetch(placed), x)
        return
    column = placed[:, 1]
    assert tf.segment_scan(column, [4, 50], out=column, **kind.options) is column
    x[4:, 1] = tf.cumsum(x[4:, 1])
    assert_same_bits(kind.fetch(placed), x)


def test_a_bad_key_is_reported_once(kind):
    values = kind.put(np.ones(3, np.float32))
    with pytest.raises(ValueError, match=r"keys\[1\] is 2"):
        tf.wait(tf.scatter_reduce(values, [0, 2, -1], 2, **kind.options))
    assert kind.fetch(tf.wait(tf.sum(values, **kind.options))) == 3


def test_a_result_outlives_everything_else(kind):
    result = tf.cumsum(kind.put(np.ones(100_000, np.float32)), **kind.options)
    gc.collect()
    others = [tf.cumsum(kind.put(np.zeros(100_000, np.float32)), **kind.options) for _ in range(3)]
    assert kind.fetch(result)[-1] == 100_000 + kind.fetch(others[0])[-1]


def test_frameworks_do_not_mix():
    torch, jax = pytest.importorskip("torch"), pytest.importorskip("jax")
    with pytest.raises(TypeError, match=r"PyTorch.*JAX"):
        tf.dot(torch.ones(2), jax.numpy.ones(2))


def test_jax_keeps_to_32_bits_and_refuses_tracers():
    jax = pytest.importorskip("jax")
    x = jax.numpy.arange(5)
    assert [call(x).dtype for call in (tf.sum, tf.argmax, tf.mean)] == [np.int32, np.int32, np.float32]
    assert (tf.sum(x), tf.argmax(x), tf.mean(x)) == (10, 4, 2)
    assert tf.var(x + 2**30) == 2
    with pytest.raises(TypeError, match="x64"):
        tf.sum(x, dtype="int64")
    with pytest.raises(TypeError, match="traced"):
        jax.grad(tf.sum)(1.0)


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_jax_lends_its_results(device, monkeypatch):
    with opened(f"jax-{device}") as kind:
        import jax
        from treefold._places.jax import locate

        x = kind.put(values := mixed((1027, 3)))
        monkeypatch.setattr(locate(x), "lends", True)  # as it is on a GPU
        results = [tf.cumsum(x * scale, 0) for scale in (1, 2)]
        assert_same_bits(results[0] + results[1], tf.cumsum(values, 0) * 3)
        assert_same_bits(jax.jit(lambda: tf.sum(x, 0))(), tf.sum(values, 0))
        with pytest.raises(ValueError, match=r"offsets\[1\] is 9999"):
            tf.segment_reduce(x, [0, 9999])
        with pytest.raises(np.exceptions.AxisError):
            tf.cumsum(x, 2)
        assert_same_bits(tf.cumsum(x, 1), tf.cumsum(values, 1))
        if device == "cuda":
            before = x.device.memory_stats()["num_allocs"]
            tf.cumsum(x, 1)
            assert x.device.memory_stats()["num_allocs"] > before


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_pytorchs_lazy_views_and_sparse_matrices(device):
    torch = need_torch(device)
    z = torch.tensor([1 + 2j, 3 + 4j], device=device)
    assert tf.sum(z.conj()).item() == 4 - 6j
    assert tf.sum(z.conj().imag).item() == -6
    assert tf.sum(z.real[:1].expand(5), dtype=torch.float64).item() == 5
    matrix = torch.tensor([[0.0, 2.0], [3.0, 4.0]], device=device)
    assert tf.matvec(matrix.to_sparse_csr(), z.real).tolist() == [6, 15]
    with pytest.raises(TypeError, match="sparse"):
        tf.matvec(matrix.to_sparse_coo(), z.real)


def test_pytorch_work_is_queued_on_the_current_stream():
    torch = need_torch("cuda")
    x = torch.zeros(2**24, device="cuda")
    with torch.cuda.stream(side := torch.cuda.Stream()):
        # Once first, since loading a kernel may wait.
        for value in (2, 1):
            torch.cuda.synchronize()
            before = torch.cuda.memory_allocated()
            torch.cuda._sleep(10**9)
            result = tf.cumsum(x.fill_(value)) if value == 1 else tf.cumsum(x.fill_(value)).sum().item()
        assert not side.query()
        assert torch.cuda.memory_allocated() - before == x.nbytes
        assert result[-1].item() == 2**24
    with pytest.raises(ValueError, match="one place"):
        tf.dot(x, x.cpu())
    with pytest.raises(ValueError, match="device is 'cpu'"):
        tf.sum(x, device="cpu")


def test_cupy_work_is_queued_on_the_current_stream():
    need_gpu()
    cupy = pytest.importorskip("cupy")
    sleep = cupy.RawKernel(
        'extern "C" __global__ void rest() { for (long long t = clock64(); clock64() < t + 1000000000;) {} }',
        "rest",
    )
    x = cupy.zeros(2**24, np.float32)
    with cupy.cuda.Stream(non_blocking=True) as side:
        for value in (2, 1):
            result = None
            cupy.cuda.Device().synchronize()
            before = cupy.get_default_memory_pool().used_bytes()
            sleep((1,), (1,), ())
            x.fill(value)
            result = tf.cumsum(x)
        assert not side.done
        assert cupy.get_default_memory_pool().used_bytes() - before == x.nbytes
        assert result[-1].item() == 2**24


def test_cupys_sparse_matrices():
    need_gpu()
    cupy, sparse = pytest.importorskip("cupy"), pytest.importorskip("cupyx.scipy.sparse")
    matrix = sparse.csr_matrix(cupy.array([[0.0, 2.0], [3.0, 4.0]]))
    assert tf.matvec(matrix, cupy.array([1.0, 3.0])).tolist() == [6, 15]
