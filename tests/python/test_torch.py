"""The operators of treefold.torch: gradients, torch.compile and CUDA graphs."""

import itertools

import pytest
import treefold
from kinds import mixed, need_torch

torch = pytest.importorskip("torch")
tt = pytest.importorskip("treefold.torch")


@pytest.fixture(params=["cpu", "cuda"])
def device(request):
    need_torch(request.param)
    return request.param


def cases(device):
    """Each is a function, and the shapes of its inputs."""
    offsets = torch.tensor([1, 3, 3, 6], device=device)
    keys = torch.tensor([2, 0, 2, 1, 0, 2, 3], device=device)
    sparse = lambda values: treefold.CsrMatrix(offsets, keys, values, (3, 4))  # noqa: E731
    return {
        "sum": (lambda x: tt.sum(x, (0, -1)), [(2, 3, 4)]),
        "whole sum": (tt.sum, [(2, 3)]),
        "mean": (lambda x: tt.mean(x, 1, keepdim=True), [(2, 3)]),
        "logsumexp": (lambda x: tt.logsumexp(x.real, 0), [(5, 2)]),
        "cumsum": (lambda x: tt.cumsum(x, 1), [(2, 5)]),
        "exclusive reverse cumsum": (lambda x: tt.cumsum(x, 0, exclusive=True, reverse=True), [(5, 2)]),
        "segment_sum": (lambda x: tt.segment_sum(x, offsets), [(7, 2)]),
        "scatter_sum": (lambda x: tt.scatter_sum(x, keys, 5), [(7, 2)]),
        "dropping scatter_sum": (lambda x: tt.scatter_sum(x, keys - 1, 2, drop_out_of_range=True), [(7,)]),
        "take_rows": (lambda x: tt.take_rows(x, keys), [(5, 2)]),
        "matvec": (tt.matvec, [(3, 4), (4,)]),
        "transposed matvec": (lambda a, x: tt.matvec(a, x, transpose=True), [(3, 4), (3,)]),
        "csr": (lambda values, x: tt.matvec(sparse(values), x), [(7,), (4,)]),
        "transposed csr": (lambda values, x: tt.matvec(sparse(values), x, transpose=True), [(7,), (3,)]),
        "recurrence": (tt.linear_recurrence, [(2, 5), (2, 5)]),
        "broadcast recurrence": (lambda a, b, h: tt.linear_recurrence(a, b, 0, h), [(3,), (4, 3), ()]),
        "reverse recurrence": (lambda a, b, h: tt.linear_recurrence(a, b, 1, h, True), [(2, 5), (5,), (2,)]),
        "constant recurrence": (lambda b: tt.linear_recurrence(0.5, b, initial=2.0), [(1,)]),
    }


NAMES = list(cases("cpu"))


def inputs(shapes, device, dtype="float32", seed=0):
    tensors = (torch.from_numpy(mixed(shape, dtype, seed + index)) for index, shape in enumerate(shapes))
    return [(tensor / 16).to(device).requires_grad_() for tensor in tensors]


def with_gradients(function, tensors):
    result = function(*tensors)
    return [result.detach(), *torch.autograd.grad(result, tensors, result.detach())]


def assert_all_equal(actual, expected):
    for one, other in zip(actual, expected, strict=True):
        torch.testing.assert_close(one.cpu(), other.cpu(), rtol=0, atol=0)


@pytest.mark.parametrize("dtype", ["float64", "complex128"])
@pytest.mark.parametrize("name", NAMES)
def test_gradients(device, name, dtype):
    function, shapes = cases(device)[name]
    assert torch.autograd.gradcheck(function, inputs(shapes, device, dtype))
    assert torch.autograd.gradgradcheck(function, inputs(shapes, device, dtype), fast_mode=True)


@pytest.mark.parametrize("name", [name for name in NAMES if name != "logsumexp"])
def test_gradients_have_the_same_bits_on_each_device(name):
    need_torch("cuda")
    on_each = [
        with_gradients(cases(device)[name][0], inputs(cases(device)[name][1], device))
        for device in ("cpu", "cuda")
    ]
    assert_all_equal(*on_each)


@pytest.mark.parametrize("name", NAMES)
def test_each_is_traced_whole(device, name):
    function, shapes = cases(device)[name]
    torch.compiler.reset()
    compiled = torch.compile(function, backend="aot_eager", fullgraph=True, dynamic=True)
    assert_all_equal(
        with_gradients(compiled, inputs(shapes, device)), with_gradients(function, inputs(shapes, device))
    )


def test_the_default_compiler(device):
    keys = torch.arange(3000, device=device) % 7

    def function(x):
        return tt.mean(tt.scatter_sum(tt.cumsum(x.T * 2, 0), keys, 7), 0)

    tensors = inputs([(4, 3000)], device)
    assert_all_equal(
        with_gradients(torch.compile(function, fullgraph=True), tensors), with_gradients(function, tensors)
    )


