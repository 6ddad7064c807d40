"""Installs Renode from conda-forge into .tools, with a launcher beside this Python."""

import asyncio
import shlex
import sysconfig
from pathlib import Path

import rattler

PREFIX = Path(__file__).resolve().parents[1] / ".tools" / "renode"


async def install():
    records = await rattler.solve(
        ["conda-forge"], ["renode-cli 1.16.*"], virtual_packages=rattler.VirtualPackage.detect()
    )
    await rattler.install(records, PREFIX, show_progress=False)


asyncio.run(install())
launcher = Path(sysconfig.get_path("scripts")) / "renode"
launcher.write_text(
    f"#!/bin/sh\nexport CONDA_PREFIX={shlex.quote(str(PREFIX))}\n"
    'DOTNET_ROOT=$CONDA_PREFIX/lib/dotnet exec "$CONDA_PREFIX/bin/renode" "$@"\n'
)
launcher.chmod(0o755)
