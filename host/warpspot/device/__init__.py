"""Talking to running firmware, on a board or an emulator."""
