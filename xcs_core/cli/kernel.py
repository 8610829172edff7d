"""Running one notebook through papermill, in the interpreter that runs this code."""

import logging
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

CELL_TIMEOUT = 3600
Values = Mapping[str, Any]


class NotebookError(Exception):
    """A notebook did not reach its end."""


@contextmanager
def shared_cache() -> Iterator[str]:
    """XCS_CORE_CACHE, by which notebooks compute a run that they share only once."""
    with TemporaryDirectory(prefix="xcs-core-", ignore_cleanup_errors=True) as folder:
        yield os.environ.get("XCS_CORE_CACHE") or folder


def execute(
    source: Path,
    target: Path,
    parameters: Values,
    environment: Values,
    timeout: int,
) -> None:
    """Write the notebook to `target` as far as it gets. It runs in this folder."""
    # These take a second, for which --help and a refusal should not wait.
    import nbformat
    import papermill
    from nbclient.exceptions import CellTimeoutError

    causes = []

    def note_error(cell: Any, execute_reply: Any, **_: Any) -> None:
        # papermill lets sys.exit(0) pass, and has no cause for an unknown magic.
        if "raises-exception" not in cell.metadata.tags:
            cause = "In [{execution_count}]: {ename}: {evalue}"
            causes.append(cause.format_map(execute_reply["content"]))

    # It would log what it also raises, and call names unknown that are not.
    logging.getLogger("papermill").setLevel(logging.CRITICAL)
    try:
        papermill.execute_notebook(
            _literal(source),
            _literal(target),
            dict(parameters),
            kernel_name="python3",
            language="python",
            kernel_manager_class=_own_kernel(environment),
            # The kernel logs a notice at every start, and a traceback at Ctrl-C.
            extra_arguments=["--IPKernelApp.log_level=CRITICAL"],
            execution_timeout=timeout,
            on_cell_error=note_error,
            progress_bar={"disable": None, "leave": False},  # in a terminal only
        )
    except papermill.PapermillExecutionError:
        # Its banner blames the first error, even one that was meant.
        marked = nbformat.read(target, as_version=4)
        nbformat.write(papermill.execute.remove_error_markers(marked), target)
    except CellTimeoutError as error:
        cause = f"A cell took more than {timeout} s. --timeout allows more."
        raise NotebookError(cause) from error
    except Exception as error:  # a dead kernel, say: the next notebook may run
        raise NotebookError(f"{type(error).__name__}: {error}") from error
    if causes:
        raise NotebookError(causes[0])


def _literal(path: Path) -> str:
    """papermill reads a path as a format string."""
    return str(path).replace("{", "{{").replace("}", "}}")


def _own_kernel(environment: Values) -> type:
    from jupyter_client.kernelspec import KernelSpecManager
    from jupyter_client.manager import AsyncKernelManager

    class OwnKernel(AsyncKernelManager):
        async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
            # With no folders of kernels to look in, "python3" means sys.executable.
            self.kernel_spec_manager = KernelSpecManager(kernel_dirs=[])
            await super().start_kernel(**options, env={**os.environ, **environment})

    return OwnKernel
