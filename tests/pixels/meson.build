pixels_lib = static_library('pixels', 'draw.c', 'message.c',
  dependencies: support_dep)
pixels_dep = declare_dependency(link_with: pixels_lib, dependencies: support_dep)

random_test = executable('random', 'random.c', dependencies: pixels_dep)

# Each variant starts at its own seed, so together they cover more cases.
first_seed = 1
foreach force : ['cpu-kernels', 'gpu-kernels',
    'cpu-kernels,discrete-memory', 'gpu-kernels,discrete-memory']
  test('random-' + force.replace(',', '-'), random_test,
    env: test_env + {'GST_CL_FORCE': force, 'RANDOM_SEED': first_seed.to_string()},
    suite: 'pixels', timeout: test_timeout, depends: gstopencl)
  first_seed += 1000
endforeach
