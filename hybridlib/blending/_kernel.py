"""All compiled ranking code: from scores to lists, and from lists to ranks and distances.

`tests/oracle.py` says the same in plain NumPy. Here many hybrids take their turn on one case, while
its scores are in the processor's cache, and the inner loops work on many numbers at once.
"""

from collections.abc import Callable
from functools import partial, reduce
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from hybridlib.runtime import compiled

SHORTLIST = 48  # the re-ranking chooses among this many
BLOCK = 32  # candidates are blended and compared so many at a time
f4: Any = np.float32
i4: Any = np.int32
i8: Any = np.int64
u4: Any = np.uint32
u8: Any = np.uint64
LOWEST, ZEROS = f4(-np.inf), np.zeros(SHORTLIST, f4)
inlined = partial(compiled, forceinline=True)


class Vectors(NamedTuple):
    """Sparse item vectors. Equal vectors share a profile, and popular ones come first."""

    profile: np.ndarray  # of each item
    starts: np.ndarray  # profile p has the entries starts[p]:starts[p + 1]
    dimensions: np.ndarray
    values: np.ndarray
    squares: np.ndarray  # each profile's squared length
    room: np.ndarray  # where `tabulate` may list the profiles that use each dimension
    similarity: bool  # the cosine itself, as the paper's equation 9 has it, and not 1 − cosine
    mean: float  # stands in wherever a vector is empty
    table: np.ndarray  # the distances between the first profiles


def rank(
    scores: Any, items: Any, genes: Any, n: int, vectors: Vectors, bonus: int = -1
) -> np.ndarray:
    """Hybrid × case × place: the first n items of each list, padded with −1.

    `scores` is case × constituent × candidate, with NaN where an item is ruled out. Of equal
    candidates the earlier wins. A row of `genes` is the weights, then the re-ranking strength.
    The weighted scores of constituent number `bonus`, if any, are added to re-ranking's distances.
    """
    if short := -items.shape[1] % BLOCK:
        scores = np.pad(scores, ((0, 0), (0, 0), (0, short)))
        items = np.pad(items, ((0, 0), (0, short)), constant_values=-1)
    scores, items = np.require(scores, f4, "C"), np.require(items, i4, "C")
    genes, longest = np.array(genes, f4, order="C"), max(n, SHORTLIST)
    lists = np.empty((len(genes), len(items), n), i4)
    room = max(items.shape[1], 2 * longest) + 2 * BLOCK
    work = (*np.zeros((3, room), f4), *np.zeros((3, room), u4))
    shape = len(genes), longest  # each hybrid's best items, their scores and their table keys
    best = np.zeros(shape, i4), np.zeros(shape, f4), np.zeros(shape, i4), np.zeros(len(genes), i4)
    state = np.zeros((len(genes), 2 * SHORTLIST), f4), np.zeros(len(genes), u4)
    local = _workspace(vectors, min(items.shape[1], len(genes) * SHORTLIST))
    _rank((scores, items, genes, bonus), vectors, (work, best, state, local), lists)
    return lists


@compiled
def _rank(given: Any, vectors: Any, space: Any, lists: Any) -> None:
    (scores, items, genes, bonus), (work, best, state, local) = given, space
    (start, blend), (tops, values, keys, counts), n = work[:2], best, lists.shape[2]
    for case in range(len(items)):
        size, candidates = 0, items[case]
        for c in range(len(candidates)):
            start[c] = 0 if candidates[c] >= 0 else np.nan
            size = c + 1 if candidates[c] >= 0 else size
        size += -size % BLOCK
        blend[size : size + BLOCK] = np.nan  # the last load may reach so far
        for h in range(len(genes)):
            reranked, top = genes[h, -1] > 0, tops[h]
            _blend(scores[case], genes[h], start, blend, size)
            wanted = max(n, SHORTLIST) if reranked else n
            found = _top(work, size, wanted, candidates, top, values[h])
            for k in range(n):
                lists[h, case, k] = top[k]
            counts[h] = min(found, SHORTLIST) if reranked else 0
            for k in range(counts[h] if bonus >= 0 else 0):
                state[0][h, k] = genes[h, -1] * genes[h, bonus] * scores[case, bonus, work[5][k]]
        table = vectors.table if _look_up(vectors, tops, counts, keys, local) else local[0]
        _rerank(genes[:, -1], best, table, state, lists[:, case])


