executable('print-program', 'print-program.c',
  '../../gst/cl/compiling/gstclsource.c', embedded_kernels,
  include_directories: plugin_includes,
  dependencies: [gst_dep, opencl_dep])
