# The suites and the benchmark.
subdir('reference')
subdir('filters')

gst_check_dep = dependency('gstreamer-check-1.0', version: gst_req,
  required: get_option('tests'))
if not gst_check_dep.found()
  subdir_done()
endif

if get_option('b_sanitize').contains('address')
  gst_check_dep = declare_dependency(dependencies: gst_check_dep,
    link_whole: static_library('lsan-quarks', 'support/lsan-quarks.c', dependencies: gst_dep))
endif

subdir('support')

# A dictionary, so that a test can add to it: test_env + {'NAME': 'value'}.
test_env = {
  'GST_PLUGIN_PATH_1_0': plugin_build_dir,
  'GST_REGISTRY_1_0': meson.current_build_dir() / 'registry.bin',
}
test_timeout = 900

# Each suite runs as a CPU would run it, and as a graphics card would.
# Sanitizers are slow, so under them most run only the second way.
forces = {'cpu': 'cpu-kernels', 'gpu': 'gpu-kernels,discrete-memory,fences'}
sanitized = get_option('b_sanitize') != 'none'
usual_forces = sanitized ? {'gpu': forces['gpu']} : forces

# Suites start in this order. `random` compiles the programs that most others
# need, so beside it run those that wait a lot or have programs of their own.
# The GPU's shape takes the longest to compile. A suite that must run alone
# leaves cores idle until all others have ended, so it comes last.
turns = {'compiles': 2, 'apart': 1, 'cpu': 0, 'gpu': -1, 'alone': -2}

# The tracking of thread-local storage crashes the leak check in PoCL's threads.
test_env += {'ASAN_OPTIONS': 'abort_on_error=1:malloc_context_size=8:intercept_tls_get_addr=0'}

# For a suite whose tests need no fresh process. Loading the driver and the
# programs anew for each would take longer than the tests do.
one_process = {'CK_FORK': 'no'}

# One folder of suites a line. Each links support_dep and depends on gstopencl.
subdir('layer')
subdir('pixels')
subdir('text')
subdir('camera')
subdir('docs')
subdir('robustness')
subdir('cuda')
subdir('bench')
subdir('vendors')
