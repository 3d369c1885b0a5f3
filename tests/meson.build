# The suites and the benchmark.
subdir('bench')
