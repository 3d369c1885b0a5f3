# The suites and the benchmark.
subdir('reference')
subdir('filters')

gst_check_dep = dependency('gstreamer-check-1.0', version: gst_req,
  required: get_option('tests'))
if not gst_check_dep.found()
  subdir_done()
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

# One folder of suites a line. Each links support_dep and depends on gstopencl.
subdir('layer')
subdir('pixels')
subdir('text')
subdir('camera')
subdir('docs')
subdir('robustness')
subdir('cuda')
subdir('bench')