@inlined
def _blend(scores: Any, genes: Any, start: Any, blend: Any, size: int) -> None:
    """Equation 1: the weighted sum of the constituents' scores."""
    for c in range(0, size, BLOCK):
        total = load(start, c, BLOCK)
        for k in range(len(scores)):
            if genes[k] != 0:
                total = add_scaled(total, genes[k], load(scores[k], c, BLOCK))
        store(blend, c, total)


@inlined
def _top(work: Any, size: int, n: int, items: Any, top: Any, values: Any) -> int:
    """The items and values of the n highest of `blend`, in order. Returns how many there are.

    Those above a threshold are put in order by counting how many beat each. Unlike sorting, that
    has no branches for the processor to guess wrong.
    """
    _, blend, kept, who, places, order = work
    low, high = _threshold(blend, size, n)
    found = u8(0)
    if low == high:
        for c in range(0, size, 2 * BLOCK):
            bits = above(load(blend, c, 64), low)
            at, found = found, found + count_bits(bits)
            while at < found:
                for extra in range(12):  # what is written past `found` does no harm
                    who[at + u8(extra)], bits = u8(c) + first_bit(bits), bits & (bits - u8(1))
                at += u8(12)
    else:  # many are tied at the threshold, and the first of those will do
        for c in range(size):
            who[found] = c
            found += u8((blend[c] > high) | ((blend[c] >= low) & (found < n)))

    survivors, total = i8(found), u4(0)
    padded = survivors + -survivors % BLOCK  # loops of a steady length, filled up with NaN
    for extra in range(BLOCK):
        who[found + u8(extra)] = size
    for i in range(padded):
        kept[i] = blend[who[i]]
    for j in range(0, padded, BLOCK):
        these, beaten = load(kept, j, BLOCK), load(ZEROS, 0, BLOCK)
        for i in range(padded):
            beaten = count_below(beaten, these, kept[i])
        store(places, j, beaten)
    for i in range(padded):
        total = u4(total + places[i])
    if total < survivors * (survivors - 1) // 2:  # some are tied, and the earlier goes first
        order[:survivors] = 0
        for i in range(survivors):
            shared = places[i]
            places[i], order[shared] = shared + order[shared], order[shared] + 1
    for i in range(padded):
        last = u8(padded - 1 - i)  # the padding comes first, and is overwritten
        order[places[last]] = who[last]
    for place in range(min(n, survivors)):
        top[place], values[place] = items[order[place]], blend[order[place]]
    top[survivors:n] = -1
    return min(n, survivors)


@inlined
def _threshold(blend: Any, size: int, n: int) -> tuple[Any, Any]:
    """A value that n or a few more exceed, twice. With many ties, two bounds on the n-th."""
    count, mean, spread = _moments(blend, size)
    if count <= n + 12:
        return LOWEST, LOWEST
    share = f4(n + 5) / f4(count)
    low = mean - spread * np.sqrt(share / (f4(1) - share))  # by Cantelli's inequality
    high = mean + spread * np.sqrt(f4(count) / f4(n)) + f4(1e-30)
    guess = mean + spread * (f4(1.7) - f4(4) * share)
    for attempt in range(44):
        middle = guess if (attempt < 4) & (low < guess) & (guess < high) else f4(0.5) * (low + high)
        passed = 0
        for c in range(0, size, 2 * BLOCK):
            passed += i8(count_bits(above(load(blend, c, 64), middle)))
        if n <= passed <= n + 12:
            return middle, middle
        low, high = (middle, high) if passed > n else (low, middle)
        guess = middle + spread * f4(1.4) * f4(passed - n - 5) / f4(passed + n + 5)
    return low, high


