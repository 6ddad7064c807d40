"""The `wlcss` and `mofsd` methods."""
