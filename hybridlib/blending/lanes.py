"""Sixteen float32 numbers that compiled code treats as one value.

A processor works on a whole vector of numbers in the time it takes for one. Numba finds such
vectors by itself only in the simplest loops, so these few operations spell them out. LLVM turns
them into whatever the processor has (AVX-512, AVX2, NEON). To read the kernel, their docstrings
are all you need.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

LANES = 16
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_INT = ir.IntType(32)


class _LanesType(types.Type):
    pass


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


lanes = _LanesType("lanes")


def _operation(result: Any, *takes: Any) -> Callable[[Callable], Any]:
    """Make a Numba function from one that emits LLVM instructions. `None` takes any array."""

    def decorate(emit: Callable) -> Any:
        def typer(_: Any, *given: Any) -> Any:
            kinds = [kind or array for kind, array in zip(takes, given, strict=True)]

            def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
                arguments = [  # an array arrives as the address of its first element
                    value if kind else context.make_array(array)(context, builder, value).data
                    for kind, array, value in zip(takes, given, values, strict=True)
                ]
                return emit(builder, *arguments)

            return result(*kinds), generate

        by_arity: dict[int, Callable] = {
            1: lambda context, a: typer(context, a),
            2: lambda context, a, b: typer(context, a, b),
            3: lambda context, a, b, c: typer(context, a, b, c),
            4: lambda context, a, b, c, d: typer(context, a, b, c, d),
        }
        return intrinsic(by_arity[len(takes)])

    return decorate


def _address(builder: Any, array: Any, start: Any) -> Any:
    return builder.bitcast(builder.gep(array, [start]), _VECTOR.as_pointer())


def _larger(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


def _smaller(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), a, b)


def _shuffle(builder: Any, a: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(a, a, ir.Constant(ir.VectorType(_INT, LANES), order))


def _repeat(builder: Any, number: Any) -> Any:
    empty = ir.Constant(ir.VectorType(number.type, LANES), ir.Undefined)
    return _shuffle(builder, builder.insert_element(empty, number, _INT(0)), [0] * LANES)


def _across(builder: Any, a: Any, choose: Callable) -> Any:
    for step in 8, 4, 2, 1:
        a = choose(builder, a, _shuffle(builder, a, [lane ^ step for lane in range(LANES)]))
    return a


@_operation(lanes, None, types.intp)
def load(builder: Any, array: Any, start: Any) -> Any:
    """load(array, start): the 16 numbers from `start` on, counting through the array flat."""
    return builder.load(_address(builder, array, start), align=4)


@_operation(types.void, None, types.intp, lanes)
def store(builder: Any, array: Any, start: Any, a: Any) -> Any:
    """store(array, start, a): the reverse of load."""
    builder.store(a, _address(builder, array, start), align=4)
    return cgutils.get_null_value(cgutils.voidptr_t)


@_operation(lanes, None, None, types.intp)
def gather(builder: Any, array: Any, positions: Any, start: Any) -> Any:
    """gather(array, positions, start): array[positions[start:start + 16]]."""
    result = ir.Constant(_VECTOR, ir.Undefined)
    for lane in range(LANES):
        position = builder.load(builder.gep(positions, [builder.add(start, start.type(lane))]))
        value = builder.load(builder.gep(array, [builder.zext(position, start.type)]))
        result = builder.insert_element(result, value, _INT(lane))
    return result


@_operation(lanes, types.float32)
def fill(builder: Any, number: Any) -> Any:
    """fill(number): that number in every lane."""
    return _repeat(builder, number)


@_operation(types.void, None, None, types.uint32, types.uint32)
def locate(builder: Any, out: Any, keys: Any, key: Any, stride: Any) -> Any:
    """locate(out, keys, key, stride): out[:16] = max(keys, key) × stride + min(keys, key)."""
    a = _repeat(builder, key)
    b = builder.load(builder.bitcast(keys, a.type.as_pointer()), align=4)
    above = builder.icmp_unsigned(">", a, b)
    rows = builder.mul(builder.select(above, a, b), _repeat(builder, stride))
    positions = builder.add(rows, builder.select(above, b, a))
    builder.store(positions, builder.bitcast(out, a.type.as_pointer()), align=4)
    return cgutils.get_null_value(cgutils.voidptr_t)


@_operation(lanes, lanes, lanes, lanes)
def multiply_add(builder: Any, a: Any, b: Any, c: Any) -> Any:
    """multiply_add(a, b, c): a × b + c."""
    kind = ir.FunctionType(_VECTOR, [_VECTOR] * 3)
    name = f"llvm.fmuladd.v{LANES}f32"
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [a, b, c])


@_operation(lanes, lanes, lanes)
def larger(builder: Any, a: Any, b: Any) -> Any:
    """larger(a, b): the larger in each lane, and b where either is NaN."""
    return _larger(builder, a, b)


@_operation(lanes, lanes, lanes)
def smaller(builder: Any, a: Any, b: Any) -> Any:
    """smaller(a, b): the smaller in each lane, and b where either is NaN."""
    return _smaller(builder, a, b)


@_operation(types.float32, lanes)
def add_up(builder: Any, a: Any) -> Any:
    """add_up(a): the sum of its numbers."""
    return builder.extract_element(_across(builder, a, ir.IRBuilder.fadd), _INT(0))


@_operation(lanes, lanes)
def largest(builder: Any, a: Any) -> Any:
    """largest(a): its largest number, in every lane."""
    return _across(builder, a, _larger)


@_operation(lanes, lanes)
def smallest(builder: Any, a: Any) -> Any:
    """smallest(a): its smallest number, in every lane."""
    return _across(builder, a, _smaller)


@_operation(types.uint64, lanes, lanes)
def at_least(builder: Any, a: Any, b: Any) -> Any:
    """at_least(a, b): an integer with a bit set for each lane where a ≥ b."""
    bits = builder.bitcast(builder.fcmp_ordered(">=", a, b), ir.IntType(LANES))
    return builder.zext(bits, ir.IntType(64))


@_operation(lanes, lanes, lanes, lanes)
def count_above(builder: Any, count: Any, a: Any, b: Any) -> Any:
    """count_above(count, a, b): count + 1 in each lane where a > b."""
    more = builder.fadd(count, ir.Constant(_VECTOR, [1.0] * LANES))
    return builder.select(builder.fcmp_ordered(">", a, b), more, count)


@_operation(types.intp, types.uint64)
def first_bit(builder: Any, bits: Any) -> Any:
    """first_bit(bits): the position of the lowest bit that is set."""
    return builder.cttz(bits, cgutils.false_bit)
