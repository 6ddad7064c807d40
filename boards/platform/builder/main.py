"""Builds any warpspot board: its description says which tools and flags to use."""

from SCons.Script import Default, DefaultEnvironment

env = DefaultEnvironment()
board = env.BoardConfig()

env.Replace(
    CC=board.get("build.compiler"),
    LINK="$CC",
    PROGNAME="firmware",
    PROGSUFFIX=".elf",
)
env.Append(
    CCFLAGS=board.get("build.flags"),
    LINKFLAGS=board.get("build.flags") + board.get("build.link_flags"),
    CPPDEFINES=[("F_CPU", "$BOARD_F_CPU")],
)

program = env.BuildProgram()
Default(program)
