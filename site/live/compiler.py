"""The engine as WebAssembly, on standard output: `python -m live.compiler`.

It needs NUMBA_OPT=0, or Numba builds this machine's pointer size into the code.
"""

import re
import sys
from collections.abc import Callable
from typing import Any

import llvmlite.binding as llvm
import numba

from xcs_core.engine import qlearning, xcs
from xcs_core.engine.compiling import OPTIONS
from xcs_core.engine.references import Reference

from .states import State, TableState, XCSState, examples

TRIPLE = "wasm32-unknown-unknown"
FEATURES = "+bulk-memory,+nontrapping-fptoint,+sign-ext,+simd128"
FOR_THIS_MACHINE = re.compile(r'"target-(cpu|features)"="[^"]*"')
AGAINST_OPTIMISING = re.compile(r" (noinline|optnone)\b")
# Numba's functions take places for a result and an exception, and return a status.
EXPORT = """
declare i32 @"{function}"(ptr, ptr, ptr, i64)

define i32 @{name}(ptr %state, i64 %steps) "wasm-export-name"="{name}" {{
  %result = alloca ptr, align 8
  %exception = alloca ptr, align 8
  %status = call i32 @"{function}"(ptr %result, ptr %exception, ptr %state, i64 %steps)
  ret i32 %status
}}
"""


def advance_xcs(state: XCSState, steps: int) -> None:
    xcs.run_xcs(state.learner, state.world, steps)


def advance_table(state: TableState, steps: int) -> None:
    qlearning.run_q_learning(
        state.settings, state.stream, state.inputs, state.table, state.world, steps
    )


ADVANCE: dict[type, Callable[[Any, int], None]] = {
    XCSState: advance_xcs,
    TableState: advance_table,
}


def webassembly() -> bytes:
    """A module that exports one function for each kind of state, under its name."""
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    machine = llvm.Target.from_triple(TRIPLE).create_target_machine(
        features=FEATURES, opt=3, reloc="static", codemodel="default"
    )
    module = _parse("", machine)
    for state in examples():
        module.link_in(_exporting(state, machine))
    _keep_private(module, exports={kind.__name__ for kind in ADVANCE})
    _optimise(module, machine)
    if "numba.dynamic.globals" in str(module):
        raise RuntimeError("The engine holds an address that only this process knows.")
    return bytes(machine.emit_object(module))  # one object file needs no linker


def _exporting(state: State, machine: Any) -> Any:
    signature = Reference(numba.typeof(state)), numba.int64
    options: dict[str, Any] = OPTIONS | {"no_cpython_wrapper": True}
    advance = numba.njit(**options)(ADVANCE[type(state)])
    advance.compile(signature)
    compiled: Any = advance.overloads[signature]
    code = FOR_THIS_MACHINE.sub("", compiled.library.get_llvm_str())
    module = _parse(AGAINST_OPTIMISING.sub("", code), machine)
    function = compiled.fndesc.llvm_func_name
    export = EXPORT.format(name=type(state).__name__, function=function)
    module.link_in(_parse(export, machine))
    return module


def _parse(code: str, machine: Any) -> Any:
    module = llvm.parse_assembly(code)
    module.triple = TRIPLE
    module.data_layout = str(machine.target_data)
    return module


def _keep_private(module: Any, exports: set[str]) -> None:
    """So that the optimiser may inline or drop all the rest."""
    for each in (*module.functions, *module.global_variables):
        if not each.is_declaration and each.name not in exports:
            each.linkage = "internal"


def _optimise(module: Any, machine: Any) -> None:
    options = llvm.create_pipeline_tuning_options(speed_level=3)
    builder = llvm.create_pass_builder(machine, options)
    builder.getModulePassManager().run(module, builder)


if __name__ == "__main__":
    if numba.config.OPT != 0:  # type: ignore[attr-defined]
        sys.exit("The engine can be compiled for a browser only with NUMBA_OPT=0.")
    sys.stdout.buffer.write(webassembly())
