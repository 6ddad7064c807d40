"""Builds and uploads for any warpspot board: its description says which tools and flags to use."""

import subprocess
import sys
from pathlib import Path

from SCons.Script import Default, DefaultEnvironment

env = DefaultEnvironment()
platform = env.PioPlatform()
board = env.BoardConfig()

env.Replace(
    CC=["$PYTHONEXE" if word == "{python}" else word for word in board.get("build.compiler")],
    LINK="$CC",
    PROGNAME="firmware",
    PROGSUFFIX=".elf",
)
env.Append(CCFLAGS=board.get("build.flags"), LINKFLAGS=board.get("build.flags") + board.get("build.link_flags"))

program = env.BuildProgram()
env.Depends(program, env.Glob("$PROJECT_SRC_DIR/*.ld"))
products = [program]
if objcopy := board.get("build.objcopy"):
    products += env.Command("$BUILD_DIR/firmware.hex", program, f"{objcopy} -O ihex -R .eeprom $SOURCE $TARGET")
Default(products)


def upload_with(uploader):
    """An action that runs the uploader without a shell, so that no port or path needs quoting."""

    def upload(target, source, env):
        if uploader["finds_port"] and not env.get("UPLOAD_PORT"):
            env.AutodetectUploadPort()
        if not env.get("UPLOAD_PORT") and any("{port}" in word for word in uploader["command"]):
            sys.stderr.write("Error: say where to upload with --upload-port\n")
            return 1
        elf = Path(".pio", "build", env["PIOENV"], "firmware.elf")
        values = {
            "elf": elf.as_posix(),
            "hex": elf.with_suffix(".hex").as_posix(),
            "port": env.get("UPLOAD_PORT"),
            "package": uploader["package"] and platform.get_package_dir(uploader["package"]),
            "install_on_pi": Path(platform.get_dir(), "builder", "install-on-pi.sh").read_text(),
        }
        name, *arguments = (word.format(**values) for word in uploader["command"])
        with elf.open("rb") as firmware:
            command = [env.WhereIs(name) or name, *arguments]
            return subprocess.call(command, stdin=firmware, stdout=sys.stderr, env=env["ENV"])

    return env.VerboseAction(upload, "Uploading")


# The first uploader is `upload`, and any other is `upload-NAME`.
for index, (name, uploader) in enumerate(board.get("upload.tools").items()):
    env.AddPlatformTarget(f"upload-{name}" if index else "upload", products, upload_with(uploader), f"Upload by {name}")