@pytest.mark.parametrize("name", NAMES)
def test_a_cuda_graph_of_both_passes(name):
    need_torch("cuda")
    function, shapes = cases("cuda")[name]
    with torch.cuda.stream(side := torch.cuda.Stream()):
        tensors = inputs(shapes, "cuda")
        with_gradients(function, tensors)
    with torch.cuda.graph(graph := torch.cuda.CUDAGraph(), stream=side):
        results = with_gradients(function, tensors)
    for seed in (10, 20):
        fresh = inputs(shapes, "cuda", seed=seed)
        for tensor, other in zip(tensors, fresh, strict=True):
            tensor.detach().copy_(other.detach())
        graph.replay()
        assert_all_equal(results, with_gradients(function, fresh))


def test_training_ends_on_the_same_weights(device):
    def train():
        random = torch.Generator().manual_seed(1)
        sources, targets = torch.randint(50, (2, 100_000), generator=random).to(device)
        weights = torch.randn(50, 8, generator=random).to(device).requires_grad_()
        losses = []
        for _ in range(10):
            loss = tt.mean(
                (tt.scatter_sum(tt.take_rows(weights, sources).tanh(), targets, 50) / 2000 - 0.5) ** 2
            )
            (gradient,) = torch.autograd.grad(loss, weights)
            weights = (weights - 50 * gradient).detach().requires_grad_()
            losses.append(loss.item())
        assert losses[-1] < losses[0] / 2
        return [weights.detach()]

    assert_all_equal(train(), train())


def test_results_are_pytorchs(device):
    for shape, dtype in itertools.product(
        [(), (0, 3), (2, 3)], [torch.bool, torch.uint8, torch.int32, torch.bfloat16]
    ):
        x = torch.ones(shape, dtype=dtype, device=device)
        assert_all_equal(
            [tt.sum(x), tt.sum(x, -1, True), tt.cumsum(x, 0)], [x.sum(), x.sum(-1, True), x.cumsum(0)]
        )
    with pytest.raises(IndexError, match="dim is 2"):
        tt.sum(x, 2)


def test_a_sparse_tensors_values_get_their_gradient(device):
    values, x = inputs([(2,), (2,)], device)
    matrix = torch.sparse_csr_tensor([0, 1, 2], [1, 0], values, (2, 2), device=device)
    assert_all_equal(
        torch.autograd.grad(tt.sum(tt.matvec(matrix, x)), (values, x)),
        [x.detach().flip(0), values.detach().flip(0)],
    )


def test_no_gradient_is_lost_silently(device):
    (x,) = inputs([(3,)], device)
    for call in (
        treefold.sum,
        treefold.cummax,
        lambda x: treefold.dot([1, 2, 3], x),
        lambda x: treefold.cumsum([1, 2, 3], out=x),
    ):
        with pytest.raises(RuntimeError, match=r"treefold\.torch"):
            call(x)
    assert treefold.argmax(x) == x.argmax()
    with torch.no_grad():
        assert treefold.max(x) == x.max()
    with torch.autograd.forward_ad.dual_level():
        dual = torch.autograd.forward_ad.make_dual(x.detach(), torch.ones_like(x))
        for call in (treefold.sum, tt.sum):
            with pytest.raises(RuntimeError, match=r"gradient|forward-mode"):
                call(dual)


def test_autograd_notices_a_write_to_out(device):
    (x,) = inputs([(3,)], device)
    saved = torch.ones_like(x)
    product = (x * saved).sum()
    treefold.cumsum(saved, out=saved)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        product.backward()


def test_a_number_is_not_rounded_to_the_tensors_type():
    b = torch.ones(2000, dtype=torch.bfloat16)
    assert_all_equal(
        [tt.linear_recurrence(0.999, b, initial=0.1)], [treefold.linear_recurrence(0.999, b, initial=0.1)]
    )
    assert tt.linear_recurrence(0.5, b[:1], initial=torch.tensor(2j)).tolist() == [1 + 1j]


def test_any_integer_is_one_dim():
    for dim in (torch.tensor(0), mixed((), "u1") * 0):
        assert tt.sum(torch.ones(2, 3), dim).tolist() == [2, 2, 2]


def test_a_tensor_with_no_memory_is_refused():
    freed = torch.ones(100)[10:]
    freed.untyped_storage().resize_(0)
    with pytest.raises(TypeError, match="no memory"):
        treefold.sum(freed)


@pytest.mark.filterwarnings("ignore")
def test_only_the_operators_can_be_traced():
    from torch.fx.experimental.proxy_tensor import make_fx

    x = torch.ones(3)
    for trace in (lambda function: torch.jit.trace(function, x), lambda function: make_fx(function)(x)):
        assert trace(lambda v: tt.sum(v))(x * 10) == 30
        with pytest.raises(RuntimeError, match="cannot be traced"):
            trace(lambda v: treefold.sum(v))


def test_forward_mode_is_refused_at_any_depth():
    x, jvp = torch.ones(3), torch.func.jvp
    nested = lambda: jvp(lambda a: torch.func.grad(lambda b: tt.sum(a) * b.sum())(x), (x,), (x,))  # noqa: E731
    torch.compiler.reset()
    for call in (nested, torch.compile(lambda: jvp(tt.sum, (x,), (x,)), backend="aot_eager")):
        with pytest.raises(RuntimeError, match="forward-mode"):
            call()
