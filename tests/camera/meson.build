camera_test = executable('camera', 'camera.c', 'capture.c', dependencies: support_dep)

# One at a time: they share the camera.
foreach kind, env : {'shared': {}, 'discrete': {'GST_CL_FORCE': 'discrete-memory'}}
  test('camera-' + kind, camera_test, env: test_env + env, is_parallel: false,
    priority: turns['alone'],
    suite: 'camera', timeout: test_timeout, depends: gstopencl)
endforeach
