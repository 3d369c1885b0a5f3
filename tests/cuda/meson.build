stand_in = shared_library('cuda', 'driver.c', soversion: 1,
  dependencies: dependency('glib-2.0'))

transfer_test = executable('transfer', 'frames.c', 'transfer.c',
  dependencies: [robustness_dep, dl_dep])
test('transfer', transfer_test,
  env: test_env + {'GST_CL_FORCE': forces['gpu'], 'CUDA_STAND_IN': stand_in.full_path()},
  suite: 'cuda', timeout: test_timeout, depends: [gstopencl, stand_in])

cameras_deps = [gst_app_dep, gst_video_dep]
cameras_dep = declare_dependency(dependencies: cameras_deps,
  link_with: static_library('cameras', 'cameras.c', dependencies: cameras_deps))

# These two skip without an NVIDIA card.
test('transfer-card', transfer_test, env: test_env,
  suite: 'cuda', timeout: test_timeout, depends: gstopencl)
test('decoder',
  executable('decoder', 'decoder.c', dependencies: [cameras_dep, robustness_dep]),
  env: test_env, suite: 'cuda', timeout: test_timeout, depends: gstopencl)
