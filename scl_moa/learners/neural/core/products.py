"""Products of small float32 matrices, on which BLAS would spend its time packing them."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit
from numba.core import cgutils, types
from numba.extending import intrinsic

LANES = 16
_TALLEST = 6  # whose sums fill 12 of AVX2's 16 registers
_TERMS_AT_ONCE = 72
_ORDER = (1, 0, 2, 3)
"""In which each four terms are added. A-GEM's published scores rest on that rounding."""
_PLAIN, _RECTIFIED, _GATED = 0, 1, 2
"""What is done to a finished sum, while it is still in its register."""


def _tile_code(
    _: Any, rows: Any, vectors: Any, out: Any, a: Any, b: Any, line: Any, place: Any
) -> Any:
    """`rows` by `vectors` times `LANES` elements of the product, whose sums stay in registers.

    Numba's own loops would write them back after each term. `place` is six rows, the first column,
    the start and end of the terms, whether it adds to `out`, and how it is finished.
    """
    if not isinstance(rows, types.IntegerLiteral) or not isinstance(vectors, types.IntegerLiteral):
        return None
    cells = [(i, j) for i in range(rows.literal_value) for j in range(vectors.literal_value)]

    def emit(context: Any, builder: Any, signature: Any, given: Any) -> None:
        vector = ir.VectorType(ir.FloatType(), LANES)
        six, left, start, end, add, finish = cgutils.unpack_tuple(builder, given[6])
        row = cgutils.unpack_tuple(builder, six)
        zeros = ir.Constant(vector, None)
        words = ir.VectorType(ir.IntType(32), LANES)
        all_first = ir.Constant(words, None)
        length = context.make_array(signature.args[5])(context, builder, given[5]).nitems
        half = builder.lshr(length, length.type(1))
        multiply_add = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(vector, [vector] * 3), f"llvm.fmuladd.v{LANES}f32"
        )

        def plus(value: Any, offset: int) -> Any:
            return builder.add(value, value.type(offset))

        def at(argument: int, *position: Any) -> Any:
            kind = signature.args[argument]
            array = context.make_array(kind)(context, builder, given[argument])
            return cgutils.get_item_pointer(context, builder, kind, array, position)

        def lanes(argument: int, j: int, *where: Any, past: Any = None) -> Any:
            column = plus(left if past is None else builder.add(left, past), j * LANES)
            return builder.bitcast(at(argument, *where, column), vector.as_pointer())

        def store(value: Any, pointer: Any) -> None:
            builder.store(value, pointer, align=4)

        def load(pointer: Any) -> Any:
            return builder.load(pointer, align=4)

        def add_term(term: Any) -> None:
            for i, j in cells:
                factor = builder.load(at(3, row[i], term))
                first = builder.insert_element(zeros, factor, ir.IntType(32)(0))
                spread = builder.shuffle_vector(first, zeros, all_first)
                operands = spread, load(lanes(4, j, term))
                total = builder.call(multiply_add, [*operands, builder.load(sums[i, j])])
                builder.store(total, sums[i, j])

        sums = {cell: cgutils.alloca_once_value(builder, zeros) for cell in cells}
        outs = {(i, j): lanes(2, j, row[i]) for i, j in cells}
        with builder.if_then(add):
            for cell in cells:
                builder.store(load(outs[cell]), sums[cell])
        fours = builder.and_(end, end.type(-4))
        with cgutils.for_range_slice(builder, start, fours, end.type(4)) as (four, _):
            for offset in _ORDER:
                add_term(plus(four, offset))
        with cgutils.for_range(builder, end, fours) as rest:
            add_term(rest.index)
        with builder.if_then(builder.icmp_signed("==", finish, finish.type(_RECTIFIED))):
            for i, j in cells:
                unit = builder.fadd(builder.load(sums[i, j]), load(lanes(5, j)))
                negative = builder.fcmp_ordered("<", unit, zeros)
                builder.store(builder.select(negative, zeros, unit), sums[i, j])
        with builder.if_then(builder.icmp_signed("==", finish, finish.type(_GATED))):
            for j in range(vectors.literal_value):
                totals, marks = (
                    lanes(5, j),
                    builder.bitcast(lanes(5, j, past=half), words.as_pointer()),
                )
                total, mark = load(totals), load(marks)
                for i in range(rows.literal_value):
                    positive = builder.fcmp_ordered(">", load(outs[i, j]), zeros)
                    slope = builder.select(positive, builder.load(sums[i, j]), zeros)
                    builder.store(slope, sums[i, j])
                    total = builder.fadd(total, slope)
                    mark = builder.or_(mark, builder.bitcast(slope, words))
                store(total, totals)
                store(mark, marks)
        for cell in cells:
            store(builder.load(sums[cell]), outs[cell])

    return types.void(rows, vectors, out, a, b, line, place), emit


_tile: Any = intrinsic(prefer_literal=True)(_tile_code)


def _add_lanes_code(_: Any, sums: Any, a: Any, b: Any, end: Any) -> Any:
    """sums[lane] = the products at that lane of each `LANES` elements, up to `end`."""

    def emit(context: Any, builder: Any, signature: Any, given: Any) -> None:
        vector, zero = ir.VectorType(ir.FloatType(), LANES), given[3].type(0)

        def lanes(argument: int, start: Any) -> Any:
            array = context.make_array(signature.args[argument])(context, builder, given[argument])
            return builder.bitcast(builder.gep(array.data, [start]), vector.as_pointer())

        total = cgutils.alloca_once_value(builder, ir.Constant(vector, None))
        with cgutils.for_range_slice(builder, zero, given[3], zero.type(LANES)) as (start, _):
            terms = builder.fmul(*(builder.load(lanes(i, start), align=4) for i in (1, 2)))
            builder.store(builder.fadd(builder.load(total), terms), total)
        builder.store(builder.load(total), lanes(0, zero), align=4)

    return types.void(sums, a, b, end), emit


