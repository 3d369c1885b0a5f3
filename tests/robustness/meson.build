gst_app_dep = dependency('gstreamer-app-1.0', version: gst_req)

robustness_deps = [pixels_dep, layer_dep, gst_app_dep]
robustness_dep = declare_dependency(
  link_with: static_library('robustness', 'app.c', 'usage.c',
    dependencies: robustness_deps),
  dependencies: robustness_deps)

# What a thread keeps for its next allocations would count as a leak.
exact_heap = {'G_SLICE': 'always-malloc', 'GLIBC_TUNABLES': 'glibc.malloc.tcache_count=0'}

programs = {}
foreach name : ['buffers', 'compiling', 'delay', 'faults', 'formats', 'handlers',
    'launches', 'memory', 'negotiating', 'neighbours', 'playing', 'process', 'sharing', 'soak',
    'stress', 'uploads']
  programs += {name: executable(name, name + '.c', dependencies: robustness_dep)}
  process = name in ['buffers', 'delay', 'formats', 'negotiating', 'neighbours'] ? one_process : {}
  heap = name == 'process' ? exact_heap : {}
  foreach kind, force : name in ['launches', 'memory', 'soak', 'uploads'] ? forces : usual_forces
    test(name + '-' + kind, programs[name],
      env: test_env + process + heap + {'GST_CL_FORCE': force},
      priority: turns[name in ['compiling', 'faults'] ? 'apart' : kind],
      suite: 'robustness', timeout: test_timeout, depends: gstopencl)
  endforeach
endforeach

foreach name : ['devices', 'drivers', 'fixating', 'reloading', 'shielding']
  test(name, executable(name, name + '.c', dependencies: robustness_dep),
    env: test_env, priority: turns['apart'],
    suite: 'robustness', timeout: test_timeout, depends: gstopencl)
endforeach

test('stopping', executable('stopping', 'stopping.c', dependencies: robustness_dep),
  env: test_env + {'GST_CL_FORCE': forces['gpu']},
  priority: turns['apart'], suite: 'robustness', timeout: test_timeout, depends: gstopencl)

# Mesa has leaks of its own.
xvfb_run = find_program('xvfb-run', required: false)
if xvfb_run.found() and not sanitized
  test('opengl', xvfb_run, args: ['--auto-servernum', programs['neighbours']],
    env: test_env + {'GST_CHECKS': 'opengl_*', 'GST_GL_WINDOW': 'x11'},
    suite: 'robustness', timeout: test_timeout, depends: gstopencl)
endif

# For `./run.sh check threads`.
if get_option('b_sanitize') == 'thread'
  shared_module('tsan-glib', 'tsan-glib.c', dependencies: [gst_dep, dependency('dl')])
endif
