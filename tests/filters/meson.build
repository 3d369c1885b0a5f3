# One descriptor a line: NAME.c defines NAME_filter. Chains have this order.
filter_names = [
  'bilateral',
  'rotate',
  'warp',
  'dilate',
  'mean',
  'denoise',
  'kernel',
  'convert',
  'redact',
  'stabilize',
]

filter_sources = files('draw.c', 'draw-regions.c', 'filter.c')
filter_list = '-DFILTERS='
foreach name : filter_names
  filter_sources += files(name + '.c')
  filter_list += 'FILTER(@0@)'.format(name)
endforeach

examples_folder = '-DEXAMPLES="@0@"'.format(meson.project_source_root() / 'docs' / 'examples')

filters_lib = static_library('filters', filter_sources, 'all.c',
  c_args: [filter_list, examples_folder], dependencies: reference_dep,
  override_options: ['optimization=3'])
filters_dep = declare_dependency(link_with: filters_lib, compile_args: examples_folder,
  dependencies: reference_dep)

executable('print-filters', 'print.c', dependencies: filters_dep)
