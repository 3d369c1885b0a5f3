project('gst-opencl', 'c',
  version: '1.0.0',
  license: 'LGPL-2.1-or-later',
  meson_version: '>= 0.62',
  default_options: ['buildtype=debugoptimized', 'c_std=gnu11', 'warning_level=2'])

cc = meson.get_compiler('c')

gst_req = '>= 1.22'
gst_dep = dependency('gstreamer-1.0', version: gst_req)
gst_base_dep = dependency('gstreamer-base-1.0', version: gst_req)
gst_video_dep = dependency('gstreamer-video-1.0', version: gst_req)
opencl_dep = dependency('OpenCL')
m_dep = cc.find_library('m', required: false)
dl_dep = dependency('dl')

analytics_dep = dependency('gstreamer-analytics-1.0', version: '>= 1.24',
  required: get_option('analytics'))
if analytics_dep.found()
  add_project_arguments('-DHAVE_GST_ANALYTICS', '-DGST_USE_UNSTABLE_API',
    language: 'c')
endif

add_project_arguments(
  '-DCL_TARGET_OPENCL_VERSION=120',
  # GObject's virtual methods and short initialisers trip these two.
  cc.get_supported_arguments('-Wno-unused-parameter', '-Wno-missing-field-initializers'),
  language: 'c')

subdir('kernels')
subdir('gst')

kernel_examples = []
foreach name : ['chroma-key', 'median', 'pixelate', 'sharpen', 'sobel', 'threshold']
  kernel_examples += files('docs' / 'examples' / name + '.cl')
endforeach
install_data(kernel_examples,
  install_dir: get_option('datadir') / meson.project_name() / 'examples')

if get_option('demo').disable_auto_if(meson.is_subproject()).allowed()
  subdir('demo')
endif

if get_option('tests').disable_auto_if(meson.is_subproject()).allowed()
  subdir('tests')
endif
