pixels_lib = static_library('pixels', 'footage.c', 'message.c', 'scenes.c',
  'shots.c', dependencies: support_dep)
pixels_dep = declare_dependency(link_with: pixels_lib, dependencies: support_dep)

random_test = executable('random', 'random.c', dependencies: pixels_dep)

# These suites compile most of the programs, and a process for each would add a
# third to that.
here = ',compile-here'

# Each variant starts at its own seed, so together they cover more cases. The
# last two wait until the first two have compiled what they need.
first_seed = 1
foreach force : ['cpu-kernels', 'gpu-kernels',
    'cpu-kernels,discrete-memory', 'gpu-kernels,discrete-memory']
  test('random-' + force.replace(',', '-'), random_test,
    env: test_env + {'GST_CL_FORCE': force + here,
      'RANDOM_SEED': first_seed.to_string()},
    priority: turns[first_seed < 2000 ? 'compiles' : force.split('-')[0]],
    suite: 'pixels', timeout: test_timeout, depends: gstopencl)
  first_seed += 1000
endforeach

test('descriptors', executable('descriptors', 'descriptors.c', dependencies: support_dep),
  env: test_env, suite: 'pixels', depends: gstopencl)

gst_controller_dep = dependency('gstreamer-controller-1.0', version: gst_req)

foreach name : ['convert', 'convert-scenes', 'denoise', 'denoise-frames', 'denoise-scenes',
    'dilate', 'frames', 'mean', 'mean-motion',
    'mean-zones', 'measuring', 'metadata', 'padding', 'polygons', 'properties', 'redact', 'regions',
    'rotate', 'rotate-alpha', 'rotate-fields', 'rotate-framing', 'shade',
    'stabilize', 'vectors', 'warp']
  program = executable(name, name + '.c',
    dependencies: [pixels_dep, gst_controller_dep, analytics_dep])
  foreach kind, force : usual_forces
    test(name + '-' + kind, program,
      env: test_env + one_process + {'GST_CL_FORCE': force + here,
        'VECTORS': get_option('vectors')},
      priority: turns[kind],
      suite: 'pixels', timeout: test_timeout, depends: gstopencl)
  endforeach
endforeach

test('stabilize-path',
  executable('stabilize-path', 'stabilize-path.c',
    '../../gst/elements/stabilize/gstclstabilizefit.c',
    '../../gst/elements/stabilize/gstclstabilizepath.c',
    include_directories: plugin_includes, dependencies: [gst_check_dep, m_dep]),
  env: test_env, suite: 'pixels', depends: gstopencl)

comma_locale = []
localedef = find_program('localedef', required: false)
if localedef.found() and import('fs').exists('/usr/share/i18n/locales/de_DE')
  comma_locale = custom_target('de_DE', output: 'de_DE',
    command: [localedef, '-i', 'de_DE', '-f', 'ISO-8859-1', '@OUTPUT@'])
endif
test('locale', executable('comma-locale', 'locale.c', dependencies: pixels_dep),
  env: test_env + {'LOCPATH': meson.current_build_dir()},
  suite: 'pixels', timeout: test_timeout, depends: [gstopencl, comma_locale])

test('opencv', find_program('opencv.py'), env: test_env,
  suite: 'opencv', timeout: test_timeout, depends: gstopencl)

test('lenses', find_program('lenses.py'), env: test_env,
  suite: 'opencv', timeout: test_timeout, depends: gstopencl)

test('zscale', find_program('zscale.py'), env: test_env,
  suite: 'ffmpeg', timeout: test_timeout, depends: gstopencl)

# For `./run.sh check oclgrind`.
executable('kernels', 'kernels.c', export_dynamic: true,
  dependencies: [support_dep, opencl_dep, dependency('dl')])
