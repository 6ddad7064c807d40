"""Stands in for PlatformIO's SCons package with the SCons that is installed beside warpspot."""

from SCons.Script import main

main()
