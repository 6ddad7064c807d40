"""Files become recordings: readers, units, timing and synthetic motion."""
