"""Real servers on loopback, for the tests and benchmarks of a cluster."""
