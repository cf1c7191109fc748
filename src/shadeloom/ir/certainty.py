"""Telling from a frame's parameters alone what holds at every pixel."""

from shadeloom.ir.node import Node, Op, Type, const, halves, walk
from shadeloom.ir.simplify import make


def _terms(node: Node) -> tuple[Node, ...]:
    if node.uniform:
        return ()
    if node.op in (Op.ADD, Op.SUB, Op.MUL, Op.NEG):
        return node.args
    if node.op is Op.DIV:
        return node.args[:1]
    if node.op is Op.PICK:
        source = node.args[0]
        if source.op is Op.BRANCH and source.args[0].uniform:
            return tuple(arm[node.attr] for arm in halves(source.args[1:]))
        if source.op in (Op.HERE, Op.FETCH) and source.args[0].op is Op.IMAGE:
            return (source.args[0].args[2 + node.attr % 4],)
    return ()


def certainly_zero(value: Node) -> Node:
    """A uniform condition. If it holds, `value` is zero everywhere; if not, it may still be."""
    zero: dict[Node, Node] = {}
    for node in walk([value], _terms):
        terms = [zero[term] for term in _terms(node)]
        if node.uniform:
            zero[node] = make(Op.EQ, node, const(0 if node.type is Type.INT else 0.0))
        elif len(terms) < 2:
            zero[node] = terms[0] if terms else const(False)
        elif node.op is Op.PICK:
            zero[node] = make(Op.SELECT, node.args[0].args[0], *terms)
        else:
            zero[node] = make(Op.OR if node.op is Op.MUL else Op.AND, *terms)
    return zero[value]


def certainly_same(value: Node, original: Node) -> Node:
    """A uniform condition. If it holds, every branch passes `original` through as `value`."""

    def sources(node: Node) -> tuple[Node, ...]:
        source = node.args[0] if node.op is Op.PICK and node is not original else node
        if source.op is Op.BRANCH:
            return tuple(arm[node.attr] for arm in halves(source.args[1:]))
        if source.op is Op.HERE and source.args[0].op is Op.IMAGE:
            return (source.args[0].args[2 + node.attr],)
        return ()

    same: dict[Node, Node] = {}
    for node in walk([value], sources):
        match [same[each] for each in sources(node)]:
            case [if_true, if_false] if (test := node.args[0].args[0]).uniform:
                same[node] = make(Op.SELECT, test, if_true, if_false)
            case [if_true, _]:
                same[node] = make(Op.AND, _certainly_true(node.args[0].args[0]), if_true)
            case found:
                same[node] = found[0] if found else const(node is original)
    return same[value]


def _certainly_true(test: Node) -> Node:
    if test.op is Op.AND:
        return make(Op.AND, *map(_certainly_true, test.args))
    if test.op is Op.EQ and test.args[1] is const(0.0):
        return certainly_zero(test.args[0])
    return test if test.uniform else const(False)
