"""An emulator is a board on a serial port: here, a pseudo-terminal."""
