# The filter of docs/adding-a-filter.md, as a plugin of its own that is made of
# the real one's objects, under the real random test.
page_code = custom_target('page-code',
  input: [meson.project_source_root() / 'docs' / 'adding-a-filter.md',
    meson.project_source_root() / 'gst' / 'plugin.c', embedded_kernels],
  output: ['element.c', 'kernels.c', 'plugin.c', 'descriptor.c'],
  command: [find_program('extract.py'), '@INPUT@', '@OUTDIR@'])

fs = import('fs')
base_sources = []
foreach source : plugin_sources
  if fs.name(fs.parent(fs.parent(source))) in ['base', 'cl']
    base_sources += source
  endif
endforeach

invert_plugin = shared_library('gstinvert', page_code[0], page_code[1], page_code[2],
  objects: gstopencl.extract_objects(base_sources),
  include_directories: plugin_includes,
  dependencies: [gst_dep, gst_base_dep, gst_video_dep, opencl_dep, m_dep,
    dl_dep, analytics_dep])

# This list of descriptors takes the place of the one in the library.
invert_test = executable('random-invert', page_code[3], '../../filters/all.c',
  objects: random_test.extract_objects('random.c'),
  include_directories: '../../filters',
  c_args: '-DFILTERS=FILTER(invert)',
  dependencies: pixels_dep)

foreach kind, force : usual_forces
  test('adding-a-filter-' + kind, invert_test,
    env: {
      'GST_PLUGIN_PATH_1_0': meson.current_build_dir(),
      'GST_PLUGIN_SYSTEM_PATH_1_0': '',
      'GST_REGISTRY_1_0': meson.current_build_dir() / 'registry.bin',
      'GST_CL_FORCE': force,
      'RANDOM_ELEMENT': 'clinvert',
      'RANDOM_CASES': '12',
    },
    suite: 'docs', timeout: test_timeout, depends: invert_plugin)
endforeach
