"""64 float32 numbers as one Numba value, which LLVM keeps in whatever vector registers there are.

Numba vectorises loops over arrays, but stores a running sum to memory at every term.
Each operation rounds as IEEE 754 defines it, in a fixed order, so all CPUs give the same bits.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from flappylab.compiled import in_place

Lanes = Any  # it exists only in compiled code
LANES = 64
LINE = 16  # numbers in a cache line
_FLOAT, _INT32, _INT64 = ir.FloatType(), ir.IntType(32), ir.IntType(64)
_VECTOR = ir.VectorType(_FLOAT, LANES)
_ZEROS = ir.Constant(_VECTOR, None)


class _Lanes(types.Type):
    pass


_lanes = _Lanes("lanes")
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _operation(result: types.Type, reach: int = 0) -> Callable[[Callable[..., Any]], Any]:
    """Make a Numba function from one that emits its instructions.

    One with a `reach` takes an array and a flat index first, and touches so many items from there.
    """

    def define(emit: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, signature: Any, packed: Any) -> Any:
            values = [
                context.make_array(kind)(context, builder, value)
                if isinstance(kind, types.Array)
                else value
                for kind, value in zip(
                    signature.args[0], cgutils.unpack_tuple(builder, packed[0]), strict=True
                )
            ]
            if reach and context.enable_boundscheck:
                array, start = values[:2]
                for index in (start, builder.add(start, _INT64(reach - 1))):
                    cgutils.do_boundscheck(context, builder, index, array.nitems)
            return emit(builder, *values) or context.get_dummy_value()

        return intrinsic(lambda _, *kinds: (result(types.StarArgTuple(kinds)), generate))

    return define


def _call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    signature = ir.FunctionType(result, [value.type for value in values])
    function = cgutils.get_or_insert_function(builder.module, signature, name)
    return builder.call(function, values)


def _address(builder: Any, array: Any, start: Any) -> Any:
    return builder.bitcast(builder.gep(array.data, [start]), _VECTOR.as_pointer())


@_operation(_lanes, reach=LANES)
def load(builder: Any, array: Any, start: Any) -> Any:
    return builder.load(_address(builder, array, start), align=4)


@_operation(_lanes, reach=LANES // 2)
def load_bytes(builder: Any, array: Any, start: Any) -> Any:
    """From an array that holds two in each item."""
    kind = ir.VectorType(ir.IntType(8), LANES)
    address = builder.bitcast(builder.gep(array.data, [start]), kind.as_pointer())
    return builder.uitofp(builder.load(address, align=1), _VECTOR)


@_operation(types.none, reach=LANES)
def store(builder: Any, array: Any, start: Any, lanes: Any) -> None:
    builder.store(lanes, _address(builder, array, start), align=4)


@_operation(types.none)
def prefetch(builder: Any, array: Any, start: Any) -> None:
    """Start reading the lanes from memory. They may lie past the array's end."""
    options = _INT32(0), _INT32(2), _INT32(1)  # to read, into the second-level cache, as data
    for line in range(0, LANES, LINE):
        address = _address(builder, array, builder.add(start, start.type(line)))
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, *options)


@_operation(_lanes)
def zeros(builder: Any) -> Any:
    return _ZEROS


def _spread(builder: Any, number: Any) -> Any:
    first = builder.insert_element(_ZEROS, number, _INT32(0))
    return builder.shuffle_vector(first, first, ir.Constant(ir.VectorType(_INT32, LANES), None))


spread = _operation(_lanes)(_spread)


@_operation(_lanes, reach=1)
def load_one(builder: Any, array: Any, index: Any) -> Any:
    """The same number in every lane."""
    return _spread(builder, builder.load(builder.gep(array.data, [index])))


@_operation(_lanes)
def where_positive(builder: Any, test: Any, lanes: Any) -> Any:
    """Zero elsewhere. NaN counts as positive, so that it reaches the loss."""
    return builder.select(builder.fcmp_unordered(">", test, _ZEROS), lanes, _ZEROS)


@_operation(_lanes)
def where_large(builder: Any, lanes: Any) -> Any:
    """Zero for numbers that are nearly subnormal, as arithmetic on those is slow."""
    size = _call(builder, f"llvm.fabs.v{LANES}f32", _VECTOR, lanes)
    small = builder.fcmp_ordered("<", size, ir.Constant(_VECTOR, [_FLOAT(2.0**-100)] * LANES))
    return builder.select(small, _ZEROS, lanes)


def _multiply_add(builder: Any, a: Any, b: Any, c: Any) -> Any:
    """a × b + c, rounded once."""
    return _call(builder, f"llvm.fma.v{a.type.count}f32", a.type, a, b, c)


multiply_add = _operation(_lanes)(_multiply_add)


def _split(builder: Any, vector: Any, size: int) -> list[Any]:
    kind = ir.VectorType(_INT32, size)
    masks = (
        ir.Constant(kind, list(range(at, at + size))) for at in range(0, vector.type.count, size)
    )
    return [builder.shuffle_vector(vector, vector, mask) for mask in masks]


@_operation(types.float32)
def dot(builder: Any, a: Any, b: Any) -> Any:
    first, *others = zip(_split(builder, a, LINE), _split(builder, b, LINE), strict=True)
    sums = builder.fmul(*first)
    for factors in others:
        sums = _multiply_add(builder, factors[0], factors[1], sums)
    while sums.type.count > 1:
        sums = builder.fadd(*_split(builder, sums, sums.type.count // 2))
    return builder.extract_element(sums, _INT32(0))


@_operation(types.int64)
def nonzero_bits(builder: Any, lanes: Any) -> Any:
    return builder.bitcast(builder.fcmp_unordered("!=", lanes, _ZEROS), _INT64)


@_operation(types.int64)
def lowest_bit(builder: Any, bits: Any) -> Any:
    """64 if there is none."""
    return builder.cttz(bits, cgutils.false_bit)


@_operation(_lanes)
def root(builder: Any, lanes: Any) -> Any:
    return _call(builder, f"llvm.sqrt.v{LANES}f32", _VECTOR, lanes)


def _define_arithmetic(symbol: Callable[..., Any], instruction: str) -> None:
    apply = _operation(_lanes)(lambda builder, a, b: getattr(builder, instruction)(a, b))
    overload(symbol, jit_options={"forceinline": True})(
        lambda a, b: (lambda a, b: apply(a, b)) if a == b == _lanes else None
    )


_define_arithmetic(operator.add, "fadd")
_define_arithmetic(operator.sub, "fsub")
_define_arithmetic(operator.mul, "fmul")
_define_arithmetic(operator.truediv, "fdiv")


@in_place
def add_to(array: Any, start: int, lanes: Lanes) -> None:
    store(array, start, load(array, start) + lanes)


@in_place
def clear(array: Any) -> None:
    for start in range(0, array.size, LANES):
        store(array, start, zeros())
