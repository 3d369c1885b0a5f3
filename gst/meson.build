plugin_build_dir = meson.current_build_dir()

gstopencl = library('gstopencl', 'plugin.c',
  c_args: ['-DPACKAGE="@0@"'.format(meson.project_name()),
    '-DVERSION="@0@"'.format(meson.project_version())],
  dependencies: [gst_dep, gst_base_dep, gst_video_dep, opencl_dep, m_dep],
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_dir: get_option('libdir') / 'gstreamer-1.0')
