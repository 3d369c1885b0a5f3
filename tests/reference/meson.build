# Free of gst-check, so that any program can check pixels.
reference_lib = static_library('reference',
  'colour.c', 'convert.c', 'convert-colour.c', 'convert-geometry.c', 'dilate.c', 'interpolation.c',
  'mean.c', 'mean-message.c', 'picture.c', 'polygon.c', 'redact.c', 'reference.c', 'regions.c',
  'rotate.c', 'rotate-geometry.c', 'rotate-shrink.c', 'rotate-view.c', 'warp.c',
  'warp-geometry.c',
  dependencies: [gst_video_dep, m_dep],
  override_options: ['optimization=3'])

reference_dep = declare_dependency(link_with: reference_lib,
  include_directories: include_directories('..'),
  dependencies: [gst_dep, gst_video_dep, m_dep])
