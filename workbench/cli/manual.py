"""`workbench manual`."""

from typing import Annotated

import typer

from workbench.cli.exits import wait_for_ctrl_c


def manual(
    port: Annotated[int, typer.Option(min=0, max=65535, show_default="any that is free")] = 0,
    browser: Annotated[bool, typer.Option(help="Open it in a browser.")] = True,
) -> None:
    """Open the manual, which needs no network."""
    from workbench.ui.manual import address, show

    print(f"The manual is at {(show if browser else address)(port)}  (Ctrl-C stops it)", flush=True)
    wait_for_ctrl_c()