@partial(compiled, fastmath={"reassoc", "contract"})
def _moments(blend: Any, size: int) -> tuple[int, Any, Any]:
    """How many are not NaN, their mean, and a little more than their standard deviation."""
    count, total, squares = i4(0), f4(0), f4(0)
    for c in range(size):
        real = blend[c] == blend[c]
        value = blend[c] if real else f4(0)
        count, total, squares = i4(count + real), total + value, squares + value * value
    mean = total / f4(count)
    return count, mean, np.sqrt(f4(1.001) * squares / f4(count) - mean * mean)


@inlined
def _rerank(strengths: Any, best: Any, table: Any, state: Any, lists: Any) -> None:
    """Each step takes the highest (1 − λ) × scaled score + λ × mean distance to those taken.

    The hybrids go in step, so that the processor can work on one while it waits for another.
    """
    (tops, values, keys, counts), (rows, taken), longest = best, state, 0
    for h, count in enumerate(counts):
        if count:
            scores, row, last = values[h], rows[h], values[h, count - 1]
            scale = (f4(1) - strengths[h]) / (scores[0] - last) if scores[0] > last else f4(0)
            for j in range(count):
                row[j] += (scores[j] - last) * scale
            row[count:SHORTLIST], keys[h, count:SHORTLIST] = LOWEST, 0
            store(row, SHORTLIST, load(ZEROS, 0, SHORTLIST))
            taken[h], row[0], longest = 0, LOWEST, max(longest, count)
    for step in range(1, min(lists.shape[1], longest)):
        for h in range(len(counts)):
            if step < counts[h]:
                row, mine = rows[h], keys[h]  # the scaled scores, then the summed distances
                distances = gather(table[u4(mine[taken[h]])], mine, 0, SHORTLIST)
                summed = add_scaled(load(row, SHORTLIST, SHORTLIST), f4(1), distances)
                store(row, SHORTLIST, summed)
                merit = add_scaled(load(row, 0, SHORTLIST), strengths[h] / f4(step), summed)
                taken[h] = arg_max(merit)
        for h in range(len(counts)):
            if step < counts[h]:
                lists[h, step], rows[h, taken[h]] = tops[h, taken[h]], LOWEST
    for h in range(len(counts)):
        store(rows[h], 0, load(ZEROS, 0, SHORTLIST))


def contenders(scores: np.ndarray, items: np.ndarray, n: int) -> np.ndarray:
    """Which candidates can be in the top n of a blend with no negative weight.

    One that n others beat under every constituent cannot.
    """
    possible, order = items >= 0, np.argsort(-scores.sum(axis=1)).astype(u4)
    work = np.empty((scores.shape[1] + 1, items.shape[1] + BLOCK), f4)
    _contenders(scores, order, n, work, possible)
    return possible


@compiled
def _contenders(scores: Any, order: Any, n: int, work: Any, possible: Any) -> None:
    for case in range(len(scores)):
        kept, mine = 0, scores[case]  # `work` has the negated scores of those kept, and positions
        work[0] = np.inf
        for c in order[case]:
            beaten = 0
            for j in range(0, kept if possible[case, c] else 0, BLOCK):
                lower = close = u8(0)
                for k in range(len(mine)):
                    lower |= above(load(work[k], j, BLOCK), -mine[k, c])
                    close |= above(load(work[k], j, BLOCK), -mine[k, c] - f4(1e-3))
                later = above(load(work[-1], j, BLOCK), c)  # rounding can turn close into a tie
                beaten += BLOCK - i8(count_bits(lower | (close & later)))
                if beaten >= n:
                    possible[case, c] = False
                    break
            if possible[case, c]:
                for k in range(len(mine)):
                    work[k, kept] = -mine[k, c]
                work[-1, kept], kept = c, kept + 1


def ranks_in(lists: Any, starts: Any, stops: Any, relevant: Any, size: int) -> np.ndarray:
    """Hybrid × case × relevant item: its rank from 1, inf if it is not listed, NaN as padding."""
    ranks = np.empty((*lists.shape[:2], (stops - starts).max()), f4)
    _ranks_in(lists, starts, stops, relevant, np.full(size + 1, -1, i4), ranks)
    return ranks


