# The manual is true: its interface, its examples and its pipelines.
describe = executable('describe', 'describe.c', dependencies: gst_video_dep)
interface_check = find_program('interface.py')
test('interface', interface_check, args: describe, env: test_env,
  suite: 'docs', timeout: test_timeout, depends: gstopencl)
run_target('update-interface', command: [interface_check, describe, '--update'],
  env: test_env, depends: gstopencl)

examples_dir = meson.project_source_root() / 'docs' / 'examples'
examples_check = find_program('examples.py')
foreach name, library : {'push-frames': 'app', 'live-camera': 'controller',
    'blur-regions': 'video', 'feed-detector': 'app'}
  example = executable(name, examples_dir / name + '.c',
    dependencies: [gst_video_dep,
      dependency('gstreamer-@0@-1.0'.format(library), version: gst_req)])
  test(name, examples_check, args: example, env: test_env,
    suite: 'docs', timeout: test_timeout, depends: gstopencl)
endforeach

# Python and gst-launch-1.0 cannot load an instrumented plugin.
if get_option('b_sanitize') == 'none'
  test('numpy-frames', examples_check,
    args: [files(examples_dir / 'numpy_frames.py'), gst_dep.version()],
    env: test_env, suite: 'docs', timeout: test_timeout, depends: gstopencl)
  test('pipelines', find_program('pipelines.py'), env: test_env,
    suite: 'docs', timeout: test_timeout, depends: gstopencl)
endif

subdir('invert')
