"""One pass as LLVM IR: `kernel(block, places, first_row, end_row)` draws those rows.

`block` holds the frame's uniforms and image geometries, in 8-byte words. `places` says which word
holds this pass's target, each of its images and each of its uniforms.
"""

from collections.abc import Callable, Sequence

from shadeloom import lang
from shadeloom.backends import lowering
from shadeloom.backends.cpu import maths
from shadeloom.backends.cpu.builder import Builder, Value, constant, sequence
from shadeloom.backends.cpu.loads import Reader
from shadeloom.backends.cpu.stores import Writer
from shadeloom.backends.cpu.target import Target
from shadeloom.compiler.plan import Kernel
from shadeloom.compiler.schedule import Arm, Branch, Loop, Step, schedule
from shadeloom.frames.view import PixelFormat
from shadeloom.ir import Node, Op, Type, Varies, walk

_ELEMENTS = {Type.FLOAT: "float", Type.INT: "i32", Type.BOOL: "i1"}
_FROM_DOUBLE = {Type.FLOAT: "fptrunc", Type.INT: "fptosi", Type.BOOL: "fptoui"}
_BY_LANE = Varies.COLUMN | Varies.CARRIED
_BY_PASS = Varies.FRAME | Varies.MEMORY

Rule = Callable[..., Value]


def _binary(opcode: str) -> Rule:
    return lambda b, x, y: b.binary(opcode, x, y)


def _intrinsic(name: str) -> Rule:
    return lambda b, *args: b.intrinsic(name, *args)


def _cast(opcode: str, element: str) -> Rule:
    return lambda b, x: b.cast(opcode, x, element)


def _to_int(b: Builder, x: Value) -> Value:
    return b.pure("i32", x.lanes, f"freeze {b.cast('fptosi', x, 'i32')}")  # out of range, it would be poison


# `contract` is the only float flag: with more, LLVM treats NaN and infinity as impossible.
_FLOAT_RULES: dict[Op, Rule] = {
    Op.ADD: _binary("fadd contract"),
    Op.SUB: _binary("fsub contract"),
    Op.MUL: _binary("fmul contract"),
    Op.DIV: _binary("fdiv"),
    Op.NEG: lambda b, x: b.pure("float", x.lanes, f"fneg {x}"),
    Op.ABS: _intrinsic("fabs"),
    Op.MIN: lambda b, x, y: b.select(b.binary("fcmp olt", x, y), x, y),
    Op.MAX: lambda b, x, y: b.select(b.binary("fcmp ogt", x, y), x, y),
    Op.FLOOR: _intrinsic("floor"),
    Op.SQRT: _intrinsic("sqrt"),
    Op.LT: _binary("fcmp olt"),
    Op.LE: _binary("fcmp ole"),
    Op.EQ: _binary("fcmp oeq"),
    Op.TO_INT: _to_int,
    Op.TO_BITS: _cast("bitcast", "i32"),
}
_INTEGER_RULES: dict[Op, Rule] = {
    Op.ADD: _binary("add"),
    Op.SUB: _binary("sub"),
    Op.MUL: _binary("mul"),
    Op.DIV: _binary("udiv"),
    Op.NEG: lambda b, x: b.binary("sub", 0, x),
    Op.ABS: lambda b, x: b.intrinsic("smax", x, b.binary("sub", 0, x)),
    Op.MIN: _intrinsic("smin"),
    Op.MAX: _intrinsic("smax"),
    Op.AND: _binary("and"),
    Op.OR: _binary("or"),
    Op.XOR: _binary("xor"),
    Op.SHL: _binary("shl"),
    Op.SHR: _binary("ashr"),
    Op.NOT: lambda b, x: b.binary("xor", x, 1),
    Op.LT: _binary("icmp slt"),
    Op.LE: _binary("icmp sle"),
    Op.EQ: _binary("icmp eq"),
    Op.SELECT: Builder.select,
    Op.TO_FLOAT: _cast("sitofp", "float"),
    Op.FROM_BITS: _cast("bitcast", "float"),
}


def kernel_text(kernel: Kernel, formats: Sequence[PixelFormat], out: PixelFormat, target: Target) -> str:
    outputs = kernel.outputs[: out.channels] if out.padded else _encoded(kernel, out)
    for expansions in (lowering.SRGB, maths.POLYNOMIALS, {} if target.can_floor else maths.WITHOUT_SSE4):
        outputs = lowering.expand(outputs, expansions)
    return _KernelWriter(formats, out, target).write(outputs)


def _encoded(kernel: Kernel, out: PixelFormat) -> tuple[Node | None, ...]:
    channels = lowering.channels_for(kernel.outputs, out)
    if out.white == 1:
        return channels
    return tuple(lang.clamp(lang.Float(channel) * out.white, 0, out.white).nodes[0] for channel in channels)