@compiled
def _ranks_in(lists: Any, starts: Any, stops: Any, relevant: Any, slots: Any, ranks: Any) -> None:
    for case in range(lists.shape[1]):
        mine = relevant[starts[case] : stops[case]]
        for slot, item in enumerate(mine):
            slots[item + 1] = slot
        for h in range(len(lists)):
            for slot in range(ranks.shape[2]):
                ranks[h, case, slot] = np.inf if slot < len(mine) else np.nan
            for place in range(lists.shape[2]):
                hit = slots[u4(lists[h, case, place] + 1)]
                if hit >= 0:
                    ranks[h, case, hit] = place + 1
        for item in mine:
            slots[item + 1] = -1


def pair_sums(lists: np.ndarray, weights: np.ndarray, vectors: Vectors) -> np.ndarray:
    """Hybrid × case: the weighted sum of the distances between the places 1-0, 2-0, 2-1, 3-0, ...

    `weights` has a row for each length that a list can have, in whole blocks.
    """
    sums, keys = np.empty(lists.shape[:2]), np.zeros((len(lists), lists.shape[2] + 24), i4)
    work = np.zeros(len(lists), i4), keys, np.zeros(8 * BLOCK, u4)
    _pair_sums(lists, weights, vectors, work, _workspace(vectors, keys.size), sums)
    return sums


@compiled
def _pair_sums(lists: Any, weights: Any, vectors: Any, work: Any, local: Any, sums: Any) -> None:
    (counts, keys, pairs), length = work, lists.shape[2]
    for case in range(lists.shape[1]):
        for h in range(len(lists)):
            counts[h] = length
            while counts[h] and lists[h, case, counts[h] - 1] < 0:
                counts[h] -= 1
                keys[h, counts[h]] = 0
        tabulated = _look_up(vectors, lists[:, case], counts, keys, local)
        table = vectors.table if tabulated else local[0]
        for h in range(len(lists)):
            mine, weight, total = keys[h], weights[counts[h]], load(ZEROS, 0, BLOCK)
            first, second, third = load(mine, 0, 8), load(mine, 8, 8), load(mine, 16, 8)
            for k in range(1, 20):  # the most places that a measured list has
                at = k * (k - 1) // 2
                store(pairs, at, below_diagonal(first, mine[k], len(table)))
                if k > 8:
                    store(pairs, at + 8, below_diagonal(second, mine[k], len(table)))
                if k > 16:
                    store(pairs, at + 16, below_diagonal(third, mine[k], len(table)))
            for p in range(0, len(weight) if counts[h] > 1 else 0, BLOCK):
                total = add_scaled(total, load(weight, p, BLOCK), gather(table, pairs, p, BLOCK))
            sums[h, case] = add_up(total)


@inlined
def _look_up(vectors: Any, items: Any, counts: Any, keys: Any, local: Any) -> bool:
    """Fill `keys` with the items' rows in `vectors.table`, and say whether it has them all.

    If it has not, they are rows of a table made here and now for just these items.
    """
    last = i4(-1)
    for h in range(len(counts)):
        for k in range(counts[h]):
            keys[h, k] = vectors.profile[u4(items[h, k])]
            last = max(last, keys[h, k])
    if last < len(vectors.table):
        return True
    table, profiles, key_of, scratch = local
    listed = 0
    for h in range(len(counts)):
        for k in range(counts[h]):
            profile = keys[h, k]
            if key_of[profile] >= listed or profiles[key_of[profile]] != profile:
                key_of[profile], profiles[listed] = listed, profile
                listed += 1
            keys[h, k] = key_of[profile]
    _tabulate(vectors, profiles[:listed], scratch, table)
    return False


def _workspace(vectors: Vectors, most: int) -> tuple:
    profiles = len(vectors.squares) * (len(vectors.squares) > len(vectors.table))
    most, entries = min(most, profiles), len(vectors.values) * (profiles > 0)
    scratch = np.zeros(len(vectors.room), u4), np.empty(entries, u4), np.empty(entries, f4)
    return np.empty((most, most), f4), np.empty(most, i4), np.zeros(profiles, u4), scratch


