"""Running one notebook through papermill, in the interpreter that is running this code."""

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
def shared_cache() -> Iterator[dict[str, str]]:
    """The environment in which several notebooks compute a run that they have in common only once."""
    with TemporaryDirectory(prefix="xcs-core-", ignore_cleanup_errors=True) as folder:
        yield {"XCS_CORE_CACHE": os.environ.get("XCS_CORE_CACHE") or folder}


def execute(
    source: Path,
    target: Path,
    parameters: Values,
    environment: Values,
    timeout: int = CELL_TIMEOUT,
) -> None:
    """Write the executed notebook to `target`, as far as it gets. The kernel works in the current folder."""
    # Jupyter takes a second to import, which --help and a refusal should not have to wait for.
    import papermill
    from nbclient.exceptions import CellTimeoutError

    # The names have been checked. papermill calls one unknown if its default has a second "=".
    logging.getLogger("papermill").addFilter(_is_not_about_a_parameter)
    try:
        papermill.execute_notebook(
            _literal(source),
            _literal(target),
            dict(parameters),
            kernel_name="python3",
            language="python",
            kernel_manager_class=_own_kernel(environment),
            # The kernel's own log has a notice at every start, and a traceback at Ctrl-C.
            extra_arguments=["--IPKernelApp.log_level=CRITICAL"],
            execution_timeout=timeout,
            progress_bar={"desc": source.stem, "leave": False, "disable": None},
        )
    except papermill.PapermillExecutionError as error:
        raise NotebookError(
            f"In [{error.exec_count}]: {error.ename}: {error.evalue}"
        ) from error
    except CellTimeoutError as error:
        raise NotebookError(
            f"A cell took more than {timeout} s. --timeout allows more."
        ) from error
    except (
        Exception
    ) as error:  # a dead kernel, a malformed notebook: the next notebook may still run
        raise NotebookError(f"{type(error).__name__}: {error}") from error


def _is_not_about_a_parameter(record: logging.LogRecord) -> bool:
    return not record.getMessage().startswith(
        ("Passed unknown parameter", "Unable to parse line")
    )


def _literal(path: Path) -> str:
    """papermill reads a path as a format string."""
    return str(path).replace("{", "{{").replace("}", "}}")


def _own_kernel(environment: Values) -> type:
    from jupyter_client.kernelspec import KernelSpecManager
    from jupyter_client.manager import AsyncKernelManager

    class OwnKernel(AsyncKernelManager):
        async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
            # With nowhere to look for the user's kernels, "python3" can only mean sys.executable.
            self.kernel_spec_manager = KernelSpecManager(kernel_dirs=[])
            await super().start_kernel(**options, env={**os.environ, **environment})

    return OwnKernel
