"""The processor that code is made for, and the JIT that makes it."""

from __future__ import annotations

import os
from dataclasses import dataclass
from functools import cache
from typing import Any

import llvmlite.binding as llvm

from shadeloom.errors import BackendError, BadValueError, suggest


@dataclass(frozen=True)
class Target:
    triple: str
    cpu: str
    features: str = ""

    def has(self, feature: str) -> bool:
        return f"+{feature}," in f"{self.features},"

    @property
    def lanes(self) -> int:
        return 16 if self.has("avx512bw") else 8

    @property
    def can_floor(self) -> bool:
        return not self.triple.startswith("x86") or self.has("sse4.1")

    @property
    def converts_halves(self) -> bool:
        return self.triple.startswith(("aarch64", "arm64")) or self.has("f16c")

    def machine(self) -> Any:
        # A machine serves one compile: reusing it aborts the process.
        target = llvm.Target.from_triple(self.triple)
        return target.create_target_machine(cpu=self.cpu, features=self.features, opt=2, jit=True)


_X86_LEVELS = {"x86-64": "", "x86-64-v2": "+sse4.1", "x86-64-v3": "+sse4.1,+avx2"}


@cache
def host() -> Target:
    """This processor or, with SHADELOOM_CPU set, an older level of x86-64."""
    try:
        llvm.check_jit_execution()
    except OSError as error:
        raise BackendError(
            f'this system does not let the cpu back end run its code ({error.strerror}); use backend="gl"'
        ) from None
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    triple = llvm.get_process_triple()
    if level := os.environ.get("SHADELOOM_CPU"):
        if level not in _X86_LEVELS:
            raise BadValueError(f"SHADELOOM_CPU cannot be {level!r}; {suggest(level, _X86_LEVELS)}")
        return Target(triple, level, _X86_LEVELS[level])
    return Target(triple, llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten())


def _optimized(text: str, target: Target, machine: Any) -> Any:
    module = llvm.parse_assembly(text)
    module.triple, module.data_layout = target.triple, str(machine.target_data)
    module.verify()
    # The graph is already simplified and ordered; the full pipeline would only triple the wait.
    builder = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=1))
    for function in module.functions:
        if not function.is_declaration:
            passes = llvm.create_new_function_pass_manager()
            passes.add_sroa_pass()
            passes.add_instruction_combine_pass()
            passes.add_aggressive_dce_pass()
            passes.run(function, builder)
    return module


class Compiled:
    """A function in machine code, which lives as long as this object."""

    def __init__(self, text: str, name: str) -> None:
        # An engine keeps its machine, and a machine that has compiled holds most of a megabyte.
        with host().machine() as machine, _optimized(text, host(), machine) as module:
            code = machine.emit_object(module)
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), host().machine())
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        self._engine.finalize_object()
        self.address: int = self._engine.get_function_address(name)


def assembly(text: str, target: Target) -> str:
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    machine = target.machine()
    return str(machine.emit_assembly(_optimized(text, target, machine)))
