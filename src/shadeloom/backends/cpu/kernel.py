"""One pass as LLVM IR: `kernel(block, places, first_row, end_row)` draws those rows.

`block` holds the frame's uniforms and image geometries, in 8-byte words. `places` says which word
holds this pass's target, each of its images, its table of columns and each of its uniforms.
Called for no rows, it fills that table.
"""

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from shadeloom.backends.cpu.access import BY_LANE, gathers, is_nearby, is_run, lanes_for, stride
from shadeloom.backends.cpu.builder import Builder, Value, constant, sequence
from shadeloom.backends.cpu.columns import ColumnTable, is_by_column, worth_a_table
from shadeloom.backends.cpu.loads import Reader, Run, Window
from shadeloom.backends.cpu.lowering import lowered
from shadeloom.backends.cpu.memory import block_word
from shadeloom.backends.cpu.rounds import has_stages, is_cut, rounds
from shadeloom.backends.cpu.rules import FLOAT_RULES, INTEGER_RULES
from shadeloom.backends.cpu.stages import VECTORS, Stages
from shadeloom.backends.cpu.stores import Writer
from shadeloom.backends.cpu.target import Target
from shadeloom.compiler.plan import Kernel
from shadeloom.compiler.schedule import Arm, Branch, Loop, Step, schedule
from shadeloom.frames.view import PixelFormat
from shadeloom.ir import Node, Op, Type, Varies, walk
from shadeloom.ir.node import Fork

_ELEMENTS = {Type.FLOAT: "float", Type.INT: "i32", Type.BOOL: "i1"}
_FROM_DOUBLE = {Type.FLOAT: "fptrunc", Type.INT: "fptosi", Type.BOOL: "fptoui"}
_BY_PASS = Varies.FRAME | Varies.MEMORY


class Source(NamedTuple):
    text: str
    table_bytes: int  # for each column


def kernel_source(kernel: Kernel, formats: Sequence[PixelFormat], out: PixelFormat, target: Target) -> Source:
    outputs = lowered(kernel, formats, out, target)
    return _KernelWriter(formats, out, target, lanes_for(list(filter(None, outputs)), target)).write(outputs)


