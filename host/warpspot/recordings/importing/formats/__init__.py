"""A short adapter for each app, tool and public data set that has a format of its own."""
