"""The `mofsd` method: a many-objective search for each gesture's channels and points (Otis and Vandewynckel, 2021)."""
