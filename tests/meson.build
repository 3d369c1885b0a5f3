# The suites and the benchmark.
