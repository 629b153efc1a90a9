import enum
from typing import overload

version: str

class Executor:
    @property
    def name(self) -> str: ...
    def wait(self) -> None: ...

class Array:
    @overload
    def __init__(self, source: object, dtype: str, /) -> None: ...
    @overload
    def __init__(self, executor: Executor, dtype: str, shape: tuple[int, ...], /) -> None: ...
    @property
    def shape(self) -> tuple[int, ...]: ...
    @property
    def dtype(self) -> str: ...
    def copy_from_host(self, host: Array, /) -> None: ...
    def copy_to_host(self, host: Array, /) -> None: ...
    def exported(self, gpu: int, /) -> object: ...

class Grouping:
    def __init__(self, executor: Executor, keys: Array, groups: int, drop_out_of_range: bool, /) -> None: ...

class Accumulator:
    def __init__(
        self,
        op: str,
        axes: tuple[int, ...] | None,
        offset: int,
        dtype: str | None,
        initial: complex | None,
        skip_nan: bool,
        /,
    ) -> None: ...
    def added(self, executor: Executor, chunk: Array, /) -> Accumulator: ...
    def scanned(self, executor: Executor, chunk: Array, out: Array, exclusive: bool, /) -> Accumulator: ...
    def merged(self, other: Accumulator, /) -> Accumulator: ...
    def write_result(self, executor: Executor, out: Array, /) -> None: ...
    def second_pass(self, op: str, offset: int, ddof: float, /) -> Accumulator: ...
    def save(self) -> bytes: ...
    @staticmethod
    def load(saved: bytes, /) -> Accumulator: ...
    @property
    def op(self) -> str: ...
    @property
    def offset(self) -> int: ...
    @property
    def rows(self) -> int: ...
    @property
    def dtype(self) -> str | None: ...
    @property
    def axes(self) -> tuple[int, ...] | None: ...
    @property
    def result_shape(self) -> tuple[int, ...]: ...

class ErrorKind(enum.Enum):
    axis = ...
    type = ...
    bad_value = ...
    device = ...
    memory = ...

def on_cpu(threads: int, /) -> Executor: ...
def on_cuda(gpu: int, stream: int, /) -> Executor: ...
def on_device(name: str, accept_different_bits: bool, /) -> Executor: ...
def devices() -> list[tuple[str, bool, str]]: ...
def result_dtype(op: str, dtype: str, /) -> str: ...
def reduced_shape(x: Array, axes: tuple[int, ...] | None, keepdims: bool, /) -> tuple[int, ...]: ...
def reduce(
    executor: Executor,
    x: Array,
    out: Array,
    op: str,
    axes: tuple[int, ...] | None,
    initial: complex | None,
    skip_nan: bool,
    ddof: float,
    /,
) -> None: ...
def scan(
    executor: Executor,
    x: Array,
    out: Array,
    op: str,
    axis: int | None,
    exclusive: bool,
    reverse: bool,
    initial: complex | None,
    skip_nan: bool,
    /,
) -> None: ...
def linear_recurrence(
    executor: Executor,
    a: Array | complex,
    b: Array,
    out: Array,
    axis: int,
    reverse: bool,
    initial: Array | complex | None,
    /,
) -> None: ...
def clear(executor: Executor, out: Array, /) -> None: ...
def dot(executor: Executor, x: Array, y: Array, out: Array, /) -> None: ...
def matvec(executor: Executor, matrix: Array, x: Array, out: Array, transpose: bool, /) -> None: ...
def csr_matvec(
    executor: Executor,
    offsets: Array,
    columns: Array,
    values: Array,
    rows: int,
    column_count: int,
    x: Array,
    out: Array,
    transpose: bool,
    /,
) -> None: ...
def segment_reduce(
    executor: Executor,
    values: Array,
    offsets: Array,
    out: Array,
    op: str,
    initial: complex | None,
    fill: complex | None,
    skip_nan: bool,
    ddof: float,
    /,
) -> None: ...
def segment_scan(
    executor: Executor,
    values: Array,
    offsets: Array,
    out: Array,
    op: str,
    exclusive: bool,
    reverse: bool,
    initial: complex | None,
    skip_nan: bool,
    /,
) -> None: ...
def scatter_reduce(
    executor: Executor,
    values: Array,
    keys: Array | Grouping,
    out: Array,
    op: str,
    initial: complex | None,
    fill: complex | None,
    skip_nan: bool,
    ddof: float,
    drop_out_of_range: bool,
    /,
) -> None: ...
def ranks_allreduce(
    link: object,
    executor: Executor,
    x: Array,
    out: Array,
    op: str,
    axes: tuple[int, ...] | None,
    initial: complex | None,
    skip_nan: bool,
    ddof: float,
    /,
) -> None: ...
def ranks_scan(
    link: object,
    executor: Executor,
    x: Array,
    out: Array,
    op: str,
    axis: int | None,
    exclusive: bool,
    reverse: bool,
    initial: complex | None,
    skip_nan: bool,
    /,
) -> None: ...
def ranks_dot(
    link: object, executor: Executor, x: Array, y: Array, out: Array, axes: tuple[int, ...] | None, /
) -> None: ...
def ranks_merge(link: object, own: Accumulator, /) -> tuple[Accumulator, Accumulator]: ...
def ranks_fail(link: object, kind: ErrorKind, message: str, /) -> None: ...
