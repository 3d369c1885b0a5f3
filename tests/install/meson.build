# An application that links the plugin statically. It finds an installed
# gstopencl.pc, or else builds subprojects/gst-opencl.
project('static-chain', 'c')

executable('static-chain', 'static-chain.c',
  dependencies: dependency('gstopencl', fallback: 'gst-opencl',
    default_options: ['default_library=static']),
  install: true)
