"""The Python API: learning one target or many, here, in several processes or on a cluster."""