class _KernelWriter:
    def __init__(self, formats: Sequence[PixelFormat], out: PixelFormat, target: Target, lanes: int) -> None:
        self.b = Builder("kernel", "ptr %block, ptr %places, i32 %first_row, i32 %end_row")
        self.lanes = lanes
        self.out = Writer(self.b, target, lanes, out, block_word(self.b, 0))
        self.images = [
            Reader(self.b, target, lanes, format, block_word(self.b, 1 + i))
            for i, format in enumerate(formats)
        ]
        table = self.b.load("ptr", 1, block_word(self.b, 1 + len(formats)))
        self.columns = ColumnTable(self.b, lanes, table)
        self.values: dict[Node, list[Value]] = {}  # several for a tuple, and none for what is in the table
        self.loops: dict[int, tuple[Value, list[Value]]] = {}
        self.y = constant("i32", 0)
        self.stages = Stages(self.b, self.lanes, self.y, self.y)  # none opens outside the inner loop

    def write(self, outputs: Sequence[Node | None]) -> Source:
        b, roots, width = self.b, [output for output in outputs if output], self.out.width
        self._hoist(roots, _BY_PASS)
        self._fill_columns(roots)
        for node in walk(roots):
            if node.op is Op.LOOKUP and gathers(node) and node.attr:
                self._image(node).keep_in_registers()
        with b.counting(Value("i32", 1, "%first_row"), Value("i32", 1, "%end_row")) as (self.y, _):
            self._hoist(roots, _BY_PASS | Varies.ROW)
            self._find_rows(roots)
            steps = schedule(roots, self.values)
            stretch = self.lanes * VECTORS if is_cut(steps) else 2**24
            with b.counting(constant("i32", 0), width, stretch) as (start, _):
                length = b.intrinsic("smin", b.binary("sub", width, start), stretch)
                self.stages = Stages(b, self.lanes, start, length)
                self._staged(steps)
                self.out.write(self.x, self.y, [self._get(each) if each else None for each in outputs])
                self.stages.close()
            self.out.finish_row(self.y, [output is not None for output in outputs])
        return Source(b.text(), self.columns.bytes_a_column)

    @property
    def x(self) -> Value:
        return self.stages.current().x

    def _get(self, node: Node, index: int = 0) -> Value:
        if not self.values[node]:
            return self.columns.read(self.x, node)[0]
        value = self.values[node][index]
        return self.stages.get(value) if self.stages.holds(value) else value

    def _hoist(self, roots: list[Node], allowed: int) -> None:
        """Compute here all that varies only as allowed. Even from a branch: no operation can fail."""

        def steady(node: Node) -> bool:
            return not node.varies & ~allowed

        outermost = filter(steady, walk(roots, lambda node: () if steady(node) else node.args))
        self._steps(schedule(outermost, self.values))

    def _fill_columns(self, roots: list[Node]) -> None:
        b, nodes, outer = self.b, worth_a_table(roots), (dict(self.values), self.stages)
        reads = [node for node in walk(roots) if self._has_window(node) and is_by_column(node.args[1])]
        if not nodes and not reads:
            return
        with b.when(b.binary("icmp eq", Value("i32", 1, "%first_row"), Value("i32", 1, "%end_row"))):
            self.stages = Stages(b, self.lanes, constant("i32", 0), self.out.width)
            self.stages.current()
            self._steps(schedule([*nodes, *(read.args[1] for read in reads)], self.values))
            record: dict[Hashable, Sequence[Value]] = {node: [self._get(node)] for node in nodes}
            for read in reads:
                record[_window_key(read)] = self._window(read)
            self.columns.write(self.x, record)
            self.stages.close()
        self.values, self.stages = outer[0] | {node: [] for node in nodes}, outer[1]

    def _has_window(self, node: Node) -> bool:
        if node.op is not Op.FETCH or gathers(node) or not node.args[1].varies & BY_LANE:
            return False
        return not is_run(node.args[1]) and self._image(node).has_windows

    def _window(self, read: Node) -> Window:
        return self._image(read).window(self._get(read.args[1]), read.attr, wide=is_nearby(read.args[1]))

    def _find_rows(self, roots: list[Node]) -> None:
        self.out.rows(self.y)
        for node in walk(roots):
            if node.op is Op.HERE or (node.op is Op.FETCH and node.args[2] in self.values):
                image = self._image(node)
                image.rows(image.row(self.y if node.op is Op.HERE else self._get(node.args[2])))

    def _staged(self, steps: list[Step]) -> None:
        loads: dict[Node, Callable[[], list[Value]]] = {}
        for number, round in enumerate(rounds(steps)):
            if number:
                self.stages.close()
            for step in round:
                if isinstance(step, Branch) and has_stages(step):
                    self.values[step.node] = self._staged_branch(step)
                    continue
                self.stages.current()
                if not isinstance(step, Node) or not gathers(step):
                    self._steps([step])
                elif step in loads:
                    self.values[step] = loads.pop(step)()
                else:
                    loads[step] = self._image(step).scattered(*self._place(step), self.stages)

    def _steps(self, steps: list[Step]) -> None:
        for step in steps:
            if isinstance(step, Branch):
                self.values[step.node] = self._branch(step)
            elif isinstance(step, Loop):
                self.values[step.node] = self._loop(step)
            elif step.type is Type.TUPLE:
                self.values[step] = self._read(step)
            elif step.type is not Type.IMAGE:
                self.values[step] = [self._value(step)]

    def _value(self, node: Node) -> Value:
        b = self.b
        match node.op:
            case Op.CONST:
                return constant(_ELEMENTS[node.type], node.attr)
            case Op.PARAM:
                number = b.load("double", 1, block_word(self.b, 2 + len(self.images) + node.attr))
                return b.cast(_FROM_DOUBLE[node.type], number, _ELEMENTS[node.type])
            case Op.X:
                return b.add(self.x, sequence(range(self.lanes)))
            case Op.FIRST_X:
                return self.x
            case Op.Y:
                return self.y
            case Op.INDEX:
                return self.loops[node.attr][0]
            case Op.CARRIED:
                return self.loops[node.attr[0]][1][int(node.attr[1])]
            case Op.PICK:
                if node.varies & BY_LANE and self.values[node.args[0]][node.attr].lanes > 1:
                    return self.values[node.args[0]][int(node.attr)]  # it may stay in memory until it is used
                value = self._get(node.args[0], node.attr)
                return b.spread(value, self.lanes) if node.varies & BY_LANE else b.lane(value, 0)
        rules = FLOAT_RULES if node.args[0].type is Type.FLOAT else INTEGER_RULES
        return rules[node.op](b, *map(self._get, node.args))

    def _image(self, read: Node) -> Reader:
        return self.images[int(read.args[0].attr)]

    def _place(self, read: Node) -> tuple[Value, Value, int]:
        """The column, the row and the count of texels."""
        if read.op is Op.LOOKUP:
            return self._get(read.args[1]), constant("i32", 0), 1
        return self._get(read.args[1]), self._get(read.args[2]), read.attr

    def _read(self, node: Node) -> list[Value]:
        image = self._image(node)
        if node.op is Op.HERE:
            return image.read_here(self.x, self.y)
        column = node.args[1]
        if self._has_window(node):
            if _window_key(node) in self.columns:
                window = Window(*self.columns.read(self.x, _window_key(node)))
            else:
                window = self._window(node)
            row = self._get(node.args[2])
            return image.read_window(
                window, lambda: self._get(column), row, node.attr, wide=is_nearby(column)
            )
        run = None
        if is_run(column):
            used = self.b.intrinsic("smin", self.b.binary("sub", self.out.width, self.x), self.lanes)
            run = Run(self._first_lane(column), stride(column) or 1, used)
        return image.read(*self._place(node), run)

    def _first_lane(self, node: Node) -> Value:
        """Of an integer that has a stride, without the vector."""
        if not node.varies & BY_LANE:
            return self._get(node)
        return (
            self.x if node.op is Op.X else INTEGER_RULES[node.op](self.b, *map(self._first_lane, node.args))
        )

    def _scoped(self, arm: Arm, *also: Node, staged: bool = False) -> list[Value]:
        outer = dict(self.values)
        (self._staged if staged else self._steps)(arm.steps)
        found = [self._get(node) for node in (*arm.results, *also)]
        self.values = outer
        return found

    def _either(self, branch: Branch, some: Value, every: Value, run: Callable[[Arm, bool], None]) -> None:
        """Each arm runs if any lane takes it, and the second then blends; a shortcut needs them all."""
        b = self.b
        blends = (
            bool(branch.condition.varies & (BY_LANE | Varies.SPAN)) and branch.node.attr is not Fork.SHORTCUT
        )
        with b.block() as done:
            with b.when(some if blends else every):
                run(branch.if_true, False)
                b.leave_unless(b.binary("xor", every, 1), done)
            run(branch.if_false, blends)

    def _branch(self, branch: Branch) -> list[Value]:
        b, condition = self.b, self._get(branch.condition)
        lanes = self.lanes if branch.node.varies & BY_LANE else 1
        variables = [b.variable(constant(_ELEMENTS[each.type], 0, lanes)) for each in branch.if_true.results]

        def run(arm: Arm, blend: bool) -> None:
            for variable, value in zip(variables, self._scoped(arm), strict=True):
                b.set(variable, b.select(condition, b.get(variable), value) if blend else value)

        self._either(branch, b.reduce("or", condition), b.reduce("and", condition), run)
        return [b.get(variable) for variable in variables]

    def _staged_branch(self, branch: Branch) -> list[Value]:
        """A branch that a whole stretch takes together, so that its arms can have stages."""
        b, stages = self.b, self.stages
        some = every = self.values[branch.condition][0]
        if branch.condition.varies & ~_BY_PASS & ~Varies.ROW:
            some, every = stages.tally(self._get(branch.condition))
        stages.close()
        results = [stages.shared(_ELEMENTS[each.type]) for each in branch.if_true.results]

        def run(arm: Arm, blend: bool) -> None:
            for result, value in zip(results, self._scoped(arm, staged=True), strict=True):
                blended = b.select(self._get(branch.condition), stages.get(result), value) if blend else value
                stages.set(result, blended)
            stages.close()

        self._either(branch, some, every, run)
        return results

    def _loop(self, loop: Loop) -> list[Value]:
        """It runs until every lane is done; a lane that is done keeps its values."""
        b, count = self.b, self._get(loop.count)
        variables = [b.variable(b.spread(self._get(first), self.lanes)) for first in loop.first]
        running = b.variable(constant("i1", 1, self.lanes))
        in_step = count.lanes == 1 and loop.stop.op is Op.CONST and not loop.stop.attr
        outer = dict(self.loops)
        with b.counting(constant("i32", 0), b.reduce("smax", count)) as (index, done):
            carried = [b.get(variable) for variable in variables]
            self.loops[loop.node.attr] = index, carried
            *following, stop = self._scoped(loop.body, loop.stop)
            if not in_step:
                going = b.binary("and", b.binary("icmp slt", index, count), b.binary("xor", stop, 1))
                going = b.binary("and", b.get(running), going)
                b.leave_unless(b.reduce("or", going), done)
                b.set(running, going)
                following = [b.select(going, new, old) for new, old in zip(following, carried, strict=True)]
            for variable, value in zip(variables, following, strict=True):
                b.set(variable, value)
        self.loops = outer
        return [b.get(variable) for variable in variables]


def _window_key(read: Node) -> Hashable:
    """Reads of several rows share a window."""
    return *read.args[:2], read.attr