class _KernelWriter:
    def __init__(self, formats: Sequence[PixelFormat], out: PixelFormat, target: Target) -> None:
        self.b = Builder("kernel", "ptr %block, ptr %places, i32 %first_row, i32 %end_row")
        self.lanes = target.lanes
        self.out = Writer(self.b, target, out, self._word(0))
        self.images = [Reader(self.b, target, format, self._word(1 + i)) for i, format in enumerate(formats)]
        self.values: dict[Node, Value] = {}
        self.results: dict[Node, list[Value]] = {}
        self.loops: dict[int, tuple[Value, list[Value]]] = {}
        self.x = self.y = constant("i32", 0)

    def _word(self, place: int) -> Value:
        b = self.b
        index = b.load("i32", 1, b.offset(Value("ptr", 1, "%places"), 4 * place))
        return b.offset(Value("ptr", 1, "%block"), b.mul(index, 8))

    def write(self, outputs: Sequence[Node | None]) -> str:
        b, roots = self.b, [output for output in outputs if output]
        self._hoist(roots, _BY_PASS)
        with b.counting(Value("i32", 1, "%first_row"), Value("i32", 1, "%end_row")) as (self.y, _):
            self._hoist(roots, _BY_PASS | Varies.ROW)
            with b.counting(constant("i32", 0), self.out.width, self.lanes) as (self.x, _):
                self._steps(schedule(roots, [*self.values, *self.results]))
                self.out.write(self.x, self.y, [self.values[each] if each else None for each in outputs])
        return b.text()

    def _hoist(self, roots: list[Node], allowed: int) -> None:
        """Compute here all that varies only as allowed. Even from a branch: no operation can fail."""

        def steady(node: Node) -> bool:
            return not node.varies & ~allowed

        outermost = filter(steady, walk(roots, lambda node: () if steady(node) else node.args))
        self._steps(schedule(outermost, [*self.values, *self.results]))

    def _steps(self, steps: list[Step]) -> None:
        for step in steps:
            if isinstance(step, Branch):
                self.results[step.node] = self._branch(step)
            elif isinstance(step, Loop):
                self.results[step.node] = self._loop(step)
            elif step.type is Type.TUPLE:
                self.results[step] = self._read(step)
            elif step.type is not Type.IMAGE:
                self.values[step] = self._value(step)

    def _value(self, node: Node) -> Value:
        b = self.b
        match node.op:
            case Op.CONST:
                return constant(_ELEMENTS[node.type], node.attr)
            case Op.PARAM:
                number = b.load("double", 1, self._word(1 + len(self.images) + node.attr))
                return b.cast(
                    "fptrunc"
                    if node.type is Type.FLOAT
                    else "fptoui"
                    if node.type is Type.BOOL
                    else "fptosi",
                    number,
                    _ELEMENTS[node.type],
                )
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
                value: Value = self.results[node.args[0]][node.attr]
                return value if node.varies & _BY_LANE else b.lane(value, 0)
        rules = _FLOAT_RULES if node.args[0].type is Type.FLOAT else _INTEGER_RULES
        return rules[node.op](b, *(self.values[arg] for arg in node.args))

    def _read(self, node: Node) -> list[Value]:
        image: Reader = self.images[node.args[0].attr]
        if node.op is Op.HERE:
            return image.read_here(self.x, self.y)
        if node.op is Op.LOOKUP:
            return image.look_up(self.values[node.args[1]])
        x, y = node.args[1:]
        first_x, stride = self._progression(x) or (None, 0)
        return image.read(self.values[x], self.values[y], node.attr, first_x=first_x, stride=stride)

    def _progression(self, node: Node) -> tuple[Value, int] | None:
        """An integer's value in the first lane and what each lane adds, if that is a constant."""
        if not node.varies & _BY_LANE:
            return self.values[node], 0
        if node.op is Op.X:
            return self.x, 1
        if node.op in (Op.ADD, Op.SUB) or (node.op is Op.MUL and node.args[1].op is Op.CONST):
            left, right = map(self._progression, node.args)
            if left and right:
                strides = {Op.ADD: left[1] + right[1], Op.SUB: left[1] - right[1]}
                stride = left[1] * node.args[1].attr if node.op is Op.MUL else strides[node.op]
                return _INTEGER_RULES[node.op](self.b, left[0], right[0]), stride
        return None

    def _scoped(self, arm: Arm, *also: Node) -> list[Value]:
        outer = dict(self.values), dict(self.results)
        self._steps(arm.steps)
        found = [self.values[node] for node in (*arm.results, *also)]
        self.values, self.results = outer
        return found

    def _branch(self, branch: Branch) -> list[Value]:
        """Each arm runs if any lane takes it."""
        b, condition = self.b, self.values[branch.condition]
        lanes = self.lanes if branch.node.varies & _BY_LANE else 1
        variables = [b.variable(constant(_ELEMENTS[each.type], 0, lanes)) for each in branch.if_true.results]
        with b.block() as done:
            with b.when(b.reduce("or", condition)):
                for variable, value in zip(variables, self._scoped(branch.if_true), strict=True):
                    b.set(variable, value)
                b.leave_unless(b.binary("xor", b.reduce("and", condition), 1), done)
            for variable, value in zip(variables, self._scoped(branch.if_false), strict=True):
                b.set(variable, b.select(condition, b.get(variable), value) if condition.lanes > 1 else value)
        return [b.get(variable) for variable in variables]

    def _loop(self, loop: Loop) -> list[Value]:
        """It runs until every lane is done; a lane that is done keeps its values."""
        b, count = self.b, self.values[loop.count]
        variables = [b.variable(b.spread(self.values[first], self.lanes)) for first in loop.first]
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
