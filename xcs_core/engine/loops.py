"""Numba's compiler, with hints to LLVM about loops.

Most of the engine's loops are short, and their lengths change at every step. Unrolled
and vectorised, as LLVM would have them, they are slower both to compile and to run.
"""

from typing import Any

from numba import types
from numba.core.analysis import compute_cfg_from_blocks
from numba.core.compiler import Compiler
from numba.core.compiler_machinery import register_pass
from numba.core.lowering import Lower
from numba.core.typed_passes import NativeLowering

from .references import Reference


class _Lower(Lower):
    def init(self) -> None:
        super().init()  # type: ignore[no-untyped-call]
        self._jump_from: dict[Any, Any] = {}

    def post_block(self, block: Any) -> None:
        self._jump_from[block] = self.builder.block.terminator
        super().post_block(block)  # type: ignore[no-untyped-call]

    def post_lower(self) -> None:
        self._keep_loops_plain()
        self._read_references_once()
        super().post_lower()  # type: ignore[no-untyped-call]

    def _keep_loops_plain(self) -> None:
        true = self.context.get_constant(types.int32, 1)
        hints = [
            self.module.add_metadata(["llvm.loop.unroll.disable"]),
            self.module.add_metadata(["llvm.loop.isvectorized", true]),
        ]
        graph = compute_cfg_from_blocks(self.blocks)
        for loop in graph.loops().values():
            node = self.module.add_metadata([str(loop.header)])
            node.operands = (node, *hints)  # LLVM wants it to begin with itself
            for label, _ in graph.predecessors(loop.header):
                if label in loop.body:
                    self._jump_from[self.blocks[label]].set_metadata("llvm.loop", node)

    def _read_references_once(self) -> None:
        """A tuple never changes, so a loop need not look up its arrays at each turn."""
        for kind, argument in zip(self.fndesc.argtypes, self.fnargs, strict=True):
            if isinstance(kind, Reference):
                argument.add_attribute("noalias")


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(NativeLowering):
    _name = "lowering_with_plain_loops"
    lowering_class = _Lower


class WithPlainLoops(Compiler):
    def define_pipelines(self) -> Any:
        (pipeline,) = super().define_pipelines()  # type: ignore[no-untyped-call]
        pipeline.passes = [
            (_Lowering if each is NativeLowering else each, description)
            for each, description in pipeline.passes
        ]
        pipeline.finalize()
        return [pipeline]
