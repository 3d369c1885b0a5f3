bench = executable('gst-cl-bench',
  'adhoc.c', 'content.c', 'main.c', 'pipeline.c', 'rounds.c', 'stream.c',
  dependencies: [gst_dep, gst_video_dep, opencl_dep, m_dep],
  override_options: ['optimization=3'])
