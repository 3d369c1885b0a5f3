layer_lib = shared_library('cl-test-layer',
  'binaries.c', 'builds.c', 'devices.c', 'external.c', 'faults.c', 'layer.c',
  'pace.c', 'transfers.c',
  dependencies: [dependency('glib-2.0'), dependency('dl'),
    opencl_dep.partial_dependency(compile_args: true)])

layer_dep = declare_dependency(link_with: layer_lib,
  dependencies: opencl_dep.partial_dependency(compile_args: true))
