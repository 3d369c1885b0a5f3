bench = executable('gst-cl-bench',
  'adhoc.c', 'cases.c', 'cases-convert.c', 'cases-own.c', 'cases-peers.c',
  'content.c', 'decoders.c', 'device.c', 'ffmpeg.c', 'likeness.c', 'limit.c',
  'main.c', 'measure.c', 'neighbour.c', 'peers.c', 'pipeline.c', 'pixels.c',
  'report.c', 'rounds.c', 'start.c', 'stream.c', 'subject.c', 'suite.c',
  dependencies: [cameras_dep, filters_dep, opencl_dep],
  override_options: ['optimization=3'])

# The benchmark looks for its peers beside itself.
configure_file(input: 'peers/opencv_peer.py', output: '@PLAINNAME@', copy: true)

smoke = find_program('smoke.py')
test('bench-cpu', smoke, args: [bench, 'cpu', 'opencv/dilate-3-GRAY8',
    'opencv/frame-mean-GRAY8', 'growth/time-128', 'settings/dilate-5',
    'gstreamer/to-BGRx'],
  env: test_env, timeout: test_timeout, depends: gstopencl, suite: 'bench')
test('bench-gpu', smoke, args: [bench, 'gpu', 'host/chain-1080p',
    'foreign/cldilate-1080p', 'latency/cldilate-1080p', 'live/chain-1080p60',
    'copy/dilate-31-2160p', 'growth/allocations', 'host/clconvert-1080p',
    'job/as-BGRx'],
  env: test_env + {'GST_CL_FORCE': 'discrete-memory,gpu-kernels'},
  timeout: test_timeout, depends: gstopencl, suite: 'bench')