def tabulate(vectors: Vectors, profiles: np.ndarray) -> np.ndarray:
    """The square table of distances between these distinct profiles."""
    table, _, _, scratch = _workspace(vectors._replace(table=np.empty((0, 0))), len(profiles))
    _tabulate(vectors, profiles.astype(i4), scratch, table)
    return table


@compiled
def _tabulate(v: Any, profiles: Any, scratch: Any, table: Any) -> None:
    joined, holders, held = scratch
    for a, profile in enumerate(profiles):
        # Join the list of holders of each dimension, and multiply with all who are on it.
        row = table[a]
        row[: a + 1] = 0
        for entry in range(v.starts[profile], v.starts[profile + 1]):
            dimension, value = v.dimensions[entry], v.values[entry]
            first, end = v.room[dimension], v.room[dimension] + joined[dimension]
            holders[end], held[end] = a, value
            joined[dimension] += 1
            for holder in range(first, end + u4(1)):
                row[holders[holder]] += value * held[holder]
        for b in range(a + 1):
            squares = v.squares[profile] * v.squares[u4(profiles[b])]
            cosine = row[b] / np.sqrt(f4(squares))
            value = v.mean if squares == 0 else cosine if v.similarity else max(0, 1 - cosine)
            row[b] = table[b, a] = value
    for profile in profiles:
        for entry in range(v.starts[profile], v.starts[profile + 1]):
            joined[v.dimensions[entry]] = 0


# Numba finds vector instructions by itself only in the simplest loops, so these few operations
# spell them out. LLVM turns them into whatever the processor has: AVX-512, AVX2 or NEON.


class Lanes(types.Type):
    """So many float32 numbers, which compiled code treats as one value."""

    def __init__(self, n: int) -> None:
        self.llvm = ir.VectorType(ir.FloatType(), n)
        super().__init__(f"lanes{n}")


register_model(Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.llvm))
operation: Any = intrinsic(prefer_literal=True)