_add_lanes: Any = intrinsic(_add_lanes_code)


@njit(cache=True)
def dot(a: np.ndarray, b: np.ndarray) -> np.float32:
    """For contiguous vectors. A-GEM's published scores rest on this order of the terms."""
    sums, done = np.empty(LANES, np.float32), len(a) - len(a) % LANES
    _add_lanes(sums, a, b, done)
    for width in (8, 4, 1, 1, 1):
        if done + width <= len(a):
            for lane in range(width):
                sums[lane] += a[done + lane] * b[done + lane]
            done += width
    for lane in range(4, LANES):
        sums[lane % 4] += sums[lane]
    return np.float32((sums[0] + sums[2]) + (sums[1] + sums[3]))


@njit(cache=True)
def multiply(out: np.ndarray, a: np.ndarray, b: np.ndarray, add: bool) -> None:
    """out = a @ b, or with `add`, out += a @ b. A row's result depends on no other row of `a`.

    One of `out` and `b` may have spare columns at its end.
    """
    _product(out, a, b, out.reshape(-1), add, np.int64(_PLAIN))


@njit(cache=True)
def rectify(out: np.ndarray, a: np.ndarray, b: np.ndarray, bias: np.ndarray) -> None:
    """out = ReLU(a @ b + bias)."""
    _product(out, a, b, bias, np.bool_(False), np.int64(_RECTIFIED))


@njit(cache=True)
def gate(out: np.ndarray, a: np.ndarray, b: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """out = a @ b where `out` was positive, and else 0. Its rows are added to `totals`.

    It gives a mark for each column, which is 0 only if the whole column is.
    """
    line = np.zeros(2 * len(totals), np.float32)  # the totals, and then the marks
    for j in range(len(totals)):
        line[j] = totals[j]
    _product(out, a, b, line, np.bool_(False), np.int64(_GATED))
    for j in range(len(totals)):
        totals[j] = line[j]
    return line[len(totals) :].view(np.int32)


@njit(cache=True)
def add_to_rows(out: np.ndarray, a: np.ndarray, b: np.ndarray, rows: np.ndarray) -> None:
    """out[rows] += a[rows] @ b, for a width that is a multiple of `LANES`."""
    last, line = len(rows) - 1, out.reshape(-1)
    for top in range(0, len(rows), _TALLEST):
        # The last may come several times, and then gets the same sums each time.
        six = (
            rows[top],
            rows[min(top + 1, last)],
            rows[min(top + 2, last)],
            rows[min(top + 3, last)],
            rows[min(top + 4, last)],
            rows[min(top + 5, last)],
        )
        for left in range(0, b.shape[1], LANES):
            _tile(6, 1, out, a, b, line, (six, left, 0, len(b), True, _PLAIN))


@njit(cache=True, fastmath={"contract"})
def _product(
    out: np.ndarray, a: np.ndarray, b: np.ndarray, line: np.ndarray, add: bool, last: int
) -> None:
    (rows, terms), width = a.shape, min(b.shape[1], out.shape[1])
    tiles = (rows + _TALLEST - 1) // _TALLEST
    at_once = max(terms, 1) if last == _GATED else _TERMS_AT_ONCE  # or the gates would be lost
    for start in range(0, max(terms, 1), at_once):
        end, top, adding = min(terms, start + at_once), 0, add or start > 0
        finish = last if end == terms else _PLAIN
        for tile in range(tiles):
            height = (rows - top) // (tiles - tile)
            step = LANES * (4 if height == 1 else 2 if height < 4 else 1)
            tiled, six = width - width % step, (top, top + 1, top + 2, top + 3, top + 4, top + 5)
            for left in range(0, tiled, step):
                place = (six, left, start, end, adding, finish)
                if height == 6:
                    _tile(6, 1, out, a, b, line, place)
                elif height == 5:
                    _tile(5, 1, out, a, b, line, place)
                elif height == 4:
                    _tile(4, 1, out, a, b, line, place)
                elif height == 3:
                    _tile(3, 2, out, a, b, line, place)
                elif height == 2:
                    _tile(2, 2, out, a, b, line, place)
                else:
                    _tile(1, 4, out, a, b, line, place)
            for i in range(top, top + height if tiled < width else top):
                _edge(out[i, :width], a, b, line, (i, tiled, start, end, adding, finish))
            top += height


@njit(cache=True, fastmath={"contract"})
def _edge(
    out: np.ndarray, a: np.ndarray, b: np.ndarray, line: np.ndarray, place: tuple[Any, ...]
) -> None:
    """As a tile, for the columns of one row that the tiles have left."""
    row, left, start, end, add, finish = place
    sums = np.zeros(len(out) - left, np.float32)
    for j in range(len(sums) if add else 0):
        sums[j] = out[left + j]
    for turn in range(start, end):
        k = (turn & -4) + _ORDER[turn % 4] if turn < end & -4 else turn
        factor, others = a[row, k], b[k, left:]
        for j in range(len(sums)):
            sums[j] += factor * others[j]
    for j, value in enumerate(sums, left):
        if finish == _RECTIFIED:
            value = np.float32(0) if value + line[j] < 0 else value + line[j]
        elif finish == _GATED:
            value = value if out[j] > 0 else np.float32(0)
            line[j] += value
            line[len(out) + j] += value != 0
        out[j] = value