def _emits(signature: Any, emit: Callable) -> tuple:
    """`emit` gets LLVM's builder and the arguments. An array is its first element's address."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        arguments = (
            context.make_array(kind)(context, builder, value).data
            if isinstance(kind, types.Array)
            else value
            for kind, value in zip(signature.args, values, strict=True)
        )
        return emit(builder, *arguments)

    return signature, generate


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [each.type for each in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def _pick(builder: Any, a: Any, lanes: Any) -> Any:
    return builder.shuffle_vector(a, a, ir.VectorType(ir.IntType(32), len(lanes))(list(lanes)))


def _bits(builder: Any, how: str, a: Any, b: Any) -> Any:
    bits = builder.bitcast(builder.fcmp_ordered(how, a, b), ir.IntType(a.type.count))
    return builder.zext(bits, ir.IntType(64))


def _repeat(builder: Any, number: Any, like: Any) -> Any:
    if number.type == like.type:
        return number
    first = builder.insert_element(like.type(ir.Undefined), number, ir.IntType(32)(0))
    return _pick(builder, first, [0] * like.type.count)


@operation
def load(_: Any, array: Any, start: Any, n: Any) -> Any:
    """array[start:start + n]"""
    kind = Lanes(n.literal_value)

    def emit(b: Any, array: Any, start: Any, _: Any) -> Any:
        return b.load(b.bitcast(b.gep(array, [start]), kind.llvm.as_pointer()), align=4)

    return _emits(kind(array, types.intp, n), emit)


@operation
def store(_: Any, array: Any, start: Any, lanes: Any) -> Any:
    """array[start:start + n] = lanes"""

    def emit(b: Any, array: Any, start: Any, a: Any) -> Any:
        b.store(a, b.bitcast(b.gep(array, [start]), a.type.as_pointer()), align=4)
        return start

    return _emits(types.intp(array, types.intp, lanes), emit)


@operation
def gather(_: Any, array: Any, positions: Any, start: Any, n: Any) -> Any:
    """array.flat[positions[start:start + n]]"""
    kind = Lanes(n.literal_value)

    def emit(b: Any, array: Any, positions: Any, start: Any, _: Any) -> Any:
        result, positions = kind.llvm(ir.Undefined), b.gep(positions, [start])
        for lane in map(ir.IntType(32), range(n.literal_value)):
            position = b.zext(b.load(b.gep(positions, [lane])), ir.IntType(64))
            result = b.insert_element(result, b.load(b.gep(array, [position])), lane)
        return result

    return _emits(kind(array, positions, types.intp, n), emit)


@operation
def add_scaled(_: Any, total: Any, weight: Any, lanes: Any) -> Any:
    """total + weight × lanes"""

    def emit(b: Any, total: Any, weight: Any, a: Any) -> Any:
        return _call(b, f"llvm.fmuladd.v{a.type.count}f32", a.type, _repeat(b, weight, a), a, total)

    return _emits(total(total, weight, lanes), emit)


@operation
def add_up(_: Any, lanes: Any) -> Any:
    def emit(b: Any, a: Any) -> Any:
        while (half := a.type.count // 2) > 0:
            a = b.fadd(_pick(b, a, range(half)), _pick(b, a, range(half, 2 * half)))
        return b.extract_element(a, ir.IntType(32)(0))

    return _emits(types.float32(lanes), emit)


@operation
def below_diagonal(_: Any, keys: Any, key: Any, size: Any) -> Any:
    """max(keys, key) × size + min(keys, key), in int32. Half a table fits the cache better."""

    def emit(b: Any, keys: Any, key: Any, size: Any) -> Any:
        x = b.bitcast(keys, ir.VectorType(key.type, keys.type.count))
        y = _repeat(b, key, x)
        high, low = (b.select(b.icmp_signed(how, x, y), x, y) for how in "><")
        return b.bitcast(b.add(b.mul(high, _repeat(b, size, x)), low), keys.type)

    return _emits(keys(keys, types.int32, types.int32), emit)


@operation
def above(_: Any, lanes: Any, number: Any) -> Any:
    """An integer with a bit set for each lane that is higher than the number."""
    signature = types.uint64(lanes, types.float32)
    return _emits(signature, lambda b, a, number: _bits(b, ">", a, _repeat(b, number, a)))


@operation
def count_below(_: Any, counts: Any, lanes: Any, number: Any) -> Any:
    """counts + 1 in each lane that is below the number. The counts are int32 in disguise."""

    def emit(b: Any, counts: Any, a: Any, number: Any) -> Any:
        whole = ir.VectorType(ir.IntType(32), a.type.count)
        minus_one = b.sext(b.fcmp_ordered("<", a, _repeat(b, number, a)), whole)
        return b.bitcast(b.sub(b.bitcast(counts, whole), minus_one), a.type)

    return _emits(counts(counts, lanes, types.float32), emit)


@operation
def count_bits(_: Any, bits: Any) -> Any:
    return _emits(types.uint64(types.uint64), lambda b, bits: b.ctpop(bits))


@operation
def first_bit(_: Any, bits: Any) -> Any:
    return _emits(types.uint64(types.uint64), lambda b, bits: b.cttz(bits, cgutils.false_bit))


@operation
def arg_max(_: Any, lanes: Any) -> Any:
    """The first of the highest lanes, whose number is a multiple of 8."""

    def emit(b: Any, a: Any) -> Any:
        def larger(x: Any, y: Any) -> Any:
            return b.select(b.fcmp_ordered(">", x, y), x, y)

        top = reduce(larger, [_pick(b, a, range(i, i + 8)) for i in range(0, a.type.count, 8)])
        for step in 4, 2, 1:
            top = larger(top, _pick(b, top, [lane ^ step for lane in range(8)]))
        top = _pick(b, top, [lane % 8 for lane in range(a.type.count)])
        return b.cttz(_bits(b, "==", a, top), cgutils.false_bit)

    return _emits(types.uint64(lanes), emit)
